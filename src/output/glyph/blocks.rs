//! The `blocks` glyph set: a cell is split into quadrants, or at any eighth of its height or width.
//!
//! These block elements are in nearly every font, and the eighths place a level or upright edge
//! more finely than any grid of tiles. This module lists the splits, and `mosaic` picks one. The
//! commonest moving frame has a vectorized path of its own, [`choose_vectorized`].

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec4;
use ratatui::symbols::pixel::QUADRANTS;

use super::mosaic::{self, CellSums, Split, split_cell};
use super::{Cell, Frame, GlyphFamily, Method, Style};
use crate::color::{ColorDepth, Rgb};
use crate::render::{CellSize, Framebuffer};
use crate::simd::vectorized;

pub const METHOD: Method = Method {
    cell_sizes: [CellSize::new(2, 4), CellSize::new(8, 8)],
    family: GlyphFamily::Mosaic,
    needs_normals: false,
    choose,
};

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    if framebuffer.resolution.cell_size == METHOD.cell_sizes[0] && style.colors == ColorDepth::True
    {
        choose_vectorized(framebuffer, style, frame);
    } else {
        mosaic::choose::<BlockSums>(framebuffer, style, frame);
    }
}

const LOWER_EIGHTHS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
const LEFT_EIGHTHS: [char; 8] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/// A cell's samples summed by row, column and quadrant, each divided by the cell's sample count.
struct BlockSums {
    cell_size: CellSize,
    rows: [Vec4; 8],
    columns: [Vec4; 8],
    quadrants: [Vec4; 4],
    total: Vec4,
}

impl CellSums for BlockSums {
    #[inline(always)]
    fn of(framebuffer: &Framebuffer, col: usize, row: usize) -> Self {
        let cell_size = framebuffer.resolution.cell_size;
        let fraction = (cell_size.area() as f32).recip();
        let mut rows = [Vec4::ZERO; 8];
        let mut columns = [Vec4::ZERO; 8];
        let mut quadrants = [Vec4::ZERO; 4];
        for (y, line) in framebuffer.cell(col, row).enumerate() {
            for (x, pixel) in line.iter().enumerate() {
                let channels = pixel.channels() * fraction;
                rows[y] += channels;
                columns[x] += channels;
                quadrants[usize::from(2 * y >= cell_size.height) * 2
                    + usize::from(2 * x >= cell_size.width)] += channels;
            }
        }
        Self { cell_size, rows, columns, quadrants, total: quadrants.iter().sum() }
    }

    fn total(&self) -> Vec4 {
        self.total
    }

    #[inline(always)]
    fn best(&self, score: impl Fn(Split) -> f32) -> (Split, f32) {
        let mut best = (Split::NONE, f32::MIN);
        let mut consider = |split| {
            let score = score(split);
            if score > best.1 {
                best = (split, score);
            }
        };
        // Each pattern's sum is that of the pattern without its lowest bit, plus one quadrant.
        let mut sums = [Vec4::ZERO; 15];
        for bits in 1..15_usize {
            sums[bits] = sums[bits & (bits - 1)] + self.quadrants[bits.trailing_zeros() as usize];
            consider(Split {
                glyph: QUADRANTS[bits],
                complement: Some(QUADRANTS[15 - bits]),
                area: bits.count_ones() as f32 / 4.0,
                sum: sums[bits],
            });
        }
        let CellSize { width: across, height: down } = self.cell_size;
        let mut sum = Vec4::ZERO;
        for count in 1..down {
            sum += self.rows[down - count];
            consider(Split {
                glyph: LOWER_EIGHTHS[count * 8 / down],
                complement: None,
                area: count as f32 / down as f32,
                sum,
            });
        }
        let mut sum = Vec4::ZERO;
        for count in 1..across {
            sum += self.columns[count - 1];
            consider(Split {
                glyph: LEFT_EIGHTHS[count * 8 / across],
                complement: None,
                area: count as f32 / across as f32,
                sum,
            });
        }
        best
    }
}

/// The splits of 2x4 samples: a glyph, its complement, and a bitmask of its samples, row by row.
const SPLITS: [(char, Option<char>, u8); 9] = [
    ('▘', Some('▟'), 0x05),
    ('▝', Some('▙'), 0x0a),
    ('▖', Some('▜'), 0x50),
    ('▗', Some('▛'), 0xa0),
    ('▀', Some('▄'), 0x0f),
    ('▌', Some('▐'), 0x55),
    ('▞', Some('▚'), 0x5a),
    ('▂', None, 0xc0),
    ('▆', None, 0xfc),
];
/// A split must reduce the mean squared error by this much, or the cell stays flat. Chosen by eye:
/// with less, gradients cost glyphs that nobody sees in motion; with more, faint edges go blocky.
const MIN_SPLIT_GAIN: f32 = 14.0;

/// Fits true-colour cells of 2x4 samples eight at a time, one cell to each SIMD lane.
fn choose_vectorized(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let cols = framebuffer.resolution.width / 2;
    for (row, cells) in frame.cells_mut().chunks_mut(cols.max(1)).enumerate() {
        vectorized!(simd => for (block, cells) in cells.chunks_mut(8).enumerate() {
            choose_eight(simd, framebuffer, style, 8 * block, row, cells);
        });
    }
}

#[inline(always)]
fn choose_eight<S: Simd>(
    simd: S,
    framebuffer: &Framebuffer,
    style: &Style,
    col: usize,
    row: usize,
    cells: &mut [Cell],
) {
    let zero = f32x8::splat(simd, 0.0);
    let stride = framebuffer.resolution.stride;
    let mut pixels = [u32x8::splat(simd, 0); 8];
    for y in 0..4 {
        let line = &framebuffer.pixels[(4 * row + y) * stride..][2 * col..stride.min(2 * col + 16)];
        // The last block of a row may be only half as wide.
        let (left, right) = (&line[..8], &line[line.len() - 8..]);
        let (left, right) =
            (u32x8::from_fn(simd, |lane| left[lane].0), u32x8::from_fn(simd, |lane| right[lane].0));
        (pixels[2 * y], pixels[2 * y + 1]) = left.deinterleave(right);
    }
    // Eight cells of one colour, as in an empty background, need no fitting.
    let mut differences = pixels[0] ^ pixels[0][0];
    for &other in &pixels[1..] {
        differences |= other ^ pixels[0];
    }
    if differences.simd_eq(0).all_true() {
        return cells.fill(Cell::blank(
            style.behind(framebuffer.pixels[4 * row * stride + 2 * col].color()),
        ));
    }

    let mut levels = [[zero; 3]; 8];
    let mut mean = [zero; 3];
    for sample in 0..8 {
        for channel in 0..3 {
            levels[sample][channel] =
                ((pixels[sample] >> (8 * channel as u32)) & 255).cast_signed().to_float();
            mean[channel] += levels[sample][channel] * 0.125;
        }
    }
    // The split with the greatest between-class variance has the least squared error.
    let mut score = zero + MIN_SPLIT_GAIN;
    let mut best = i32x8::splat(simd, -1);
    let mut best_deviation = [zero; 3];
    for (index, &(_, _, bits)) in SPLITS.iter().enumerate() {
        let area = bits.count_ones() as f32 / 8.0;
        let mut deviation = [zero; 3];
        for channel in 0..3 {
            for sample in (0..8).filter(|sample| bits >> sample & 1 == 1) {
                deviation[channel] += levels[sample][channel];
            }
            deviation[channel] = deviation[channel] * 0.125 - mean[channel] * area;
        }
        let split_score = (deviation[0] * deviation[0]
            + deviation[1] * deviation[1]
            + deviation[2] * deviation[2])
            * (area * (1.0 - area)).recip();
        let wins = split_score.simd_gt(score);
        score = wins.select(split_score, score);
        best = wins.select(i32x8::splat(simd, index as i32), best);
        best_deviation = [
            wins.select(deviation[0], best_deviation[0]),
            wins.select(deviation[1], best_deviation[1]),
            wins.select(deviation[2], best_deviation[2]),
        ];
    }

    for (lane, cell) in cells.iter_mut().enumerate() {
        let at =
            |lanes: &[f32x8<S>; 3]| glam::vec3a(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
        *cell = match SPLITS.get(best[lane] as usize) {
            None => Cell::blank(style.behind(Rgb::from_channels(at(&mean)))),
            Some(&(glyph, complement, bits)) => {
                let area = bits.count_ones() as f32 / 8.0;
                let colors = [area, area - 1.0]
                    .map(|fraction| Rgb::from_channels(at(&mean) + at(&best_deviation) / fraction));
                split_cell(style, Split { glyph, complement, ..Split::NONE }, colors)
            }
        };
    }
}
