//! Frames as an [asciicast v2](https://docs.asciinema.org/manual/asciicast/v2/) recording: a line of
//! JSON for the header, then one for each frame.

use std::io::{self, Write};

use serde::Serialize;

use super::sgr::Brush;
use super::text::write_cell;
use crate::camera::Viewport;
use crate::output::glyph::{Cell, Frame};
use crate::text::Symbol;

const HIDE_CURSOR_AND_CLEAR: &[u8] = b"\x1b[?25l\x1b[m\x1b[2J";
const SHOW_CURSOR: &[u8] = b"\x1b[?25h";

#[derive(Serialize)]
struct Header {
    version: u8,
    width: u16,
    height: u16,
    duration: f64,
}

/// A recording under way. It keeps only what is on the screen.
pub struct Cast<'a> {
    out: &'a mut dyn Write,
    shown: Vec<Vec<Cell>>,
    recorded: u32,
    length: u32,
}

impl<'a> Cast<'a> {
    pub const FRAMES_A_SECOND: u32 = 20;

    /// Writes the header of a recording of `length` frames.
    pub fn start(viewport: Viewport, length: u32, out: &'a mut dyn Write) -> io::Result<Self> {
        let (width, height) = (viewport.cols, viewport.rows);
        write_line(&Header { version: 2, width, height, duration: seconds(length) }, out)?;
        let shown = vec![vec![Cell::BLANK; width.into()]; height.into()];
        Ok(Self { out, shown, recorded: 0, length })
    }

    pub fn record(&mut self, frame: &Frame) -> io::Result<()> {
        let (mut codes, mut brush) = (Vec::new(), Brush::default());
        if self.recorded == 0 {
            codes.extend(HIDE_CURSOR_AND_CLEAR);
        }
        for (row, (cells, shown)) in frame.rows().zip(&mut self.shown).enumerate() {
            let mut cursor = None;
            for (col, (cell, old)) in cells.iter().zip(shown).enumerate() {
                if std::mem::replace(old, *cell) == *cell || cell.symbol == Symbol::TAIL {
                    continue;
                }
                if cursor != Some(col) {
                    write!(codes, "\x1b[{};{}H", row + 1, col + 1)?;
                }
                write_cell(cell, &mut brush, &mut codes);
                // Players disagree on how far a wide symbol moves the cursor.
                cursor = (cell.symbol.width() == 1).then_some(col + 1);
            }
        }
        brush.change_to(Brush::default(), &mut codes);

        let time = seconds(self.recorded);
        self.recorded += 1;
        if self.recorded == self.length {
            // The prompt that follows goes below the picture.
            write!(codes, "\x1b[{};1H", self.shown.len() + 1)?;
            codes.extend(SHOW_CURSOR);
        }
        write_line(&(time, "o", String::from_utf8_lossy(&codes)), self.out)
    }
}

fn seconds(frames: u32) -> f64 {
    f64::from(frames) / f64::from(Cast::FRAMES_A_SECOND)
}

fn write_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
