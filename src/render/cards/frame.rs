//! The line round a card.

use glam::ivec2;

use super::Brush;
use crate::color::Rgb;
use crate::motion::carousel::Card;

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
        upright: '│', corners: [['╭', '╮'], ['╰', '╯']], levels: ['─', '─', '─']
    };

pub fn draw(brush: &mut Brush, card: &Card, color: Option<Rgb>) {
    let glyphs = if brush.trim.is_ascii { ASCII } else { ROUNDED };
    let usual = brush.accent().mix(brush.faint(), card.place.abs().min(1.0));
    let color = color.unwrap_or(usual);
    let (left, right) = card.columns().into_inner();

    for x in left + 1..right {
        for (edge, y) in card.edges(x).into_iter().enumerate() {
            let (row, before) = (y.floor() as i32, card.rows(x - 1)[edge]);
            let level = glyphs.levels[((y - y.floor()) * 3.0) as usize % 3];
            brush.put_glyph(ivec2(x, row), level, color);
            // Box lines have one level only, so they join in a step, cut from the taller column.
            if !brush.trim.is_ascii && x > left + 1 && row != before {
                let step = if (row < before) == (edge == 0) { x } else { x - 1 };
                let [from, to] = if row < before { ['╯', '╭'] } else { ['╮', '╰'] };
                brush.put_glyph(ivec2(step, before), from, color);
                brush.put_glyph(ivec2(step, row), to, color);
            }
        }
    }
    for (side, (x, within)) in [(left, left + 1), (right, right - 1)].into_iter().enumerate() {
        let [top, bottom] = card.rows(within);
        (top + 1..bottom).for_each(|y| brush.put_glyph(ivec2(x, y), glyphs.upright, color));
        brush.put_glyph(ivec2(x, top), glyphs.corners[0][side], color);
        brush.put_glyph(ivec2(x, bottom), glyphs.corners[1][side], color);
    }
}
