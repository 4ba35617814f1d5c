//! Writes frames as an [asciicast v2](https://docs.asciinema.org/manual/asciicast/v2/) recording.
//!
//! The format is one line of JSON for the header and one for each frame, so it needs nothing beyond
//! serde. Frames are streamed, and each holds only the cells that changed.

use std::io::{self, Write};

use serde::Serialize;

use super::sgr::Attributes;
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

/// A recording in progress. It keeps only the last frame, to compare the next one with.
pub struct Cast<'a> {
    out: &'a mut dyn Write,
    shown: Vec<Vec<Cell>>,
    recorded: u32,
    frame_count: u32,
}

impl<'a> Cast<'a> {
    pub const FRAMES_A_SECOND: u32 = 20;

    /// Writes the header of a recording of `frame_count` frames.
    pub fn start(viewport: Viewport, frame_count: u32, out: &'a mut dyn Write) -> io::Result<Self> {
        let (width, height) = (viewport.cols, viewport.rows);
        write_line(&Header { version: 2, width, height, duration: seconds(frame_count) }, out)?;
        let shown = vec![vec![Cell::BLANK; width.into()]; height.into()];
        Ok(Self { out, shown, recorded: 0, frame_count })
    }

    pub fn record(&mut self, frame: &Frame) -> io::Result<()> {
        let mut codes = Vec::new();
        let mut attributes = Attributes::default();
        if self.recorded == 0 {
            codes.extend(HIDE_CURSOR_AND_CLEAR);
        }
        for (row, (cells, shown)) in frame.rows().zip(&mut self.shown).enumerate() {
            let mut cursor = None;
            for (col, (cell, old)) in cells.iter().zip(shown).enumerate() {
                let is_unchanged = old == cell;
                *old = *cell;
                if is_unchanged || cell.symbol == Symbol::TAIL {
                    continue;
                }
                if cursor != Some(col) {
                    write!(codes, "\x1b[{};{}H", row + 1, col + 1)?;
                }
                write_cell(cell, &mut attributes, &mut codes);
                // Players disagree on how far a wide symbol moves the cursor.
                cursor = if cell.symbol.width() == 1 { Some(col + 1) } else { None };
            }
        }
        attributes.change_to(Attributes::default(), &mut codes);

        let time = seconds(self.recorded);
        self.recorded += 1;
        if self.recorded == self.frame_count {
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
