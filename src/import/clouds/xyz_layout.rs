//! Works out from its first lines how a text of numbers is laid out: what separates them, where they
//! start, and what the columns are.

use crate::import::diagnostic::Cause;
use crate::import::table::{Column, check_width, guess_columns, standard_name};
use crate::import::tokenizer::{Tokenizer, quoted};

/// A file has at most this many lines of title and header, apart from comments.
const MAX_HEADING_LINES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    Blanks,
}

pub struct Layout {
    pub separator: Separator,
    /// How many lines come before the first row.
    pub heading_lines: usize,
    /// A column of text has no name.
    pub columns: Vec<Column>,
    /// The names of the columns of text.
    pub left_out: Vec<String>,
}

/// Splits text at LF, CRLF or CR.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end =
            memchr::memchr2(b'\n', b'\r', text).or((!text.is_empty()).then_some(text.len()))?;
        let (line, rest) = text.split_at(end);
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line)
    })
}

/// Whether a line holds no point: it is blank, a comment, or the count before a scan of a PTS file.
pub fn is_skipped(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    is_comment(line)
        || line.iter().all(u8::is_ascii_digit)
        || line.iter().all(|it| b",;\x1a\0".contains(it))
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..] | [b'/', b'/', ..])
}

/// Parses a cell, which may have a decimal comma.
#[inline]
pub fn number(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell).ok().or_else(|| {
        let mut tokens = Tokenizer::new(cell);
        tokens.number().ok().filter(|_| !tokens.has_more())
    })
}

impl Separator {
    /// A comma comes last, since it may be a decimal one.
    const ALL: [Self; 5] =
        [Self::Byte(b';'), Self::Byte(b'|'), Self::Byte(b'\t'), Self::Blanks, Self::Byte(b',')];

    /// Splits a line into cells, without their quotes and without a comment at its end.
    #[inline]
    pub fn cells(self, line: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut is_quoted = false;
        let cells = line.trim_ascii_end().split(move |&byte| {
            is_quoted ^= byte == b'"';
            !is_quoted
                && if let Self::Byte(separator) = self { byte == separator } else { byte <= b' ' }
        });
        let cells =
            cells.map(<[u8]>::trim_ascii).filter(move |it| self != Self::Blanks || !it.is_empty());
        cells.take_while(|cell| !cell.starts_with(b"#")).map(|cell| match cell {
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            plain => plain,
        })
    }

    /// Finds the separator under which a line is a row of numbers, if there is one.
    fn of(line: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|&separator| {
            let numbers = separator.cells(line).filter(|cell| number(cell).is_some()).count();
            let is_padded = separator == Self::Byte(b'\t')
                && separator.cells(line).any(|it| {
                    it.contains(&b' ')
                        && number(it).is_none()
                        && Self::Blanks.cells(it).all(|it| number(it).is_some())
                });
            let has_commas =
                separator == Self::Blanks && separator.cells(line).any(|it| it.ends_with(b","));
            numbers >= 3
                && 2 * numbers >= separator.cells(line).filter(|it| !it.is_empty()).count().min(8)
                && !is_padded
                && !has_commas
        })
    }
}

impl Layout {
    /// `start` holds whole lines from the start of the file.
    pub fn of(start: &[u8]) -> Result<Self, Cause> {
        let lines: Vec<&[u8]> = lines(start).collect();
        let filled: Vec<usize> = (0..lines.len()).filter(|&at| !is_skipped(lines[at])).collect();
        // A title may hold numbers too, so a row is a line that the next one is like.
        let shape =
            |at: usize| Separator::of(lines[at]).map(|it| (it, it.cells(lines[at]).count()));
        let is_row = |&nth: &usize| {
            let is_index_header = lines[filled[nth]].starts_with(b",0,1,2");
            let has_words = |at: usize| {
                Separator::of(lines[at])
                    .is_none_or(|it| it.cells(lines[at]).any(|cell| number(cell).is_none()))
            };
            let is_like =
                |&next: &usize| shape(next) == shape(filled[nth]) || !has_words(filled[nth]);
            shape(filled[nth]).is_some()
                && !is_index_header
                && filled.get(nth + 1).is_none_or(is_like)
        };
        let first =
            (0..filled.len().min(MAX_HEADING_LINES + 1)).find(is_row).map(|nth| filled[nth]);
        let Some((heading_lines, (separator, width))) = first.and_then(|at| Some((at, shape(at)?)))
        else {
            return Err("no line has three numbers or more".into());
        };
        check_width(width)?;
        let rows = || lines[heading_lines..].iter().filter(|line| !is_skipped(line));
        let cells: Vec<Vec<&[u8]>> =
            rows().take(256).map(|line| separator.cells(line).collect()).collect();
        let is_numeric = |&at: &usize| {
            cells.iter().any(|row| row.get(at).is_some_and(|it| number(it).is_some()))
        };
        let numeric: Vec<usize> = (0..width).filter(is_numeric).collect();

        let above =
            lines[..heading_lines].iter().rev().filter(|line| !line.trim_ascii().is_empty());
        let headers: Vec<Vec<String>> =
            above.take(3).filter_map(|line| header(line, separator, width)).collect();
        let has_position = |names: &&Vec<String>| {
            ["x", "y", "z"].iter().all(|axis| names.iter().any(|it| it == axis))
        };
        let names = match (headers.iter().find(has_position), headers.first()) {
            (Some(names), _) => names.clone(),
            (None, Some(names)) if names[0].is_empty() && names[1] == "0" => {
                guess(&cells, &numeric[1..], width)
            }
            (None, Some(names)) if separator != Separator::Blanks && width > 3 => {
                return Err(format!(
                    "the header names no x, y and z: {}",
                    quoted(names.join(", ").as_bytes())
                ));
            }
            (None, _) => guess(&cells, &numeric, width),
        };
        let has_text = |&at: &usize| {
            !numeric.contains(&at) && cells[0].get(at).is_some_and(|it| !it.is_empty())
        };
        let left_out = (0..width).filter(has_text).map(|at| {
            Some(names[at].clone())
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| (at + 1).to_string())
        });
        let column = |at: usize| Column::new(if has_text(&at) { "" } else { &names[at] }, true);
        Ok(Self {
            separator,
            heading_lines,
            columns: (0..width).map(column).collect(),
            left_out: left_out.collect(),
        })
    }
}

/// Reads a line as the names of `width` columns, without their units, if it has that many.
fn header(line: &[u8], separator: Separator, width: usize) -> Option<Vec<String>> {
    let line = String::from_utf8_lossy(line);
    let mut depth = 0_usize;
    let is_kept = |letter: &char| {
        depth += usize::from("([".contains(*letter));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(")]".contains(*letter)));
        is_outside
    };
    let bare: String =
        line.trim_start().trim_start_matches(['#', '/', '%']).chars().filter(is_kept).collect();
    [separator].into_iter().chain(Separator::ALL).find_map(|separator| {
        let names: Vec<String> = separator
            .cells(bare.as_bytes())
            .map(|it| standard_name(&String::from_utf8_lossy(it)))
            .collect();
        (names.len() == width).then_some(names)
    })
}

/// Names the `numeric` columns by their values, and gives the others no name.
fn guess(cells: &[Vec<&[u8]>], numeric: &[usize], width: usize) -> Vec<String> {
    let value =
        |row: &Vec<&[u8]>, at: usize| row.get(at).and_then(|it| number(it)).unwrap_or(f64::NAN);
    let sample: Vec<Vec<f64>> =
        cells.iter().map(|row| numeric.iter().map(|&at| value(row, at)).collect()).collect();
    let mut names = vec![String::new(); width];
    for (&at, name) in numeric.iter().zip(guess_columns(numeric.len(), &sample)) {
        names[at] = name;
    }
    names
}
