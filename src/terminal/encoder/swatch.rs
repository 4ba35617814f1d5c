//! What a cell looks like, closely enough to say how different two are.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use glam::Vec3A;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use super::script::is_blank;
use crate::color::{ColorDepth, Rgb, indexed};
use crate::font::{HEIGHT, WIDTH};
use crate::output::export::shapes::Shape;

/// A wrong or stale letter is worse than its little ink suggests.
const TEXT_BITS: u32 = 28;
/// A background that changes by less than this, squared, has held still.
const STEADY: f32 = 40.0;
/// In frames.
const LONGEST_LIFE: f32 = 12.0;

/// A colour that could be written, and the bytes that changing to it takes.
#[derive(Clone, Copy, Debug)]
pub struct Ink {
    pub color: Color,
    pub light: Vec3A,
    pub bytes: f32,
}

impl Ink {
    pub fn front(color: Color) -> Self {
        Self::back(color, Rgb::TEXT)
    }

    /// `usual` is what the terminal shows when no colour is set.
    pub fn back(color: Color, usual: Rgb) -> Self {
        let (light, bytes) = match color {
            Color::Rgb(red, green, blue) => (Rgb([red, green, blue]), 18.0),
            Color::Indexed(index) => (indexed(index), if index < 16 { 5.0 } else { 11.0 }),
            _ => (usual, 5.0),
        };
        Self { color, light: light.channels(), bytes }
    }

    /// As the colour that is set already.
    pub fn free(self) -> Self {
        Self { bytes: 0.0, ..self }
    }

    /// Itself, and its nearest in the palette, which is shorter to write.
    fn with_cheaper(self) -> [Self; 2] {
        match self.color {
            Color::Rgb(red, green, blue) => {
                [self, Self::front(ColorDepth::Ansi256.nearest(Rgb([red, green, blue])))]
            }
            _ => [self; 2],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Swatch {
    /// Which of eight by eight spots show the foreground.
    shape: u64,
    front: Vec3A,
    back: Vec3A,
    /// For how many frames its background has held still. An error there is likely to last as long.
    life: f32,
}

impl Swatch {
    pub fn of(cell: &Cell, background: Rgb) -> Self {
        let (front, back) = (Ink::front(cell.fg).light, Ink::back(cell.bg, background).light);
        let shape =
            if is_blank(cell) { 0 } else { shape_of(cell.symbol().chars().next().unwrap_or(' ')) };
        Self {
            shape: if cell.modifier.contains(Modifier::REVERSED) { !shape } else { shape },
            front,
            back,
            life: 1.0,
        }
    }

    pub fn flat(light: Vec3A) -> Self {
        Self { shape: 0, front: light, back: light, life: 1.0 }
    }

    /// As what follows `earlier` in the same cell.
    pub fn after(self, earlier: &Self) -> Self {
        let is_steady = self.back.distance_squared(earlier.back) < STEADY;
        Self { life: if is_steady { (earlier.life + 2.0).min(LONGEST_LIFE) } else { 1.0 }, ..self }
    }

    pub fn has_shape(&self) -> bool {
        self.shape != 0
    }

    /// The mean squared difference of their spots.
    pub fn error(&self, other: &Self) -> f32 {
        if other.shape == 0 {
            return self.front_error(other.back) + self.back_error(other.back);
        }
        let part =
            |spots: u64, one: Vec3A, other: Vec3A| share(spots) * one.distance_squared(other);
        part(self.shape & other.shape, self.front, other.front)
            + part(self.shape & !other.shape, self.front, other.back)
            + part(!self.shape & other.shape, self.back, other.front)
            + part(!self.shape & !other.shape, self.back, other.back) * self.life
    }

    pub fn front_error(&self, light: Vec3A) -> f32 {
        share(self.shape) * self.front.distance_squared(light)
    }

    pub fn back_error(&self, light: Vec3A) -> f32 {
        share(!self.shape) * self.back.distance_squared(light) * self.life
    }

    /// The choices for its foreground, for its background, and for a space that stands in for it.
    pub fn inks(&self, cell: &Cell) -> [[Ink; 2]; 3] {
        let (front, back) = (Ink::front(cell.fg), Ink { light: self.back, ..Ink::front(cell.bg) });
        let is_mosaic =
            self.has_shape() && cell.symbol().chars().next().and_then(mosaic_shape).is_some();
        let Rgb([red, green, blue]) =
            Rgb::from_channels(self.back.lerp(self.front, share(self.shape)));
        // Only in the kind of colour that the cell has, since the terminal may have no other.
        let mean = match cell.fg {
            Color::Rgb(..) if is_mosaic => Ink::front(Color::Rgb(red, green, blue)),
            Color::Indexed(_) if is_mosaic && share(self.shape) > 0.5 => front,
            _ => back,
        };
        [front, back, mean].map(Ink::with_cheaper)
    }
}

fn share(spots: u64) -> f32 {
    spots.count_ones() as f32 / 64.0
}

/// For the characters that terminals draw by rule.
fn mosaic_shape(character: char) -> Option<u64> {
    const RULED: [RangeInclusive<char>; 4] = [
        '\u{2580}'..='\u{259f}',
        '\u{2800}'..='\u{28ff}',
        '\u{1cd00}'..='\u{1ceab}',
        '\u{1fb00}'..='\u{1fbe7}',
    ];
    static KNOWN: [OnceLock<Vec<Option<u64>>>; 4] = [const { OnceLock::new() }; 4];
    let spots = |character| {
        let pixels = Shape::of(character)?.pixels();
        // The threshold varies from spot to spot, so that a shade gets its share of them.
        let is_inked = |x: usize, y: usize| {
            usize::from(pixels[y * HEIGHT / 8 + 1][(2 * x + 1) * WIDTH / 16])
                > (x + 2 * y) % 4 * 64 + 32
        };
        Some((0..64).map(|spot| u64::from(is_inked(spot % 8, spot / 8)) << spot).sum())
    };
    let (range, known) = RULED.iter().zip(&KNOWN).find(|(range, _)| range.contains(&character))?;
    known.get_or_init(|| range.clone().map(spots).collect())
        [character as usize - *range.start() as usize]
}

/// Text gets spots that are its own, but bear no likeness to it.
fn shape_of(character: char) -> u64 {
    mosaic_shape(character).unwrap_or_else(|| {
        let scrambled = u64::from(character).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut spots = scrambled ^ scrambled >> 29;
        while spots.count_ones() > TEXT_BITS {
            spots &= spots - 1;
        }
        spots
    })
}
