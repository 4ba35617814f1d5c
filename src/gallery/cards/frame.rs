//! The edge of a card.

use glam::ivec2;

use super::brush::Brush;
use super::interior::Interior;
use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::gallery::layout::Card;
use crate::text::Symbol;

struct Glyphs {
    upright: char,
    /// Left and right, of the top and then of the bottom.
    corners: [[char; 2]; 2],
    /// A line across the top, the middle and the bottom of a cell.
    levels: [char; 3],
}

const ASCII: Glyphs =
    Glyphs { upright: '|', corners: [['.', '.'], ['\'', '\'']], levels: ['"', '-', '_'] };
const ROUNDED: Glyphs =
    Glyphs {
        upright: '│', corners: [['╭', '╮'], ['╰', '╯']], levels: ['▔', '─', '▁']
    };
/// Blocks that fill a cell from below, by eighths.
const RISING: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn draw(brush: &mut Brush, card: &Card, interior: &Interior, color: Option<Rgb>) {
    let usual = brush.accent().mix(brush.faint(), card.place.abs().min(1.0));
    let color = color.unwrap_or(usual);
    match brush.style.paper.filter(|_| !brush.style.is_ascii && card.place.abs() > 0.1) {
        Some(paper) => fill_to_edges(brush, card, interior, paper, color),
        None => outline(brush, card, color),
    }
}

fn outline(brush: &mut Brush, card: &Card, color: Rgb) {
    let glyphs = if brush.style.is_ascii { ASCII } else { ROUNDED };
    let (left, right) = card.columns().into_inner();
    for x in left + 1..right {
        for y in card.edges(x) {
            let level = glyphs.levels[((y - y.floor()) * 3.0) as usize % 3];
            brush.put_glyph(ivec2(x, y.floor() as i32), level, color);
        }
    }
    for (side, (x, within)) in [(left, left + 1), (right, right - 1)].into_iter().enumerate() {
        let [top, bottom] = card.rows(within);
        (top + 1..bottom).for_each(|y| brush.put_glyph(ivec2(x, y), glyphs.upright, color));
        brush.put_glyph(ivec2(x, top), glyphs.corners[0][side], color);
        brush.put_glyph(ivec2(x, bottom), glyphs.corners[1][side], color);
    }
}

/// Blocks slope more smoothly than lines, so a turned card is solid, between two upright lines.
fn fill_to_edges(brush: &mut Brush, card: &Card, interior: &Interior, paper: Rgb, color: Rgb) {
    let (left, right) = card.columns().into_inner();
    let cell = |glyph, foreground, background| ArtCell {
        symbol: Symbol::narrow(glyph),
        foreground: Some(foreground),
        background,
    };
    for x in left..=right {
        let fill = |y| interior.cell(ivec2(x, y)).background.unwrap_or(paper);
        let below = |y: f32| RISING[((y.floor() + 1.0 - y) * 8.0).round() as usize];
        let ([upper, lower], [top, bottom]) = (card.edges(x), card.rows(x));
        brush.put(ivec2(x, top), cell(below(upper), fill(top), None));
        // No blocks hang from above, so the backdrop is drawn over the card.
        let at = ivec2(x, bottom);
        brush
            .put_as_is(at, cell(below(lower), brush.backdrop(at), Some(brush.faded(fill(bottom)))));

        if x == left || x == right {
            let line = if x == left { '▏' } else { '▕' };
            (top + 1..bottom)
                .for_each(|y| brush.put(ivec2(x, y), cell(line, color, Some(fill(y)))));
        }
    }
}
