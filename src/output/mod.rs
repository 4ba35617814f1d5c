//! From the framebuffer to character cells, and from either to a file.

#[cfg(feature = "app")]
pub mod export;
mod glyph;
mod painter;
mod preferences;
#[cfg(test)]
mod tests;

pub use glyph::{Cell, Frame, Style};
pub use painter::{Painter, Quality};
pub use preferences::{DisplayProfile, Preferences};
