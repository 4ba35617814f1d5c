//! Samples to cells: one module to each way of choosing a glyph.
//!
//! A new way needs a [`Method`], a name in [`GlyphSet`], and a line in [`method`].

mod ascii;
mod blocks;
mod braille;
mod depth;
mod frame;
pub(super) mod hysteresis;
mod lines;

mod mosaic;

mod tiles;
pub(super) mod tint;

use ratatui::style::Color;

pub use frame::{Cell, Frame};

use crate::asset::GlyphSet;
use crate::color::{ColorDepth, Rgb};
use crate::render::{CellSize, Emphasis, Framebuffer, LineMode, Picture, RenderTarget};

/// How a picture is turned into cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub glyphs: GlyphSet,
    pub colors: ColorDepth,
    /// What shows where the scene has nothing.
    pub background: Rgb,
    /// The terminal's own background, which is left unpainted.
    pub terminal: Rgb,
    /// Whether borders and other decoration have to be plain ASCII.
    pub has_ascii_borders: bool,
    /// Whether even authored characters have to be shown as ASCII.
    pub lacks_unicode: bool,
}

/// What a glyph set needs of the renderer, and how it chooses.
pub(super) struct Method {
    /// In motion, and at rest.
    pub cell_sizes: [CellSize; 2],
    kind: Kind,
    /// Whether it reads [`Framebuffer::normals`].
    needs_normals: bool,
    pub choose: fn(&Framebuffer, &Style, &mut Frame),
}

/// What a set's glyphs are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Characters that every terminal can show.
    Ascii,
    /// Marks in one colour.
    Dots,
    /// Shapes that fill a cell with two colours.
    Mosaic,
}

pub(super) fn method(glyphs: GlyphSet) -> Method {
    match glyphs {
        GlyphSet::Ascii => ascii::METHOD,
        GlyphSet::Lines => lines::METHOD,
        GlyphSet::Depth => depth::METHOD,
        GlyphSet::Half => tiles::HALF,
        GlyphSet::Blocks => blocks::METHOD,
        GlyphSet::Braille => braille::METHOD,
        GlyphSet::Sextant => tiles::SEXTANT,
        GlyphSet::Octant => tiles::OCTANT,
    }
}

impl GlyphSet {
    pub(crate) fn is_ascii(self) -> bool {
        method(self).kind == Kind::Ascii
    }
}

impl Style {
    /// Says what the renderer has to draw for this style, with so many pixels to a cell.
    pub(super) fn render_target(&self, cell_size: CellSize) -> RenderTarget {
        RenderTarget {
            cell_size,
            line_mode: if self.glyphs.is_ascii() { LineMode::Characters } else { LineMode::Pixels },
            background: self.background,
            // With sixteen harsh colours or none, sky and ground would only hide the rest.
            has_atmosphere: self.colors > ColorDepth::Ansi16,
            emphasis: if self.colors == ColorDepth::None {
                Emphasis::Contrast
            } else {
                Emphasis::Hue
            },
            uses_lod: false,
            keeps_normals: method(self.glyphs).needs_normals,
        }
    }

    pub(super) fn is_mosaic(&self) -> bool {
        method(self.glyphs).kind == Kind::Mosaic
    }

    /// The colour for a cell's background.
    fn behind(&self, color: Rgb) -> Color {
        if self.is_unpainted(color) { Color::Reset } else { self.colors.nearest(color) }
    }

    /// The true background is known only roughly, so what is close to it is left to it.
    fn is_unpainted(&self, color: Rgb) -> bool {
        color.0.iter().zip(self.terminal.0).all(|(own, terminal)| own.abs_diff(terminal) <= 3)
    }
}

/// Lays authored characters over the cells that were chosen for the samples.
pub(super) fn overlay(
    Picture { framebuffer, text, .. }: &Picture,
    style: &Style,
    frame: &mut Frame,
) {
    for (col, row, mark) in text.iter() {
        let cell = frame.cell_mut(col, row);
        if let Some(color) = mark.background {
            cell.background = style.colors.nearest(color);
        } else if style.is_mosaic() {
            cell.background = tint::behind_text(framebuffer, style, col, row);
        }
        cell.foreground = match (mark.foreground, mark.background) {
            (Some(color), Some(_)) => style.colors.nearest(color),
            (Some(color), None) => tint::legible(style, color, cell.background),
            (None, _) if cell.background == Color::Reset => Color::Reset,
            (None, _) => tint::legible(style, Rgb::TEXT, cell.background),
        };
        cell.symbol = match mark.symbol {
            _ if style.lacks_unicode => mark.symbol.to_ascii(),
            opaque_blank if opaque_blank.base() == '\u{a0}' => Cell::BLANK.symbol,
            symbol => symbol,
        };
    }
}
