//! Block elements: a cell is split by quadrants, or at any eighth of its height or width.

mod moving;

use glam::Vec4;
use ratatui::symbols::pixel::QUADRANTS;

use super::mosaic::{self, Parts, Split};
use super::{Frame, Kind, Method, Style};
use crate::color::ColorDepth;
use crate::render::{Density, Framebuffer};

pub const METHOD: Method = Method {
    densities: [Density::new(2, 4), Density::new(8, 8)],
    kind: Kind::Mosaic,
    needs_normals: false,
    choose,
};

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    if framebuffer.grid.density == METHOD.densities[0] && style.colors == ColorDepth::True {
        moving::choose(framebuffer, style, frame);
    } else {
        mosaic::choose::<Sums>(framebuffer, style, frame);
    }
}

const LOWER_EIGHTHS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
const LEFT_EIGHTHS: [char; 8] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/// A cell's channels, summed over the parts that glyphs are made of, as shares of the whole.
struct Sums {
    density: Density,
    rows: [Vec4; 8],
    columns: [Vec4; 8],
    quadrants: [Vec4; 4],
    total: Vec4,
}

impl Parts for Sums {
    #[inline(always)]
    fn of(framebuffer: &Framebuffer, col: usize, row: usize) -> Self {
        let density = framebuffer.grid.density;
        let share = (density.per_cell() as f32).recip();
        let (mut rows, mut columns, mut quadrants) =
            ([Vec4::ZERO; 8], [Vec4::ZERO; 8], [Vec4::ZERO; 4]);
        for (y, line) in framebuffer.cell(col, row).enumerate() {
            for (x, paint) in line.iter().enumerate() {
                let channels = paint.channels() * share;
                rows[y] += channels;
                columns[x] += channels;
                quadrants[usize::from(2 * y >= density.down) * 2
                    + usize::from(2 * x >= density.across)] += channels;
            }
        }
        Self { density, rows, columns, quadrants, total: quadrants.iter().sum() }
    }

    fn total(&self) -> Vec4 {
        self.total
    }

    #[inline(always)]
    fn best(&self, merit: impl Fn(Split) -> f32) -> (Split, f32) {
        let mut best = (Split::NONE, f32::MIN);
        let mut consider = |split| {
            let merit = merit(split);
            if merit > best.1 {
                best = (split, merit);
            }
        };
        let mut sums = [Vec4::ZERO; 15];
        for bits in 1..15_usize {
            sums[bits] = sums[bits & (bits - 1)] + self.quadrants[bits.trailing_zeros() as usize];
            consider(Split {
                glyph: QUADRANTS[bits],
                opposite: Some(QUADRANTS[15 - bits]),
                area: bits.count_ones() as f32 / 4.0,
                sum: sums[bits],
            });
        }
        let Density { across, down } = self.density;
        let mut sum = Vec4::ZERO;
        for count in 1..down {
            sum += self.rows[down - count];
            consider(Split {
                glyph: LOWER_EIGHTHS[count * 8 / down],
                opposite: None,
                area: count as f32 / down as f32,
                sum,
            });
        }
        let mut sum = Vec4::ZERO;
        for count in 1..across {
            sum += self.columns[count - 1];
            consider(Split {
                glyph: LEFT_EIGHTHS[count * 8 / across],
                opposite: None,
                area: count as f32 / across as f32,
                sum,
            });
        }
        best
    }
}
