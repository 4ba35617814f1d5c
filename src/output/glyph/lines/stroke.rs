//! Draws a path in ASCII characters.
//!
//! The path is split at its corners and smoothed. Then, as in Bresenham's algorithm, it gets one
//! glyph for each row where it is steep and one for each column where it is shallow. The glyph is
//! picked by the path's direction and by its height in the cell.
//!
//! A *slant* is a direction in columns per row, so 0 is vertical. The constants were chosen by eye.

use std::ops::Range;

use glam::{IVec2, Vec2, vec2};

use super::canvas::{Canvas, LineGlyph, Role};
use super::edges::EdgeKind;
use crate::render::CellSize;

/// Below this slant a line is drawn with `|`, and above it with `/` or `\`.
const VERTICAL_SLANT: f32 = 0.36;
/// Above this slant one glyph to a row would leave gaps, so a line is drawn as `.'` or `_.-'`.
const STEEP_SLANT: f32 = 1.3;
/// Above this slant a line counts as horizontal, and is drawn with `-` or `_` alone.
const HORIZONTAL_SLANT: f32 = 14.0;
/// The cosine of the turn that makes a corner, 55 degrees. A smaller angle breaks curves up, and a
/// larger one rounds corners off.
const CORNER_COSINE: f32 = 0.57;
/// How many columns a curve must bend away, both above and below a point, to be drawn as a bracket.
const BRACKET_BULGE: f32 = 0.4;
/// How far into the next row a line may lie and still be drawn as `_` in this one.
const OVERHANG: f32 = 0.14;
/// The size, in column widths, below which a closed path is drawn as `o` or `( )`.
const SMALL_LOOP: Vec2 = vec2(5.0, 3.0);
/// Breaks the tie for a line that lies exactly on the border of two cells.
const TIE_BREAK: Vec2 = Vec2::splat(1e-3);

#[derive(Default)]
pub struct Stroker {
    /// The current path's points, in cells.
    points: Vec<Vec2>,
    /// The cosine of the turn at each point.
    turns: Vec<f32>,
}

impl Stroker {
    /// Draws `path`, whose coordinates are in samples, which are about square.
    pub fn draw(
        &mut self,
        kind: EdgeKind,
        path: &[IVec2],
        cell_size: CellSize,
        canvas: &mut Canvas,
    ) {
        let (min, max) = path
            .iter()
            .fold((IVec2::MAX, IVec2::MIN), |(min, max), &point| (min.min(point), max.max(point)));
        let size = (max - min).as_vec2() / cell_size.width as f32;
        let is_closed =
            (path[0] - path[path.len() - 1]).abs().max_element() <= cell_size.width as i32 / 2;
        if is_closed
            && kind != EdgeKind::Silhouette
            && size.cmplt(SMALL_LOOP).all()
            && size.min_element() > 0.6
        {
            let middle = (min + max).as_vec2() / 2.0 / cell_size.as_vec2();
            return write_small_loop(kind, middle, size.x, canvas);
        }
        if size.length() < min_size(kind) {
            return;
        }
        let window = cell_size.height * 3 / 4 + 1;
        self.turns.clear();
        self.turns.extend((0..path.len()).map(|at| turn_cosine(path, at, window)));
        self.points.clear();
        self.points
            .extend(path.iter().map(|point| point.as_vec2() / cell_size.as_vec2() + TIE_BREAK));

        let mut start = 0;
        for end in 1..path.len() {
            if end == path.len() - 1 || end >= start + window && is_corner(&self.turns, end, window)
            {
                let points = &mut self.points[start..=end];
                smooth(points);
                Curve { kind, points, window: cell_size.height }.write(canvas);
                start = end;
            }
        }
    }
}

/// Draws a closed path that is too small to outline, such as a hole or an eye.
fn write_small_loop(kind: EdgeKind, middle: Vec2, width: f32, canvas: &mut Canvas) {
    let half = (width - 1.0) / 2.0;
    let glyphs: &[_] = if width < 3.0 { &[(0.0, b'o')] } else { &[(-half, b'('), (half, b')')] };
    for &(offset, glyph) in glyphs {
        canvas.write(middle + vec2(offset, 0.0), LineGlyph { kind, role: Role::Corner, glyph });
    }
}

/// The size, in column widths, below which a path would be a stray mark and is dropped.
fn min_size(kind: EdgeKind) -> f32 {
    match kind {
        EdgeKind::Silhouette => 2.0,
        EdgeKind::Crease | EdgeKind::Color => 3.5,
    }
}

/// The cosine of the path's turn at `at`, measured over `window` points on either side.
fn turn_cosine(path: &[IVec2], at: usize, window: usize) -> f32 {
    let (Some(before), Some(after)) = (path.get(at.wrapping_sub(window)), path.get(at + window))
    else {
        return 1.0;
    };
    let (into, out) = ((path[at] - before).as_vec2(), (after - path[at]).as_vec2());
    into.dot(out) / (into.length_squared() * out.length_squared()).sqrt().max(1.0)
}

fn is_corner(turns: &[f32], at: usize, window: usize) -> bool {
    turns[at] < CORNER_COSINE
        && turns[at..].iter().take(window).all(|&turn_cosine| turn_cosine >= turns[at])
}

/// Laplacian smoothing: removes the staircase of the samples, and leaves the ends in place.
fn smooth(points: &mut [Vec2]) {
    for _ in 0..4 {
        let mut previous = points[0];
        for at in 1..points.len() - 1 {
            let point = points[at];
            points[at] = point + (previous + points[at + 1] - point * 2.0) / 4.0;
            previous = point;
        }
    }
}

/// A part of a path from one corner to the next.
struct Curve<'a> {
    kind: EdgeKind,
    points: &'a [Vec2],
    /// The number of points that span about a row.
    window: usize,
}

impl Curve<'_> {
    fn write(&self, canvas: &mut Canvas) {
        let row = |index: usize| (self.points[index].y - OVERHANG).floor();
        let last = self.points.len() - 1;
        let mut start = 0;
        for end in 1..=last {
            if end == last || row(end) != row(end - 1) {
                let is_through = (row(end) - row(start)).abs() > 1.0;
                self.write_run(start..end, row(end - 1), is_through, canvas);
                start = end - 1;
            }
        }
        self.write_ends(canvas);
    }

    /// Draws the points that lie in one row. A run that passes right through the row takes as many
    /// glyphs as it crosses columns, so that it touches the runs above and below.
    fn write_run(&self, run: Range<usize>, row: f32, is_through: bool, canvas: &mut Canvas) {
        let mut put =
            |at, role, glyph| canvas.write(at, LineGlyph { kind: self.kind, role, glyph });
        let crossings = |axis| {
            let all =
                run.clone().filter_map(move |index| Some((index, self.crossing(index, axis)?)));
            all.filter(|(_, at)| (at.y - OVERHANG).floor() == row)
        };
        let width = crossings(0).count();
        for (index, at) in crossings(1) {
            let slant = self.slant(index, self.window);
            if slant.abs() < STEEP_SLANT || is_through && width < 2 {
                put(at, Role::Steep, self.steep_glyph(index, at, slant));
                if is_through {
                    return;
                }
            } else if is_through && width == 2 {
                let pair = if slant < 0.0 { b"'." } else { b"`." };
                let downward = self.points[run.end].y > self.points[run.start].y;
                for (order, (_, at)) in crossings(0).enumerate() {
                    put(vec2(at.x, row), Role::Slanted, pair[order ^ usize::from(!downward)]);
                }
                return;
            }
        }
        for (index, at) in crossings(0) {
            if is_through || self.slant(index, self.window / 2).abs() >= STEEP_SLANT {
                let (at, glyph) = shallow_glyph(at, self.slant(index, self.window * 2));
                put(at, Role::Shallow, glyph);
            }
        }
    }

    /// Where the step after a point passes the middle of a column (axis 0) or of a row (axis 1).
    fn crossing(&self, index: usize, axis: usize) -> Option<Vec2> {
        let (from, to) = (self.points[index], self.points[index + 1]);
        let (start, end) = ((from[axis] + 0.5).floor(), (to[axis] + 0.5).floor());
        let middle = start.max(end) - 0.5;
        if start == end {
            return None;
        }
        Some(from.lerp(to, (middle - from[axis]) / (to - from)[axis]))
    }

    /// Draws `.` or `'` where a vertical line ends halfway up a row, to join the `-` that it meets.
    fn write_ends(&self, canvas: &mut Canvas) {
        let last = self.points.len() - 1;
        for (end, other) in [(0, last), (last, 0)] {
            let at = self.points[end];
            let rise = self.points[other].y - at.y;
            if rise.abs() > 1.0
                && self.slant(end, self.window).abs() < VERTICAL_SLANT
                && shallow_glyph(at, HORIZONTAL_SLANT).1 == b'-'
            {
                let glyph = if rise > 0.0 { b'.' } else { b'\'' };
                canvas.write(at, LineGlyph { kind: self.kind, role: Role::Corner, glyph });
            }
        }
    }

    /// The slant around a point, measured over a window that keeps its length at the curve's ends.
    fn slant(&self, index: usize, window: usize) -> f32 {
        let last = self.points.len() - 1;
        let end = (index.saturating_sub(window) + 2 * window + 1).min(last);
        let chord = self.points[end] - self.points[end.saturating_sub(2 * window + 1)];
        if chord.y == 0.0 { f32::INFINITY } else { chord.x / chord.y }
    }

    fn steep_glyph(&self, index: usize, at: Vec2, slant: f32) -> u8 {
        let window = self.window * 3 / 2;
        let [before, after] =
            [index.saturating_sub(window), (index + window + 1).min(self.points.len() - 1)]
                .map(|index| self.points[index].x - at.x);
        match slant {
            _ if before.min(after) > BRACKET_BULGE => b'(',
            _ if before.max(after) < -BRACKET_BULGE => b')',
            VERTICAL_SLANT.. => b'\\',
            _ if slant > -VERTICAL_SLANT => b'|',
            _ => b'/',
        }
    }
}

/// The position and glyph for a shallow line: the glyph whose ink is at the height of `at`. The top
/// of a row is drawn as `_` in the row above.
fn shallow_glyph(at: Vec2, slant: f32) -> (Vec2, u8) {
    let is_horizontal = slant.abs() >= HORIZONTAL_SLANT;
    let position = at - vec2(0.0, if is_horizontal { 0.24 } else { OVERHANG });
    let glyph = match position.y - position.y.floor() {
        ..0.5 if is_horizontal => b'-',
        _ if is_horizontal => b'_',
        ..0.22 => b'\'',
        ..0.5 => b'-',
        ..0.7 => b'.',
        _ => b'_',
    };
    (position, glyph)
}
