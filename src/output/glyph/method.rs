//! The interface that each glyph set implements.

use super::frame::Frame;
use super::style::Style;
use crate::render::{CellSize, Framebuffer};

/// What a glyph set needs of the renderer, and how it chooses.
pub struct Method {
    /// The pixels under each cell, in motion and at rest.
    pub cell_sizes: [CellSize; 2],
    pub family: GlyphFamily,
    /// Whether `choose` reads [`Framebuffer::normals`].
    pub needs_normals: bool,
    pub choose: fn(&Framebuffer, &Style, &mut Frame),
}

/// What a set's glyphs are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlyphFamily {
    /// Characters that every terminal can show.
    Ascii,
    /// Dots in one colour.
    Dots,
    /// Shapes that fill a cell with two colours.
    Mosaic,
}
