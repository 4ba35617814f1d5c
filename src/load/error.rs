//! What can be wrong with a file.

use std::fmt;

use crate::text::printable;

/// A fault in a file: an error if it stopped the load, else a warning.
///
/// It displays as `file:line:column: cause`, without control codes. The alternate form, `{:#}`,
/// adds the offending line with a mark under the spot, where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    file: String,
    line: Option<usize>,
    spot: Option<Box<Spot>>,
    cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Spot {
    column: usize,
    excerpt: String,
}

impl Problem {
    pub(crate) fn new(file: &str, cause: impl fmt::Display) -> Self {
        Self { file: printable(file), line: None, spot: None, cause: printable(&cause.to_string()) }
    }

    /// Lines count from 1.
    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.file)?;
        for number in self.line.into_iter().chain(self.spot.as_ref().map(|spot| spot.column)) {
            write!(formatter, ":{number}")?;
        }
        write!(formatter, ": {}", self.cause)?;
        match &self.spot {
            Some(spot) if formatter.alternate() => write!(formatter, "\n{}", spot.excerpt),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Problem {}
