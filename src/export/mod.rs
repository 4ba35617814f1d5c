//! Pictures to files.

mod png;
pub mod sgr;
mod text;

pub use png::png;
pub use text::{ansi, text};
