//! The `ascii` glyph set: a brightness ramp on flat areas, and shape matching on edges.
//!
//! A cell is reduced to eight patches of tone, two across and four down. Where they are about
//! equal, a ramp gives a calm texture. A ramp alone would blur every outline to a cell's size, so
//! elsewhere the glyph is taken that has the least squared error against the patches, after a
//! Gaussian blur that stands for reading distance.
//!
//! The glyph lists and constants were chosen by eye. `docs/picture.md` scores the result.

use std::sync::LazyLock;

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::tint::colored_cell;
use super::{Frame, GlyphFamily, Method, Style};
use crate::font::{self, HEIGHT, WIDTH};
use crate::render::{CellSize, Framebuffer};
use crate::simd::vectorized;

pub const METHOD: Method = Method {
    cell_sizes: [CellSize::new(2, 4), CellSize::new(4, 8)],
    family: GlyphFamily::Ascii,
    needs_normals: false,
    choose,
};

const PATCHES: usize = 8;
/// The tone of each patch, row by row: 0 for a space, 1 for the heaviest glyph.
type Patches = [f32; PATCHES];

/// The ramp, from light to heavy. Its glyphs are tall, since short ones draw stripes on a surface.
const RAMP: &str = " .:;!|I$8B";
/// The candidates for shape matching: glyphs that read as shapes, and not as letters of a word.
const EDGE_GLYPHS: &str = " .,:'`\"^-_!/\\()|YPFdbg$8@B";
/// The number of eight-lane vectors that the candidates fill.
const VECTORS: usize = EDGE_GLYPHS.len().div_ceil(8);
/// The ink that maps to the heaviest glyph. Lit surfaces seldom come nearer to 255, so a higher
/// value wastes the top of the ramp, and a lower one clips highlights.
const WHITE_POINT: f32 = 222.0;
/// A dark picture is brightened, by at most [`MAX_GAIN`], until a twentieth of it has this much ink.
const EXPOSED_INK: f32 = 165.0;
const MAX_GAIN: f32 = 2.5;
/// Gives the middle tones thinner glyphs, so that faces at different angles stand apart. Much more
/// would lose the shadows.
const GAMMA: f32 = 1.2;
/// A cell whose tones span less than this uses the ramp. With less, smooth shading turns into a
/// jumble of shapes; with more, creases vanish.
const FLAT_RANGE: f32 = 0.26;
/// A patch with less tone than this lies outside the silhouette.
const EMPTY_TONE: f32 = 0.03;
/// The contrast gain applied before matching. With less, edges match evenly filled glyphs; with
/// more, every edge looks like a silhouette.
const EDGE_GAIN: f32 = 2.3;
/// The blur's standard deviation across and down, in the font's pixels. With less, thin strokes
/// match nothing; with more, only a glyph's weight counts.
const BLUR_SIGMA: [f32; 2] = [2.8, 3.7];

struct ShapeMatcher {
    /// The tone for each level of ink.
    tones: [f32; 256],
    /// The ramp's glyph for each tone, in 255ths.
    ramp: [u8; 256],
    /// A glyph's squared error is `bias + dot(weights, patches)`, plus a term that all glyphs
    /// share. Unused lanes have a huge bias, so that they never win.
    biases: [[f32; 8]; VECTORS],
    weights: [[[f32; 8]; PATCHES]; VECTORS],
}

static MATCHER: LazyLock<ShapeMatcher> = LazyLock::new(ShapeMatcher::new);

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let matcher = &*MATCHER;
    let gain = exposure(framebuffer);
    let exposed: [u8; 256] = std::array::from_fn(|ink| (ink as f32 * gain) as u8);
    let mut inked = 0..0;
    vectorized!(simd => frame.fill(#[inline(always)] |col, row| {
        if col == 0 {
            inked = framebuffer.inked_columns(row);
        }
        let glyph = if inked.contains(&col) { matcher.glyph(simd, patch_inks(framebuffer, col, row).map(|ink| exposed[usize::from(ink)])) } else { b' ' };
        colored_cell(framebuffer, style, col, row, glyph.into())
    }));
}

/// Returns the gain for a dark picture, which would otherwise use only the first steps of the ramp.
fn exposure(framebuffer: &Framebuffer) -> f32 {
    let mut histogram = [0_u32; 256];
    // A prime step follows no row or column.
    for pixel in framebuffer.pixels.iter().step_by(13) {
        histogram[usize::from(pixel.ink())] += 1;
    }
    let brightest_share = histogram[1..].iter().sum::<u32>() / 20;
    let mut brighter = 0;
    let level = histogram.iter().rposition(|&count| {
        brighter += count;
        brighter > brightest_share
    });
    match level {
        Some(level @ 1..) if !framebuffer.is_dimmed => {
            (EXPOSED_INK / level as f32).clamp(1.0, MAX_GAIN)
        }
        _ => 1.0,
    }
}

/// Chooses the glyph of a single cell.
pub(super) fn glyph(framebuffer: &Framebuffer, col: usize, row: usize) -> char {
    vectorized!(simd => MATCHER.glyph(simd, patch_inks(framebuffer, col, row))).into()
}

/// The mean ink of each patch of a cell.
#[inline(always)]
fn patch_inks(framebuffer: &Framebuffer, col: usize, row: usize) -> [u8; PATCHES] {
    let CellSize { width: across, height: down } = framebuffer.resolution.cell_size;
    let mut sums = [0_u32; PATCHES];
    if (across, down) == (2, 4) {
        for (sums, line) in sums.as_chunks_mut::<2>().0.iter_mut().zip(framebuffer.cell(col, row)) {
            *sums = [line[0].ink().into(), line[1].ink().into()];
        }
    } else {
        for (y, line) in framebuffer.cell(col, row).enumerate() {
            for (x, half) in line.chunks(across / 2).enumerate() {
                sums[y * 4 / down * 2 + x] +=
                    half.iter().map(|pixel| u32::from(pixel.ink())).sum::<u32>();
            }
        }
        sums = sums.map(|sum| sum / (across * down / PATCHES) as u32);
    }
    sums.map(|sum| sum as u8)
}

impl ShapeMatcher {
    fn new() -> Self {
        let weight = |glyph| bitmap(glyph).as_flattened().iter().sum::<f32>();
        let heaviest = RAMP.chars().map(weight).fold(0.0, f32::max);
        let steps: Vec<(u8, f32)> =
            RAMP.chars().map(|glyph| (glyph as u8, weight(glyph) / heaviest)).collect();
        let ramp = std::array::from_fn(|tone| {
            let error = |&(_, own): &(u8, f32)| (own - tone as f32 / 255.0).abs();
            steps
                .iter()
                .min_by(|a, b| error(a).total_cmp(&error(b)))
                .map_or(b' ', |&(glyph, _)| glyph)
        });
        let tones = std::array::from_fn(|ink| (ink as f32 / WHITE_POINT).min(1.1).powf(GAMMA));

        let full = heaviest / (WIDTH * HEIGHT) as f32;
        let mut matcher = Self {
            tones,
            ramp,
            biases: [[1e12; 8]; VECTORS],
            weights: [[[0.0; 8]; PATCHES]; VECTORS],
        };
        for (index, glyph) in EDGE_GLYPHS.chars().enumerate() {
            let (block, lane) = (index / 8, index % 8);
            let sharp = bitmap(glyph);
            let soft = blurred_twice(&sharp);
            matcher.biases[block][lane] = 0.0;
            for y in 0..HEIGHT {
                for x in 0..WIDTH {
                    matcher.biases[block][lane] += sharp[y][x] * soft[y][x];
                    matcher.weights[block][y * 4 / HEIGHT * 2 + x * 2 / WIDTH][lane] -=
                        2.0 * full * soft[y][x];
                }
            }
        }
        matcher
    }

    #[inline(always)]
    fn glyph<S: Simd>(&self, simd: S, patch_inks: [u8; PATCHES]) -> u8 {
        if patch_inks == [0; PATCHES] {
            return b' ';
        }
        let tones: Patches = patch_inks.map(|ink| self.tones[usize::from(ink)]);
        let tones = f32x8::load_array_ref(simd, &tones);
        let (lightest, heaviest) = (tones.reduce_min(), tones.reduce_max());
        let mean = tones.reduce_sum() / PATCHES as f32;
        let is_silhouette = lightest < EMPTY_TONE && heaviest > 4.0 * EMPTY_TONE;
        if heaviest - lightest < FLAT_RANGE && !is_silhouette {
            return self.ramp[usize::from((mean * 255.0) as u8)];
        }
        let sharpened = ((tones - mean) * EDGE_GAIN + mean).max(0.0);
        let normalization = tones.reduce_sum() / sharpened.reduce_sum();
        // An outline in shadow is drawn heavier than it is, or it would crumble into dots.
        let weight =
            if is_silhouette { (normalization / heaviest.sqrt()).sqrt() } else { normalization };
        let patches = sharpened * weight;

        let mut min_error = f32x8::splat(simd, f32::MAX);
        let mut best = i32x8::splat(simd, 0);
        for (block, (biases, weights)) in self.biases.iter().zip(&self.weights).enumerate() {
            let mut error = f32x8::load_array_ref(simd, biases);
            for (weights, &tone) in weights.iter().zip(patches.as_slice()) {
                error += f32x8::load_array_ref(simd, weights) * tone;
            }
            best = error.simd_lt(min_error).select(i32x8::splat(simd, block as i32), best);
            min_error = min_error.min(error);
        }
        let lane =
            min_error.simd_eq(min_error.reduce_min()).to_bitmask().trailing_zeros() as usize % 8;
        EDGE_GLYPHS.as_bytes()[best[lane] as usize * 8 + lane]
    }
}

type Bitmap = [[f32; WIDTH]; HEIGHT];

fn bitmap(glyph: char) -> Bitmap {
    font::shape(glyph).map(|row| row.map(|coverage| f32::from(coverage) / 255.0))
}

/// Applies the separable blur twice. The dot product of two blurred bitmaps equals that of one left
/// sharp with the other blurred twice, so the patches need no blurring at run time.
fn blurred_twice(bitmap: &Bitmap) -> Bitmap {
    let (across, down) = (kernel::<WIDTH>(BLUR_SIGMA[0]), kernel::<HEIGHT>(BLUR_SIGMA[1]));
    let rows: Bitmap =
        bitmap.map(|row| across.map(|weights| (0..WIDTH).map(|x| weights[x] * row[x]).sum()));
    down.map(|weights| std::array::from_fn(|x| (0..HEIGHT).map(|y| weights[y] * rows[y][x]).sum()))
}

/// The matrix of a Gaussian blur applied twice to a line of pixels, mirrored at the cell's borders.
fn kernel<const SIZE: usize>(sigma: f32) -> [[f32; SIZE]; SIZE] {
    let gaussian = |distance: usize| (-(distance as f32 / (2.0 * sigma)).powi(2)).exp();
    std::array::from_fn(|to| {
        std::array::from_fn(|from| {
            gaussian(to.abs_diff(from))
                + gaussian(to + from + 1)
                + gaussian(2 * SIZE - 1 - to - from)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyph(patch_inks: [u8; PATCHES]) -> char {
        vectorized!(simd => MATCHER.glyph(simd, patch_inks)).into()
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
