//! The grid of cells that lines are drawn on, with priorities for where two lines meet.

use glam::{IVec2, Vec2, ivec2};

use super::edges::EdgeKind;

/// The part of a line that a glyph draws, in rising order of priority among edges of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Shallow,
    Slanted,
    Steep,
    Corner,
    Recess,
}

#[derive(Clone, Copy, Debug)]
pub struct LineGlyph {
    pub kind: EdgeKind,
    pub role: Role,
    pub glyph: u8,
}

#[derive(Default)]
pub struct Canvas {
    size: IVec2,
    lines: Vec<Option<LineGlyph>>,
}

impl Canvas {
    pub fn clear(&mut self, cols: usize, rows: usize) {
        self.size = ivec2(cols as i32, rows as i32);
        self.lines.clear();
        self.lines.resize(cols * rows, None);
    }

    pub fn glyph(&self, col: usize, row: usize) -> Option<char> {
        self.lines[row * self.size.x as usize + col].map(|line| line.glyph.into())
    }

    /// Whether a cell is beside a line. The fill leaves such cells empty, or the line's own dots
    /// would be lost in it.
    pub fn is_beside_line(&self, col: usize, row: usize) -> bool {
        self.has_line_either_way(ivec2(col as i32, row as i32), IVec2::X)
    }

    pub fn is_above_or_below_line(&self, col: usize, row: usize) -> bool {
        self.has_line_either_way(ivec2(col as i32, row as i32), IVec2::Y)
    }

    fn has_line_either_way(&self, cell: IVec2, step: IVec2) -> bool {
        self.get(cell - step).is_some() || self.get(cell + step).is_some()
    }

    /// Writes in the cell that holds `at`, unless that would overwrite a line of higher priority or
    /// double a steep one.
    pub fn write(&mut self, at: Vec2, line: LineGlyph) {
        let cell = at.floor().as_ivec2().max(IVec2::ZERO);
        let Some(index) = self.index(cell) else { return };
        let is_free = self.lines[index].is_none_or(|old| {
            // An underscore lies below its cell's other glyphs, and is not missed.
            (line.kind, line.role) > (old.kind, old.role)
                || old.glyph == b'_' && old.role != Role::Recess && line.role == Role::Steep
        });
        let is_double = line.role == Role::Steep
            && [IVec2::X, IVec2::NEG_X].iter().filter_map(|step| self.get(cell + step)).any(
                |beside| {
                    beside.glyph == line.glyph
                        && (line.glyph != b'|' || line.kind != EdgeKind::Silhouette)
                },
            );
        if is_free && !is_double {
            self.lines[index] = Some(line);
        }
    }

    /// Keeps the fill out of a cell. Any line of the form may still cross it.
    pub fn keep_clear(&mut self, cell: IVec2) {
        self.write(
            cell.as_vec2(),
            LineGlyph { kind: EdgeKind::Color, role: Role::Shallow, glyph: b' ' },
        );
    }

    fn get(&self, cell: IVec2) -> Option<LineGlyph> {
        self.lines[self.index(cell)?]
    }

    fn index(&self, IVec2 { x, y }: IVec2) -> Option<usize> {
        if !(0..self.size.x).contains(&x) || !(0..self.size.y).contains(&y) {
            return None;
        }
        Some((y * self.size.x + x) as usize)
    }
}
