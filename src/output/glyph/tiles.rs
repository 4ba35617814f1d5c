//! The `half`, `sextant` and `octant` glyph sets: a grid of tiles, with a glyph for every subset.
//!
//! A still frame searches all subsets. A moving frame sorts the tiles by their widest channel, as
//! median cut does, and tries only the splits of that order: 7 for octants in place of 254.

use glam::Vec4;
use ratatui::symbols::pixel::{OCTANTS, SEXTANTS};

use super::mosaic::{self, CellSums, Split};
use super::{GlyphFamily, Method};
use crate::render::{CellSize, Framebuffer};

pub const HALF: Method = method::<1, 2>(CellSize::new(2, 4));
pub const SEXTANT: Method = method::<2, 6>(CellSize::new(2, 12));
pub const OCTANT: Method = method::<2, 8>(CellSize::new(2, 4));

/// The half blocks, indexed like ratatui's tables: a bit for each tile, row by row from the top
/// left.
const HALVES: [char; 4] = [' ', '▀', '▄', '█'];
const STILL: CellSize = CellSize::new(6, 12);

const fn method<const ACROSS: usize, const COUNT: usize>(moving: CellSize) -> Method {
    Method {
        cell_sizes: [moving, STILL],
        family: GlyphFamily::Mosaic,
        needs_normals: false,
        choose: mosaic::choose::<TileSums<ACROSS, COUNT>>,
    }
}

/// A cell's samples summed by tile, row by row, each divided by the cell's sample count.
struct TileSums<const ACROSS: usize, const COUNT: usize> {
    sums: [Vec4; COUNT],
    total: Vec4,
    /// The sum over the upper half, for still sextants only, whose rows cannot split a cell there.
    upper: Option<Vec4>,
    is_still: bool,
}

impl<const ACROSS: usize, const COUNT: usize> CellSums for TileSums<ACROSS, COUNT> {
    #[inline(always)]
    fn of(framebuffer: &Framebuffer, col: usize, row: usize) -> Self {
        let cell_size = framebuffer.resolution.cell_size;
        let (width, height) = (cell_size.width / ACROSS, cell_size.height / (COUNT / ACROSS));
        let mut lines = framebuffer.cell(col, row);
        let mut sums = [Vec4::ZERO; COUNT];
        for sums in sums.chunks_mut(ACROSS) {
            for line in lines.by_ref().take(height) {
                for (x, sum) in sums.iter_mut().enumerate() {
                    *sum += line[x * width..][..width]
                        .iter()
                        .map(|pixel| pixel.channels())
                        .sum::<Vec4>();
                }
            }
        }
        let sums = sums.map(|sum| sum * (cell_size.area() as f32).recip());
        let is_still = cell_size == STILL;
        let upper = if is_still && COUNT == 6 {
            let pixels = framebuffer.cell(col, row).take(cell_size.height / 2).flatten();
            Some(pixels.map(|pixel| pixel.channels()).sum::<Vec4>() / cell_size.area() as f32)
        } else {
            None
        };
        Self { sums, total: sums.iter().sum(), upper, is_still }
    }

    fn total(&self) -> Vec4 {
        self.total
    }

    #[inline(always)]
    fn best(&self, score: impl Fn(Split) -> f32) -> (Split, f32) {
        let glyphs: &[char] = match COUNT {
            2 => &HALVES,
            6 => &SEXTANTS,
            _ => &OCTANTS,
        };
        let full = glyphs.len() - 1;
        let half =
            self.upper.map(|sum| Split { glyph: '▀', complement: Some('▄'), area: 0.5, sum });
        let mut best = half.map_or((Split::NONE, f32::MIN), |half| (half, score(half)));
        let mut consider = |bits: usize, sum| {
            let area = bits.count_ones() as f32 / COUNT as f32;
            let split =
                Split { glyph: glyphs[bits], complement: Some(glyphs[full - bits]), area, sum };
            let score = score(split);
            if score > best.1 {
                best = (split, score);
            }
        };
        if self.is_still {
            let mut sums = [Vec4::ZERO; 255];
            for bits in 1..full {
                sums[bits] = sums[bits & (bits - 1)] + self.sums[bits.trailing_zeros() as usize];
                consider(bits, sums[bits]);
            }
        } else {
            let mut bits = 0;
            let mut sum = Vec4::ZERO;
            for &tile in &self.sorted_by_widest_channel()[..COUNT - 1] {
                bits |= 1 << tile;
                sum += self.sums[tile];
                consider(bits, sum);
            }
        }
        best
    }
}

impl<const ACROSS: usize, const COUNT: usize> TileSums<ACROSS, COUNT> {
    /// The tiles' indices, in descending order of the channel in which they differ most.
    fn sorted_by_widest_channel(&self) -> [usize; COUNT] {
        let (min, max) = self
            .sums
            .iter()
            .fold((Vec4::MAX, Vec4::MIN), |(min, max), &sum| (min.min(sum), max.max(sum)));
        let channel = (max - min).max_position();
        let mut order = std::array::from_fn(|tile| tile);
        order.sort_unstable_by(|&a, &b| self.sums[b][channel].total_cmp(&self.sums[a][channel]));
        order
    }
}
