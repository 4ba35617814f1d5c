//! Samples to cells: one module to each way of choosing a glyph.
//!
//! A new way needs a [`Method`], a name in [`GlyphSet`], and a line in [`method`].

mod ascii;
mod blocks;
mod braille;
mod depth;
mod frame;
mod hysteresis;
mod lines;
mod look;
mod mosaic;
mod painter;
#[cfg(test)]
mod tests;
mod tiles;
mod tint;

use ratatui::style::Color;

pub use frame::{Cell, Frame};
pub use look::{DisplayProfile, Preferences};
pub use painter::{Painter, Quality};

use crate::asset::GlyphSet;
use crate::color::{ColorDepth, Rgb};
use crate::render::{Density, Framebuffer, Picture, Settings, ShadingMode, Strokes};

/// How a picture is turned into cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub glyphs: GlyphSet,
    pub colors: ColorDepth,
    /// What shows where the scene has nothing.
    pub background: Rgb,
    /// The terminal's own background, which is left unpainted.
    pub terminal: Rgb,
    /// Only the content: no guides or markers.
    pub is_plain: bool,
    pub finish: ShadingMode,
    /// Whether even authored characters have to be shown as ASCII.
    pub lacks_unicode: bool,
}

/// What a glyph set needs of the renderer, and how it chooses.
struct Method {
    /// In motion, and at rest.
    densities: [Density; 2],
    kind: Kind,
    /// Whether it reads [`Framebuffer::normals`].
    needs_normals: bool,
    choose: fn(&Framebuffer, &Style, &mut Frame),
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

impl Kind {
    fn strokes(self) -> Strokes {
        if self == Self::Ascii { Strokes::Characters } else { Strokes::Pixels }
    }
}

fn method(glyphs: GlyphSet) -> Method {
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
    /// What the renderer needs to know of it.
    pub fn settings(&self, density: Density, strokes: Strokes) -> Settings {
        let Self { background, is_plain, finish, .. } = *self;
        Settings {
            density,
            strokes,
            background,
            has_atmosphere: self.colors > ColorDepth::Ansi16,
            is_monochrome: self.colors == ColorDepth::None,
            finish,
            is_plain,
            may_simplify: false,
            keeps_normals: method(self.glyphs).needs_normals,
        }
    }

    fn is_mosaic(&self) -> bool {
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
fn overlay(Picture { framebuffer, marks, .. }: &Picture, style: &Style, frame: &mut Frame) {
    for (col, row, mark) in marks.iter() {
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
