//! Chooses the foreground and background colours of glyphs that are drawn in thin strokes.
//!
//! A stroke covers little of its cell, so the surface's own colour would look dim in it. The
//! foreground is brightened, and is kept in contrast with the background.

use glam::{Vec3A, Vec4};
use ratatui::style::Color;

use super::{Cell, Style};
use crate::color::{ColorDepth, Rgb, indexed};
use crate::render::Framebuffer;
use crate::text::Symbol;

/// How much of a surface's colour shows behind its glyphs, where the scene has a backdrop. Chosen
/// by eye: with less, objects are dark holes in the sky; with more, their glyphs lose contrast.
const SURFACE_BACKGROUND: f32 = 0.4;
/// The greatest luma of a stroke on a light background: the limit at which a colour counts as
/// light.
const MAX_LUMA_ON_LIGHT: f32 = 0.5;

/// A cell that shows `glyph` in the colour of its solid samples, on the colour of the other
/// samples.
#[inline(always)]
pub fn colored_cell(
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
        cell.background = background_color(style, solid, rest);
    }
    if glyph != ' ' {
        cell.foreground =
            legible(style, stroke_color(framebuffer, style, col, row), cell.background);
    }
    cell
}

/// The ink-weighted mean colour of a cell, brightened, or darkened on a light background. A glyph's
/// weight already shows the shading, so its colour need show less of it.
fn stroke_color(framebuffer: &Framebuffer, style: &Style, col: usize, row: usize) -> Rgb {
    let pixels = framebuffer.cell(col, row).flatten();
    let sum: Vec4 = pixels.map(|pixel| pixel.channels().with_w(1.0) * f32::from(pixel.ink())).sum();
    let color = Vec3A::from_vec4(sum) / sum.w.max(1.0);
    let gain = (255.0 / color.max_element().max(16.0)).sqrt();
    Rgb::from_channels(color * if style.background.is_light() { 0.6 } else { gain })
}

/// The background for an authored character: the colour of most of its cell, dimmed if solid.
pub fn behind_text(framebuffer: &Framebuffer, style: &Style, col: usize, row: usize) -> Color {
    match sums(framebuffer, col, row) {
        [solid, rest] if solid.w > rest.w => background_color(style, solid, Vec4::ZERO),
        [_, rest] => background_color(style, Vec4::ZERO, rest),
    }
}

/// Sums the colours of a cell's solid samples, and those of the rest. Each sum has its count in
/// `w`.
fn sums(framebuffer: &Framebuffer, col: usize, row: usize) -> [Vec4; 2] {
    let (mut solid, mut rest) = (Vec4::ZERO, Vec4::ZERO);
    for pixel in framebuffer.cell(col, row).flatten() {
        let sum = if pixel.is_solid() { &mut solid } else { &mut rest };
        *sum += pixel.channels().with_w(1.0);
    }
    [solid, rest]
}

fn background_color(style: &Style, solid: Vec4, rest: Vec4) -> Color {
    let body =
        (style.background.channels() * solid.w).lerp(Vec3A::from_vec4(solid), SURFACE_BACKGROUND);
    let color = Rgb::from_channels((body + Vec3A::from_vec4(rest)) / (solid.w + rest.w));
    // Sixteen colours are too coarse to lie behind text.
    style.behind(if style.colors > ColorDepth::Ansi16 { color } else { style.background })
}

/// The sRGB value of a cell's colour; `None` for the terminal's default.
pub fn to_rgb(color: Color) -> Option<Rgb> {
    match color {
        Color::Rgb(red, green, blue) => Some(Rgb([red, green, blue])),
        Color::Indexed(index) => Some(indexed(index)),
        _ => None,
    }
}

/// The nearest colour to `color` that does not vanish against `background`.
pub fn legible(style: &Style, color: Rgb, background: Color) -> Color {
    let background_rgb =
        if background == Color::Reset { Some(style.background) } else { to_rgb(background) };
    if background_rgb.is_some_and(Rgb::is_light) && style.background.is_light() {
        for fraction in [0.0, 0.2, 0.4, 0.6] {
            let darker = style.colors.nearest(color.mix(Rgb::BLACK, fraction));
            if to_rgb(darker).is_none_or(|rgb| rgb.lightness() <= MAX_LUMA_ON_LIGHT) {
                return darker;
            }
        }
        return style.colors.nearest(Rgb::BLACK);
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
    for fraction in [0.0, 0.15, 0.3, 0.5] {
        let candidate = style.colors.nearest(color.mix(away, fraction));
        if candidate != behind {
            return candidate;
        }
    }
    Color::Reset
}
