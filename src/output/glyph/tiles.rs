//! Halves, sextants and octants: a grid of tiles in each cell, any of which a glyph can cover.

use glam::Vec4;
use ratatui::symbols::pixel::{OCTANTS, SEXTANTS};

use super::mosaic::{self, Parts, Split};
use super::{Kind, Method};
use crate::render::{Density, Framebuffer};

pub const HALF: Method = method::<1, 2>(Density::new(2, 4));
pub const SEXTANT: Method = method::<2, 6>(Density::new(2, 12));
pub const OCTANT: Method = method::<2, 8>(Density::new(2, 4));

/// As in ratatui's tables, a glyph's place has a bit for each tile, row by row from the top left.
const HALVES: [char; 4] = [' ', '▀', '▄', '█'];
const STILL: Density = Density::new(6, 12);

const fn method<const ACROSS: usize, const COUNT: usize>(moving: Density) -> Method {
    Method {
        densities: [moving, STILL],
        kind: Kind::Mosaic,
        needs_normals: false,
        choose: mosaic::choose::<Tiles<ACROSS, COUNT>>,
    }
}

/// Each tile's share of the cell's mean, row by row.
struct Tiles<const ACROSS: usize, const COUNT: usize> {
    sums: [Vec4; COUNT],
    total: Vec4,
    /// The upper half, which falls between the rows of sextants.
    upper: Option<Vec4>,
    is_still: bool,
}

impl<const ACROSS: usize, const COUNT: usize> Parts for Tiles<ACROSS, COUNT> {
    #[inline(always)]
    fn of(framebuffer: &Framebuffer, col: usize, row: usize) -> Self {
        let density = framebuffer.grid.density;
        let (width, height) = (density.across / ACROSS, density.down / (COUNT / ACROSS));
        let mut lines = framebuffer.cell(col, row);
        let mut sums = [Vec4::ZERO; COUNT];
        for sums in sums.chunks_mut(ACROSS) {
            for line in lines.by_ref().take(height) {
                for (x, sum) in sums.iter_mut().enumerate() {
                    *sum += line[x * width..][..width]
                        .iter()
                        .map(|paint| paint.channels())
                        .sum::<Vec4>();
                }
            }
        }
        let sums = sums.map(|sum| sum * (density.per_cell() as f32).recip());
        let is_still = density == STILL;
        let upper = (is_still && COUNT == 6).then(|| {
            let pixels = framebuffer.cell(col, row).take(density.down / 2).flatten();
            pixels.map(|paint| paint.channels()).sum::<Vec4>() / density.per_cell() as f32
        });
        Self { sums, total: sums.iter().sum(), upper, is_still }
    }

    fn total(&self) -> Vec4 {
        self.total
    }

    /// A still tries every pattern. In motion, tiles are taken in the order of one channel.
    #[inline(always)]
    fn best(&self, merit: impl Fn(Split) -> f32) -> (Split, f32) {
        let glyphs: &[char] = match COUNT {
            2 => &HALVES,
            6 => &SEXTANTS,
            _ => &OCTANTS,
        };
        let full = glyphs.len() - 1;
        let half =
            self.upper.map(|sum| Split { glyph: '▀', opposite: Some('▄'), area: 0.5, sum });
        let mut best = half.map_or((Split::NONE, f32::MIN), |half| (half, merit(half)));
        let mut consider = |bits: usize, sum| {
            let area = bits.count_ones() as f32 / COUNT as f32;
            let split =
                Split { glyph: glyphs[bits], opposite: Some(glyphs[full - bits]), area, sum };
            let merit = merit(split);
            if merit > best.1 {
                best = (split, merit);
            }
        };
        if self.is_still {
            let mut sums = [Vec4::ZERO; 255];
            for bits in 1..full {
                sums[bits] = sums[bits & (bits - 1)] + self.sums[bits.trailing_zeros() as usize];
                consider(bits, sums[bits]);
            }
        } else {
            let (mut bits, mut sum) = (0, Vec4::ZERO);
            for &tile in &self.strongest_first()[..COUNT - 1] {
                (bits, sum) = (bits | 1 << tile, sum + self.sums[tile]);
                consider(bits, sum);
            }
        }
        best
    }
}

impl<const ACROSS: usize, const COUNT: usize> Tiles<ACROSS, COUNT> {
    /// The tiles, by the channel in which they differ most.
    fn strongest_first(&self) -> [usize; COUNT] {
        let (least, most) = self
            .sums
            .iter()
            .fold((Vec4::MAX, Vec4::MIN), |(least, most), &sum| (least.min(sum), most.max(sum)));
        let channel = (most - least).max_position();
        let mut order = std::array::from_fn(|tile| tile);
        order.sort_unstable_by(|&a, &b| self.sums[b][channel].total_cmp(&self.sums[a][channel]));
        order
    }
}
