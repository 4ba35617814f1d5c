//! A carousel's items.

use super::Shot;
use super::marks::Pen;
use crate::scene::Carousel;

/// Returns how many items it drew.
pub fn draw_cards(_shot: &Shot, _pen: &mut Pen, _carousel: &Carousel) -> usize {
    0
}
