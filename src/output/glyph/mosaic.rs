//! Two-colour cell fitting, shared by the `half`, `blocks`, `sextant` and `octant` sets.
//!
//! As in block truncation coding, a glyph splits the cell in two and each part takes its mean
//! colour. The split with the least squared error is the one with the greatest between-class
//! variance, as in Otsu's method. That needs only sums over parts of the cell, so a candidate is
//! scored without visiting its samples. `docs/picture.md` compares the result with chafa's.

use glam::{Vec3A, Vec4};
use ratatui::style::Color;

use super::tint::to_rgb;
use super::{Cell, Frame, Style};
use crate::color::{Blend, ColorDepth, Rgb, indexed};
use crate::render::Framebuffer;
use crate::text::Symbol;

const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
/// The ink that a solid block stands for without colour. Chosen by eye: with less, shapes replace
/// the shades on dim surfaces; with more, silhouettes blur into shades.
const BLOCK_INK: f32 = 200.0;
/// With a palette, parts whose colours are closer than this many levels are dithered as one. Chosen
/// by eye: with less, gradients show false edges; with more, faint edges vanish.
const MIN_EDGE_CONTRAST: f32 = 14.0;

/// A cell's samples, summed over the regions that a set's glyphs are made of.
pub trait CellSums {
    fn of(framebuffer: &Framebuffer, col: usize, row: usize) -> Self;

    /// The mean over the whole cell.
    fn total(&self) -> Vec4;

    /// The split for which `score` is greatest, and that merit.
    fn best(&self, score: impl Fn(Split) -> f32) -> (Split, f32);
}

/// One way to divide a cell: a glyph, and the part of the cell that it covers.
#[derive(Clone, Copy)]
pub struct Split {
    pub glyph: char,
    /// The glyph that covers the rest, if there is one.
    pub complement: Option<char>,
    /// The fraction of the cell that the glyph covers.
    pub area: f32,
    /// The mean of the covered samples, multiplied by `area`.
    pub sum: Vec4,
}

impl Split {
    pub const NONE: Self = Self { glyph: ' ', complement: None, area: 0.0, sum: Vec4::ZERO };
}

pub fn choose<P: CellSums>(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    frame.fill(|col, row| match (framebuffer.uniform(col, row), style.colors) {
        (Some(pixel), ColorDepth::None) => shade(pixel.ink().into()),
        (Some(pixel), _) => flat(style, pixel.color()),
        (None, ColorDepth::None) => fit_monochrome(&P::of(framebuffer, col, row)),
        (None, _) => fit_two_colors(&P::of(framebuffer, col, row), style),
    });
}

fn shade(ink: f32) -> Cell {
    let step = if ink < 16.0 { 0 } else { ((ink / 64.0).round() as usize).clamp(1, 4) };
    Cell { symbol: Symbol::narrow(SHADES[step]), ..Cell::BLANK }
}

/// Fits a cell without colour: a block glyph where one has less error than an even tone, else a
/// shade.
fn fit_monochrome(sums: &impl CellSums) -> Cell {
    let ink = sums.total().w;
    let (split, gain) =
        sums.best(|split| 2.0 * split.sum.w * BLOCK_INK - split.area * BLOCK_INK * BLOCK_INK);
    if gain > ink * ink {
        Cell { symbol: Symbol::narrow(split.glyph), ..Cell::BLANK }
    } else {
        shade(ink)
    }
}

/// A cell of one colour. With a palette, it may be a shade glyph that dithers two entries.
#[inline(always)]
fn flat(style: &Style, color: Rgb) -> Cell {
    let plain = style.behind(color);
    if style.colors == ColorDepth::True {
        return Cell::blank(plain);
    }
    match style.colors.blend(color) {
        Some(Blend { base, tint, quarters: quarters @ 1.. }) if plain != Color::Reset => {
            // Fonts leave gaps around the darkest shade, so the lightest stands in where it can.
            let is_swapped = style.is_unpainted(indexed(tint))
                || quarters == 3 && !style.is_unpainted(indexed(base));
            let (base, tint, quarters) =
                if is_swapped { (tint, base, 4 - quarters) } else { (base, tint, quarters) };
            Cell {
                symbol: Symbol::narrow(SHADES[usize::from(quarters)]),
                foreground: Color::Indexed(tint),
                background: if style.is_unpainted(indexed(base)) {
                    Color::Reset
                } else {
                    Color::Indexed(base)
                },
            }
        }
        _ => Cell::blank(plain),
    }
}

/// Fits the split with the greatest between-class variance, or a flat cell where that is as good.
#[inline(always)]
fn fit_two_colors(sums: &impl CellSums, style: &Style) -> Cell {
    let total = sums.total();
    let deviation = |split: Split| Vec3A::from_vec4(split.sum - total * split.area);
    let (split, _) =
        sums.best(|split| deviation(split).length_squared() / (split.area * (1.0 - split.area)));
    let mean = |sum: Vec4, area: f32| Rgb::from_channels(Vec3A::from_vec4(sum) / area);
    let (inside, outside) =
        (mean(split.sum, split.area), mean(total - split.sum, 1.0 - split.area));
    if style.colors < ColorDepth::True
        && let Some(blend) = style.colors.blend(mean(total, 1.0))
    {
        let distance = |a: Rgb, b: Rgb| a.channels().distance_squared(b.channels());
        let error = |front, back| {
            split.area * distance(inside, front) + (1.0 - split.area) * distance(outside, back)
        };
        let [front, back] =
            [inside, outside].map(|color| to_rgb(style.behind(color)).unwrap_or(style.terminal));
        if distance(inside, outside) < MIN_EDGE_CONTRAST * MIN_EDGE_CONTRAST
            || error(blend.color(), blend.color()) < error(front, back)
        {
            return flat(style, mean(total, 1.0));
        }
    }
    if style.behind(inside) == style.behind(outside) {
        return flat(style, mean(total, 1.0));
    }
    split_cell(style, split, [inside, outside])
}

/// The cell that shows `split` with these colours inside and outside its glyph.
#[inline(always)]
pub fn split_cell(style: &Style, split: Split, [inside, outside]: [Rgb; 2]) -> Cell {
    let (front, back) = (style.behind(inside), style.behind(outside));
    match split.complement {
        // The complementary glyph lets the terminal's own background stay unpainted.
        Some(complement) if front == Color::Reset => {
            Cell { symbol: Symbol::narrow(complement), foreground: back, background: front }
        }
        _ => Cell {
            symbol: Symbol::narrow(split.glyph),
            foreground: style.colors.nearest(inside),
            background: back,
        },
    }
}
