//! Pictures to files.

mod cast;
mod png;
pub mod sgr;
pub mod shapes;
mod svg;
mod text;

pub use cast::Cast;
pub use png::png;
pub use svg::svg;
pub use text::{ansi, text};
