//! Taking the terminal over, and leaving it as it was found.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

/// The alternate screen, no cursor, no wrapping, and mouse drags in the SGR form.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h";
/// Clears first, for terminals that have no alternate screen.
const LEAVE: &str =
    "\x1b[m\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[2J\x1b[H\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Every key with its repeats and release, and changes of focus, after which no release comes.
const ENTER_KITTY: &str = "\x1b[>15u\x1b[?1004h";
const LEAVE_KITTY: &str = "\x1b[?1004l\x1b[<u";
/// How long a panic lets replies that are on their way be read and dropped.
const LAST_REPLIES: Duration = Duration::from_millis(300);

// A panic on any thread has to find these.
static HAS_SCREEN: AtomicBool = AtomicBool::new(false);
static HAS_KEYBOARD: AtomicBool = AtomicBool::new(false);

/// The terminal is ours while this lives, or until a panic.
pub struct Takeover {
    tracks_pointer: bool,
}

impl Takeover {
    pub fn begin() -> io::Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(|| {
            let report = std::panic::take_hook();
            // Restored first, or the report would vanish with the alternate screen.
            std::panic::set_hook(Box::new(move |panic| {
                leave_screen();
                std::thread::sleep(LAST_REPLIES);
                let _ = disable_raw_mode();
                report(panic);
                // The other threads would go on drawing.
                std::process::exit(101);
            }));
        });
        enable_raw_mode()?;
        HAS_SCREEN.store(true, Ordering::SeqCst);
        let takeover = Self { tracks_pointer: false };
        send(ENTER.as_bytes())?;
        Ok(takeover)
    }

    pub fn report_releases(&self) -> io::Result<()> {
        if HAS_KEYBOARD.swap(true, Ordering::SeqCst) {
            Ok(())
        } else {
            send(ENTER_KITTY.as_bytes())
        }
    }

    /// Asks for every movement of the pointer, or only for drags.
    pub fn track_pointer(&mut self, always: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.tracks_pointer, always), always) {
            (false, true) => send(b"\x1b[?1003h"),
            (true, false) => send(b"\x1b[?1003l\x1b[?1002h"),
            _ => Ok(()),
        }
    }

    /// Undoes all but raw mode, in which the last replies can still be read without an echo.
    pub fn leave_screen(&self) {
        leave_screen();
    }
}

impl Drop for Takeover {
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
    for (is_taken, codes) in [(&HAS_KEYBOARD, LEAVE_KITTY), (&HAS_SCREEN, LEAVE)] {
        if is_taken.swap(false, Ordering::SeqCst) {
            // A terminal that has gone away needs no restoring.
            let _ = send(codes.as_bytes());
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// Runs itself again on a pseudo-terminal, and there panics.
    #[test]
    fn a_panic_is_reported_on_a_restored_terminal() {
        if std::env::var_os("CYCLORAMA_TEST_PANICS").is_some() {
            std::mem::forget(Takeover::begin().unwrap());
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
