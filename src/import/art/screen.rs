//! An ANSI screen: a minimal terminal emulator whose grid of cells grows to fit what is written.
//!
//! `anstyle_parse` splits the escapes. The grid is our own because a terminal's has a fixed size,
//! and the size of a piece of art is not known until it has been drawn.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use super::sgr::Attributes;
use crate::asset::{Art, ArtCell};
use crate::text::Symbol;

/// The largest area of one piece of art: 2,000 by 2,000 cells, far more than any screen shows.
const MAX_CELLS: usize = 4_000_000;
/// Terminals set a tab stop every eight columns.
const TAB_WIDTH: usize = 8;
/// The most cells that may be allocated, counting those that are erased again. It allows four full
/// screens, and stops a file that fills and clears the screen without end.
const MAX_ALLOCATED_CELLS: usize = 4 * MAX_CELLS;

/// Why a text cannot be shown as art.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArtError {
    #[error("there is nothing to see in it")]
    Blank,
    #[error("larger than the limit of {MAX_CELLS} cells")]
    TooLarge,
    #[error("not a text file")]
    Binary,
}

#[derive(Default)]
pub struct Screen {
    pub attributes: Attributes,
    /// The width at which lines wrap. With `None` they never do.
    pub margin: Option<usize>,
    /// Whether the cursor wraps as soon as it reaches the margin, as in DOS. A terminal defers the
    /// wrap until the next character.
    pub wraps_early: bool,
    rows: Vec<Vec<ArtCell>>,
    column: usize,
    row: usize,
    saved: (usize, usize),
    width: usize,
    allocated: usize,
    /// Text that is held back until its grapheme clusters are complete.
    pending: String,
    /// The symbol that was written last, which the REP sequence repeats.
    latest: Option<Symbol>,
}

impl Screen {
    /// Plays `text` onto the screen, and returns it without the blanks to its right and below it.
    pub fn render(mut self, text: &str) -> Result<Art, ArtError> {
        // CR CR LF, which converting a file twice leaves, and LF CR are each one line end. Any
        // other CR ends a line itself.
        let beside_line_feed: &[char] = if text.contains('\n') { &['\r'] } else { &[] };
        for line in text.lines().flat_map(|line| line.trim_matches(beside_line_feed).split('\r')) {
            // Each line gets a new parser, so that an unfinished escape cannot swallow the rest.
            let mut parser = Parser::<DefaultCharAccumulator>::new();
            for byte in line.bytes() {
                parser.advance(&mut self, byte);
            }
            self.flush();
            if self.wraps_early {
                self.wrap_for(1);
            }
            self.new_line();
        }
        if self.allocated > MAX_ALLOCATED_CELLS {
            return Err(ArtError::TooLarge);
        }
        for row in &mut self.rows {
            row.truncate(row.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1));
        }
        let last = self.rows.iter().rposition(|row| !row.is_empty()).ok_or(ArtError::Blank)?;
        self.rows.truncate(last + 1);
        Ok(Art::from_rows(self.rows))
    }

    fn flush(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        for symbol in Symbol::split(&pending) {
            self.write(symbol);
        }
        pending.clear();
        self.pending = pending;
    }

    fn write(&mut self, symbol: Symbol) {
        self.wrap_for(symbol.width());
        self.put(self.attributes.cell(symbol), symbol.width());
        self.column = self.column.saturating_add(symbol.width());
        self.latest = Some(symbol);
    }

    fn repeat(&mut self, count: usize) {
        // A few bytes ask for thousands of cells, so repeats count as allocated even where they
        // overwrite.
        self.allocated = self.allocated.saturating_add(count);
        if let Some(symbol) = self.latest
            && self.allocated <= MAX_ALLOCATED_CELLS
        {
            for _ in 0..count {
                self.write(symbol);
            }
        }
    }

    fn new_line(&mut self) {
        self.column = 0;
        self.row = self.row.saturating_add(1);
    }

    /// Starts a new line if `columns` more would cross the margin.
    fn wrap_for(&mut self, columns: usize) {
        if self.margin.is_some_and(|margin| self.column.saturating_add(columns) > margin) {
            self.new_line();
        }
    }

    fn put(&mut self, cell: ArtCell, columns: usize) {
        let (start, end) = (self.column, self.column.saturating_add(columns));
        let length = self.rows.get(self.row).map_or(0, Vec::len);
        if cell.is_blank() && start >= length || self.allocated > MAX_ALLOCATED_CELLS {
            return;
        }
        let height = self.rows.len().max(self.row.saturating_add(1));
        self.width = self.width.max(end);
        if self.width.saturating_mul(height) > MAX_CELLS {
            self.allocated = usize::MAX;
            return;
        }
        self.allocated += end.saturating_sub(length) + height - self.rows.len();
        self.rows.resize(height, Vec::new());
        let row = &mut self.rows[self.row];
        row.resize(length.max(end), ArtCell::BLANK);
        for edge in [start, end] {
            clear_if_split(row, edge);
        }
        row[start..end].fill(ArtCell { symbol: Symbol::TAIL, ..cell });
        row[start] = cell;
    }
}

/// Removes the wide character, if any, that lies across the left edge of `column`.
fn clear_if_split(row: &mut [ArtCell], column: usize) {
    if column > 0 && row.get(column).is_some_and(|cell| cell.symbol == Symbol::TAIL) {
        row[column - 1..=column].fill(ArtCell::BLANK);
    }
}

impl Perform for Screen {
    fn print(&mut self, character: char) {
        self.pending.push(character);
    }

    fn execute(&mut self, control: u8) {
        if control == 0 {
            self.print(' ');
        } else if control == b'\t' {
            self.flush();
            self.column = self.column.saturating_add(TAB_WIDTH - self.column % TAB_WIDTH);
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: u8) {
        self.flush();
        if !intermediates.is_empty() {
            return;
        }
        if self.wraps_early {
            self.wrap_for(1);
        }
        let number = |index| params.iter().nth(index).map_or(0, |parts| usize::from(parts[0]));
        let count = number(0).max(1);
        let margin = self.margin.unwrap_or(usize::MAX);
        match (action, number(0)) {
            (b'm', _) => self.attributes.apply(params),
            (b't', _) => self.attributes.apply_pablodraw(params),
            (b'b', _) => self.repeat(count),
            (b'A', _) => self.row = self.row.saturating_sub(count),
            (b'B', _) => self.row = self.row.saturating_add(count),
            (b'C', _) => self.column = self.column.saturating_add(count).min(margin),
            (b'D', _) => self.column = self.column.saturating_sub(count),
            (b'G', _) => self.column = count - 1,
            (b'H' | b'f', _) => (self.column, self.row) = (number(1).max(1) - 1, count - 1),
            (b's', _) => self.saved = (self.column, self.row),
            (b'u', _) => (self.column, self.row) = self.saved,
            (b'J', 2) => {
                self.rows = Vec::new();
                (self.column, self.row) = (0, 0);
            }
            (b'K', 0) if let Some(row) = self.rows.get_mut(self.row) => {
                clear_if_split(row, self.column);
                row.truncate(self.column);
            }
            _ => {}
        }
    }
}
