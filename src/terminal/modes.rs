//! Enters raw mode and the alternate screen, and restores the terminal however the process ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode, is_raw_mode_enabled};

use super::forced;
use super::graphics::{
    Protocol, {DELETE_ALL, REFRESH},
};
use crate::job::lock;

/// Selects the alternate screen, hides the cursor, stops wrapping, and reports drags in SGR form.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h";
/// Undoes [`ENTER`]. It clears the screen too, for terminals that have no alternate one.
const LEAVE: &str =
    "\x1b[m\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[2J\x1b[H\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Enables the kitty keyboard protocol, and asks which of its flags the terminal has taken. It also
/// enables focus reports, because no release arrives once the focus is lost.
const ENTER_KITTY: &str = "\x1b[>15u\x1b[?u\x1b[?1004h";
const LEAVE_KITTY: &str = "\x1b[?1004l\x1b[<u";
/// Reports the mouse in pixels and not in cells.
const PIXEL_MOUSE: [&str; 2] = ["\x1b[?1016h", "\x1b[?1016l"];
/// Ends the image and the synchronized output of a frame that was cut short.
const END_FRAME: &str = "\x1b\\\x1b[?2026l";
/// How long [`force_restore`] stays in raw mode, so that replies in flight do not reach the shell.
/// It is a guess at a slow round trip.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(300);
/// How long [`force_restore`] waits for the terminal to take output, before it discards what is
/// queued, and again afterwards. Both waits fit within [`DRAIN_TIMEOUT`].
const WRITE_TIMEOUT: Duration = Duration::from_millis(120);
/// The most bytes in one write. An emptied terminal takes this many without blocking.
const MAX_WRITE: usize = 4096;

// These are static because any thread may have to restore the terminal.
/// The modes that are on. Its lock is held for each write, so that writes do not mix.
static MODES: Mutex<Modes> = Mutex::new(Modes {
    alternate_screen: false,
    kitty_keyboard: false,
    kitty_images: false,
    pixel_mouse: false,
});
/// Whether a thread is restoring the terminal and will then end the process.
static IS_ENDING: AtomicBool = AtomicBool::new(false);

struct Modes {
    alternate_screen: bool,
    kitty_keyboard: bool,
    kitty_images: bool,
    pixel_mouse: bool,
}

impl Modes {
    /// Turns the modes off through `write`, and returns whether that succeeded.
    fn leave(&mut self, mut write: impl FnMut(&str) -> bool) -> bool {
        let had_images = self.kitty_images;
        self.kitty_images = had_images && !write(DELETE_ALL);
        self.pixel_mouse = self.pixel_mouse && !write(PIXEL_MOUSE[1]);
        self.kitty_keyboard = self.kitty_keyboard && !write(LEAVE_KITTY);
        self.alternate_screen = self.alternate_screen && !write(LEAVE);
        if had_images {
            write(REFRESH);
        }
        !(self.kitty_images || self.pixel_mouse || self.kitty_keyboard || self.alternate_screen)
    }
}

/// Keeps the terminal in raw mode and on the alternate screen until it is dropped.
pub struct ModeGuard {
    tracks_pointer: bool,
}

impl ModeGuard {
    pub fn begin() -> io::Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(|| {
            let report = std::panic::take_hook();
            // The terminal is restored first, or the report would vanish with the alternate screen.
            std::panic::set_hook(Box::new(move |panic| {
                force_restore();
                report(panic);
                // The other threads would go on drawing.
                std::process::exit(101);
            }));
        });
        {
            let mut modes = lock_modes();
            enable_raw_mode()?;
            modes.alternate_screen = true;
        }
        let modes = Self { tracks_pointer: false };
        send(ENTER.as_bytes())?;
        Ok(modes)
    }

    /// Turns on the kitty keyboard protocol, unless it is on already.
    pub fn report_releases(&self) -> io::Result<()> {
        let was_on = std::mem::replace(&mut lock_modes().kitty_keyboard, true);
        if was_on { Ok(()) } else { send(ENTER_KITTY.as_bytes()) }
    }

    /// Turns on reports of the mouse in pixels, unless they are on already.
    pub fn report_pixels(&self) -> io::Result<()> {
        let was_on = std::mem::replace(&mut lock_modes().pixel_mouse, true);
        if was_on { Ok(()) } else { send(PIXEL_MOUSE[0].as_bytes()) }
    }

    /// Notes what has to be deleted, however the process ends.
    pub fn expect_images(&self, protocol: Protocol) {
        lock_modes().kitty_images |= protocol == Protocol::Kitty;
    }

    /// Selects whether the terminal reports all mouse motion, or only drags.
    pub fn track_pointer(&mut self, always: bool) -> io::Result<()> {
        if self.tracks_pointer == always {
            return Ok(());
        }
        self.tracks_pointer = always;
        if always { send(b"\x1b[?1003h") } else { send(b"\x1b[?1003l\x1b[?1002h") }
    }

    /// Restores everything but raw mode, in which the last replies can be read without an echo.
    pub fn leave_screen(&self) {
        // A terminal that has gone away needs no restoring.
        lock_modes().leave(|codes| write(codes.as_bytes()).is_ok());
    }
}

impl Drop for ModeGuard {
    fn drop(&mut self) {
        self.leave_screen();
        let _ = disable_raw_mode();
    }
}

/// Writes to the terminal, in pieces between which [`force_restore`] can take over.
pub fn send(bytes: &[u8]) -> io::Result<()> {
    bytes.chunks(MAX_WRITE).try_for_each(|piece| {
        let _modes = lock_modes();
        write(piece)
    })
}

/// Restores the terminal from any thread, in a bounded time and without allocating. Nothing can be
/// sent afterwards, so the caller must end the process. Returns whether raw mode had been on.
pub fn force_restore() -> bool {
    let start = Instant::now();
    IS_ENDING.store(true, Ordering::SeqCst);
    if !try_to_leave_screen() {
        forced::discard_output();
        try_to_leave_screen();
    }
    let was_raw = is_raw_mode_enabled().unwrap_or(true);
    if was_raw {
        thread::sleep(DRAIN_TIMEOUT.saturating_sub(start.elapsed()));
        forced::discard_input();
        let _ = disable_raw_mode();
    }
    was_raw
}

fn try_to_leave_screen() -> bool {
    let deadline = Instant::now() + WRITE_TIMEOUT;
    let write = |codes: &str| forced::write(io::stdout(), codes.as_bytes());
    while Instant::now() < deadline {
        if let Ok(mut modes) = MODES.try_lock()
            && (!modes.alternate_screen || write(END_FRAME))
            && modes.leave(write)
        {
            return true;
        }
        thread::sleep(WRITE_TIMEOUT / 20);
    }
    false
}

/// Takes the right to write. It never returns once another thread is ending the process.
fn lock_modes() -> MutexGuard<'static, Modes> {
    let modes = lock(&MODES);
    if IS_ENDING.load(Ordering::SeqCst) {
        drop(modes);
        loop {
            thread::park();
        }
    }
    modes
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

#[cfg(all(test, unix))]
mod tests {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// The test runs itself again on a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_is_reported_on_a_restored_terminal() {
        if std::env::var_os("CYCLORAMA_TEST_PANICS").is_some() {
            std::mem::forget(ModeGuard::begin().unwrap());
            panic!("on purpose");
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let settings = pair.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_is_reported_on_a_restored_terminal"]);
        command.env("CYCLORAMA_TEST_PANICS", "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = String::new();
        // The read ends in an error when the other side closes.
        let _ = pair.master.try_clone_reader().unwrap().read_to_string(&mut output);

        assert!(!child.wait().unwrap().success());
        assert!(output.split_once(LEAVE).unwrap().1.contains("on purpose"), "{output}");
        assert_eq!(pair.master.get_termios(), settings);
    }
}
