//! Writes pictures as files: plain text, ANSI text, SVG, asciicast, PNG and art strips.

mod cast;
mod gif;
mod png;
pub mod sgr;
mod strip;
mod svg;
mod text;

pub use self::gif::gif;
pub use cast::Cast;
pub use png::{Effort, png};
pub use strip::strip;
pub use svg::svg;
pub use text::{ansi, text};
