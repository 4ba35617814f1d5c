//! The second layer: characters that are placed as they are, each at a depth.

use glam::IVec2;

use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::render::framebuffer::Framebuffer;
use crate::text::Symbol;

/// The nearness of what is infinitely far away, and yet in front of nothing at all.
pub const FARTHEST: f32 = f32::MIN;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub cell: ArtCell,
    reverse_z: f32,
}

impl Mark {
    const NONE: Self = Self { cell: ArtCell::BLANK, reverse_z: f32::NEG_INFINITY };
}

/// A wide symbol is always whole here: followed by its tail, or absent.
#[derive(Debug, Default)]
pub struct TextLayer {
    size: IVec2,
    marks: Vec<Mark>,
    is_used: bool,
}

impl TextLayer {
    pub fn clear(&mut self, cols: u16, rows: u16) {
        self.size = IVec2::new(cols.into(), rows.into());
        if std::mem::take(&mut self.is_used) {
            self.marks.clear();
        }
        self.marks.resize(usize::from(cols) * usize::from(rows), Mark::NONE);
    }

    /// Each marked cell's column and row, and what it shows.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, &ArtCell)> {
        let cols = self.size.x as usize;
        let marks = if self.is_used { &self.marks[..] } else { &[] };
        let marked = marks.iter().enumerate().filter(|(_, mark)| mark.reverse_z >= FARTHEST);
        marked.map(move |(index, mark)| (index % cols, index / cols, &mark.cell))
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        (at.cmpge(IVec2::ZERO) & at.cmplt(self.size))
            .all()
            .then(|| (at.y * self.size.x + at.x) as usize)
    }

    fn set(&mut self, index: usize, mark: Mark) {
        match self.marks[index].cell.symbol.width() {
            0 => self.marks[index - 1].cell.symbol = Symbol::SPACE,
            2 => self.marks[index + 1].cell.symbol = Symbol::SPACE,
            _ => {}
        }
        self.marks[index] = mark;
        self.is_used = true;
    }
}

/// Writes marks where nothing nearer hides them.
pub struct TextWriter<'a> {
    pub marks: &'a mut TextLayer,
    pub framebuffer: &'a mut Framebuffer,
}

impl TextWriter<'_> {
    /// Columns and rows.
    pub fn size(&self) -> IVec2 {
        self.marks.size
    }

    /// A later mark covers an earlier one of the same nearness.
    pub fn put(&mut self, at: IVec2, cell: ArtCell, reverse_z: f32) {
        let width = cell.symbol.width();
        let is_open =
            |offset| self.is_open(at.saturating_add(IVec2::new(offset as i32, 0)), reverse_z);
        if width == 0 || !(0..width).all(is_open) {
            return;
        }
        let index = (at.y * self.marks.size.x + at.x) as usize;
        let cells = [cell, ArtCell { symbol: Symbol::TAIL, ..cell }];
        (0..width).for_each(|offset| self.marks.set(index + offset, Mark::NONE));
        (0..width).for_each(|offset| {
            self.marks.marks[index + offset] = Mark { cell: cells[offset], reverse_z }
        });
    }

    /// Puts one of the program's own glyphs.
    pub fn put_glyph(&mut self, at: IVec2, glyph: char, color: Rgb, reverse_z: f32) {
        self.put(
            at,
            ArtCell { symbol: Symbol::narrow(glyph), foreground: Some(color), background: None },
            reverse_z,
        );
    }

    /// Whether the middle of a cell shows neither a mesh nor a wash.
    pub fn is_bare(&self, at: IVec2) -> bool {
        let middle = || self.framebuffer.grid.middle_of(at.x as usize, at.y as usize);
        self.marks.index(at).is_some() && self.framebuffer.visibility.ids[middle()] == 0
    }

    fn is_open(&self, at: IVec2, reverse_z: f32) -> bool {
        if self.marks.index(at).is_none_or(|index| self.marks.marks[index].reverse_z > reverse_z) {
            return false;
        }
        let Framebuffer { grid, visibility, pixels, .. } = &*self.framebuffer;
        let hides =
            |&sample: &usize| pixels[sample].is_solid() && visibility.reverse_z[sample] > reverse_z;
        let hidden = grid.cell(at.x as usize, at.y as usize).flatten().filter(hides).count();
        // A backdrop gives way sooner, so that outlines stay crisp against it.
        let allowed = grid.density.per_cell() / if reverse_z == FARTHEST { 8 } else { 2 };
        hidden <= allowed
    }
}
