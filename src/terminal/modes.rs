//! Enters raw mode and the alternate screen, and restores the terminal on drop or on a panic.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

/// Selects the alternate screen, hides the cursor, stops wrapping, and reports drags in SGR form.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h";
/// Undoes [`ENTER`]. It clears the screen too, for terminals that have no alternate one.
const LEAVE: &str =
    "\x1b[m\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[2J\x1b[H\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Enables the kitty keyboard protocol, for key repeats and releases. It also enables focus
/// reports, because no release arrives once the focus is lost.
const ENTER_KITTY: &str = "\x1b[>15u\x1b[?1004h";
const LEAVE_KITTY: &str = "\x1b[?1004l\x1b[<u";
/// How long a panic waits in raw mode, so that replies in flight do not reach the shell. It is a
/// guess at a slow round trip.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(300);

// These are static because the panic hook may run on any thread.
static IS_ON_ALTERNATE_SCREEN: AtomicBool = AtomicBool::new(false);
static IS_KITTY_KEYBOARD_ON: AtomicBool = AtomicBool::new(false);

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
                leave_screen();
                std::thread::sleep(DRAIN_TIMEOUT);
                let _ = disable_raw_mode();
                report(panic);
                // The other threads would go on drawing.
                std::process::exit(101);
            }));
        });
        enable_raw_mode()?;
        IS_ON_ALTERNATE_SCREEN.store(true, Ordering::SeqCst);
        let modes = Self { tracks_pointer: false };
        send(ENTER.as_bytes())?;
        Ok(modes)
    }

    /// Turns on the kitty keyboard protocol, unless it is on already.
    pub fn report_releases(&self) -> io::Result<()> {
        if IS_KITTY_KEYBOARD_ON.swap(true, Ordering::SeqCst) {
            Ok(())
        } else {
            send(ENTER_KITTY.as_bytes())
        }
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
        leave_screen();
    }
}

impl Drop for ModeGuard {
    fn drop(&mut self) {
        leave_screen();
        let _ = disable_raw_mode();
    }
}

pub fn send(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

fn leave_screen() {
    for (is_on, codes) in [(&IS_KITTY_KEYBOARD_ON, LEAVE_KITTY), (&IS_ON_ALTERNATE_SCREEN, LEAVE)] {
        if is_on.swap(false, Ordering::SeqCst) {
            // A terminal that has gone away needs no restoring.
            let _ = send(codes.as_bytes());
        }
    }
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
