//! One attempt at encoding a frame: its escape codes, and the cells that they would change.
//!
//! Rate control encodes a frame several times to find a version that fits. So a draft leaves the
//! encoder's copy of the screen alone until it is committed.

use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use crate::output::export::sgr::Attributes;

/// Marks the second half of a wide symbol in the copy of the screen. No buffer holds this text.
const WIDE_TAIL: &str = "\0";

/// The terminal's current text attributes and cursor position.
#[derive(Clone, Copy, Debug, Default)]
pub struct TerminalState {
    pub attributes: Attributes,
    /// The cursor's position; `None` where the terminal may disagree with us about it.
    pub cursor: Option<Position>,
}

/// The form in which a cell is sent, which may only approximate it.
#[derive(Clone, Copy, Debug)]
pub struct CellWrite {
    /// Whether a space is sent in place of the cell's symbol.
    pub is_blank: bool,
    pub foreground: Color,
    pub background: Color,
}

#[derive(Default)]
pub struct Draft {
    /// The terminal's state after the bytes drafted so far.
    pub state: TerminalState,
    bytes: Vec<u8>,
    cell_writes: Vec<(Position, CellWrite)>,
}

impl Draft {
    pub fn start(&mut self, state: TerminalState) {
        self.state = state;
        self.bytes.clear();
        self.cell_writes.clear();
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Writes, without loss, the cells in `columns` of row `y` that differ from the screen. Returns
    /// false if it stopped at the budget.
    pub fn diff_row(
        &mut self,
        buffer: &Buffer,
        shown: &Buffer,
        y: u16,
        columns: Range<u16>,
        max_bytes: usize,
    ) -> bool {
        let (wanted, shown) = (row(buffer, y), row(shown, y));
        let mut x = columns.start;
        while x < columns.end {
            let cell = &wanted[usize::from(x)];
            let (symbol, old) = (cell.symbol(), &shown[usize::from(x)]);
            let is_same = cell.bg == old.bg
                && cell.modifier == old.modifier
                && is_same_text(symbol, old.symbol())
                && (cell.fg == old.fg || is_blank(cell));
            if !is_same {
                if self.len() >= max_bytes {
                    return false;
                }
                self.write(
                    cell,
                    Position { x, y },
                    CellWrite { is_blank: false, foreground: cell.fg, background: cell.bg },
                );
            }
            x += width(symbol);
        }
        true
    }

    pub fn write(&mut self, cell: &Cell, at: Position, cell_write: CellWrite) {
        self.move_to(at);
        let (symbol, modifier) = if cell_write.is_blank {
            (" ", Modifier::empty())
        } else {
            (cell.symbol(), cell.modifier)
        };
        let foreground = if cell_write.is_blank || is_blank(cell) {
            self.state.attributes.foreground
        } else {
            cell_write.foreground
        };
        self.state.attributes.change_to(
            Attributes { foreground, background: cell_write.background, modifier },
            &mut self.bytes,
        );
        self.bytes.extend(symbol.as_bytes());
        // Terminals disagree on the widths of emoji and of clusters, but not of the rest.
        let is_predictable =
            symbol.len() <= 3 && width(symbol) == 1 || is_sextant_or_octant(symbol);
        self.state.cursor =
            if is_predictable { Some(Position { x: at.x + 1, ..at }) } else { None };
        self.cell_writes.push((at, cell_write));
    }

    /// Appends the bytes to `out`, applies them to `shown`, and returns the terminal's new state.
    pub fn commit(&self, buffer: &Buffer, shown: &mut Buffer, out: &mut Vec<u8>) -> TerminalState {
        out.extend(&self.bytes);
        for &(at, CellWrite { is_blank, foreground, background }) in &self.cell_writes {
            let cell = &mut shown[at];
            if is_blank {
                cell.reset()
            } else {
                cell.clone_from(&buffer[at])
            }
            cell.fg = foreground;
            cell.bg = background;
            if width(cell.symbol()) == 2
                && let Some(tail) = shown.cell_mut(Position { x: at.x + 1, ..at })
            {
                tail.set_symbol(WIDE_TAIL);
            }
        }
        self.state
    }

    /// Moves the cursor by CUF (relative) where it goes forward in its row, else by CUP (absolute).
    fn move_to(&mut self, to: Position) {
        let out = &mut self.bytes;
        let number = |value: u16, out: &mut Vec<u8>| {
            out.extend(itoa::Buffer::new().format(value).as_bytes())
        };
        match self.state.cursor {
            Some(from) if from == to => {}
            Some(from) if from.y == to.y && from.x < to.x => {
                out.extend(b"\x1b[");
                if to.x - from.x > 1 {
                    number(to.x - from.x, out);
                }
                out.push(b'C');
            }
            _ => {
                out.extend(b"\x1b[");
                number(to.y + 1, out);
                out.push(b';');
                number(to.x + 1, out);
                out.push(b'H');
            }
        }
    }
}

pub fn row(buffer: &Buffer, y: u16) -> &[Cell] {
    let width = usize::from(buffer.area.width);
    &buffer.content[usize::from(y) * width..][..width]
}

/// Whether the cell is half of a wide symbol.
pub fn is_wide(cell: &Cell) -> bool {
    cell.symbol() == WIDE_TAIL || width(cell.symbol()) == 2
}

/// Whether the cell shows none of its foreground colour.
pub fn is_blank(cell: &Cell) -> bool {
    matches!(cell.symbol().as_bytes(), b" ") && !cell.modifier.contains(Modifier::REVERSED)
}

/// Compares byte by byte, which for symbols this short is quicker than `==`.
fn is_same_text(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
}

fn width(symbol: &str) -> u16 {
    match symbol.as_bytes() {
        // ASCII, box lines and block elements are narrow, and skip the table lookup.
        [_] | [0xe2, 0x94..=0x96, _] => 1,
        _ => symbol.width().clamp(1, 2) as u16,
    }
}

fn is_sextant_or_octant(symbol: &str) -> bool {
    matches!(symbol.as_bytes(), [0xf0, 0x9f, 0xac..=0xaf, _] | [0xf0, 0x9c, 0xb4..=0xba, _])
}
