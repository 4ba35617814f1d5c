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
    is_label: bool,
}

impl Entry {
    const EMPTY: Self =
        Self { cell: ArtCell::BLANK, reverse_z: f32::NEG_INFINITY, is_label: false };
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

    /// Whether a cell belongs to a label, which takes on the colour that lies behind it.
    pub fn is_label(&self, col: usize, row: usize) -> bool {
        self.entries[row * self.size.x as usize + col].is_label
    }

    /// Whether a cell is in the layer, and holds no nearer character.
    fn is_free(&self, at: IVec2, reverse_z: f32) -> bool {
        self.index(at).is_some_and(|index| self.entries[index].reverse_z <= reverse_z)
    }

    /// Writes an entry, and a tail after a wide symbol. All its cells lie in the layer.
    fn write(&mut self, at: IVec2, entry: Entry) {
        let index = (at.y * self.size.x + at.x) as usize;
        let width = entry.cell.symbol.width();
        for offset in 0..width {
            self.set(index + offset, Entry::EMPTY);
        }
        self.entries[index] = entry;
        if width == 2 {
            self.entries[index + 1] =
                Entry { cell: ArtCell { symbol: Symbol::TAIL, ..entry.cell }, ..entry };
        }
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
        if spanned(at, cell).all(|at| self.passes_depth_test(at, reverse_z))
            && cell.symbol.width() > 0
        {
            self.layer.write(at, Entry { cell, reverse_z, is_label: false });
        }
    }

    /// Whether any pixel of a cell in the picture shows a point at that depth.
    pub fn shows_point(&self, at: IVec2, reverse_z: f32) -> bool {
        self.hidden_share(at, reverse_z) < 1.0
    }

    /// Writes a character of a label, which only a nearer character hides.
    pub fn put_label(&mut self, at: IVec2, cell: ArtCell, reverse_z: f32) {
        if spanned(at, cell).all(|at| self.layer.is_free(at, reverse_z)) && cell.symbol.width() > 0
        {
            self.layer.write(at, Entry { cell, reverse_z, is_label: true });
        }
    }

    /// Blanks a cell beside a label, unless a label has it.
    pub fn put_margin(&mut self, at: IVec2, reverse_z: f32) {
        if self.layer.index(at).is_some_and(|index| !self.layer.entries[index].is_label) {
            self.put_label(
                at,
                ArtCell { symbol: ArtCell::OPAQUE_BLANK, ..ArtCell::BLANK },
                reverse_z,
            );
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
        let resolution = &self.framebuffer.resolution;
        let middle = || {
            let [x, y] = resolution.under_cell(at.x as usize, at.y as usize);
            y.start.midpoint(y.end) * resolution.stride + x.start.midpoint(x.end)
        };
        self.layer.index(at).is_some() && self.framebuffer.visibility.ids[middle()] == 0
    }

    fn passes_depth_test(&self, at: IVec2, reverse_z: f32) -> bool {
        // Half of the pixels may be nearer. A backdrop allows only an eighth, so that outlines stay
        // crisp against it.
        let allowed = if reverse_z == FAR_Z { 0.125 } else { 0.5 };
        self.layer.is_free(at, reverse_z) && self.hidden_share(at, reverse_z) <= allowed
    }

    /// Returns the share of a cell's pixels that are nearer.
    fn hidden_share(&self, at: IVec2, reverse_z: f32) -> f32 {
        let Framebuffer { resolution, visibility, pixels, .. } = &*self.framebuffer;
        let [columns, rows] = resolution.under_cell(at.x as usize, at.y as usize);
        let area = columns.len() * rows.len();
        let mut hidden = 0;
        for start in rows.map(|y| y * resolution.stride) {
            let line = start + columns.start..start + columns.end;
            for (pixel, &z) in pixels[line.clone()].iter().zip(&visibility.reverse_z[line]) {
                hidden += u32::from(pixel.is_solid() & (z > reverse_z));
            }
        }
        hidden as f32 / area as f32
    }
}

/// Gives the places that a character takes up.
fn spanned(at: IVec2, cell: ArtCell) -> impl Iterator<Item = IVec2> {
    (0..cell.symbol.width() as i32).map(move |offset| at.saturating_add(IVec2::X * offset))
}
