//! Printable ASCII, matched by shape.
//!
//! A cell is seen as eight patches of ink, two across and four down. Where they are about even, a
//! ramp gives a calm texture. Elsewhere the glyph is taken whose own ink, blurred as the eye blurs
//! it, differs least from theirs.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};
use glam::vec2;

use super::tint::tinted;
use super::{Frame, Method, Style};
use crate::font;
use crate::render::{Density, Samples, Strokes};

pub const METHOD: Method = Method {
    densities: [Density::new(2, 4), Density::new(4, 8)],
    strokes: Strokes::Characters,
    choose,
};

const PATCHES: usize = 8;
/// Ink of 0 to 255 in each patch, row by row.
type Patches = [f32; PATCHES];

/// For even cells. Their weights are measured, so the order is only for the reader.
const RAMP: &str = " .:;+=xo%#8@";
/// For edges: glyphs whose shape reads as a shape, and not as a letter in a word.
const SHAPES: &str = " .,:;'`\"^-_~=+*!|/\\()<>[]?7JLTYVFPbdqpgyjrvaoxcnmw4#%8@";
const BLOCKS: usize = SHAPES.len().div_ceil(8);
/// Patches that differ by less than this are even.
const EVEN: f32 = 36.0;
/// How far the eye blurs ink, in the font's pixels.
const BLUR: f32 = 3.6;

struct Matcher {
    ramp: [u8; 256],
    /// A glyph's squared error is `bias + weights . patches`, less what all glyphs share.
    biases: [[f32; 8]; BLOCKS],
    weights: [[[f32; 8]; PATCHES]; BLOCKS],
}

static MATCHER: LazyLock<Matcher> = LazyLock::new(Matcher::new);

fn choose(samples: &Samples, style: &Style, frame: &mut Frame) {
    let matcher = &*MATCHER;
    dispatch!(Level::new(), simd => frame.fill(#[inline(always)] |col, row| {
        let glyph = matcher.glyph(simd, &patches(samples, col, row));
        tinted(samples, style, col, row, glyph.into())
    }));
}

#[inline(always)]
fn patches(samples: &Samples, col: usize, row: usize) -> Patches {
    let Density { across, down } = samples.grid.density;
    let mut sums = [0_u32; PATCHES];
    if (across, down) == (2, 4) {
        for (sums, line) in sums.as_chunks_mut::<2>().0.iter_mut().zip(samples.cell(col, row)) {
            *sums = [line[0].ink().into(), line[1].ink().into()];
        }
    } else {
        for (y, line) in samples.cell(col, row).enumerate() {
            for (x, half) in line.chunks(across / 2).enumerate() {
                sums[y * 4 / down * 2 + x] +=
                    half.iter().map(|paint| u32::from(paint.ink())).sum::<u32>();
            }
        }
    }
    let per_sample = PATCHES as f32 / (across * down) as f32;
    sums.map(|sum| sum as i32 as f32 * per_sample)
}

impl Matcher {
    fn new() -> Self {
        let look_of = |glyph: char| {
            let shape = font::shape(glyph);
            blurred(|x, y| shape[y][x].into())
        };
        // Glyphs leave the top and bottom of their cell almost empty, so each patch is measured
        // against what the heaviest glyphs manage there.
        let heavy = ['@', '8', '#', '%', 'g', 'P'].map(look_of);
        let mut full: Patches =
            std::array::from_fn(|patch| heavy.iter().map(|look| look[patch]).sum());
        let gain = look_of('@').iter().sum::<f32>() * 0.92 / full.iter().sum::<f32>() / 255.0;
        full = std::array::from_fn(|patch| (full[patch] + full[patch ^ 1]) / 2.0 * gain);
        let relative = |glyph| -> Patches {
            let look = look_of(glyph);
            std::array::from_fn(|patch| look[patch] / full[patch])
        };

        let weights: Vec<(u8, f32)> = RAMP
            .bytes()
            .map(|glyph| (glyph, relative(glyph.into()).iter().sum::<f32>() / 8.0))
            .collect();
        let ramp = std::array::from_fn(|ink| {
            let miss = |&(_, weight): &(u8, f32)| (weight - ink as f32).abs();
            weights
                .iter()
                .min_by(|a, b| miss(a).total_cmp(&miss(b)))
                .map_or(b' ', |&(glyph, _)| glyph)
        });

        let spreads: [Patches; PATCHES] = std::array::from_fn(|patch| {
            blurred(|x, y| f32::from(y * 4 / font::HEIGHT * 2 + x * 2 / font::WIDTH == patch))
        });
        let dot = |a: &Patches, b: &Patches| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let mut matcher =
            Self { ramp, biases: [[1e12; 8]; BLOCKS], weights: [[[0.0; 8]; PATCHES]; BLOCKS] };
        for (index, glyph) in SHAPES.chars().enumerate() {
            let look = relative(glyph);
            matcher.biases[index / 8][index % 8] = dot(&look, &look);
            for (weights, spread) in matcher.weights[index / 8].iter_mut().zip(&spreads) {
                weights[index % 8] = -2.0 * dot(&look, spread);
            }
        }
        matcher
    }

    #[inline(always)]
    fn glyph<S: Simd>(&self, simd: S, patches: &Patches) -> u8 {
        let inks = f32x8::load_array_ref(simd, patches);
        if inks.reduce_max() - inks.reduce_min() < EVEN {
            return self.ramp[usize::from((inks.reduce_sum() / PATCHES as f32) as u8)];
        }
        let (mut least, mut best) = (f32x8::splat(simd, f32::MAX), i32x8::splat(simd, 0));
        for (block, (biases, weights)) in self.biases.iter().zip(&self.weights).enumerate() {
            let mut error = f32x8::load_array_ref(simd, biases);
            for (weights, &ink) in weights.iter().zip(patches) {
                error += f32x8::load_array_ref(simd, weights) * ink;
            }
            best = error.simd_lt(least).select(i32x8::splat(simd, block as i32), best);
            least = least.min(error);
        }
        let lane = least.simd_eq(least.reduce_min()).to_bitmask().trailing_zeros() as usize % 8;
        SHAPES.as_bytes()[best[lane] as usize * 8 + lane]
    }
}

/// A picture of a cell as seen from the middle of each patch, through the eye's blur.
fn blurred(pixel: impl Fn(usize, usize) -> f32) -> Patches {
    static KERNELS: LazyLock<[Vec<f32>; PATCHES]> = LazyLock::new(|| {
        std::array::from_fn(|patch| {
            let centre = (vec2((patch % 2) as f32, (patch / 2) as f32) + 0.5) * 6.0;
            let weight = |at: usize| {
                let place = vec2((at % font::WIDTH) as f32, (at / font::WIDTH) as f32) + 0.5;
                (-place.distance_squared(centre) / (2.0 * BLUR * BLUR)).exp()
            };
            let total: f32 = (0..font::WIDTH * font::HEIGHT).map(weight).sum();
            (0..font::WIDTH * font::HEIGHT).map(|at| weight(at) / total).collect()
        })
    });
    KERNELS.each_ref().map(|kernel| {
        kernel
            .iter()
            .enumerate()
            .map(|(at, weight)| weight * pixel(at % font::WIDTH, at / font::WIDTH))
            .sum()
    })
}
