//! Colour quantization to the terminal's 16- and 256-colour palettes.
//!
//! The nearest entry is found in Oklab, where distance follows perceived difference, with extra
//! rules that keep greys grey and dark colours from turning vivid. Where no entry is close, a shade
//! glyph (`░▒▓`) dithers two. Both searches try every entry, so their results are cached.
//!
//! The weights and thresholds were chosen by eye. The tests of `ColorDepth` pin the cases that they
//! have to get right.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::rgb::Rgb;

/// Two palette indices, which a shade glyph dithers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    pub base: u8,
    pub tint: u8,
    /// How many quarters of the cell show `tint`, 0 to 3.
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
pub static ANSI_16: LazyLock<Palette> = LazyLock::new(|| Palette::new(0..=15, 0.008));
pub static ANSI_256: LazyLock<Palette> = LazyLock::new(|| Palette::new(16..=255, 0.01));

/// Below this Oklab chroma a colour may map only to greys. With less, near-greys pick up a tint;
/// with more, muted colours lose their hue.
const GREY_CHROMA: f32 = 0.034;
/// The weight of excess chroma, which shows more than a lack of it. With less, dark colours map to
/// vivid entries; with more, to greys.
const EXCESS_CHROMA_WEIGHT: f32 = 2.5;
/// The squared error, in levels, that a blend must save to be used, since a plain colour is calmer
/// and shorter to send. With less, flat areas turn grainy; with more, gradients band.
const BLEND_COST: f32 = 24.0;

struct Entry {
    index: u8,
    lab: Vec3A,
    ycc: Vec3A,
}

pub struct Palette {
    entries: Vec<Entry>,
    /// The penalty on the squared contrast between a blend's two colours, which shows as grain.
    contrast_penalty: f32,
    nearest: ColorCache,
    blends: ColorCache,
}

impl Palette {
    fn new(indices: std::ops::RangeInclusive<u8>, contrast_penalty: f32) -> Self {
        let entry = |index| Entry { index, lab: oklab(indexed(index)), ycc: ycc(indexed(index)) };
        Self {
            entries: indices.map(entry).collect(),
            contrast_penalty,
            nearest: ColorCache::new(),
            blends: ColorCache::new(),
        }
    }

    pub fn nearest(&self, color: Rgb) -> u8 {
        self.nearest.get_or_insert_with(color, |color| [self.search(color).index, 0, 0])[0]
    }

    pub fn blend(&self, color: Rgb) -> Blend {
        let [base, tint, quarters] =
            self.blends.get_or_insert_with(color, |color| self.search_blends(color));
        Blend { base, tint, quarters }
    }

    /// The entries that `color` may map to: only greys if it is nearly grey, else all.
    fn candidates(&self, color: Rgb) -> impl Iterator<Item = &Entry> + Clone {
        let (lab, channels) = (oklab(color), color.channels());
        // The same chroma is a stronger hue in a dark colour, until it is too dark to tell.
        let is_grey = chroma(lab) < GREY_CHROMA * (lab.x * 2.0).min(1.0)
            || channels.max_element() - channels.min_element() < 14.0;
        self.entries.iter().filter(move |entry| !is_grey || entry.ycc.yz().length_squared() < 1.0)
    }

    fn search(&self, color: Rgb) -> &Entry {
        let (target, luma) = (oklab(color), ycc(color).x);
        let error = |&&Entry { lab, ycc, .. }: &&Entry| {
            let excess = (chroma(lab) - chroma(target)).max(0.0);
            // Oklab takes deep blues for lighter than a screen shows them.
            let luma_error = (ycc.x - luma) / 255.0;
            // A change of hue between neighbouring cells shows more than a change of lightness.
            ((lab - target) * Vec3A::new(1.0, 1.5, 1.5)).length_squared()
                + EXCESS_CHROMA_WEIGHT * excess * excess
                + 0.5 * luma_error * luma_error
        };
        min_by_error(self.candidates(color), error)
    }

    /// Finds the best blend. Its base is the nearest entry or a grey of similar luma, so that it
    /// agrees with the plain cells around it.
    fn search_blends(&self, color: Rgb) -> [u8; 3] {
        let target = ycc(color);
        let nearest = self.search(color);
        let [darker, level, lighter, lightest] = [-12.0, 0.0, 12.0, 28.0].map(|offset| {
            let grey = self.nearest(Rgb([(target.x + offset) as u8; 3]));
            &self.entries[usize::from(grey - self.entries[0].index)]
        });
        let mut best = [nearest.index, nearest.index, 0];
        let mut best_error = target.distance_squared(nearest.ycc) - BLEND_COST;
        for tint in self.candidates(color) {
            for base in [nearest, darker, level, lighter, lightest] {
                let step = tint.ycc - base.ycc;
                let ideal = (target - base.ycc).dot(step) / step.length_squared().max(1.0);
                let quarters = ((ideal * 4.0 + 0.5) as u8).clamp(1, 3);
                let shown = base.ycc + step * f32::from(quarters) / 4.0;
                let error =
                    target.distance_squared(shown) + self.contrast_penalty * step.length_squared();
                if error < best_error && base.index != tint.index {
                    best = [base.index, tint.index, quarters];
                    best_error = error;
                }
            }
        }
        best
    }
}

fn min_by_error<T>(items: impl Iterator<Item = T>, error: impl Fn(&T) -> f32) -> T {
    let errors = items.map(|item| (error(&item), item));
    errors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every palette has greys").1
}

/// A lock-free lookup table of search results, filled on demand and shared between threads.
///
/// A slot holds three bytes of result, and a fourth that is 1 once the slot is filled.
struct ColorCache(Vec<AtomicU32>);

impl ColorCache {
    /// The bits of each channel that form the key. Six make a table of 1 MiB, and eight would take
    /// 64.
    const BITS: u32 = 6;

    fn new() -> Self {
        Self((0..1 << (3 * Self::BITS)).map(|_| AtomicU32::new(0)).collect())
    }

    #[inline]
    fn get_or_insert_with(&self, color: Rgb, search: impl FnOnce(Rgb) -> [u8; 3]) -> [u8; 3] {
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

/// Luma and scaled blue and red differences, as in YCbCr, in levels. The space is linear in sRGB
/// values, so unlike Oklab it mixes as a terminal mixes colours.
fn ycc(color: Rgb) -> Vec3A {
    let (channels, luma) = (color.channels(), color.lightness() * 255.0);
    Vec3A::new(luma, (channels.z - luma) * 0.7, (channels.x - luma) * 0.9)
}

#[inline]
fn chroma(lab: Vec3A) -> f32 {
    lab.yz().length()
}

/// Björn Ottosson's Oklab, in which distance follows how different colours look.
fn oklab(color: Rgb) -> Vec3A {
    const TO_LMS: Mat3A = Mat3A::from_cols_array_2d(&[
        [0.412_221_5, 0.211_903_5, 0.088_302_5],
        [0.536_332_5, 0.680_699_5, 0.281_718_8],
        [0.051_446, 0.107_397, 0.629_978_7],
    ]);
    const TO_LAB: Mat3A = Mat3A::from_cols_array_2d(&[
        [0.210_454_3, 1.977_998_5, 0.025_904],
        [0.793_617_8, -2.428_592_2, 0.782_771_8],
        [-0.004_072, 0.450_593_7, -0.808_675_8],
    ]);
    TO_LAB * (TO_LMS * color.linear()).map(f32::cbrt)
}
