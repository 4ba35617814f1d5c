//! A frame as lines of text, with or without colour, and with no cursor movement.

use ratatui::style::Color;

use super::sgr::Brush;
use crate::output::glyph::{Cell, Frame};
use crate::text::Symbol;

pub fn text(frame: &Frame) -> String {
    frame.rows().flat_map(|row| row.iter().map(|cell| cell.symbol.as_str()).chain(["\n"])).collect()
}

pub fn ansi(frame: &Frame) -> Vec<u8> {
    let (mut out, mut brush) = (Vec::new(), Brush::default());
    for row in frame.rows() {
        for cell in row.iter().filter(|cell| cell.symbol != Symbol::TAIL) {
            // Some previewers, such as lf's, know no code for a default colour but the full reset.
            let is_dropped = |old, new| old != Color::Reset && new == Color::Reset;
            if is_dropped(brush.background, cell.background)
                || is_dropped(brush.foreground, cell.foreground) && cell.symbol != Symbol::SPACE
            {
                brush.change_to(Brush::default(), &mut out);
            }
            write_cell(cell, &mut brush, &mut out);
        }
        brush.change_to(Brush::default(), &mut out);
        out.push(b'\n');
    }
    out
}

pub(super) fn write_cell(cell: &Cell, brush: &mut Brush, out: &mut Vec<u8>) {
    let foreground = if cell.symbol == Symbol::SPACE { brush.foreground } else { cell.foreground };
    brush.change_to(Brush { foreground, background: cell.background, ..*brush }, out);
    out.extend(cell.symbol.as_str().as_bytes());
}
