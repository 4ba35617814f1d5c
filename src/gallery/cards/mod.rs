//! Draws a carousel's items as framed cards in the text layer, in front of everything else.

mod brush;
mod captions;
mod frame;
mod interior;

use std::collections::BTreeMap;

pub use brush::CardStyle;
pub use interior::Face;

use super::layout::Layout;
use crate::asset::Carousel;
use crate::camera::Viewport;
use crate::render::{Overlay, TextWriter};
use crate::view::CarouselPosition;
use brush::{Brush, fade};
use captions::Captions;
use interior::Interior;

pub struct Cards<'a> {
    pub carousel: &'a Carousel,
    pub position: CarouselPosition,
    pub viewport: Viewport,
    /// The thumbnails that are ready, by their item's index.
    pub thumbnails: &'a BTreeMap<usize, Thumbnail>,
    /// Without a title there are no captions at all.
    pub title: Option<&'a str>,
    pub style: CardStyle,
}

pub struct Thumbnail {
    pub face: Face,
    /// A few words on what the file holds.
    pub note: String,
}

impl Overlay for Cards<'_> {
    fn draw(&self, writer: &mut TextWriter) -> usize {
        let brush = &mut Brush { writer, style: self.style, fade: 0.0 };
        let items = self.carousel.items();
        let selected = self.position.selected;
        let Some(layout) = Layout::new(self.carousel, self.viewport) else {
            captions::write_name_alone(brush, &items[selected].label);
            return 0;
        };
        let cards = layout.cards(self.carousel, self.position);
        for card in &cards {
            let item = &items[card.index];
            let face = self.thumbnails.get(&card.index).map(|thumbnail| &thumbnail.face);
            brush.fade = fade(card);
            let interior = Interior::new(card, item, face, layout.face());
            interior.draw(brush);
            frame::draw(brush, card, &interior, item.color);
        }
        if let Some(title) = self.title {
            brush.fade = 0.0;
            Captions { title, items, selected, note: self.note() }.write(brush, &layout, &cards);
        }
        cards.len()
    }
}

impl Cards<'_> {
    /// Returns the selected item's own note, or else what its thumbnail found out about the file.
    fn note(&self) -> &str {
        let item = &self.carousel.items()[self.position.selected];
        match self.thumbnails.get(&self.position.selected) {
            Some(Thumbnail { note, .. }) if item.note.is_empty() && *note != item.label => note,
            _ => &item.note,
        }
    }
}
