//! The text layer: characters that are placed whole, each with a depth of its own.
//!
//! A character passes the depth test if no nearer character has its cell, and few of the cell's
//! pixels are nearer.

use glam::IVec2;

use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::render::framebuffer::Framebuffer;
use crate::text::Symbol;

/// The reverse-Z of what is infinitely far away: behind everything, but in front of an empty cell.
pub const FAR_Z: f32 = f32::MIN;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub cell: ArtCell,
    reverse_z: f32,
}

impl Entry {
    const EMPTY: Self = Self { cell: ArtCell::BLANK, reverse_z: f32::NEG_INFINITY };
}

/// A grid of characters, in which a wide symbol is always followed by its tail.
#[derive(Debug, Default)]
pub struct TextLayer {
    size: IVec2,
    entries: Vec<Entry>,
    is_used: bool,
}

impl TextLayer {
    pub fn clear(&mut self, cols: u16, rows: u16) {
        self.size = IVec2::new(cols.into(), rows.into());
        if self.is_used {
            self.entries.clear();
            self.is_used = false;
        }
        self.entries.resize(usize::from(cols) * usize::from(rows), Entry::EMPTY);
    }

    /// Gives the column, the row and the content of each cell that was written.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, &ArtCell)> {
        let cols = self.size.x as usize;
        let entries = if self.is_used { &self.entries[..] } else { &[] };
        let written = entries.iter().enumerate().filter(|(_, entry)| entry.reverse_z >= FAR_Z);
        written.map(move |(index, entry)| (index % cols, index / cols, &entry.cell))
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        let is_inside = (at.cmpge(IVec2::ZERO) & at.cmplt(self.size)).all();
        if is_inside { Some((at.y * self.size.x + at.x) as usize) } else { None }
    }

    /// Overwrites a cell, and blanks the other half of a wide symbol that was there.
    fn set(&mut self, index: usize, entry: Entry) {
        match self.entries[index].cell.symbol.width() {
            0 => self.entries[index - 1].cell.symbol = Symbol::SPACE,
            2 => self.entries[index + 1].cell.symbol = Symbol::SPACE,
            _ => {}
        }
        self.entries[index] = entry;
        self.is_used = true;
    }
}

/// Writes characters to the text layer, with a depth test.
pub struct TextWriter<'a> {
    pub layer: &'a mut TextLayer,
    pub framebuffer: &'a mut Framebuffer,
}

impl TextWriter<'_> {
    /// Returns the layer's size in columns and rows.
    pub fn size(&self) -> IVec2 {
        self.layer.size
    }

    /// Writes a character unless something nearer hides it. At equal depth the later character
    /// wins.
    pub fn put(&mut self, at: IVec2, cell: ArtCell, reverse_z: f32) {
        let width = cell.symbol.width();
        let is_visible = |offset| {
            self.passes_depth_test(at.saturating_add(IVec2::new(offset as i32, 0)), reverse_z)
        };
        if width == 0 || !(0..width).all(is_visible) {
            return;
        }
        let index = (at.y * self.layer.size.x + at.x) as usize;
        for offset in 0..width {
            self.layer.set(index + offset, Entry::EMPTY);
        }
        self.layer.entries[index] = Entry { cell, reverse_z };
        if width == 2 {
            let tail = ArtCell { symbol: Symbol::TAIL, ..cell };
            self.layer.entries[index + 1] = Entry { cell: tail, reverse_z };
        }
    }

    /// Puts one of the program's own glyphs.
    pub fn put_glyph(&mut self, at: IVec2, glyph: char, color: Rgb, reverse_z: f32) {
        self.put(
            at,
            ArtCell { symbol: Symbol::narrow(glyph), foreground: Some(color), background: None },
            reverse_z,
        );
    }

    /// Whether the pixel at a cell's centre shows no geometry.
    pub fn is_background(&self, at: IVec2) -> bool {
        let middle = || self.framebuffer.resolution.centre_index(at.x as usize, at.y as usize);
        self.layer.index(at).is_some() && self.framebuffer.visibility.ids[middle()] == 0
    }

    fn passes_depth_test(&self, at: IVec2, reverse_z: f32) -> bool {
        if self.layer.index(at).is_none_or(|index| self.layer.entries[index].reverse_z > reverse_z)
        {
            return false;
        }
        let Framebuffer { resolution, visibility, pixels, .. } = &*self.framebuffer;
        let hides =
            |&pixel: &usize| pixels[pixel].is_solid() && visibility.reverse_z[pixel] > reverse_z;
        let hidden = resolution.cell(at.x as usize, at.y as usize).flatten().filter(hides).count();
        // Half of the pixels may be nearer. A backdrop allows only an eighth, so that outlines stay
        // crisp against it.
        let allowed = resolution.cell_size.area() / if reverse_z == FAR_Z { 8 } else { 2 };
        hidden <= allowed
    }
}
