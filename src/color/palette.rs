//! The nearest colour that a terminal can show.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

use glam::{Mat3A, Vec3A};
use ratatui::style::Color;

use super::Rgb;

/// How many colours a terminal shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColorDepth {
    None,
    Ansi16,
    Ansi256,
    #[default]
    True,
}

impl ColorDepth {
    pub const ALL: [Self; 4] = [Self::None, Self::Ansi16, Self::Ansi256, Self::True];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Ansi16 => "16",
            Self::Ansi256 => "256",
            Self::True => "true",
        }
    }

    /// The colour of this depth that looks most like `color`.
    pub fn nearest(self, color: Rgb) -> Color {
        match self {
            Self::None => Color::Reset,
            Self::Ansi16 => Color::Indexed(ANSI_16.nearest(color)),
            Self::Ansi256 => Color::Indexed(ANSI_256.nearest(color)),
            Self::True => Color::Rgb(color.0[0], color.0[1], color.0[2]),
        }
    }
}

/// The colour that xterm shows for a palette index.
pub fn indexed(index: u8) -> Rgb {
    const BASIC: [u32; 16] = [
        0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, //
        0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
    ];
    match index {
        0..16 => Rgb::hex(BASIC[usize::from(index)]),
        16..232 => Rgb([36, 6, 1].map(|place| match (index - 16) / place % 6 {
            0 => 0,
            step => 55 + 40 * step,
        })),
        232.. => Rgb([8 + 10 * (index - 232); 3]),
    }
}

// Users theme the first sixteen colours, so the larger palette leaves them out.
static ANSI_16: LazyLock<Palette> = LazyLock::new(|| Palette::new(0..=15));
static ANSI_256: LazyLock<Palette> = LazyLock::new(|| Palette::new(16..=255));

/// Bits per channel that a search tells apart.
const BITS: u32 = 6;
/// Below this chroma a colour counts as grey, and only greys may stand for it.
const GREY_CHROMA: f32 = 0.034;

struct Palette {
    entries: Vec<(u8, Vec3A)>,
    /// One more than the index found for each colour searched so far.
    found: Vec<AtomicU16>,
}

impl Palette {
    fn new(indices: std::ops::RangeInclusive<u8>) -> Self {
        Self {
            entries: indices.map(|index| (index, oklab(indexed(index)))).collect(),
            found: (0..1 << (3 * BITS)).map(|_| AtomicU16::new(0)).collect(),
        }
    }

    fn nearest(&self, color: Rgb) -> u8 {
        let coarse = color.0.map(|channel| channel >> (8 - BITS));
        let slot = &self.found[coarse.iter().fold(0, |key, &part| key << BITS | usize::from(part))];
        if let Some(index) = slot.load(Ordering::Relaxed).checked_sub(1) {
            return index as u8;
        }
        let index =
            self.search(Rgb(coarse.map(|part| part << (8 - BITS) | part >> (2 * BITS - 8))));
        slot.store(u16::from(index) + 1, Ordering::Relaxed);
        index
    }

    fn search(&self, color: Rgb) -> u8 {
        let wanted = oklab(color);
        let is_grey = |lab: Vec3A| lab.y.hypot(lab.z) < GREY_CHROMA;
        // A change of hue between neighbouring cells shows more than a change of lightness.
        let error = |lab: Vec3A| ((lab - wanted) * Vec3A::new(1.0, 1.5, 1.5)).length_squared();
        let allowed = self.entries.iter().filter(|(_, lab)| !is_grey(wanted) || is_grey(*lab));
        allowed.min_by(|a, b| error(a.1).total_cmp(&error(b.1))).map_or(0, |&(index, _)| index)
    }
}

/// Björn Ottosson's Oklab, in which distance follows how different colours look.
fn oklab(color: Rgb) -> Vec3A {
    const TO_CONES: Mat3A = Mat3A::from_cols_array_2d(&[
        [0.412_221_5, 0.211_903_5, 0.088_302_5],
        [0.536_332_5, 0.680_699_5, 0.281_718_8],
        [0.051_446, 0.107_397, 0.629_978_7],
    ]);
    const TO_LAB: Mat3A = Mat3A::from_cols_array_2d(&[
        [0.210_454_3, 1.977_998_5, 0.025_904],
        [0.793_617_8, -2.428_592_2, 0.782_771_8],
        [-0.004_072, 0.450_593_7, -0.808_675_8],
    ]);
    TO_LAB * (TO_CONES * color.linear()).map(f32::cbrt)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(depth: ColorDepth, color: Rgb) -> Rgb {
        let Color::Indexed(index) = depth.nearest(color) else { panic!("not a palette") };
        indexed(index)
    }

    #[test]
    fn greys_stay_grey() {
        for depth in [ColorDepth::Ansi16, ColorDepth::Ansi256] {
            for level in 0..=251 {
                let Rgb([red, green, blue]) = shown(depth, Rgb([level, level + 2, level + 4]));
                assert!(red == green && green == blue, "{depth:?} at {level}");
            }
        }
    }

    #[test]
    fn the_basic_colours_are_their_own_nearest() {
        for index in 0..16 {
            assert_eq!(ColorDepth::Ansi16.nearest(indexed(index)), Color::Indexed(index));
        }
        assert_eq!(shown(ColorDepth::Ansi256, Rgb([250, 130, 5])), Rgb([255, 135, 0]));
    }
}
