//! Colours for glyphs that are drawn in thin strokes.

use glam::{Vec3A, Vec4};
use ratatui::style::Color;

use super::{Cell, Style};
use crate::color::{ColorDepth, Rgb, indexed};
use crate::render::Framebuffer;
use crate::text::Symbol;

/// How much of a solid's colour shows behind its glyphs, where the scene has a backdrop.
const BODY: f32 = 0.4;
/// The greatest lightness at which thin strokes can be read on a light background.
const PALEST_ON_LIGHT: f32 = 0.5;

/// A cell that shows `glyph` in the colour of its solid samples, before the colour of the rest.
#[inline(always)]
pub fn tinted(
    framebuffer: &Framebuffer,
    style: &Style,
    col: usize,
    row: usize,
    glyph: char,
) -> Cell {
    if style.colors == ColorDepth::None {
        Cell { symbol: Symbol::narrow(glyph), ..Cell::BLANK }
    } else {
        colored(framebuffer, style, col, row, glyph)
    }
}

fn colored(framebuffer: &Framebuffer, style: &Style, col: usize, row: usize, glyph: char) -> Cell {
    let mut cell = Cell { symbol: Symbol::narrow(glyph), ..Cell::BLANK };
    cell.background = style.behind(style.background);
    if glyph == ' ' && !framebuffer.has_backdrop {
        return cell;
    }
    if framebuffer.has_backdrop {
        let [solid, rest] = sums(framebuffer, col, row);
        cell.background = dimmed(style, solid, rest);
    }
    if glyph != ' ' {
        cell.foreground = legible(style, pen(framebuffer, style, col, row), cell.background);
    }
    cell
}

/// The colour of a cell's ink. A glyph's weight already tells light from dark, so its colour need
/// say less of it.
fn pen(framebuffer: &Framebuffer, style: &Style, col: usize, row: usize) -> Rgb {
    let pixels = framebuffer.cell(col, row).flatten();
    let sum: Vec4 = pixels.map(|paint| paint.channels().with_w(1.0) * f32::from(paint.ink())).sum();
    let color = Vec3A::from_vec4(sum) / sum.w.max(1.0);
    let lift = (255.0 / color.max_element().max(16.0)).sqrt();
    Rgb::from_channels(color * if style.background.is_light() { 0.6 } else { lift })
}

/// The background for an authored character: the colour of most of its cell, dimmed if solid.
pub fn behind_text(framebuffer: &Framebuffer, style: &Style, col: usize, row: usize) -> Color {
    match sums(framebuffer, col, row) {
        [solid, rest] if solid.w > rest.w => dimmed(style, solid, Vec4::ZERO),
        [_, rest] => dimmed(style, Vec4::ZERO, rest),
    }
}

/// The sums of the colours of a cell's solid samples and of the rest, each with their number.
fn sums(framebuffer: &Framebuffer, col: usize, row: usize) -> [Vec4; 2] {
    let (mut solid, mut rest) = (Vec4::ZERO, Vec4::ZERO);
    for paint in framebuffer.cell(col, row).flatten() {
        *(if paint.is_solid() { &mut solid } else { &mut rest }) += paint.channels().with_w(1.0);
    }
    [solid, rest]
}

fn dimmed(style: &Style, solid: Vec4, rest: Vec4) -> Color {
    let body = (style.background.channels() * solid.w).lerp(Vec3A::from_vec4(solid), BODY);
    let color = Rgb::from_channels((body + Vec3A::from_vec4(rest)) / (solid.w + rest.w));
    // Sixteen colours are too coarse to lie behind text.
    style.behind(if style.colors > ColorDepth::Ansi16 { color } else { style.background })
}

/// How a colour looks, unless it is the terminal's own.
pub fn shown(color: Color) -> Option<Rgb> {
    match color {
        Color::Rgb(red, green, blue) => Some(Rgb([red, green, blue])),
        Color::Indexed(index) => Some(indexed(index)),
        _ => None,
    }
}

/// The nearest colour to `color` that does not vanish against `background`.
pub fn legible(style: &Style, color: Rgb, background: Color) -> Color {
    let paper = if background == Color::Reset { Some(style.background) } else { shown(background) };
    if paper.is_some_and(Rgb::is_light) && style.background.is_light() {
        let darker = [0.0, 0.2, 0.4, 0.6].map(|share| color.mix(Rgb::BLACK, share)).into_iter();
        let is_dark =
            |&pen: &Color| shown(pen).is_none_or(|pen| pen.lightness() <= PALEST_ON_LIGHT);
        let found = darker.map(|color| style.colors.nearest(color)).find(is_dark);
        return found.unwrap_or_else(|| style.colors.nearest(Rgb::BLACK));
    }
    if style.colors == ColorDepth::True {
        return style.colors.nearest(color);
    }
    let behind = if background == Color::Reset {
        style.colors.nearest(style.background)
    } else {
        background
    };
    let away = if style.background.is_light() { Rgb::BLACK } else { Rgb::WHITE };
    let candidates =
        [0.0, 0.15, 0.3, 0.5].into_iter().map(|share| style.colors.nearest(color.mix(away, share)));
    candidates.into_iter().find(|&candidate| candidate != behind).unwrap_or(Color::Reset)
}
