//! Items to choose among, each on a card. The `gallery` module lays them out and draws them.

use std::sync::Arc;

use glam::IVec2;

use super::{Art, Location};
use crate::color::Rgb;

/// A ring of at least one item.
#[derive(Clone, Debug)]
pub struct Carousel {
    items: Vec<Item>,
    /// The columns and rows that are needed to hold any item's art.
    art_size: IVec2,
    has_previews: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    /// The label and the note are printable, and each is one line.
    pub label: String,
    pub note: String,
    /// An author's drawing for the card.
    pub art: Option<Arc<Art>>,
    /// The file whose thumbnail the card shows, if it has no drawing.
    pub preview: Option<Location>,
    /// Colours the card's frame, and any of its art that brings no colour.
    pub color: Option<Rgb>,
    pub opens: Option<Location>,
}

impl Carousel {
    /// Returns `None` if there are no items.
    pub fn new(items: Vec<Item>) -> Option<Arc<Self>> {
        let size = |item: &Item| match &item.art {
            Some(art) => IVec2::new(art.width() as i32, art.height() as i32),
            None => IVec2::ZERO,
        };
        Some(Arc::new(Self {
            art_size: items.iter().map(size).reduce(IVec2::max)?,
            has_previews: items.iter().any(|item| item.preview.is_some()),
            items,
        }))
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn art_size(&self) -> IVec2 {
        self.art_size
    }

    pub fn has_previews(&self) -> bool {
        self.has_previews
    }

    /// Returns the index that lies `places` to the right of `index`, going round.
    pub fn step(&self, index: usize, places: i32) -> usize {
        (index as i64 + i64::from(places)).rem_euclid(self.items.len() as i64) as usize
    }

    /// Counts the places between two items, by the shorter way round.
    pub fn distance(&self, one: usize, other: usize) -> usize {
        let apart = one.abs_diff(other);
        apart.min(self.items.len() - apart)
    }
}

impl Item {
    /// Makes a card that shows a file and opens it.
    pub fn of_file(label: String, location: Location) -> Self {
        Self { label, preview: Some(location.clone()), opens: Some(location), ..Self::default() }
    }
}
