//! Writes a frame as lines of text, plain or with ANSI colours.
//!
//! There is no cursor movement, so the output suits files, pagers and preview panes.

use ratatui::style::Color;

use super::sgr::Attributes;
use crate::output::glyph::{Cell, Frame};
use crate::text::Symbol;

pub fn text(frame: &Frame) -> String {
    frame.rows().flat_map(|row| row.iter().map(|cell| cell.symbol.as_str()).chain(["\n"])).collect()
}

pub fn ansi(frame: &Frame) -> Vec<u8> {
    let mut out = Vec::new();
    let mut attributes = Attributes::default();
    for row in frame.rows() {
        for cell in row.iter().filter(|cell| cell.symbol != Symbol::TAIL) {
            // Some previewers, such as lf's, know no code for a default colour but the full reset.
            let is_dropped = |old, new| old != Color::Reset && new == Color::Reset;
            if is_dropped(attributes.background, cell.background)
                || is_dropped(attributes.foreground, cell.foreground)
                    && cell.symbol != Symbol::SPACE
            {
                attributes.change_to(Attributes::default(), &mut out);
            }
            write_cell(cell, &mut attributes, &mut out);
        }
        attributes.change_to(Attributes::default(), &mut out);
        out.push(b'\n');
    }
    out
}

/// Appends a cell's colours and symbol. A space keeps the current foreground, which saves a code.
pub(super) fn write_cell(cell: &Cell, attributes: &mut Attributes, out: &mut Vec<u8>) {
    let foreground =
        if cell.symbol == Symbol::SPACE { attributes.foreground } else { cell.foreground };
    attributes
        .change_to(Attributes { foreground, background: cell.background, ..*attributes }, out);
    out.extend(cell.symbol.as_str().as_bytes());
}
