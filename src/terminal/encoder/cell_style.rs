//! The distortion metric: how different two cells look.
//!
//! A cell is reduced to two colours and an 8x8 bitmask of where the foreground shows. The mean
//! squared error between two cells then takes four population counts, and no pixels are compared.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use glam::Vec3A;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use super::draft::is_blank;
use crate::color::{ColorDepth, Rgb, indexed};
use crate::font::{HEIGHT, WIDTH};
use crate::output::procedural::ProceduralGlyph;

/// The most mask bits that a text character gets. It is set by hand above the real coverage of a
/// letter, because a wrong or stale letter is worse than its little ink suggests.
const MAX_TEXT_BITS: u32 = 28;
/// A background whose squared change in sRGB levels is below this counts as unchanged. It is set by
/// hand, to between 3 and 4 levels in each channel.
const STEADY_THRESHOLD: f32 = 40.0;
/// The most frames that an error is expected to last, set by hand. A higher limit spends more of
/// the budget on still backgrounds, and less on what moves.
const MAX_PERSISTENCE: f32 = 12.0;

/// A colour that could be sent, how it looks, and about how many bytes its SGR code takes.
#[derive(Clone, Copy, Debug)]
pub struct ColorOption {
    pub color: Color,
    pub rgb: Vec3A,
    pub bytes: f32,
}

impl ColorOption {
    pub fn foreground(color: Color) -> Self {
        Self::background(color, Rgb::TEXT)
    }

    /// `default` is the colour that the terminal shows when none is set.
    pub fn background(color: Color, default: Rgb) -> Self {
        let (rgb, bytes) = match color {
            Color::Rgb(red, green, blue) => (Rgb([red, green, blue]), 18.0),
            Color::Indexed(index) => (indexed(index), if index < 16 { 5.0 } else { 11.0 }),
            _ => (default, 5.0),
        };
        Self { color, rgb: rgb.channels(), bytes }
    }

    /// Makes the colour cost no bytes, for when the terminal is already set to it.
    pub fn free(self) -> Self {
        Self { bytes: 0.0, ..self }
    }

    /// This colour and its nearest in the 256-colour palette, whose code is shorter.
    fn with_palette_fallback(self) -> [Self; 2] {
        match self.color {
            Color::Rgb(red, green, blue) => {
                [self, Self::foreground(ColorDepth::Ansi256.nearest(Rgb([red, green, blue])))]
            }
            _ => [self; 2],
        }
    }
}

/// The appearance of a cell.
#[derive(Clone, Copy, Debug)]
pub struct CellStyle {
    /// One bit for each of 8x8 positions, set where the foreground shows.
    mask: u64,
    fg: Vec3A,
    bg: Vec3A,
    /// The frames that an error in the background is expected to last, which weights that error. It
    /// grows while the background stays unchanged.
    persistence: f32,
}

impl CellStyle {
    pub fn of(cell: &Cell, background: Rgb) -> Self {
        let fg = ColorOption::foreground(cell.fg).rgb;
        let bg = ColorOption::background(cell.bg, background).rgb;
        let mask =
            if is_blank(cell) { 0 } else { mask_of(cell.symbol().chars().next().unwrap_or(' ')) };
        Self {
            mask: if cell.modifier.contains(Modifier::REVERSED) { !mask } else { mask },
            fg,
            bg,
            persistence: 1.0,
        }
    }

    pub fn flat(rgb: Vec3A) -> Self {
        Self { mask: 0, fg: rgb, bg: rgb, persistence: 1.0 }
    }

    /// Carries `persistence` forward from `earlier`, the same cell in the previous frame.
    pub fn after(self, earlier: &Self) -> Self {
        let is_steady = self.bg.distance_squared(earlier.bg) < STEADY_THRESHOLD;
        Self {
            persistence: if is_steady {
                (earlier.persistence + 2.0).min(MAX_PERSISTENCE)
            } else {
                1.0
            },
            ..self
        }
    }

    pub fn has_foreground(&self) -> bool {
        self.mask != 0
    }

    /// The mean squared error of showing `other` in place of this cell.
    pub fn error(&self, other: &Self) -> f32 {
        if other.mask == 0 {
            return self.fg_error(other.bg) + self.bg_error(other.bg);
        }
        let part =
            |mask: u64, one: Vec3A, other: Vec3A| coverage(mask) * one.distance_squared(other);
        part(self.mask & other.mask, self.fg, other.fg)
            + part(self.mask & !other.mask, self.fg, other.bg)
            + part(!self.mask & other.mask, self.bg, other.fg)
            + part(!self.mask & !other.mask, self.bg, other.bg) * self.persistence
    }

    pub fn fg_error(&self, rgb: Vec3A) -> f32 {
        coverage(self.mask) * self.fg.distance_squared(rgb)
    }

    pub fn bg_error(&self, rgb: Vec3A) -> f32 {
        coverage(!self.mask) * self.bg.distance_squared(rgb) * self.persistence
    }

    /// The colours to try for the foreground, for the background, and for a space that replaces the
    /// cell. Each comes exactly and from the palette.
    pub fn colors(&self, cell: &Cell) -> [[ColorOption; 2]; 3] {
        let fg = ColorOption::foreground(cell.fg);
        let bg = ColorOption { rgb: self.bg, ..ColorOption::foreground(cell.bg) };
        let is_mosaic =
            self.has_foreground() && cell.symbol().chars().next().and_then(mosaic_mask).is_some();
        let Rgb([red, green, blue]) =
            Rgb::from_channels(self.bg.lerp(self.fg, coverage(self.mask)));
        // The mean keeps to the cell's kind of colour, since the terminal may support no other.
        let mean = match cell.fg {
            Color::Rgb(..) if is_mosaic => ColorOption::foreground(Color::Rgb(red, green, blue)),
            Color::Indexed(_) if is_mosaic && coverage(self.mask) > 0.5 => fg,
            _ => bg,
        };
        [fg, bg, mean].map(ColorOption::with_palette_fallback)
    }
}

/// The fraction of the cell that a mask covers.
fn coverage(mask: u64) -> f32 {
    mask.count_ones() as f32 / 64.0
}

/// The mask of a block, braille, octant or sextant character; `None` for any other.
fn mosaic_mask(character: char) -> Option<u64> {
    const MOSAIC_RANGES: [RangeInclusive<char>; 4] = [
        '\u{2580}'..='\u{259f}',
        '\u{2800}'..='\u{28ff}',
        '\u{1cd00}'..='\u{1ceab}',
        '\u{1fb00}'..='\u{1fbe7}',
    ];
    static CACHES: [OnceLock<Vec<Option<u64>>>; 4] = [const { OnceLock::new() }; 4];
    let rasterize = |character| {
        let pixels = ProceduralGlyph::of(character)?.pixels();
        // The threshold is an ordered dither, so that `░▒▓` set a matching fraction of the bits.
        let is_inked = |x: usize, y: usize| {
            usize::from(pixels[y * HEIGHT / 8 + 1][(2 * x + 1) * WIDTH / 16])
                > (x + 2 * y) % 4 * 64 + 32
        };
        Some((0..64).map(|bit| u64::from(is_inked(bit % 8, bit / 8)) << bit).sum())
    };
    let (range, cache) =
        MOSAIC_RANGES.iter().zip(&CACHES).find(|(range, _)| range.contains(&character))?;
    cache.get_or_init(|| range.clone().map(rasterize).collect())
        [character as usize - *range.start() as usize]
}

/// The mask of any character. Text gets a hash (Fibonacci hashing) in place of its true shape,
/// which is enough to make different letters differ.
fn mask_of(character: char) -> u64 {
    mosaic_mask(character).unwrap_or_else(|| {
        let hash = u64::from(character).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut mask = hash ^ hash >> 29;
        while mask.count_ones() > MAX_TEXT_BITS {
            mask &= mask - 1;
        }
        mask
    })
}
