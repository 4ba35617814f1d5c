//! The gallery: a carousel of cards from which the user chooses a file.
//!
//! [`layout`] places the cards in perspective, [`thumbnails`] renders the files on them in jobs,
//! [`cards`] draws them over the scene, and [`controller`] moves the selection. The items belong to
//! the asset and the selection to the view state, so the gallery itself keeps only a cache.

mod cards;
mod controller;
mod layout;
#[cfg(test)]
mod tests;
mod thumbnails;

pub use controller::{Browse, Gallery};
