//! Line drawing in characters, by a DDA along the major axis: one character to a row where a line
//! is steep, else one to a column.
//!
//! The slope and the height within the cell choose the glyph. The thresholds were chosen by eye.

use glam::{IVec2, Vec2, vec2};

/// A line that moves fewer columns than this from one row to the next is steep.
const STEEP: f32 = 2.4;
/// A line that moves fewer columns than this from one row to the next is drawn as `|`.
const UPRIGHT: f32 = 0.4;

pub fn is_steep(direction: Vec2) -> bool {
    direction.x.abs() < direction.y.abs() * STEEP
}

fn is_level(direction: Vec2) -> bool {
    direction.y.abs() < direction.x.abs() * 0.04
}

/// Returns how far into the row below a line may lie and still be written as `_` in this one.
fn overhang(direction: Vec2) -> f32 {
    match (is_steep(direction), is_level(direction)) {
        (true, _) => 1e-3,
        (false, true) => 0.35,
        (false, false) => 0.1,
    }
}

/// Returns the glyph for a line along `direction`, in cells, that crosses its cell `height` from
/// the top.
pub fn glyph(direction: Vec2, height: f32) -> char {
    if !is_steep(direction) {
        return match height {
            ..0.3 if !is_level(direction) => '\'',
            ..0.6 => '-',
            ..0.86 if !is_level(direction) => '.',
            _ => '_',
        };
    }
    match direction.x / direction.y {
        UPRIGHT.. => '\\',
        lean if lean > -UPRIGHT => '|',
        _ => '/',
    }
}

/// Calls `plot` with each cell of a segment, its glyph, and how far along it lies from 0 to 1.
///
/// Only the part that lies within `size` cells is traced.
pub fn trace(from: Vec2, to: Vec2, size: IVec2, mut plot: impl FnMut(IVec2, char, f32)) {
    let direction = to - from;
    let major = usize::from(is_steep(direction));
    let first_centre = |position: f32| ((position - 0.5).ceil() as i32).clamp(0, size[major]);
    for step in first_centre(from[major].min(to[major]))..first_centre(from[major].max(to[major])) {
        let along = (step as f32 + 0.5 - from[major]) / direction[major];
        let at = from + direction * along;
        let cell = (at - vec2(0.0, overhang(direction))).floor();
        plot(cell.as_ivec2(), glyph(direction, at.y - cell.y), along);
    }
}

/// Returns the glyph for a cell if a quantity's zero contour crosses it, given the value at the
/// cell's centre and its gradient.
pub fn contour(value: f32, gradient: Vec2) -> Option<char> {
    let direction = gradient.perp();
    let offset = -value / if is_steep(direction) { gradient.x } else { gradient.y };
    (-0.5..0.5).contains(&(offset - overhang(direction))).then(|| glyph(direction, offset + 0.5))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(from: Vec2, to: Vec2) -> [String; 3] {
        let mut rows = [[' '; 12]; 3];
        trace(from, to, IVec2::new(12, 3), |at, glyph, _| {
            rows[at.y as usize][at.x as usize] = glyph
        });
        rows.map(|row| String::from_iter(row).trim_end().to_owned())
    }

    #[test]
    fn lines_take_the_glyphs_of_their_slope() {
        assert_eq!(traced(vec2(0.0, 3.0), vec2(3.0, 0.0)), ["  /", " /", "/"]);
        assert_eq!(traced(vec2(1.5, -900.0), vec2(1.5, 2.0)), [" |", " |", ""]);
        assert_eq!(traced(vec2(0.0, 2.0), vec2(4.0, 2.0)), ["", "____", ""]);
        assert_eq!(traced(vec2(0.0, 3.0), vec2(12.0, 0.0)), ["        _.-'", "    _.-'", "_.-'"]);
    }
}
