//! What the solid glyph sets share: each cell is split in two, and each part takes its mean colour.

use glam::{Vec3A, Vec4};
use ratatui::style::Color;

use super::tint::shown;
use super::{Cell, Frame, Style};
use crate::color::{Blend, ColorDepth, Rgb, indexed};
use crate::render::Framebuffer;
use crate::text::Symbol;

const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
/// The ink that a solid block stands for at an edge.
const INK: f32 = 200.0;
/// Parts whose colours lie closer than this, in levels, are a gradient rather than an edge.
const GRADIENT: f32 = 14.0;

/// A cell's channels, summed over the parts that a set's glyphs are made of.
pub trait Parts {
    fn of(framebuffer: &Framebuffer, col: usize, row: usize) -> Self;

    /// The mean over the whole cell.
    fn total(&self) -> Vec4;

    /// The split for which `merit` is greatest, and that merit.
    fn best(&self, merit: impl Fn(Split) -> f32) -> (Split, f32);
}

/// A glyph, the share of the cell that it covers, and that share of the mean there.
#[derive(Clone, Copy)]
pub struct Split {
    pub glyph: char,
    /// The glyph that covers the rest, if there is one.
    pub opposite: Option<char>,
    pub area: f32,
    pub sum: Vec4,
}

impl Split {
    pub const NONE: Self = Self { glyph: ' ', opposite: None, area: 0.0, sum: Vec4::ZERO };
}

pub fn choose<P: Parts>(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    frame.fill(|col, row| match (framebuffer.uniform(col, row), style.colors) {
        (Some(paint), ColorDepth::None) => shade(paint.ink().into()),
        (Some(paint), _) => flat(style, paint.color()),
        (None, ColorDepth::None) => in_one_color(&P::of(framebuffer, col, row)),
        (None, _) => in_two_colors(&P::of(framebuffer, col, row), style),
    });
}

fn shade(ink: f32) -> Cell {
    let step = if ink < 16.0 { 0 } else { ((ink / 64.0).round() as usize).clamp(1, 4) };
    Cell { symbol: Symbol::narrow(SHADES[step]), ..Cell::BLANK }
}

/// A shape in the terminal's own colour where one fits, else a shade.
fn in_one_color(parts: &impl Parts) -> Cell {
    let ink = parts.total().w;
    let (split, gain) = parts.best(|split| 2.0 * split.sum.w * INK - split.area * INK * INK);
    if gain > ink * ink {
        Cell { symbol: Symbol::narrow(split.glyph), ..Cell::BLANK }
    } else {
        shade(ink)
    }
}

/// A cell of one colour, which a palette may have to mix from two.
#[inline(always)]
fn flat(style: &Style, color: Rgb) -> Cell {
    let plain = style.behind(color);
    if style.colors == ColorDepth::True {
        return Cell::blank(plain);
    }
    match style.colors.blend(color) {
        Some(Blend { base, tint, quarters: quarters @ 1.. }) if plain != Color::Reset => {
            // Fonts leave gaps around the darkest shade, so the lightest stands in where it can.
            let is_turned = style.is_unpainted(indexed(tint))
                || quarters == 3 && !style.is_unpainted(indexed(base));
            let (base, tint, quarters) =
                if is_turned { (tint, base, 4 - quarters) } else { (base, tint, quarters) };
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

/// The least squared error is where the two parts' means lie farthest from the cell's.
#[inline(always)]
fn in_two_colors(parts: &impl Parts, style: &Style) -> Cell {
    let total = parts.total();
    let excess = |split: Split| Vec3A::from_vec4(split.sum - total * split.area);
    let (split, _) =
        parts.best(|split| excess(split).length_squared() / (split.area * (1.0 - split.area)));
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
            [inside, outside].map(|color| shown(style.behind(color)).unwrap_or(style.terminal));
        if distance(inside, outside) < GRADIENT * GRADIENT
            || error(blend.color(), blend.color()) < error(front, back)
        {
            return flat(style, mean(total, 1.0));
        }
    }
    if style.behind(inside) == style.behind(outside) {
        return flat(style, mean(total, 1.0));
    }
    two_colors(style, split, [inside, outside])
}

#[inline(always)]
pub fn two_colors(style: &Style, split: Split, [inside, outside]: [Rgb; 2]) -> Cell {
    let (front, back) = (style.behind(inside), style.behind(outside));
    match split.opposite {
        // Turned inside out, the glyph leaves the terminal's own background unpainted.
        Some(opposite) if front == Color::Reset => {
            Cell { symbol: Symbol::narrow(opposite), foreground: back, background: front }
        }
        _ => Cell {
            symbol: Symbol::narrow(split.glyph),
            foreground: style.colors.nearest(inside),
            background: back,
        },
    }
}
