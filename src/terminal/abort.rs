//! Restores the terminal when the process aborts, as it does when an allocation fails.
//!
//! `abort` kills the process as soon as the handler of SIGABRT returns, and running code of our own
//! in a handler needs `unsafe`. So the handler is two of signal-hook's writes to pipes, which run in
//! order. The first wakes a thread that restores the terminal. The second blocks on a full pipe,
//! which holds the aborting thread until the other one ends the process.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::thread;

use rustix::io::ioctl_fionbio;
use signal_hook::consts::SIGABRT;
use signal_hook::low_level::pipe;

use super::{forced, modes, signals};

/// The runtime's own message is lost with the alternate screen.
const MESSAGE: &[u8] = b"cyclorama: aborted, most likely because memory ran out\n";

pub fn listen() -> io::Result<()> {
    let (mut wake_reader, wake_writer) = io::pipe()?;
    let (full_reader, full_writer) = full_pipe()?;
    // This thread must not allocate: if it aborted too, nothing would end the process.
    thread::Builder::new().spawn(move || {
        // A write to the full pipe blocks only while it has a reader.
        let _full_reader = full_reader;
        if wake_reader.read_exact(&mut [0]).is_ok() {
            if modes::force_restore() {
                forced::write(io::stderr(), MESSAGE);
            }
            signals::raise_default(SIGABRT);
        }
    })?;
    pipe::register(SIGABRT, wake_writer)?;
    pipe::register(SIGABRT, full_writer.try_clone()?)?;
    // Registering made the pipe non-blocking, and the flag is shared with this duplicate.
    Ok(ioctl_fionbio(&full_writer, false)?)
}

fn full_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, mut writer) = io::pipe()?;
    ioctl_fionbio(&writer, true)?;
    // A small write is refused whole if it does not fit, so single bytes fill what pages leave.
    for piece in [&[0; 4096][..], &[0]] {
        while writer.write(piece).is_ok() {}
    }
    Ok((reader, writer))
}
