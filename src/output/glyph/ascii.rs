//! Printable ASCII, matched by shape.
//!
//! A cell is seen as eight patches of ink, two across and four down. Where they are about even, a
//! ramp gives a calm texture. Elsewhere the glyph is taken whose own ink, blurred as the eye blurs
//! it, differs least from theirs.

use std::sync::LazyLock;

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::tint::tinted;
use super::{Frame, Kind, Method, Style};
use crate::font::{self, HEIGHT, WIDTH};
use crate::render::{Density, Framebuffer};
use crate::simd::vectorized;

pub const METHOD: Method = Method {
    densities: [Density::new(2, 4), Density::new(4, 8)],
    kind: Kind::Ascii,
    needs_normals: false,
    choose,
};

const PATCHES: usize = 8;
/// The tone of each patch, row by row: 0 for a space, 1 for the heaviest glyph.
type Patches = [f32; PATCHES];

/// For even cells, from light to heavy. Tall glyphs, since short ones rule a surface in stripes.
const RAMP: &str = " .:;!|I$8B";
/// For edges: glyphs whose shape reads as a shape, and not as a letter in a word.
const SHAPES: &str = " .,:'`\"^-_!/\\()|YPFdbg$8@B";
const BLOCKS: usize = SHAPES.len().div_ceil(8);
/// The ink that takes the heaviest glyph. Lit surfaces seldom come nearer to white.
const WHITE: f32 = 222.0;
/// Thins the middle tones, so that faces at different angles stand apart.
const GAMMA: f32 = 1.2;
/// Patches whose tones differ by less than this are even.
const EVEN: f32 = 0.26;
/// A patch with less tone than this lies outside an outline.
const EMPTY: f32 = 0.03;
/// How much an edge is exaggerated before it is matched: no glyph is as stark as an edge is.
const CONTRAST: f32 = 2.3;
/// How far the eye blurs ink across and down, in the font's pixels.
const BLUR: [f32; 2] = [2.8, 3.7];

struct Matcher {
    /// By ink.
    tones: [f32; 256],
    /// By tone, in 255ths.
    ramp: [u8; 256],
    /// A glyph's squared error is `bias + weights . patches`, less what all glyphs share.
    biases: [[f32; 8]; BLOCKS],
    weights: [[[f32; 8]; PATCHES]; BLOCKS],
}

static MATCHER: LazyLock<Matcher> = LazyLock::new(Matcher::new);

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let matcher = &*MATCHER;
    let mut inked = 0..0;
    vectorized!(simd => frame.fill(#[inline(always)] |col, row| {
        if col == 0 {
            inked = framebuffer.inked_columns(row);
        }
        let glyph = if inked.contains(&col) { matcher.glyph(simd, inks(framebuffer, col, row)) } else { b' ' };
        tinted(framebuffer, style, col, row, glyph.into())
    }));
}

#[inline(always)]
fn inks(framebuffer: &Framebuffer, col: usize, row: usize) -> [u8; PATCHES] {
    let Density { across, down } = framebuffer.grid.density;
    let mut sums = [0_u32; PATCHES];
    if (across, down) == (2, 4) {
        for (sums, line) in sums.as_chunks_mut::<2>().0.iter_mut().zip(framebuffer.cell(col, row)) {
            *sums = [line[0].ink().into(), line[1].ink().into()];
        }
    } else {
        for (y, line) in framebuffer.cell(col, row).enumerate() {
            for (x, half) in line.chunks(across / 2).enumerate() {
                sums[y * 4 / down * 2 + x] +=
                    half.iter().map(|paint| u32::from(paint.ink())).sum::<u32>();
            }
        }
        sums = sums.map(|sum| sum / (across * down / PATCHES) as u32);
    }
    sums.map(|sum| sum as u8)
}

impl Matcher {
    fn new() -> Self {
        let weight = |glyph| picture(glyph).as_flattened().iter().sum::<f32>();
        let heaviest = RAMP.chars().map(weight).fold(0.0, f32::max);
        let steps: Vec<(u8, f32)> =
            RAMP.chars().map(|glyph| (glyph as u8, weight(glyph) / heaviest)).collect();
        let ramp = std::array::from_fn(|tone| {
            let miss = |&(_, own): &(u8, f32)| (own - tone as f32 / 255.0).abs();
            steps
                .iter()
                .min_by(|a, b| miss(a).total_cmp(&miss(b)))
                .map_or(b' ', |&(glyph, _)| glyph)
        });
        let tones = std::array::from_fn(|ink| (ink as f32 / WHITE).min(1.1).powf(GAMMA));

        let full = heaviest / (WIDTH * HEIGHT) as f32;
        let mut matcher = Self {
            tones,
            ramp,
            biases: [[1e12; 8]; BLOCKS],
            weights: [[[0.0; 8]; PATCHES]; BLOCKS],
        };
        for (index, glyph) in SHAPES.chars().enumerate() {
            let (block, lane, sharp) = (index / 8, index % 8, picture(glyph));
            let soft = blurred_twice(&sharp);
            matcher.biases[block][lane] = 0.0;
            for (x, y) in (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
                matcher.biases[block][lane] += sharp[y][x] * soft[y][x];
                matcher.weights[block][y * 4 / HEIGHT * 2 + x * 2 / WIDTH][lane] -=
                    2.0 * full * soft[y][x];
            }
        }
        matcher
    }

    #[inline(always)]
    fn glyph<S: Simd>(&self, simd: S, inks: [u8; PATCHES]) -> u8 {
        if inks == [0; PATCHES] {
            return b' ';
        }
        let tones: Patches = inks.map(|ink| self.tones[usize::from(ink)]);
        let tones = f32x8::load_array_ref(simd, &tones);
        let (lightest, heaviest) = (tones.reduce_min(), tones.reduce_max());
        let mean = tones.reduce_sum() / PATCHES as f32;
        let is_outline = lightest < EMPTY && heaviest > 4.0 * EMPTY;
        if heaviest - lightest < EVEN && !is_outline {
            return self.ramp[usize::from((mean * 255.0) as u8)];
        }
        let stark = ((tones - mean) * CONTRAST + mean).max(0.0);
        let as_heavy = tones.reduce_sum() / stark.reduce_sum();
        // An outline in shadow is drawn heavier than it is, or it would crumble into dots.
        let weight = if is_outline { (as_heavy / heaviest.sqrt()).sqrt() } else { as_heavy };
        let patches = stark * weight;

        let (mut least, mut best) = (f32x8::splat(simd, f32::MAX), i32x8::splat(simd, 0));
        for (block, (biases, weights)) in self.biases.iter().zip(&self.weights).enumerate() {
            let mut error = f32x8::load_array_ref(simd, biases);
            for (weights, &tone) in weights.iter().zip(patches.as_slice()) {
                error += f32x8::load_array_ref(simd, weights) * tone;
            }
            best = error.simd_lt(least).select(i32x8::splat(simd, block as i32), best);
            least = least.min(error);
        }
        let lane = least.simd_eq(least.reduce_min()).to_bitmask().trailing_zeros() as usize % 8;
        SHAPES.as_bytes()[best[lane] as usize * 8 + lane]
    }
}

type Picture = [[f32; WIDTH]; HEIGHT];

fn picture(glyph: char) -> Picture {
    font::shape(glyph).map(|row| row.map(|coverage| f32::from(coverage) / 255.0))
}

/// The product of two blurred pictures is that of one, sharp, with the other blurred twice.
fn blurred_twice(picture: &Picture) -> Picture {
    let (across, down) = (kernel::<WIDTH>(BLUR[0]), kernel::<HEIGHT>(BLUR[1]));
    let rows: Picture =
        picture.map(|row| across.map(|weights| (0..WIDTH).map(|x| weights[x] * row[x]).sum()));
    down.map(|weights| std::array::from_fn(|x| (0..HEIGHT).map(|y| weights[y] * rows[y][x]).sum()))
}

/// How much each pixel of a line takes from each other. What would leave the cell is mirrored.
fn kernel<const SIZE: usize>(blur: f32) -> [[f32; SIZE]; SIZE] {
    let bell = |distance: usize| (-(distance as f32 / (2.0 * blur)).powi(2)).exp();
    std::array::from_fn(|to| {
        std::array::from_fn(|from| {
            bell(to.abs_diff(from)) + bell(to + from + 1) + bell(2 * SIZE - 1 - to - from)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyph(inks: [u8; PATCHES]) -> char {
        vectorized!(simd => MATCHER.glyph(simd, inks)).into()
    }

    #[test]
    fn even_ink_climbs_the_whole_ramp() {
        let mut glyphs: Vec<char> = (0..=235).map(|ink| glyph([ink; PATCHES])).collect();
        glyphs.dedup();
        assert_eq!(String::from_iter(glyphs), RAMP);
    }

    #[test]
    fn an_outline_takes_a_glyph_of_its_shape() {
        for (pattern, fitting) in
            [(0b1100_0000, "_"), (0b0000_0011, "^\""), (0b1111_1000, "dg"), (0b0001_1111, "PF")]
        {
            let found = glyph(std::array::from_fn(|patch| (pattern >> patch & 1) * 220));
            assert!(fitting.contains(found), "{found} for {pattern:08b}");
        }
    }
}
