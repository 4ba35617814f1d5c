//! The nearest colour that a terminal can show.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Mat3A, Vec3A, Vec3Swizzles};
use ratatui::style::Color;

use super::Rgb;
use crate::choice::choices;

choices! {
    /// How many colours a terminal shows.
    #[derive(Default, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum ColorDepth {
        /// Only the terminal's own text colour.
        None = "none",
        /// The sixteen of the terminal's theme.
        Ansi16 = "16",
        /// The xterm palette.
        Ansi256 = "256",
        /// 24 bits.
        #[default]
        True = "true",
    }
}

impl ColorDepth {
    /// The colour of this depth that looks most like `color`.
    #[inline]
    pub(crate) fn nearest(self, color: Rgb) -> Color {
        match self {
            Self::None => Color::Reset,
            Self::Ansi16 => Color::Indexed(ANSI_16.nearest(color)),
            Self::Ansi256 => Color::Indexed(ANSI_256.nearest(color)),
            Self::True => Color::Rgb(color.0[0], color.0[1], color.0[2]),
        }
    }

    /// The pair that comes nearest to `color`, where this depth is a palette.
    pub(crate) fn blend(self, color: Rgb) -> Option<Blend> {
        match self {
            Self::None | Self::True => None,
            Self::Ansi16 => Some(ANSI_16.blend(color)),
            Self::Ansi256 => Some(ANSI_256.blend(color)),
        }
    }
}

/// Two colours of a palette, which a shade glyph mixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    pub base: u8,
    pub tint: u8,
    /// How much of the tint there is, 0 to 3.
    pub quarters: u8,
}

impl Blend {
    pub fn color(self) -> Rgb {
        indexed(self.base).mix(indexed(self.tint), f32::from(self.quarters) / 4.0)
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
static ANSI_16: LazyLock<Palette> = LazyLock::new(|| Palette::new(0..=15, 0.008));
static ANSI_256: LazyLock<Palette> = LazyLock::new(|| Palette::new(16..=255, 0.01));

/// Below this chroma a colour counts as grey, and only greys may stand for it.
const GREY_CHROMA: f32 = 0.034;
/// The cost of being more vivid than the colour wanted, which shows more than being duller.
const GARISH: f32 = 2.5;
/// What a blend must gain in squared levels, since a plain colour is calmer and shorter to send.
const BLEND_COST: f32 = 24.0;

struct Entry {
    index: u8,
    lab: Vec3A,
    opponents: Vec3A,
}

struct Palette {
    entries: Vec<Entry>,
    /// The share of the contrast between a blend's colours that counts against it, as grain.
    grain: f32,
    nearest: Memo,
    blends: Memo,
}

impl Palette {
    fn new(indices: std::ops::RangeInclusive<u8>, grain: f32) -> Self {
        let entry = |index| Entry {
            index,
            lab: oklab(indexed(index)),
            opponents: opponents(indexed(index)),
        };
        Self {
            entries: indices.map(entry).collect(),
            grain,
            nearest: Memo::new(),
            blends: Memo::new(),
        }
    }

    fn nearest(&self, color: Rgb) -> u8 {
        self.nearest.recall(color, |color| [self.search(color).index, 0, 0])[0]
    }

    fn blend(&self, color: Rgb) -> Blend {
        let [base, tint, quarters] = self.blends.recall(color, |color| self.search_pairs(color));
        Blend { base, tint, quarters }
    }

    fn allowed_for(&self, color: Rgb) -> impl Iterator<Item = &Entry> + Clone {
        let (lab, channels) = (oklab(color), color.channels());
        // The same chroma is a stronger hue in a dark colour, until it is too dark to tell.
        let is_grey = chroma(lab) < GREY_CHROMA * (lab.x * 2.0).min(1.0)
            || channels.max_element() - channels.min_element() < 14.0;
        self.entries
            .iter()
            .filter(move |entry| !is_grey || entry.opponents.yz().length_squared() < 1.0)
    }

    fn search(&self, color: Rgb) -> &Entry {
        let (wanted, light) = (oklab(color), opponents(color).x);
        let error = |&&Entry { lab, opponents, .. }: &&Entry| {
            let excess = (chroma(lab) - chroma(wanted)).max(0.0);
            // Oklab takes deep blues for lighter than a screen shows them.
            let glare = (opponents.x - light) / 255.0;
            // A change of hue between neighbouring cells shows more than a change of lightness.
            ((lab - wanted) * Vec3A::new(1.0, 1.5, 1.5)).length_squared()
                + GARISH * excess * excess
                + 0.5 * glare * glare
        };
        least(self.allowed_for(color), error)
    }

    /// Blends start from the nearest colour or a grey about as light, so that they agree with the plain
    /// cells around them.
    fn search_pairs(&self, color: Rgb) -> [u8; 3] {
        let (wanted, nearest) = (opponents(color), self.search(color));
        let [darker, level, lighter, lightest] = [-12.0, 0.0, 12.0, 28.0].map(|offset| {
            let grey = self.nearest(Rgb([(wanted.x + offset) as u8; 3]));
            &self.entries[usize::from(grey - self.entries[0].index)]
        });
        let mut best = (
            [nearest.index, nearest.index, 0],
            wanted.distance_squared(nearest.opponents) - BLEND_COST,
        );
        for tint in self.allowed_for(color) {
            for base in [nearest, darker, level, lighter, lightest] {
                let step = tint.opponents - base.opponents;
                let ideal = (wanted - base.opponents).dot(step) / step.length_squared().max(1.0);
                let quarters = ((ideal * 4.0 + 0.5) as u8).clamp(1, 3);
                let shown = base.opponents + step * f32::from(quarters) / 4.0;
                let error = wanted.distance_squared(shown) + self.grain * step.length_squared();
                if error < best.1 && base.index != tint.index {
                    best = ([base.index, tint.index, quarters], error);
                }
            }
        }
        best.0
    }
}

fn least<T>(items: impl Iterator<Item = T>, error: impl Fn(&T) -> f32) -> T {
    let errors = items.map(|item| (error(&item), item));
    errors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every palette has greys").1
}

/// The results of a search, for each colour searched so far.
struct Memo(Vec<AtomicU32>);

impl Memo {
    /// Bits per channel that it tells apart.
    const BITS: u32 = 6;

    fn new() -> Self {
        Self((0..1 << (3 * Self::BITS)).map(|_| AtomicU32::new(0)).collect())
    }

    fn recall(&self, color: Rgb, search: impl FnOnce(Rgb) -> [u8; 3]) -> [u8; 3] {
        let coarse = color.0.map(|channel| channel >> (8 - Self::BITS));
        let slot =
            &self.0[coarse.iter().fold(0, |key, &part| key << Self::BITS | usize::from(part))];
        if let [found @ .., 1] = slot.load(Ordering::Relaxed).to_le_bytes() {
            return found;
        }
        let found @ [a, b, c] =
            search(Rgb(coarse.map(|part| part << (8 - Self::BITS) | part >> (2 * Self::BITS - 8))));
        slot.store(u32::from_le_bytes([a, b, c, 1]), Ordering::Relaxed);
        found
    }
}

/// Lightness, blueness and redness, in levels. Unlike Oklab they mix as a terminal mixes colours.
fn opponents(color: Rgb) -> Vec3A {
    let (channels, light) = (color.channels(), color.lightness() * 255.0);
    Vec3A::new(light, (channels.z - light) * 0.7, (channels.x - light) * 0.9)
}

fn chroma(lab: Vec3A) -> f32 {
    lab.yz().length()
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
    fn blended_greys_are_in_order_and_finer_than_the_palette() {
        let mut levels: Vec<u8> = (0..=255)
            .map(|level| ColorDepth::Ansi16.blend(Rgb([level; 3])).unwrap().color().0[0])
            .collect();
        assert!(levels.is_sorted(), "{levels:?}");
        levels.dedup();
        assert!(levels.len() >= 9, "{levels:?}");
    }

    #[test]
    fn a_night_sky_keeps_its_hue_without_turning_garish() {
        let Rgb([red, _, blue]) = ColorDepth::Ansi256.blend(Rgb([20, 24, 56])).unwrap().color();
        assert!((20..50).contains(&(blue - red)), "{red} and {blue}");
        assert_ne!(shown(ColorDepth::Ansi256, Rgb([74, 48, 84])), Rgb([95, 0, 95]));
    }

    #[test]
    fn the_basic_colours_are_their_own_nearest() {
        for index in 0..16 {
            assert_eq!(ColorDepth::Ansi16.nearest(indexed(index)), Color::Indexed(index));
        }
        assert_eq!(shown(ColorDepth::Ansi256, Rgb([250, 130, 5])), Rgb([255, 135, 0]));
    }
}
