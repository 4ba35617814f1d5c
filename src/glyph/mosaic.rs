//! Block elements: each cell is split in two, and each part takes its mean colour.

use glam::{Vec3A, Vec4};
use ratatui::style::Color;

use super::{Cell, Frame, Method, Style};
use crate::color::{ColorDepth, Rgb};
use crate::render::{Density, Samples, Strokes};
use crate::text::Symbol;

pub const BLOCKS: Method = Method {
    densities: [Density::new(2, 4), Density::new(8, 8)],
    strokes: Strokes::Samples,
    choose,
};

/// By bits: top left, top right, bottom left, bottom right.
const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];
const LOWER_EIGHTHS: [char; 8] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
const LEFT_EIGHTHS: [char; 8] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];

fn choose(samples: &Samples, style: &Style, frame: &mut Frame) {
    frame.fill(|col, row| match (samples.uniform(col, row), style.colors) {
        (Some(paint), ColorDepth::None) => shade(paint.ink().into()),
        (Some(paint), _) => Cell::blank(style.behind(paint.color())),
        (None, ColorDepth::None) => Sums::of(samples, col, row).in_one_color(),
        (None, _) => Sums::of(samples, col, row).in_two_colors(style),
    });
}

fn shade(ink: f32) -> Cell {
    let step = if ink < 16.0 { 0 } else { ((ink / 64.0).round() as usize).clamp(1, 4) };
    Cell { symbol: Symbol::narrow(SHADES[step]), ..Cell::BLANK }
}

/// A cell's channels, summed over the parts that glyphs are made of, as shares of the whole.
struct Sums {
    density: Density,
    rows: [Vec4; 8],
    columns: [Vec4; 8],
    quadrants: [Vec4; 4],
    total: Vec4,
}

/// A glyph, the share of the cell that it covers, and the sum there.
#[derive(Clone, Copy)]
struct Split {
    glyph: char,
    area: f32,
    sum: Vec4,
}

impl Sums {
    #[inline(always)]
    fn of(samples: &Samples, col: usize, row: usize) -> Self {
        let density = samples.grid.density;
        let share = (density.per_cell() as f32).recip();
        let (mut rows, mut columns, mut quadrants) =
            ([Vec4::ZERO; 8], [Vec4::ZERO; 8], [Vec4::ZERO; 4]);
        for (y, line) in samples.cell(col, row).enumerate() {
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

    /// The split for which `merit` is greatest.
    #[inline(always)]
    fn best(&self, merit: impl Fn(Split) -> f32) -> (Split, f32) {
        let mut best = (Split { glyph: ' ', area: 0.0, sum: Vec4::ZERO }, f32::MIN);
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
                area: count as f32 / down as f32,
                sum,
            });
        }
        let mut sum = Vec4::ZERO;
        for count in 1..across {
            sum += self.columns[count - 1];
            consider(Split {
                glyph: LEFT_EIGHTHS[count * 8 / across],
                area: count as f32 / across as f32,
                sum,
            });
        }
        best
    }

    /// The least squared error is where the two parts' means lie farthest from the cell's.
    fn in_two_colors(&self, style: &Style) -> Cell {
        let excess = |split: Split| Vec3A::from_vec4(split.sum - self.total * split.area);
        let (split, _) =
            self.best(|split| excess(split).length_squared() / (split.area * (1.0 - split.area)));
        let mean = |sum: Vec4, area: f32| Rgb::from_channels(Vec3A::from_vec4(sum) / area);
        let (inside, outside) =
            (mean(split.sum, split.area), mean(self.total - split.sum, 1.0 - split.area));
        two_colors(style, split.glyph, inside, outside)
    }

    /// A shape in the terminal's own colour where one fits, else a shade.
    fn in_one_color(&self) -> Cell {
        let (split, gain) = self.best(|split| 2.0 * split.sum.w * INK - split.area * INK * INK);
        if gain > self.total.w * self.total.w {
            Cell { symbol: Symbol::narrow(split.glyph), ..Cell::BLANK }
        } else {
            shade(self.total.w)
        }
    }
}

/// The ink that a solid block stands for at an edge.
const INK: f32 = 200.0;

/// Puts the terminal's own background behind the glyph where it can, turning the glyph inside out.
fn two_colors(style: &Style, glyph: char, inside: Rgb, outside: Rgb) -> Cell {
    let (front, back) = (style.behind(inside), style.behind(outside));
    let opposite = || {
        QUADRANTS.iter().position(|&quadrant| quadrant == glyph).map(|bits| QUADRANTS[15 - bits])
    };
    match (front, back) {
        _ if front == back => Cell::blank(back),
        (Color::Reset, _) if let Some(opposite) = opposite() => {
            Cell { symbol: Symbol::narrow(opposite), foreground: back, background: front }
        }
        _ => Cell {
            symbol: Symbol::narrow(glyph),
            foreground: style.colors.nearest(inside),
            background: back,
        },
    }
}
