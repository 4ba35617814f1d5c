//! Draws a carousel's items as framed cards in the text layer, in front of everything else.

mod captions;
mod frame;
mod interior;
mod writer;

use std::collections::BTreeMap;

pub use interior::ThumbnailContent;
pub use writer::CardStyle;

use super::layout::CarouselLayout;
use crate::asset::Carousel;
use crate::camera::Viewport;
use crate::render::{Overlay, TextWriter};
use crate::view::CarouselPosition;
use captions::Captions;
use interior::Interior;
use writer::{CardWriter, fade};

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
    pub content: ThumbnailContent,
    /// A few words on what the file holds.
    pub note: String,
}

impl Overlay for Cards<'_> {
    fn draw(&self, writer: &mut TextWriter) -> usize {
        let writer = &mut CardWriter { text_writer: writer, style: self.style, fade: 0.0 };
        let items = self.carousel.items();
        let selected = self.position.selected;
        let Some(layout) = CarouselLayout::new(self.carousel, self.viewport) else {
            captions::write_name_alone(writer, &items[selected].label);
            return 0;
        };
        let cards = layout.cards(self.carousel, self.position);
        for card in &cards {
            let item = &items[card.index];
            let content = self.thumbnails.get(&card.index).map(|thumbnail| &thumbnail.content);
            writer.fade = fade(card);
            let interior = Interior::new(card, item, content, layout.interior_size());
            interior.draw(writer);
            frame::draw(writer, card, &interior, item.color);
        }
        if let Some(title) = self.title {
            writer.fade = 0.0;
            Captions { title, items, selected, note: self.note() }.write(writer, &layout, &cards);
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
