//! Turns the framebuffer into cells, with one module for each way of choosing a glyph.
//!
//! A new glyph set needs a [`Method`], a name in [`GlyphSet`], and a line in [`method()`].

mod ascii;
mod blocks;
mod braille;
mod depth;
mod frame;
pub(super) mod hysteresis;
mod lines;
mod method;
mod mosaic;
mod style;
mod tiles;
pub(super) mod tint;

use ratatui::style::Color;

pub use frame::{Cell, Frame};
pub use style::Style;

use crate::asset::{ArtCell, GlyphSet};
use crate::color::{ColorDepth, Rgb};
use crate::render::{Emphasis, LineMode, Medium, Picture, RenderTarget, Resolution};
use method::{GlyphFamily, Method};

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
        method(self).family == GlyphFamily::Ascii
    }
}

impl Style {
    /// Says what the renderer has to draw for a still frame in this style's glyphs.
    pub(super) fn render_target(&self, resolution: Resolution) -> RenderTarget {
        RenderTarget {
            resolution,
            medium: Medium::Characters,
            line_mode: if self.glyphs.is_ascii() { LineMode::Characters } else { LineMode::Pixels },
            background: self.background,
            clear_color: self.background,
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
        method(self.glyphs).family == GlyphFamily::Mosaic
    }
}

/// Composites the text layer over the cells that were chosen for the pixels.
pub(super) fn overlay(picture: &Picture, style: &Style, frame: &mut Frame) {
    let Picture { framebuffer, text, .. } = picture;
    for (col, row, authored) in text.iter() {
        let cell = frame.cell_mut(col, row);
        let mut authored = *authored;
        // A label on a surface keeps the surface's colour, and takes one that can be read on it.
        if style.is_mosaic()
            && style.colors > ColorDepth::None
            && let Some(surface) = picture.surface_under_label(col, row, &authored)
        {
            authored.background = Some(surface);
            authored.foreground =
                Some(authored.foreground.unwrap_or(Rgb::TEXT).readable_on(surface));
        }
        if let Some(color) = authored.background {
            cell.background = style.colors.nearest(color);
        } else if style.is_mosaic() {
            cell.background = tint::behind_text(framebuffer, style, col, row);
        }
        cell.foreground = match (authored.foreground, authored.background) {
            (Some(color), Some(_)) => style.colors.nearest(color),
            (Some(color), None) => tint::legible(style, color, cell.background),
            (None, _) if cell.background == Color::Reset => Color::Reset,
            (None, _) => tint::legible(style, Rgb::TEXT, cell.background),
        };
        cell.symbol = match authored.symbol {
            ArtCell::OPAQUE_BLANK => Cell::BLANK.symbol,
            _ if style.lacks_unicode => authored.symbol.to_ascii(),
            symbol => symbol,
        };
    }
}
