//! A carousel's items: framed cards in the character layer, in front of everything else.

mod captions;
mod face;
mod frame;

use glam::IVec2;

use super::DrawList;
use super::marks::TextWriter;
use crate::asset::{ArtCell, Carousel, Trim};
use crate::color::Rgb;
use crate::gallery::layout::{Card, Layout};
use crate::text::Symbol;
use face::Print;

/// Returns how many items it drew.
pub fn draw_cards(list: &DrawList, writer: &mut TextWriter, carousel: &Carousel) -> usize {
    let brush = &mut Brush { writer, trim: carousel.trim, fade: 0.0 };
    let Some(layout) = Layout::new(carousel, list.view.viewport) else {
        captions::write_name_alone(brush, carousel);
        return 0;
    };
    let cards = layout.cards(carousel);
    for card in &cards {
        let item = &carousel.items()[card.index];
        brush.fade = fade(card);
        let print = Print::new(card, item, layout.face());
        print.draw(brush);
        frame::draw(brush, card, &print, item.color);
    }
    if carousel.trim.has_captions {
        brush.fade = 0.0;
        captions::write_all(brush, &list.scene.title, carousel, &layout, &cards);
    }
    cards.len()
}

/// How much of a card's colour is lost.
fn fade(card: &Card) -> f32 {
    let out = card.place.abs();
    (0.25 * out.min(1.0) + 0.08 * out).min(0.7)
}

/// Puts cells, each over whatever was there.
struct Brush<'a, 'b> {
    writer: &'a mut TextWriter<'b>,
    trim: Trim,
    fade: f32,
}

impl Brush<'_, '_> {
    fn put(&mut self, at: IVec2, mut cell: ArtCell) {
        if self.fade > 0.0 {
            cell.foreground = Some(self.faded(cell.foreground.unwrap_or(self.text())));
            cell.background = cell.background.map(|color| self.faded(color));
        }
        self.put_as_is(at, cell);
    }

    fn put_as_is(&mut self, at: IVec2, cell: ArtCell) {
        self.writer.put(at, cell, f32::MAX);
    }

    fn faded(&self, color: Rgb) -> Rgb {
        color.mix(self.trim.paper.unwrap_or(self.trim.background), self.fade)
    }

    /// The colour of the scene behind a cell.
    fn backdrop(&self, at: IVec2) -> Rgb {
        let (framebuffer, at) =
            (&self.writer.framebuffer, at.clamp(IVec2::ZERO, self.writer.size() - 1));
        framebuffer.pixels[framebuffer.grid.middle_of(at.x as usize, at.y as usize)].color()
    }

    fn put_glyph(&mut self, at: IVec2, glyph: char, color: Rgb) {
        let symbol = Symbol::narrow(glyph);
        self.put(at, ArtCell { symbol, foreground: Some(color), background: None });
    }

    fn text(&self) -> Rgb {
        self.either(0xf2f2f2, 0x1c1c1c)
    }

    fn faint(&self) -> Rgb {
        self.either(0x92969e, 0x666a70)
    }

    fn accent(&self) -> Rgb {
        self.either(0x5fd7e0, 0x005fc0)
    }

    fn warning(&self) -> Rgb {
        self.either(0xf0c050, 0xb02020)
    }

    fn either(&self, on_dark: u32, on_light: u32) -> Rgb {
        Rgb::hex(if self.trim.background.lightness() > 0.5 { on_light } else { on_dark })
    }
}
