//! Imports a text of numbers with a point to a line: XYZ, PTS and CSV, as people and programs save them.

use super::xyz_layout::{Layout, is_skipped, lines, number};
use crate::asset::Asset;
use crate::geometry::Up;
use crate::import::blocks;
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::source::{SNIFFED_BYTES, Source, decode};
use crate::import::table::{CloudReader, UpRule};
use crate::import::tokenizer::quoted;

/// The layout is judged by this many bytes.
const SAMPLE_BYTES: usize = 1 << 17;
/// Art that is drawn in digits has more to a line than this, or has other things among them.
const MAX_COLUMNS_OF_WHOLE_NUMBERS: usize = 10;

/// The rows of a block, as far as the first line that is wrong.
#[derive(Default)]
struct Block {
    values: Vec<f64>,
    /// The line of each row, counted from the block's first.
    row_lines: Vec<usize>,
    /// The lines that are not rows, with the reason.
    faults: Vec<(usize, Cause)>,
    lines: usize,
}

/// Tells a table from art, which has the same extensions.
pub fn recognises(start: &[u8], length: u64) -> bool {
    let text = whole_lines(&start[..start.len().min(SNIFFED_BYTES)], length);
    let Ok(layout) = Layout::of(text.as_bytes()) else { return false };
    let block = layout.parse(text.as_bytes());
    let [heading, faults] = [true, false].map(|is_above| {
        block.faults.iter().filter(|(line, _)| (*line < layout.heading_lines) == is_above).count()
    });
    let has_fractions = block.values.iter().any(|value| value.is_finite() && value.fract() != 0.0);
    block.row_lines.len() > (10 * faults).max(heading / 2)
        && (has_fractions
            || layout.columns.len() <= MAX_COLUMNS_OF_WHOLE_NUMBERS && layout.left_out.is_empty())
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (start, length) = source.peek(SAMPLE_BYTES)?;
    let layout =
        Layout::of(whole_lines(&start, length).as_bytes()).map_err(|it| source.diagnostic(it))?;
    let mut cloud = CloudReader::new(&layout.columns, UpRule::Is(Up::Z), source, importer)?;
    let mut before = 0;
    let gather = |Block { values, row_lines, faults, lines }: Block| {
        let is_row = |line: usize| before + line >= layout.heading_lines;
        let on_line = |cause, line: usize| source.diagnostic(cause).on_line(before + line + 1);
        if let Some((line, cause)) = faults.into_iter().find(|(line, _)| is_row(*line)) {
            return Err(on_line(cause, line));
        }
        for (row, line) in
            values.chunks(layout.columns.len()).zip(row_lines).filter(|it| is_row(it.1))
        {
            cloud.push(row).map_err(|cause| on_line(cause, line))?;
        }
        before += lines;
        Ok(())
    };
    blocks::stream_lines(source, |text| layout.parse(text), gather)?;
    if !layout.left_out.is_empty() {
        importer.warn(source.diagnostic(format_args!(
            "columns of text are left out: {}",
            layout.left_out.join(", ")
        )));
    }
    cloud.finish(importer)
}

/// Decodes the start of a file of `length` bytes, without a line that is cut short.
fn whole_lines(start: &[u8], length: u64) -> String {
    let text = decode(start);
    let end = text.rfind(['\n', '\r']).filter(|_| (start.len() as u64) < length);
    text[..end.unwrap_or(text.len())].into()
}

impl Layout {
    fn parse(&self, text: &[u8]) -> Block {
        let mut block = Block::default();
        for line in lines(text) {
            if !is_skipped(line) {
                let length = block.values.len();
                match self.parse_row(line, &mut block.values) {
                    Ok(()) => block.row_lines.push(block.lines),
                    Err(cause) => {
                        block.values.truncate(length);
                        block.faults.push((block.lines, cause));
                    }
                }
            }
            block.lines += 1;
        }
        block
    }

    fn parse_row(&self, line: &[u8], values: &mut Vec<f64>) -> Result<(), Cause> {
        let (mut cells, width) = (self.separator.cells(line), self.columns.len());
        for (index, column) in self.columns.iter().enumerate() {
            values.push(match cells.next() {
                _ if column.name.is_empty() => f64::NAN,
                None => {
                    return Err(format!("the line has {index} values, and the first has {width}"));
                }
                // Spreadsheets and R write a missing value so.
                Some(b"" | b"NA" | b"N/A" | b"null") => f64::NAN,
                Some(cell) => {
                    number(cell).ok_or_else(|| format!("{} is not a number", quoted(cell)))?
                }
            });
        }
        if cells.any(|cell| !cell.is_empty()) {
            return Err(format!("the line has more values than the {width} of the first"));
        }
        Ok(())
    }
}
