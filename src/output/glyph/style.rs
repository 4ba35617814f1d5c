//! The settings that every glyph set follows.

use ratatui::style::Color;

use crate::asset::GlyphSet;
use crate::color::{ColorDepth, Rgb};
use crate::render::CellSize;

/// How a picture is shown in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub glyphs: GlyphSet,
    /// The picture is an image with so many pixels to a cell. With `None` it is made of glyphs.
    pub pixels: Option<CellSize>,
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

impl Style {
    /// Returns the terminal colour for a cell's background.
    pub(in crate::output) fn behind(&self, color: Rgb) -> Color {
        if self.is_unpainted(color) { Color::Reset } else { self.colors.nearest(color) }
    }

    /// Whether a colour is left to the terminal's own background, which is known only roughly.
    pub(super) fn is_unpainted(&self, color: Rgb) -> bool {
        color.0.iter().zip(self.terminal.0).all(|(own, terminal)| own.abs_diff(terminal) <= 3)
    }
}
