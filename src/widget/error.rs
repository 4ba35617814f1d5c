//! The library's one error type.

use std::fmt;

use crate::import::Diagnostic;

/// A fault in a file or an object: an error if it stopped the work, else a warning.
///
/// It displays as `file:line:column: cause`, without control codes. The alternate form, `{:#}`,
/// adds the offending line with a mark under the spot, where that is known.
#[derive(Clone)]
pub struct Error(pub(super) Diagnostic);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

/// Debug output is the same as the display, since it is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
