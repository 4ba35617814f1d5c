//! Terminal operations for a forced exit. On Unix they neither block nor allocate.
//!
//! Errors are ignored, because the process ends whether or not the terminal is still there.

#[cfg(not(unix))]
pub use portable::{discard_input, discard_output, write};
#[cfg(unix)]
pub use unix::{discard_input, discard_output, write};

#[cfg(unix)]
mod unix {
    use std::io::stdout;
    use std::os::fd::AsFd;

    use rustix::io::ioctl_fionbio;
    use rustix::termios::{OptionalActions, QueueSelector, tcflush, tcgetattr, tcsetattr};

    /// Returns whether all of `bytes` could be written at once.
    pub fn write(stream: impl AsFd, bytes: &[u8]) -> bool {
        let _ = ioctl_fionbio(&stream, true);
        let written = rustix::io::write(&stream, bytes);
        // The shell shares this flag.
        let _ = ioctl_fionbio(&stream, false);
        written == Ok(bytes.len())
    }

    /// Makes room on a terminal that has stopped reading.
    pub fn discard_output() {
        let _ = tcflush(stdout(), QueueSelector::OFlush);
        // Linux wakes a blocked writer when the settings are set, but not when the queue is flushed.
        if let Ok(settings) = tcgetattr(stdout()) {
            let _ = tcsetattr(stdout(), OptionalActions::Now, &settings);
        }
    }

    pub fn discard_input() {
        let _ = tcflush(stdout(), QueueSelector::IFlush);
    }
}

#[cfg(not(unix))]
mod portable {
    use std::io::Write;

    pub fn write(mut stream: impl Write, bytes: &[u8]) -> bool {
        stream.write_all(bytes).and_then(|()| stream.flush()).is_ok()
    }

    pub fn discard_output() {}

    pub fn discard_input() {}
}
