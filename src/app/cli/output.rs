//! Writing a command's result.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};

use crate::import::Diagnostic;

/// Writes to standard output.
pub fn write(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match content(&mut out).and_then(|()| out.flush()) {
        // The reader has seen all that it wanted, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("stdout"),
    }
}

/// Writes a message to standard error.
pub fn report(kind: &str, message: impl Display) {
    // With nowhere left to complain to, there is nothing more to do.
    let _ = writeln!(io::stderr(), "cyclorama: {kind}{message:#}");
}

pub fn report_error(error: &anyhow::Error) {
    match error.downcast_ref::<Diagnostic>() {
        Some(problem) => report("", problem),
        None => report("", error),
    }
}
