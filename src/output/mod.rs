//! From the framebuffer to character cells, and from either to a file.

#[cfg(feature = "app")]
pub mod export;
mod glyph;

pub use glyph::{Cell, DisplayProfile, Painter, Preferences, Quality, Style};
