//! The bytes that turn what the terminal shows into a buffer.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

use crate::export::sgr::Brush;

#[derive(Default)]
pub struct Encoder {
    shown: Buffer,
    brush: Brush,
    /// `None` where the terminal's idea of it may differ from ours.
    cursor: Option<Position>,
}

impl Encoder {
    /// For when something else has written to the terminal.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn encode(&mut self, buffer: &Buffer, out: &mut Vec<u8>) {
        if self.shown.area != buffer.area {
            *self = Self { shown: Buffer::empty(buffer.area), ..Self::default() };
            out.extend(b"\x1b[m\x1b[2J");
        }
        let width = usize::from(buffer.area.width).max(1);
        for (y, row) in buffer.content.chunks(width).enumerate() {
            let mut x = 0;
            while let Some(cell) = row.get(x) {
                let span =
                    if cell.symbol().len() == 1 { 1 } else { cell.symbol().width().clamp(1, 2) };
                if !looks_the_same(cell, &self.shown.content[y * width + x]) {
                    self.write(cell, Position::new(x as u16, y as u16), span as u16, out);
                }
                x += span;
            }
        }
    }

    fn write(&mut self, cell: &Cell, at: Position, span: u16, out: &mut Vec<u8>) {
        self.move_to(at, out);
        let foreground = if shows_foreground(cell) { cell.fg } else { self.brush.foreground };
        self.brush
            .change_to(Brush { foreground, background: cell.bg, modifier: cell.modifier }, out);
        out.extend(cell.symbol().as_bytes());

        // Whatever half of a wide symbol is left on the screen has to be written again.
        let end = at.x + span;
        let last = Position { x: end - 1, ..at };
        let spills = self
            .shown
            .cell(last)
            .is_some_and(|old| old.symbol().len() > 1 && old.symbol().width() > 1);
        for x in at.x + 1..end + u16::from(spills) {
            self.shown.cell_mut(Position { x, ..at }).map(|covered| covered.set_symbol("\0"));
        }
        self.shown[at].clone_from(cell);
        self.cursor =
            (span == 1 && end < self.shown.area.width).then_some(Position { x: end, ..at });
    }

    fn move_to(&self, to: Position, out: &mut Vec<u8>) {
        let number = |value: u16, out: &mut Vec<u8>| {
            out.extend(itoa::Buffer::new().format(value).as_bytes())
        };
        match self.cursor {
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

fn looks_the_same(one: &Cell, other: &Cell) -> bool {
    one.symbol() == other.symbol()
        && one.bg == other.bg
        && one.modifier == other.modifier
        && (one.fg == other.fg || !shows_foreground(one))
}

fn shows_foreground(cell: &Cell) -> bool {
    cell.symbol() != " " || cell.modifier.contains(Modifier::REVERSED)
}
