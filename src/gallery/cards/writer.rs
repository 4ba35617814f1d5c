//! The colours of cards, and a writer that fades the far ones. The colours and the fade were chosen
//! by eye.

use glam::IVec2;

use crate::asset::ArtCell;
use crate::color::{ColorDepth, Rgb};
use crate::gallery::layout::Card;
use crate::output::Style;
use crate::render::TextWriter;
use crate::text::Symbol;

/// How cards suit the display that they are shown on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CardStyle {
    pub is_ascii: bool,
    /// The colour around the cards, towards which far ones fade if they have no fill.
    pub background: Rgb,
    /// The colour of an empty card, if the terminal has colours enough for one.
    pub fill_color: Option<Rgb>,
}

impl CardStyle {
    pub fn of(style: &Style) -> Self {
        let has_fill = style.colors >= ColorDepth::Ansi256;
        Self {
            is_ascii: style.has_ascii_borders,
            background: style.background,
            fill_color: has_fill.then(|| style.background.mix(Rgb::hex(0x7884a0), 0.22)),
        }
    }
}

/// Returns the share of a card's colour that fades, which grows with its distance from the centre.
pub fn fade(card: &Card) -> f32 {
    let distance = card.slot.abs();
    (0.25 * distance.min(1.0) + 0.08 * distance).min(0.7)
}

/// Writes cells in front of everything else, faded by `fade`.
pub struct CardWriter<'a, 'b> {
    pub text_writer: &'a mut TextWriter<'b>,
    pub style: CardStyle,
    pub fade: f32,
}

impl CardWriter<'_, '_> {
    pub fn put(&mut self, at: IVec2, mut cell: ArtCell) {
        if self.fade > 0.0 {
            cell.foreground = Some(self.faded(cell.foreground.unwrap_or(self.text())));
            cell.background = cell.background.map(|color| self.faded(color));
        }
        self.put_unfaded(at, cell);
    }

    pub fn put_unfaded(&mut self, at: IVec2, cell: ArtCell) {
        self.text_writer.put(at, cell, f32::MAX);
    }

    pub fn faded(&self, color: Rgb) -> Rgb {
        color.mix(self.style.fill_color.unwrap_or(self.style.background), self.fade)
    }

    /// Returns the colour of the scene behind a cell.
    pub fn backdrop(&self, at: IVec2) -> Rgb {
        let framebuffer = &self.text_writer.framebuffer;
        let at = at.clamp(IVec2::ZERO, self.text_writer.size() - 1);
        framebuffer.pixels[framebuffer.resolution.centre_index(at.x as usize, at.y as usize)]
            .color()
    }

    pub fn put_glyph(&mut self, at: IVec2, glyph: char, color: Rgb) {
        let symbol = Symbol::narrow(glyph);
        self.put(at, ArtCell { symbol, foreground: Some(color), background: None });
    }

    pub fn text(&self) -> Rgb {
        self.either(0xf2f2f2, 0x1c1c1c)
    }

    pub fn faint(&self) -> Rgb {
        self.either(0x92969e, 0x666a70)
    }

    pub fn accent(&self) -> Rgb {
        self.either(0x5fd7e0, 0x005fc0)
    }

    pub fn warning(&self) -> Rgb {
        self.either(0xf0c050, 0xb02020)
    }

    pub fn either(&self, on_dark: u32, on_light: u32) -> Rgb {
        Rgb::hex(if self.style.background.lightness() > 0.5 { on_light } else { on_dark })
    }
}
