//! The frame of a card: an outline of line characters, or sloping edges of eighth blocks.

use glam::ivec2;

use super::interior::Interior;
use super::writer::CardWriter;
use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::gallery::layout::Card;
use crate::text::Symbol;

struct FrameGlyphs {
    vertical: char,
    /// The left and right corners, of the top and then of the bottom.
    corners: [[char; 2]; 2],
    /// The lines across the top, the middle and the bottom of a cell.
    horizontals: [char; 3],
}

const ASCII: FrameGlyphs = FrameGlyphs {
    vertical: '|',
    corners: [['.', '.'], ['\'', '\'']],
    horizontals: ['"', '-', '_'],
};
const ROUNDED: FrameGlyphs =
    FrameGlyphs {
        vertical: '│', corners: [['╭', '╮'], ['╰', '╯']], horizontals: ['▔', '─', '▁']
    };
/// Blocks that fill a cell from below, by eighths.
const LOWER_EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn draw(writer: &mut CardWriter, card: &Card, interior: &Interior, color: Option<Rgb>) {
    let default = writer.accent().mix(writer.faint(), card.slot.abs().min(1.0));
    let color = color.unwrap_or(default);
    match writer.style.fill_color {
        Some(fill_color) if !writer.style.is_ascii && card.slot.abs() > 0.1 => {
            fill_to_edges(writer, card, interior, fill_color, color)
        }
        _ => outline(writer, card, color),
    }
}

fn outline(writer: &mut CardWriter, card: &Card, color: Rgb) {
    let glyphs = if writer.style.is_ascii { ASCII } else { ROUNDED };
    let (left, right) = card.columns().into_inner();
    for x in left + 1..right {
        for y in card.edges(x) {
            let horizontal = glyphs.horizontals[((y - y.floor()) * 3.0) as usize % 3];
            writer.put_glyph(ivec2(x, y.floor() as i32), horizontal, color);
        }
    }
    for (side, (x, within)) in [(left, left + 1), (right, right - 1)].into_iter().enumerate() {
        let [top, bottom] = card.rows(within);
        for y in top + 1..bottom {
            writer.put_glyph(ivec2(x, y), glyphs.vertical, color);
        }
        writer.put_glyph(ivec2(x, top), glyphs.corners[0][side], color);
        writer.put_glyph(ivec2(x, bottom), glyphs.corners[1][side], color);
    }
}

/// Blocks slope more smoothly than lines, so a turned card is solid, between two upright lines.
fn fill_to_edges(
    writer: &mut CardWriter,
    card: &Card,
    interior: &Interior,
    fill_color: Rgb,
    color: Rgb,
) {
    let (left, right) = card.columns().into_inner();
    let cell = |glyph, foreground, background| ArtCell {
        symbol: Symbol::narrow(glyph),
        foreground: Some(foreground),
        background,
    };
    for x in left..=right {
        let fill = |y| interior.cell(ivec2(x, y)).background.unwrap_or(fill_color);
        let below = |y: f32| LOWER_EIGHTHS[((y.floor() + 1.0 - y) * 8.0).round() as usize];
        let [upper, lower] = card.edges(x);
        let [top, bottom] = card.rows(x);
        writer.put(ivec2(x, top), cell(below(upper), fill(top), None));
        // There are no upper eighth blocks, so the backdrop is drawn as a lower block over the
        // card's colour.
        let at = ivec2(x, bottom);
        writer.put_unfaded(
            at,
            cell(below(lower), writer.backdrop(at), Some(writer.faded(fill(bottom)))),
        );

        if x == left || x == right {
            let line = if x == left { '▏' } else { '▕' };
            for y in top + 1..bottom {
                writer.put(ivec2(x, y), cell(line, color, Some(fill(y))));
            }
        }
    }
}
