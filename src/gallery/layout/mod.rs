//! Lays out a carousel in perspective: the selected card faces front, and the others are turned,
//! pushed back and spread evenly to each side.
//!
//! One unit of the carousel's world is one cell of the selected card, so its art appears character
//! for character. The angles, scales and times were chosen by eye.

#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2, ivec2, vec2};

use crate::asset::Carousel;
use crate::camera::Viewport;
use crate::view::CarouselPosition;

/// The most cards on each side, however wide the picture.
const MAX_PER_SIDE: i32 = 5;
/// Side cards turn towards the centre by this many radians.
const TURN: f32 = 1.0;
/// The scales to try for side cards, the best first.
const SIDE_SCALES: [f32; 6] = [0.68, 0.62, 0.56, 0.48, 0.4, 0.32];
/// This many columns are left clear on each side of the selected card.
const GAP: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct CarouselLayout {
    /// The selected card's first cell, and its size with its frame.
    pub corner: IVec2,
    pub size: IVec2,
    lens: Lens,
    side: Option<Side>,
}

/// Where the middles of the cards on the right may be. The left is its mirror image.
#[derive(Clone, Copy, Debug)]
struct Side {
    depth: f32,
    first: f32,
    last: f32,
    capacity: i32,
}

impl CarouselLayout {
    /// Returns `None` if not even one card fits.
    pub fn new(carousel: &Carousel, viewport: Viewport) -> Option<Self> {
        const ZOOM: f32 = 2.0;
        let picture = viewport.size().as_ivec2();
        let size = card_size(carousel, viewport);
        if size.min_element() < 3 {
            return None;
        }
        let lens = Lens { focus: exact_focus(ZOOM, 1.2 * size.x as f32)?, zoom: ZOOM };
        let corner = (picture - size - IVec2::Y) / 2;
        let mut layout = Self { corner, size, lens, side: None };
        let sides = SIDE_SCALES.into_iter().filter_map(|scale| layout.side_at(scale));
        // Cards shrink a little for the sake of a second one, but no further.
        let wanted = (carousel.items().len() as i32 / 2).min(2);
        let preferred = sides.clone().take(3).find(|side| side.capacity >= wanted);
        layout.side = preferred.or_else(|| sides.clone().next());
        Some(layout)
    }

    /// Returns the size of the selected card's interior.
    pub fn interior_size(&self) -> IVec2 {
        self.size - 2
    }

    /// Returns the size of the interior of the card next to the selected one.
    pub fn side_interior_size(&self) -> IVec2 {
        self.card(0, 1.0, 1).interior().1
    }

    /// Returns how many cards fit on each side.
    pub fn capacity(&self) -> i32 {
        self.side.map_or(0, |side| side.capacity)
    }

    /// Returns the cards in view, the farthest from the centre first. No item is among them twice.
    pub fn cards(&self, carousel: &Carousel, position: CarouselPosition) -> Vec<Card> {
        let count = carousel.items().len() as i32;
        let [left, right] = [(count - 1) / 2, count / 2].map(|items| items.min(self.capacity()));
        let nearest = position.offset.round();
        let card = |step: i32| {
            let slot = step as f32 + position.offset - nearest;
            let beside = if slot < 0.0 { left } else { right };
            self.card(carousel.step(position.selected, step - nearest as i32), slot, beside)
        };
        let mut cards: Vec<Card> = (-left..=right).map(card).collect();
        cards.sort_by(|a, b| b.slot.abs().total_cmp(&a.slot.abs()));
        cards
    }

    /// Returns the card at `slot`, on a side that has `beside` cards.
    fn card(&self, index: usize, slot: f32, beside: i32) -> Card {
        let mut middle = vec2(0.0, self.lens.depth_for(1.0));
        let mut turn = 0.0;
        if let Some(Side { depth, first, last, .. }) = self.side {
            let distance = slot.abs();
            let beside = beside.max(1) as f32;
            let share = if beside > 1.0 {
                (distance.clamp(1.0, beside) - 1.0) / (beside - 1.0)
            } else {
                0.0
            };
            middle = middle.lerp(vec2(first + (last - first) * share, depth), distance.min(1.0));
            // Past the last slot, a card withdraws behind the others.
            middle.y += (distance - beside).max(0.0) * depth / 2.0;
            middle.x *= slot.signum();
            turn = -TURN * slot.clamp(-1.0, 1.0);
        }
        let lens = self.lens;
        let along = Vec2::from_angle(turn);
        let centre = self.corner.as_vec2() + self.size.as_vec2() / 2.0;
        Card {
            index,
            slot,
            lens,
            centre,
            half_size: (self.size - 1).as_vec2() / 2.0,
            middle,
            along,
        }
    }

    /// Returns `None` if a card of that scale does not fit beside the selected one.
    fn side_at(&self, scale: f32) -> Option<Side> {
        let width = (self.size.x - 1) as f32;
        let depth = self.lens.depth_for(scale);
        let turned = Vec2::from_angle(TURN) * width;
        let half = self.size.x as f32 / 2.0;
        // The outer edge, which is the nearer, ends the area; the inner edge starts it.
        let (inner, outer) = (half + GAP - 0.5, half + self.corner.x as f32 - 1.5);
        let first = self.lens.spread(inner, depth + turned.y / 2.0, -turned.x);
        let last = self.lens.spread(outer, depth - turned.y / 2.0, turned.x);
        let min_step = (width / 8.0).max(4.0) / scale;
        let capacity = (1 + ((last - first) / min_step) as i32).min(MAX_PER_SIDE);
        let fits = first <= last && scale * self.size.y as f32 >= 3.0;
        fits.then_some(Side { depth, first, last, capacity })
    }
}

/// Returns a card's size: large enough for all the art if the picture is, and larger for previews.
fn card_size(carousel: &Carousel, viewport: Viewport) -> IVec2 {
    const MIN_SIZE: IVec2 = ivec2(20, 7);
    /// These rows are kept for the title above, and the name and note below.
    const CAPTION_ROWS: f32 = 6.0;
    let picture = viewport.size();
    let mut size = (carousel.art_size() + ivec2(4, 2)).max(MIN_SIZE);
    if carousel.has_previews() {
        let rows_per_column = viewport.cell_aspect * 0.9;
        let rows = (picture.x * 0.44 * rows_per_column).min(picture.y - CAPTION_ROWS);
        let columns = (picture.x * 0.44).min(rows / rows_per_column * 1.5);
        size = size.max(vec2(columns, rows).round().as_ivec2());
    }
    size.min(picture.as_ivec2() - IVec2::Y)
}

/// Moves the selected item to the centre with a cubic ease-out, in a fixed time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transition {
    from: f32,
    /// The share of the transition's time that is left.
    left: f32,
}

impl Transition {
    const SECONDS: f32 = 0.36;
    /// A transition spans at most this many slots, so that fast keys leave no backlog.
    const MAX_OFFSET: f32 = 4.0;

    pub fn starting_at(offset: f32) -> Self {
        Self { from: offset.clamp(-Self::MAX_OFFSET, Self::MAX_OFFSET), left: 1.0 }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.left = (self.left - seconds / Self::SECONDS).max(0.0);
    }

    pub fn offset(&self) -> f32 {
        self.from * self.left.powi(3)
    }
}

/// One card in perspective: an upright rectangle, turned about its middle.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// The index of the item that the card shows.
    pub index: usize,
    /// How many slots right of the centre the card stands. It is fractional during a transition.
    pub slot: f32,
    lens: Lens,
    /// The vanishing point, in the picture's cells.
    centre: Vec2,
    /// The distance from the card's middle to the line of its frame, in its own cells.
    half_size: Vec2,
    /// The position of the card's middle, as x and depth.
    middle: Vec2,
    /// The unit vector to the right along the card, as x and depth.
    along: Vec2,
}

impl Card {
    /// Returns the picture's columns from the card's left edge to its right.
    pub fn columns(&self) -> RangeInclusive<i32> {
        let [left, right] = [-self.half_size.x, self.half_size.x].map(|across| {
            let point = self.middle + self.along * across;
            (self.centre.x + point.x * self.lens.scale(point.y)).floor() as i32
        });
        left..=right
    }

    /// Returns how far right of the card's middle, in its own cells, the ray through `x` hits it.
    ///
    /// Solves `x (focus + z) = focus zoom X` for the point `(X, z) = middle + along * across`.
    fn across(&self, x: f32) -> f32 {
        let slope = (x - self.centre.x) / (self.lens.focus * self.lens.zoom);
        let across = (slope * (self.lens.focus + self.middle.y) - self.middle.x)
            / (self.along.x - slope * self.along.y);
        across.clamp(-self.half_size.x, self.half_size.x)
    }

    /// Returns the card's magnification in a column of the picture.
    fn scale(&self, column: i32) -> f32 {
        self.lens.scale(self.middle.y + self.along.y * self.across(column as f32 + 0.5))
    }

    /// Returns where the card's top and bottom edges cross a column of the picture.
    pub fn edges(&self, column: i32) -> [f32; 2] {
        let half_size = self.half_size.y * self.scale(column);
        [self.centre.y - half_size, self.centre.y + half_size]
    }

    /// Returns the rows of the card's top and bottom edges in a column.
    pub fn rows(&self, column: i32) -> [i32; 2] {
        self.edges(column).map(|y| y.floor() as i32)
    }

    /// Returns the first cell and the size of the axis-aligned rectangle inside the card's frame.
    pub fn interior(&self) -> (IVec2, IVec2) {
        let (left, right) = self.columns().into_inner();
        let [top, bottom] = self.rows(if self.slot < 0.0 { right - 1 } else { left + 1 });
        (ivec2(left, top) + 1, (ivec2(right - left, bottom - top) - 1).max(IVec2::ONE))
    }

    pub fn contains(&self, at: Vec2) -> bool {
        let cell = at.floor().as_ivec2();
        let [top, bottom] = self.rows(cell.x);
        self.columns().contains(&cell.x) && (top..=bottom).contains(&cell.y)
    }
}

/// A perspective projection that shows things at exactly their natural size at one depth.
///
/// At depth `z` sizes are multiplied by `p = focus * zoom / (focus + z)`. Each `exact_` function
/// gives the one value that makes `p = 1`, where art appears character for character.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Lens {
    focus: f32,
    zoom: f32,
}

fn exact_zoom(focus: f32, depth: f32) -> f32 {
    (focus + depth) / focus
}

/// Returns `None` at a zoom of 1, where no focus will do.
fn exact_focus(zoom: f32, depth: f32) -> Option<f32> {
    if zoom == 1.0 { None } else { Some(depth / (zoom - 1.0)) }
}

fn exact_depth(focus: f32, zoom: f32) -> f32 {
    focus * (zoom - 1.0)
}

impl Lens {
    /// Returns the magnification `p` at a depth.
    fn scale(self, depth: f32) -> f32 {
        self.zoom / exact_zoom(self.focus, depth)
    }

    /// Returns the depth at which the magnification is `scale`.
    fn depth_for(self, scale: f32) -> f32 {
        exact_depth(self.focus, self.zoom / scale)
    }

    /// Returns how far the centres of items may spread, for them to fill `area` of the screen.
    fn spread(self, area: f32, depth: f32, item_width: f32) -> f32 {
        let scale = self.scale(depth);
        (area - scale * item_width / 2.0) / scale
    }
}
