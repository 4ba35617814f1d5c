//! Items to choose among, each on a card.

use std::sync::Arc;

use glam::IVec2;

use super::{Art, Encoding, Location};
use crate::color::Rgb;

/// A ring of at least one item.
#[derive(Clone, Debug)]
pub struct Carousel {
    items: Vec<Item>,
    /// The columns and rows that hold any item's own art.
    art_size: IVec2,
    has_previews: bool,
    pub selected: usize,
    /// How many places right of the centre the selected item still is.
    pub lag: f32,
    pub trim: Trim,
    /// Of the art files that it previews.
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Printable, and on one line, as is the note.
    pub label: String,
    pub note: String,
    pub face: Face,
    /// Of the frame, and of art that brings none.
    pub color: Option<Rgb>,
    /// The file from which the face is made, when it is wanted.
    pub preview: Option<Location>,
    pub opens: Option<Location>,
}

/// What a card shows inside its frame.
#[derive(Clone, Debug, Default)]
pub enum Face {
    #[default]
    Blank,
    /// An author's drawing, centred.
    Art(Arc<Art>),
    /// A view that fills the card, painted for the centre and again for the sides.
    View { front: Art, side: Art },
    /// The first few names in a folder.
    Listing(Vec<String>),
    /// Why there is nothing to show.
    Failure(String),
}

/// How cards suit the place where they are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trim {
    pub is_ascii: bool,
    /// Whether the title, names and counter are written.
    pub has_captions: bool,
    /// What lies around the cards, and what far ones fade towards if they have no paper.
    pub background: Rgb,
    /// The colour of a bare card, where there are colours enough for one.
    pub paper: Option<Rgb>,
}

impl Carousel {
    /// `None` without an item.
    pub fn new(items: Vec<Item>) -> Option<Self> {
        let size = |item: &Item| match &item.face {
            Face::Art(art) => IVec2::new(art.width() as i32, art.height() as i32),
            _ => IVec2::ZERO,
        };
        Some(Self {
            art_size: items.iter().map(size).reduce(IVec2::max)?,
            has_previews: items.iter().any(|item| item.preview.is_some()),
            items,
            selected: 0,
            lag: 0.0,
            trim: Trim::default(),
            encoding: None,
        })
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn item_mut(&mut self, index: usize) -> &mut Item {
        &mut self.items[index]
    }

    pub fn art_size(&self) -> IVec2 {
        self.art_size
    }

    pub fn has_previews(&self) -> bool {
        self.has_previews
    }

    /// The item so many places to the right of the selected one, going round.
    pub fn index_at(&self, places: i32) -> usize {
        (self.selected as i64 + i64::from(places)).rem_euclid(self.items.len() as i64) as usize
    }

    /// How many places an item is from the selected one, by the shorter way.
    pub fn distance_to(&self, index: usize) -> usize {
        let apart = index.abs_diff(self.selected);
        apart.min(self.items.len() - apart)
    }
}

impl Item {
    /// A card that shows a file, and opens it.
    pub fn of_file(label: String, location: Location) -> Self {
        Self { label, preview: Some(location.clone()), opens: Some(location), ..Self::default() }
    }
}
