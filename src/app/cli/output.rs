//! Writing a command's result.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::text::printable;

/// Writes to `file`, or else to standard output.
pub fn write(
    file: Option<&Path>,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let fill = |target: &mut dyn Write| {
        let mut out = BufWriter::new(target);
        content(&mut out).and_then(|()| out.flush())
    };
    if let Some(path) = file {
        let written = File::create(path).and_then(|mut file| fill(&mut file));
        return written.with_context(|| printable(&path.to_string_lossy()));
    }
    match fill(&mut io::stdout().lock()) {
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
