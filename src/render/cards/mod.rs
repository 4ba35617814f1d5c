//! A carousel's items: framed cards in the character layer, in front of everything else.

mod captions;
mod face;
mod frame;

use glam::IVec2;

use super::Shot;
use super::marks::Pen;
use crate::color::Rgb;
use crate::motion::carousel::{Card, Layout};
use crate::scene::{ArtCell, Carousel, Trim};
use crate::text::Symbol;

/// Returns how many items it drew.
pub fn draw_cards(shot: &Shot, pen: &mut Pen, carousel: &Carousel) -> usize {
    let brush = &mut Brush { pen, trim: carousel.trim, fade: 0.0 };
    let Some(layout) = Layout::new(carousel, shot.view.viewport) else {
        captions::write_name_alone(brush, carousel);
        return 0;
    };
    let cards = layout.cards(carousel);
    for card in &cards {
        let item = &carousel.items()[card.index];
        brush.fade = fade(card);
        face::draw(brush, card, layout.face(), item);
        frame::draw(brush, card, item.color);
    }
    if carousel.trim.has_captions {
        brush.fade = 0.0;
        captions::write_all(brush, &shot.scene.title, carousel, &layout, &cards);
    }
    cards.len()
}

/// How much of a card's colour is lost to the background.
fn fade(card: &Card) -> f32 {
    let out = card.place.abs();
    (0.3 * out.min(1.0) + 0.08 * out).min(0.7)
}

/// Puts cells, each over whatever was there.
struct Brush<'a, 'b> {
    pen: &'a mut Pen<'b>,
    trim: Trim,
    fade: f32,
}

impl Brush<'_, '_> {
    fn put(&mut self, at: IVec2, mut cell: ArtCell) {
        if self.fade > 0.0 {
            let faded = |color: Rgb| color.mix(self.trim.background, self.fade);
            cell.foreground = Some(faded(cell.foreground.unwrap_or(self.text())));
            cell.background = cell.background.map(faded);
        }
        self.pen.put(at, cell, f32::MAX);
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
