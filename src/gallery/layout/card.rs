//! One card in perspective: an upright rectangle, turned about its middle.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2, ivec2};

use super::lens::Lens;

#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// Which item it shows.
    pub index: usize,
    /// How many places right of the centre it is.
    pub place: f32,
    pub(super) lens: Lens,
    /// The vanishing point, in the picture's cells.
    pub(super) centre: Vec2,
    /// From its middle to the line of its frame, in its own cells.
    pub(super) reach: Vec2,
    /// Its middle: to the right, and in depth.
    pub(super) middle: Vec2,
    /// The same two of one step to the right along it.
    pub(super) along: Vec2,
}

impl Card {
    /// The picture's columns from its left edge to its right.
    pub fn columns(&self) -> RangeInclusive<i32> {
        let [left, right] = [-self.reach.x, self.reach.x].map(|across| {
            let point = self.middle + self.along * across;
            (self.centre.x + point.x * self.lens.scale(point.y)).floor() as i32
        });
        left..=right
    }

    /// How far right of its middle, in its own cells, the card is met at `x` in the picture.
    ///
    /// Solves `x (focus + z) = focus zoom X` for the point `(X, z) = middle + along * across`.
    pub(super) fn across(&self, x: f32) -> f32 {
        let slope = (x - self.centre.x) / (self.lens.focus * self.lens.zoom);
        let across = (slope * (self.lens.focus + self.middle.y) - self.middle.x)
            / (self.along.x - slope * self.along.y);
        across.clamp(-self.reach.x, self.reach.x)
    }

    /// How much it is magnified in a column of the picture.
    pub(super) fn scale(&self, column: i32) -> f32 {
        self.lens.scale(self.middle.y + self.along.y * self.across(column as f32 + 0.5))
    }

    /// Where its top and bottom edges cross a column of the picture.
    pub fn edges(&self, column: i32) -> [f32; 2] {
        let reach = self.reach.y * self.scale(column);
        [self.centre.y - reach, self.centre.y + reach]
    }

    /// The rows of those edges.
    pub fn rows(&self, column: i32) -> [i32; 2] {
        self.edges(column).map(|y| y.floor() as i32)
    }

    /// The first cell and the size of the level rectangle inside its frame.
    pub fn face(&self) -> (IVec2, IVec2) {
        let (left, right) = self.columns().into_inner();
        let [top, bottom] = self.rows(if self.place < 0.0 { right - 1 } else { left + 1 });
        (ivec2(left, top) + 1, (ivec2(right - left, bottom - top) - 1).max(IVec2::ONE))
    }

    pub fn contains(&self, at: Vec2) -> bool {
        let cell = at.floor().as_ivec2();
        let [top, bottom] = self.rows(cell.x);
        self.columns().contains(&cell.x) && (top..=bottom).contains(&cell.y)
    }
}
