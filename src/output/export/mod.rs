//! Writes pictures as files: plain text, ANSI text, SVG, asciicast and PNG.

mod cast;
mod png;
pub mod procedural;
pub mod sgr;
mod svg;
mod text;

pub use cast::Cast;
pub use png::png;
pub use svg::svg;
pub use text::{ansi, text};
