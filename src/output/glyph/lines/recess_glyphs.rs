//! Draws a recess: a hole as `(###)`, a pocket as `[###]`, and an engraving along its strokes.
//!
//! The thresholds were chosen by eye.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2};

use super::canvas::{Canvas, LineGlyph, Role};
use super::edges::EdgeKind;
use super::recesses::Recess;
use crate::render::CellSize;

/// A recess that fills this share of its box is a hole or a pocket. A letter fills less.
const COMPACT: f32 = 0.5;
/// An ellipse fills about this share of its box.
const ROUND: Range<f32> = 0.68..0.9;
/// A hole or a pocket of fewer rows than this is drawn in one.
const ONE_ROW: f32 = 2.2;
/// A stroke is at most this many column widths across. Whatever is thicker is filled.
const MAX_STROKE: f32 = 4.6;
/// A level stroke is at most this many column widths thick.
const MAX_LEVEL_STROKE: f32 = 1.4;
/// A wide engraving of so few rows is stretched to [`LETTER_ROWS`], or its strokes would run together.
const FORESHORTENED_ROWS: Range<f32> = 1.6..3.0;
const LETTER_ROWS: i32 = 4;
/// Strokes fork where they grow by this many columns in half a row.
const FORK: f32 = 0.3;
/// Below this many columns a row, a stroke is drawn with `|`.
const VERTICAL_SLANT: f32 = 0.25;

/// Draws one recess. Its coordinates are in samples.
struct Pen<'a> {
    recess: &'a Recess<'a>,
    cell: IVec2,
    canvas: &'a mut Canvas,
}

pub fn draw(recess: &Recess, cell_size: CellSize, canvas: &mut Canvas) {
    let cell = cell_size.as_vec2();
    let (first, end) = recess.corners();
    let fullness = recess.area() as f32 / (end - first).element_product() as f32;
    let (min, max) = (first.as_vec2() / cell, end.as_vec2() / cell);
    let (size, centre) = (max - min, min.midpoint(max));
    let columns = min.x as i32..max.x.ceil() as i32;
    let rows = min.y as i32..max.y.ceil() as i32;
    rows.clone().for_each(|row| columns.clone().for_each(|col| canvas.keep_clear(ivec2(col, row))));

    let mut pen = Pen { recess, cell: cell.as_ivec2(), canvas };
    let is_round = ROUND.contains(&fullness);
    if fullness < COMPACT && FORESHORTENED_ROWS.contains(&size.y) && size.x > 4.0 * size.y {
        pen.stretched(
            columns,
            first.y..end.y,
            (centre.y - LETTER_ROWS as f32 / 2.0).round() as i32,
        );
    } else if fullness < COMPACT {
        rows.for_each(|row| columns.clone().for_each(|col| pen.engraving(ivec2(col, row))));
    } else if size.y < ONE_ROW {
        pen.one_row(centre, size.x.round().max(1.0), is_round);
    } else {
        for row in rows {
            let mut inside = columns
                .clone()
                .filter(|&col| recess.contains(ivec2(col, row) * pen.cell + pen.cell / 2));
            let Some(left) = inside.next() else { continue };
            let right = inside.next_back().unwrap_or(left) + 1;
            pen.one_row(
                ivec2(left + right, 2 * row + 1).as_vec2() / 2.0,
                (right - left) as f32,
                is_round,
            );
        }
    }
}

impl Pen<'_> {
    fn put(&mut self, at: IVec2, glyph: u8) {
        let line = LineGlyph { kind: EdgeKind::Silhouette, role: Role::Recess, glyph };
        self.canvas.write(at.as_vec2(), line);
    }

    /// `centre` and `width` are in cells.
    fn one_row(&mut self, centre: Vec2, width: f32, is_round: bool) {
        let first = (centre - Vec2::X * (width - 1.0) / 2.0).as_ivec2();
        let last = width as i32 - 1;
        let is_round = is_round || width < 4.0;
        for step in 0..=last {
            let glyph = match (step == 0, step == last) {
                (true, true) => b'o',
                (true, false) if is_round => b'(',
                (true, false) => b'[',
                (false, true) if is_round => b')',
                (false, true) => b']',
                (false, false) => b'#',
            };
            self.put(first + IVec2::X * step, glyph);
        }
    }

    /// Fills an engraving by half cells. `heights` are its samples' rows.
    fn stretched(&mut self, columns: Range<i32>, heights: Range<i32>, first_row: i32) {
        let (recess, cell) = (self.recess, self.cell);
        let is_covered = |col: i32, half: i32| {
            let y = |half: i32| heights.start + heights.len() as i32 * half / (2 * LETTER_ROWS);
            let band = y(half)..y(half + 1).max(y(half) + 1);
            let inside =
                band.clone().filter(|&y| recess.contains(ivec2(col * cell.x + cell.x / 2, y)));
            inside.count() * 3 > band.len()
        };
        for row in 0..LETTER_ROWS {
            for col in columns.clone() {
                let glyph = match [0, 1].map(|half| is_covered(col, 2 * row + half)) {
                    [true, true] => b'#',
                    [true, false] => b'"',
                    [false, true] => b'_',
                    [false, false] => continue,
                };
                self.put(ivec2(col, first_row + row), glyph);
            }
        }
    }

    /// Draws the strokes whose middles lie in a cell.
    fn engraving(&mut self, at: IVec2) {
        let (corner, centre) = (at * self.cell, at * self.cell + self.cell / 2);
        let max_width = (MAX_STROKE * self.cell.x as f32) as usize;
        for x in corner.x..corner.x + self.cell.x {
            let across = self.run(centre.with_x(x), 0);
            if (1..=max_width).contains(&across.len()) && x == across.start.midpoint(across.end - 1)
            {
                let [left, right] = match *self.steep_stroke(across.clone(), centre.y) {
                    [left, right] => [left, right],
                    ref single => return self.put(at, single[0]),
                };
                let last = (across.end - self.cell.x / 2) / self.cell.x;
                let first = ((across.start + self.cell.x / 2) / self.cell.x).min(last - 1);
                self.put(at.with_x(first), left);
                return self.put(at.with_x(last), right);
            }
        }
        for point in (corner.y..corner.y + self.cell.y).map(|y| centre.with_y(y)) {
            let down = self.run(point, 1);
            let width = self.run(point, 0).len();
            if width <= max_width / 2 {
                continue;
            }
            if down.len() as f32 > MAX_LEVEL_STROKE * self.cell.x as f32 {
                if point == centre && width > max_width {
                    return self.put(at, b'#');
                }
            } else if point.y == down.start.midpoint(down.end - 1) {
                return self.put(at, b"'-._"[((point.y - corner.y) * 4 / self.cell.y) as usize]);
            }
        }
    }

    /// Chooses by how a stroke goes on for half a row upwards and downwards.
    fn steep_stroke(&self, across: Range<i32>, y: i32) -> &'static [u8] {
        let half = self.cell.y / 2;
        let follow = |rows| self.follow(across.clone(), y, rows);
        let middle = |span: &Range<i32>| (span.start + span.end) as f32 / (2 * self.cell.x) as f32;
        // The end of a stroke is cut at any angle, so its slant is taken farther along it.
        let slant = match (follow(-half), follow(half), follow(-2 * half), follow(2 * half)) {
            (Some(above), Some(below), ..) => middle(&below) - middle(&above),
            (None, Some(near), _, Some(far)) => 2.0 * (middle(&far) - middle(&near)),
            (Some(near), None, Some(far), _) => 2.0 * (middle(&near) - middle(&far)),
            _ => 0.0,
        };
        let forks = |rows: i32| {
            let has_both_sides = follow(-rows).is_some();
            has_both_sides
                && follow(rows).is_some_and(|end| {
                    end.len() as f32 - across.len() as f32 > FORK * self.cell.x as f32
                })
        };
        let is_wide = across.len() as i32 > 2 * self.cell.x;
        match (forks(-half), forks(half)) {
            (true, true) => b"X",
            (true, false) if is_wide || slant.abs() < VERTICAL_SLANT => b"\\/",
            (false, true) if is_wide || slant.abs() < VERTICAL_SLANT => b"/\\",
            _ if slant > VERTICAL_SLANT => b"\\",
            _ if slant < -VERTICAL_SLANT => b"/",
            _ => b"|",
        }
    }

    /// Returns the columns that a stroke and its branches span so many samples down, if it gets there.
    fn follow(&self, mut across: Range<i32>, y: i32, rows: i32) -> Option<Range<i32>> {
        for y in (1..=rows.abs()).map(|step| y + rows.signum() * step) {
            let mut inside =
                (across.start - 1..=across.end).filter(|&x| self.recess.contains(ivec2(x, y)));
            let first = inside.next()?;
            let last = inside.next_back().unwrap_or(first);
            across = self.run(ivec2(first, y), 0).start..self.run(ivec2(last, y), 0).end;
        }
        Some(across)
    }

    /// Returns what the recess covers along an axis, without a gap, from `at` both ways.
    fn run(&self, at: IVec2, axis: usize) -> Range<i32> {
        let reach = |sign: i32| {
            (0..)
                .take_while(|&step| self.recess.contains(at + IVec2::AXES[axis] * sign * step))
                .count() as i32
        };
        at[axis] + 1 - reach(-1)..at[axis] + reach(1)
    }
}
