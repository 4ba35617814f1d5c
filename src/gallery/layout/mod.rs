//! Where a carousel's items stand. One unit of its world is one cell of the selected card.

mod card;
mod lens;

use glam::{IVec2, Vec2, ivec2, vec2};

pub use card::Card;

use crate::asset::Carousel;
use crate::camera::Viewport;
use crate::view::CarouselPosition;
use lens::Lens;

/// The most cards on each side, however wide the picture.
const MAX_PER_SIDE: i32 = 5;
/// Radians by which side cards turn towards the centre.
const TURN: f32 = 1.0;
/// How small side cards may be made to fit, the best first.
const SIDE_SCALES: [f32; 6] = [0.68, 0.62, 0.56, 0.48, 0.4, 0.32];
/// Columns left clear on each side of the selected card.
const GAP: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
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
    room: i32,
}

impl Layout {
    /// `None` where not even one card fits.
    pub fn new(carousel: &Carousel, viewport: Viewport) -> Option<Self> {
        const ZOOM: f32 = 2.0;
        let picture = viewport.size().as_ivec2();
        let size = card_size(carousel, viewport);
        if size.min_element() < 3 {
            return None;
        }
        let lens = Lens { focus: lens::exact_focus(ZOOM, 1.2 * size.x as f32)?, zoom: ZOOM };
        let corner = (picture - size - IVec2::Y) / 2;
        let mut layout = Self { corner, size, lens, side: None };
        let sides = SIDE_SCALES.into_iter().filter_map(|scale| layout.side_at(scale));
        // Cards shrink a little for the sake of a second one, but no further.
        let wanted = (carousel.items().len() as i32 / 2).min(2);
        let roomy = sides.clone().take(3).find(|side| side.room >= wanted);
        layout.side = roomy.or_else(|| sides.clone().next());
        Some(layout)
    }

    /// The size of what the selected card shows.
    pub fn face(&self) -> IVec2 {
        self.size - 2
    }

    /// The cells that the face of the card next to it covers.
    pub fn side_face(&self) -> IVec2 {
        self.card(0, 1.0, 1).face().1
    }

    /// How many cards fit on each side.
    pub fn room(&self) -> i32 {
        self.side.map_or(0, |side| side.room)
    }

    /// The cards in view, the farthest from the centre first. No item is among them twice.
    pub fn cards(&self, carousel: &Carousel, position: CarouselPosition) -> Vec<Card> {
        let count = carousel.items().len() as i32;
        let [left, right] = [(count - 1) / 2, count / 2].map(|items| items.min(self.room()));
        let nearest = position.offset.round();
        let card = |slot: i32| {
            let place = slot as f32 + position.offset - nearest;
            let beside = if place < 0.0 { left } else { right };
            self.card(carousel.step(position.selected, slot - nearest as i32), place, beside)
        };
        let mut cards: Vec<Card> = (-left..=right).map(card).collect();
        cards.sort_by(|a, b| b.place.abs().total_cmp(&a.place.abs()));
        cards
    }

    /// The card at `place`, on a side that has `beside` cards.
    fn card(&self, index: usize, place: f32, beside: i32) -> Card {
        let mut middle = vec2(0.0, self.lens.depth_for(1.0));
        let mut turn = 0.0;
        if let Some(Side { depth, first, last, .. }) = self.side {
            let (out, beside) = (place.abs(), beside.max(1) as f32);
            let share =
                if beside > 1.0 { (out.clamp(1.0, beside) - 1.0) / (beside - 1.0) } else { 0.0 };
            middle = middle.lerp(vec2(first + (last - first) * share, depth), out.min(1.0));
            // Past the last place, a card withdraws behind the others.
            middle.y += (out - beside).max(0.0) * depth / 2.0;
            middle.x *= place.signum();
            turn = -TURN * place.clamp(-1.0, 1.0);
        }
        let (lens, along) = (self.lens, Vec2::from_angle(turn));
        let centre = self.corner.as_vec2() + self.size.as_vec2() / 2.0;
        Card { index, place, lens, centre, reach: (self.size - 1).as_vec2() / 2.0, middle, along }
    }

    /// `None` if a card of that scale does not fit beside the selected one.
    fn side_at(&self, scale: f32) -> Option<Side> {
        let (width, depth) = ((self.size.x - 1) as f32, self.lens.depth_for(scale));
        let turned = Vec2::from_angle(TURN) * width;
        let half = self.size.x as f32 / 2.0;
        // The outer edge, which is the nearer, ends the area; the inner edge starts it.
        let (inner, outer) = (half + GAP - 0.5, half + self.corner.x as f32 - 1.5);
        let first = self.lens.spread(inner, depth + turned.y / 2.0, -turned.x);
        let last = self.lens.spread(outer, depth - turned.y / 2.0, turned.x);
        let least_step = (width / 8.0).max(4.0) / scale;
        let room = (1 + ((last - first) / least_step) as i32).min(MAX_PER_SIDE);
        (first <= last && scale * self.size.y as f32 >= 3.0).then_some(Side {
            depth,
            first,
            last,
            room,
        })
    }
}

/// Large enough for all the art if the picture is, and larger for previews.
fn card_size(carousel: &Carousel, viewport: Viewport) -> IVec2 {
    const SMALLEST: IVec2 = ivec2(20, 7);
    /// For the title above, and the name and note below.
    const CAPTION_ROWS: f32 = 6.0;
    let picture = viewport.size();
    let mut size = (carousel.art_size() + ivec2(4, 2)).max(SMALLEST);
    if carousel.has_previews() {
        let rows_per_column = viewport.cell_aspect * 0.9;
        let rows = (picture.x * 0.44 * rows_per_column).min(picture.y - CAPTION_ROWS);
        let columns = (picture.x * 0.44).min(rows / rows_per_column * 1.5);
        size = size.max(vec2(columns, rows).round().as_ivec2());
    }
    size.min(picture.as_ivec2() - IVec2::Y)
}

/// The way of the selected item to the centre: quick at first, and at rest after a fixed time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glide {
    from: f32,
    /// The share of its time that is left.
    left: f32,
}

impl Glide {
    const SECONDS: f32 = 0.36;
    /// In places. Keys that outrun the eye leave no backlog.
    const LONGEST: f32 = 4.0;

    pub fn starting_at(offset: f32) -> Self {
        Self { from: offset.clamp(-Self::LONGEST, Self::LONGEST), left: 1.0 }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.left = (self.left - seconds / Self::SECONDS).max(0.0);
    }

    pub fn offset(&self) -> f32 {
        self.from * self.left.powi(3)
    }
}

#[cfg(test)]
mod tests;
