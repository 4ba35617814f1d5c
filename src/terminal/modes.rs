//! Taking the terminal over, and leaving it as it was found.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};

/// The alternate screen, no cursor, no wrapping, and mouse drags in the SGR form.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1002h\x1b[?1006h";
const LEAVE: &str = "\x1b[m\x1b[?1006l\x1b[?1003l\x1b[?1002l\x1b[?7h\x1b[?25h\x1b[?1049l";

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal is ours while this lives, or until a panic.
pub struct Takeover(());

impl Takeover {
    pub fn begin() -> io::Result<Self> {
        static PANIC_HOOK: Once = Once::new();
        PANIC_HOOK.call_once(|| {
            let report = std::panic::take_hook();
            // Restored first, or the report would vanish with the alternate screen.
            std::panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        });
        enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        let takeover = Self(());
        send(ENTER.as_bytes())?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        restore();
    }
}

/// Asks for every movement of the pointer, or only for drags.
pub fn track_pointer(always: bool) -> &'static [u8] {
    if always { b"\x1b[?1003h" } else { b"\x1b[?1003l\x1b[?1002h" }
}

pub fn send(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // A terminal that has gone away needs no restoring.
        let _ = send(LEAVE.as_bytes());
        let _ = disable_raw_mode();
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
