//! A finished picture as a grid of character cells.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use crate::text::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub symbol: Symbol,
    pub foreground: Color,
    pub background: Color,
}

impl Cell {
    pub const BLANK: Self = Self::blank(Color::Reset);

    pub const fn blank(background: Color) -> Self {
        Self { symbol: Symbol::SPACE, foreground: Color::Reset, background }
    }
}

/// Rows of cells, in which [`Symbol::TAIL`] follows each wide symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    cols: usize,
    cells: Vec<Cell>,
}

impl Frame {
    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.cols.max(1))
    }

    /// Copies the cells to `area`, clipped to the buffer.
    pub fn copy_to(&self, area: Rect, buffer: &mut Buffer) {
        let clipped = area.intersection(buffer.area);
        let skipped = usize::from(clipped.x.saturating_sub(area.x));
        let width = usize::from(clipped.width);
        for (y, row) in (area.y..clipped.bottom()).zip(self.rows()) {
            if y < clipped.y || width == 0 {
                continue;
            }
            let start = buffer.index_of(clipped.x, y);
            let targets = &mut buffer.content[start..][..width];
            for (x, (target, cell)) in targets.iter_mut().zip(row.iter().skip(skipped)).enumerate()
            {
                *target = ratatui::buffer::Cell::EMPTY;
                if cell.symbol != Symbol::SPACE && (1..=width - x).contains(&cell.symbol.width()) {
                    target.set_symbol(cell.symbol.as_str());
                }
                target.fg = cell.foreground;
                target.bg = cell.background;
            }
        }
    }

    pub(in crate::output) fn resize(&mut self, cols: u16, rows: u16) {
        self.cols = cols.into();
        self.cells.resize(self.cols * usize::from(rows), Cell::BLANK);
    }

    pub(super) fn cells_mut(&mut self) -> &mut [Cell] {
        &mut self.cells
    }

    pub(in crate::output) fn cell_mut(&mut self, col: usize, row: usize) -> &mut Cell {
        &mut self.cells[row * self.cols + col]
    }

    /// Sets each cell to what `choose` gives for its column and row.
    #[inline(always)]
    pub(in crate::output) fn fill(&mut self, mut choose: impl FnMut(usize, usize) -> Cell) {
        for (row, cells) in self.cells.chunks_mut(self.cols.max(1)).enumerate() {
            for (col, cell) in cells.iter_mut().enumerate() {
                *cell = choose(col, row);
            }
        }
    }
}
