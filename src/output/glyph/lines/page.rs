//! The cells that lines have claimed.

use glam::{IVec2, Vec2, ivec2};

use super::gauge::Kind;

/// What a glyph does for its line. Where two of one kind meet, the later in this list stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Shallow,
    Slanted,
    Steep,
    Corner,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub kind: Kind,
    pub role: Role,
    pub glyph: u8,
}

#[derive(Default)]
pub struct Page {
    size: IVec2,
    marks: Vec<Option<Mark>>,
    is_near_line: Vec<bool>,
}

impl Page {
    pub fn clear(&mut self, cols: usize, rows: usize) {
        self.size = ivec2(cols as i32, rows as i32);
        self.marks.clear();
        self.marks.resize(cols * rows, None);
        self.is_near_line.clear();
        self.is_near_line.resize(cols * rows, false);
    }

    pub fn glyph(&self, col: usize, row: usize) -> Option<char> {
        self.marks[row * self.size.x as usize + col].map(|mark| mark.glyph.into())
    }

    /// The fill keeps clear of lines, whose own dots would be lost in it.
    pub fn is_near_line(&self, col: usize, row: usize) -> bool {
        self.is_near_line[row * self.size.x as usize + col]
    }

    /// Writes in the cell that holds `at`, unless that would spoil a better line or double one.
    pub fn write(&mut self, at: Vec2, mark: Mark) {
        let cell = at.floor().as_ivec2().max(IVec2::ZERO);
        let Some(index) = self.index(cell) else { return };
        let is_free = self.marks[index].is_none_or(|old| {
            // An underscore lies below its cell's other glyphs, and is not missed.
            (mark.kind, mark.role) > (old.kind, old.role)
                || old.glyph == b'_' && mark.role == Role::Steep
        });
        let is_double = mark.role == Role::Steep
            && [IVec2::X, IVec2::NEG_X].iter().filter_map(|step| self.mark(cell + step)).any(
                |beside| {
                    beside.glyph == mark.glyph && (mark.glyph != b'|' || mark.kind != Kind::Outline)
                },
            );
        if is_free && !is_double {
            self.marks[index] = Some(mark);
            for step in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
                if let Some(beside) = self.index(cell + step) {
                    self.is_near_line[beside] = true;
                }
            }
        }
    }

    fn mark(&self, cell: IVec2) -> Option<Mark> {
        self.marks[self.index(cell)?]
    }

    fn index(&self, IVec2 { x, y }: IVec2) -> Option<usize> {
        ((0..self.size.x).contains(&x) && (0..self.size.y).contains(&y))
            .then(|| (y * self.size.x + x) as usize)
    }
}
