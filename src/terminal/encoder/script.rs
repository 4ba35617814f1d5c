//! Output that is being drafted. It changes the record of the screen only when it is performed.

use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use crate::output::export::sgr::Brush;

/// In the record of the screen, a cell that a wide symbol covers. It equals no cell of a buffer.
const COVERED: &str = "\0";

/// What the terminal would write with next, and where.
#[derive(Clone, Copy, Debug, Default)]
pub struct Head {
    pub brush: Brush,
    /// `None` where the terminal's idea of it may differ from ours.
    pub cursor: Option<Position>,
}

/// What is written for a cell of the buffer.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Whether a space stands in for its symbol.
    pub is_blank: bool,
    pub foreground: Color,
    pub background: Color,
}

#[derive(Default)]
pub struct Script {
    pub head: Head,
    bytes: Vec<u8>,
    strokes: Vec<(Position, Stroke)>,
}

impl Script {
    pub fn start(&mut self, head: Head) {
        self.head = head;
        self.bytes.clear();
        self.strokes.clear();
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Writes exactly those cells that differ. Returns false if it stopped at the budget.
    pub fn copy_row(
        &mut self,
        buffer: &Buffer,
        shown: &Buffer,
        y: u16,
        columns: Range<u16>,
        budget: usize,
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
                if self.len() >= budget {
                    return false;
                }
                self.write(
                    cell,
                    Position { x, y },
                    Stroke { is_blank: false, foreground: cell.fg, background: cell.bg },
                );
            }
            x += width(symbol);
        }
        true
    }

    pub fn write(&mut self, cell: &Cell, at: Position, stroke: Stroke) {
        self.move_to(at);
        let (symbol, modifier) =
            if stroke.is_blank { (" ", Modifier::empty()) } else { (cell.symbol(), cell.modifier) };
        let foreground = if stroke.is_blank || is_blank(cell) {
            self.head.brush.foreground
        } else {
            stroke.foreground
        };
        self.head.brush.change_to(
            Brush { foreground, background: stroke.background, modifier },
            &mut self.bytes,
        );
        self.bytes.extend(symbol.as_bytes());
        // Terminals disagree on the widths of emoji and of clusters, but not of the rest.
        let is_predictable =
            symbol.len() <= 3 && width(symbol) == 1 || is_sextant_or_octant(symbol);
        self.head.cursor = is_predictable.then_some(Position { x: at.x + 1, ..at });
        self.strokes.push((at, stroke));
    }

    /// Returns where it leaves the terminal.
    pub fn perform(&self, buffer: &Buffer, shown: &mut Buffer, out: &mut Vec<u8>) -> Head {
        out.extend(&self.bytes);
        for &(at, Stroke { is_blank, foreground, background }) in &self.strokes {
            let cell = &mut shown[at];
            if is_blank {
                cell.reset()
            } else {
                cell.clone_from(&buffer[at])
            }
            (cell.fg, cell.bg) = (foreground, background);
            if width(cell.symbol()) == 2 {
                shown.cell_mut(Position { x: at.x + 1, ..at }).map(|tail| tail.set_symbol(COVERED));
            }
        }
        self.head
    }

    fn move_to(&mut self, to: Position) {
        let out = &mut self.bytes;
        let number = |value: u16, out: &mut Vec<u8>| {
            out.extend(itoa::Buffer::new().format(value).as_bytes())
        };
        match self.head.cursor {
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
    cell.symbol() == COVERED || width(cell.symbol()) == 2
}

/// Whether its foreground does not show.
pub fn is_blank(cell: &Cell) -> bool {
    matches!(cell.symbol().as_bytes(), b" ") && !cell.modifier.contains(Modifier::REVERSED)
}

/// Quicker than comparing strings, for ones this short.
fn is_same_text(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
}

fn width(symbol: &str) -> u16 {
    match symbol.as_bytes() {
        // ASCII, box lines and block elements.
        [_] | [0xe2, 0x94..=0x96, _] => 1,
        _ => symbol.width().clamp(1, 2) as u16,
    }
}

fn is_sextant_or_octant(symbol: &str) -> bool {
    matches!(symbol.as_bytes(), [0xf0, 0x9f, 0xac..=0xaf, _] | [0xf0, 0x9c, 0xb4..=0xba, _])
}
