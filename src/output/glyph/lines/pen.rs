//! Writing a path in characters: one to a row where it is steep, else one to a column.

use std::ops::Range;

use glam::{IVec2, Vec2, vec2};

use super::gauge::Kind;
use super::page::{Mark, Page, Role};
use crate::render::Density;

// Leans, in columns to a row: `|` below the first, then `/`, then `.'` and `_.-'`.
const UPRIGHT: f32 = 0.36;
const STEEP: f32 = 1.3;
/// Beyond this lean a line is level, and is ruled in `-` or `_` alone.
const LEVEL: f32 = 14.0;
/// A path that turns by more than this has a corner: the cosine of 55 degrees.
const CORNER: f32 = 0.57;
/// How many columns a curve must swell within a row either way to be a bracket.
const BULGE: f32 = 0.4;
/// How far into the next row a line is still written as `_` in this one.
const OVERHANG: f32 = 0.14;
/// The size, in columns' widths, below which a loop is one row of glyphs.
const SMALL_LOOP: Vec2 = vec2(5.0, 3.0);
/// Decides for a line that lies exactly on the border of two cells.
const NUDGE: Vec2 = Vec2::splat(1e-3);

#[derive(Default)]
pub struct Pen {
    /// In cells.
    points: Vec<Vec2>,
    /// The cosine of the turn at each point.
    turns: Vec<f32>,
}

impl Pen {
    /// `path` is in samples, which are about square.
    pub fn draw(&mut self, kind: Kind, path: &[IVec2], density: Density, page: &mut Page) {
        let (least, most) = path.iter().fold((IVec2::MAX, IVec2::MIN), |(least, most), &point| {
            (least.min(point), most.max(point))
        });
        let size = (most - least).as_vec2() / density.across as f32;
        let is_closed =
            (path[0] - path[path.len() - 1]).abs().max_element() <= density.across as i32 / 2;
        if is_closed
            && kind != Kind::Outline
            && size.cmplt(SMALL_LOOP).all()
            && size.min_element() > 0.6
        {
            let middle = (least + most).as_vec2() / 2.0 / density.as_vec2();
            return write_small_loop(kind, middle, size.x, page);
        }
        if size.length() < shortest(kind) {
            return;
        }
        let reach = density.down * 3 / 4 + 1;
        self.turns.clear();
        self.turns.extend((0..path.len()).map(|at| turn(path, at, reach)));
        self.points.clear();
        self.points.extend(path.iter().map(|point| point.as_vec2() / density.as_vec2() + NUDGE));

        let mut start = 0;
        for end in 1..path.len() {
            if end == path.len() - 1 || end >= start + reach && is_corner(&self.turns, end, reach) {
                let points = &mut self.points[start..=end];
                smooth(points);
                Curve { kind, points, reach: density.down }.write(page);
                start = end;
            }
        }
    }
}

/// A hole or an eye that is too small to go round.
fn write_small_loop(kind: Kind, middle: Vec2, width: f32, page: &mut Page) {
    let half = (width - 1.0) / 2.0;
    let glyphs: &[_] = if width < 3.0 { &[(0.0, b'o')] } else { &[(-half, b'('), (half, b')')] };
    for &(offset, glyph) in glyphs {
        page.write(middle + vec2(offset, 0.0), Mark { kind, role: Role::Corner, glyph });
    }
}

/// In columns. Anything smaller would be a stray mark.
fn shortest(kind: Kind) -> f32 {
    match kind {
        Kind::Outline => 2.0,
        Kind::Form | Kind::Marking => 3.5,
    }
}

fn turn(path: &[IVec2], at: usize, reach: usize) -> f32 {
    let (Some(before), Some(after)) = (path.get(at.wrapping_sub(reach)), path.get(at + reach))
    else {
        return 1.0;
    };
    let (into, out) = ((path[at] - before).as_vec2(), (after - path[at]).as_vec2());
    into.dot(out) / (into.length_squared() * out.length_squared()).sqrt().max(1.0)
}

fn is_corner(turns: &[f32], at: usize, reach: usize) -> bool {
    turns[at] < CORNER && turns[at..].iter().take(reach).all(|&turn| turn >= turns[at])
}

/// Wears down the samples' staircase, and leaves the ends in place.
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
    kind: Kind,
    points: &'a [Vec2],
    /// The number of points that span about a row.
    reach: usize,
}

impl Curve<'_> {
    fn write(&self, page: &mut Page) {
        let row = |index: usize| (self.points[index].y - OVERHANG).floor();
        let last = self.points.len() - 1;
        let mut start = 0;
        for end in 1..=last {
            if end == last || row(end) != row(end - 1) {
                let is_through = (row(end) - row(start)).abs() > 1.0;
                self.write_run(start..end, row(end - 1), is_through, page);
                start = end - 1;
            }
        }
        self.write_ends(page);
    }

    /// Writes what lies in one row. A run that goes right through it takes as many glyphs as it
    /// crosses columns, so that it touches the runs above and below.
    fn write_run(&self, run: Range<usize>, row: f32, is_through: bool, page: &mut Page) {
        let mut put = |at, role, glyph| page.write(at, Mark { kind: self.kind, role, glyph });
        let crossings = |axis| {
            let all =
                run.clone().filter_map(move |index| Some((index, self.crossing(index, axis)?)));
            all.filter(|(_, at)| (at.y - OVERHANG).floor() == row)
        };
        let width = crossings(0).count();
        for (index, at) in crossings(1) {
            let lean = self.lean(index, self.reach);
            if lean.abs() < STEEP || is_through && width < 2 {
                put(at, Role::Steep, self.steep_glyph(index, at, lean));
                if is_through {
                    return;
                }
            } else if is_through && width == 2 {
                let pair = if lean < 0.0 { b"'." } else { b"`." };
                let downward = self.points[run.end].y > self.points[run.start].y;
                for (order, (_, at)) in crossings(0).enumerate() {
                    put(vec2(at.x, row), Role::Slanted, pair[order ^ usize::from(!downward)]);
                }
                return;
            }
        }
        for (index, at) in crossings(0) {
            if is_through || self.lean(index, self.reach / 2).abs() >= STEEP {
                let (at, glyph) = shallow(at, self.lean(index, self.reach * 2));
                put(at, Role::Shallow, glyph);
            }
        }
    }

    /// Where the step after a point passes the middle of a column (axis 0) or of a row (axis 1).
    fn crossing(&self, index: usize, axis: usize) -> Option<Vec2> {
        let (from, to) = (self.points[index], self.points[index + 1]);
        let (start, end) = ((from[axis] + 0.5).floor(), (to[axis] + 0.5).floor());
        let middle = start.max(end) - 0.5;
        (start != end).then(|| from.lerp(to, (middle - from[axis]) / (to - from)[axis]))
    }

    /// An upright that ends halfway up a row turns into the `-` that it meets.
    fn write_ends(&self, page: &mut Page) {
        let last = self.points.len() - 1;
        for (end, other) in [(0, last), (last, 0)] {
            let (at, rise) = (self.points[end], self.points[other].y - self.points[end].y);
            if rise.abs() > 1.0
                && self.lean(end, self.reach).abs() < UPRIGHT
                && shallow(at, LEVEL).1 == b'-'
            {
                let glyph = if rise > 0.0 { b'.' } else { b'\'' };
                page.write(at, Mark { kind: self.kind, role: Role::Corner, glyph });
            }
        }
    }

    /// Columns to a row around a point, over as long a stretch at the ends as in the middle.
    fn lean(&self, index: usize, reach: usize) -> f32 {
        let last = self.points.len() - 1;
        let end = (index.saturating_sub(reach) + 2 * reach + 1).min(last);
        let chord = self.points[end] - self.points[end.saturating_sub(2 * reach + 1)];
        if chord.y == 0.0 { f32::INFINITY } else { chord.x / chord.y }
    }

    fn steep_glyph(&self, index: usize, at: Vec2, lean: f32) -> u8 {
        let reach = self.reach * 3 / 2;
        let [before, after] =
            [index.saturating_sub(reach), (index + reach + 1).min(self.points.len() - 1)]
                .map(|index| self.points[index].x - at.x);
        match lean {
            _ if before.min(after) > BULGE => b'(',
            _ if before.max(after) < -BULGE => b')',
            UPRIGHT.. => b'\\',
            _ if lean > -UPRIGHT => b'|',
            _ => b'/',
        }
    }
}

/// The glyph whose ink is at the height of `at`, and its place: `_` serves the top of the next row.
fn shallow(at: Vec2, lean: f32) -> (Vec2, u8) {
    let is_level = lean.abs() >= LEVEL;
    let place = at - vec2(0.0, if is_level { 0.24 } else { OVERHANG });
    let glyph = match place.y - place.y.floor() {
        ..0.5 if is_level => b'-',
        _ if is_level => b'_',
        ..0.22 => b'\'',
        ..0.5 => b'-',
        ..0.7 => b'.',
        _ => b'_',
    };
    (place, glyph)
}
