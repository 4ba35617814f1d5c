//! From the framebuffer to character cells or an image, and from either to a file.

#[cfg(feature = "app")]
pub mod export;
mod glyph;
mod image;
mod painter;
mod preferences;
pub mod procedural;
#[cfg(feature = "app")]
mod sheet;
#[cfg(test)]
mod tests;

pub use glyph::{Cell, Frame, Style};
pub use image::{Figure, IMAGE_CELL, Image};
pub use painter::{Painter, Quality};
pub use preferences::{DisplayProfile, Preferences};
#[cfg(feature = "app")]
pub use sheet::Sheet;
