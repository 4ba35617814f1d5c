//! Text files as pictures, read as a terminal would show them.

mod pen;

use std::sync::Arc;

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use self::pen::Pen;
use super::source::decode;
use super::{Loader, Problem, Source};
use crate::scene::{Art, ArtCell, Mode, Panorama, Scene, Start, Subject, Wrapping};
use crate::text::Symbol;

const MAX_BYTES: u64 = 32 << 20;
const MAX_CELLS: usize = 4_000_000;
const TAB_WIDTH: usize = 8;

/// Why a text is no picture.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("there is nothing to see in it")]
    Blank,
    #[error("larger than the limit of {MAX_CELLS} cells")]
    TooLarge,
    #[error("not a text file")]
    Binary,
}

/// A strip with nothing in front of it.
pub fn load(source: &Source, loader: &mut Loader) -> Result<Scene, Problem> {
    let art = Arc::new(read(source, loader)?);
    let horizon = (art.height() / 2) as f32;
    Ok(Scene {
        subject: Subject::Panorama,
        start: Start { mode: Mode::Look, ..Start::default() },
        panorama: Some(Panorama { art, wrapping: Wrapping::Cylinder, color: None, horizon }),
        ..Scene::default()
    })
}

pub fn read(source: &Source, loader: &mut Loader) -> Result<Art, Problem> {
    let bytes = source.read(MAX_BYTES)?;
    let text = decode(&bytes);
    let art = parse(&text).map_err(|unfit| source.problem(unfit))?;
    if let Some(line) = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        loader.warn(source.problem("some characters are not UTF-8").on_line(line + 1));
    }
    Ok(art)
}

/// The picture in `text`, without the blanks to its right and below it.
pub fn parse(text: &str) -> Result<Art, Unfit> {
    // Art from DOS ends at Ctrl-Z; what follows is a record about it.
    let text = text.split_once('\x1a').map_or(text, |(art, _)| art);
    if text.contains('\0') {
        return Err(Unfit::Binary);
    }
    let mut typist = Typist::default();
    let (mut rows, mut width) = (Vec::new(), 0);
    for (y, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let row = typist.type_line(line);
        if !row.is_empty() {
            width = row.len().max(width);
            if width.saturating_mul(y + 1) > MAX_CELLS {
                return Err(Unfit::TooLarge);
            }
            rows.resize(y, Vec::new());
            rows.push(row);
        }
    }
    if rows.is_empty() { Err(Unfit::Blank) } else { Ok(Art::from_rows(rows)) }
}

/// Turns lines into cells. Only the pen carries over from one line to the next.
#[derive(Default)]
struct Typist {
    pen: Pen,
    /// Ends with its last visible cell, which may lie left of `column`.
    row: Vec<ArtCell>,
    column: usize,
    /// Text held back until its clusters are whole.
    pending: String,
}

impl Typist {
    fn type_line(&mut self, line: &str) -> Vec<ArtCell> {
        // A parser to each line, so that an unfinished escape cannot swallow the rest of the file.
        let mut parser = Parser::<DefaultCharAccumulator>::new();
        line.bytes().for_each(|byte| parser.advance(self, byte));
        self.flush();
        self.column = 0;
        std::mem::take(&mut self.row)
    }

    fn flush(&mut self) {
        for symbol in Symbol::split(&self.pending) {
            let cell = self.pen.cell(symbol);
            if !cell.is_blank() && self.row.len() <= MAX_CELLS {
                self.row.resize(self.column.min(MAX_CELLS), ArtCell::BLANK);
                let tail = ArtCell { symbol: Symbol::TAIL, ..cell };
                self.row.extend([cell, tail].into_iter().take(symbol.width()));
            }
            self.column = self.column.saturating_add(symbol.width());
        }
        self.pending.clear();
    }
}

impl Perform for Typist {
    fn print(&mut self, character: char) {
        self.pending.push(character);
    }

    fn execute(&mut self, control: u8) {
        if control == b'\t' {
            self.flush();
            self.column = self.column.saturating_add(TAB_WIDTH - self.column % TAB_WIDTH);
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: u8) {
        self.flush();
        match (intermediates, action) {
            ([], b'm') => self.pen.apply(params),
            ([], b'C') => {
                let forward = params.iter().flatten().next().map_or(1, |&cells| cells.max(1));
                self.column = self.column.saturating_add(forward.into());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
