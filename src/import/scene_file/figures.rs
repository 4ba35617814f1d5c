//! From what an author drew to a sprite's drawings.

use crate::asset::{Art, ArtCell};
use crate::text::Symbol;

/// Looks like a space, but hides what is behind it.
const OPAQUE_BLANK: Symbol = Symbol::narrow('\u{a0}');

/// What the blanks between a row's first and last character do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gaps {
    Clear,
    Opaque,
}

/// `art` without the margins to its left and above it, so that indenting it does not move it.
pub fn cut_out(art: &Art, gaps: Gaps) -> Art {
    let is_ink = |cell: &ArtCell| !cell.is_blank();
    let rows = (0..art.height()).map(|y| art.row(y)).skip_while(|row| !row.iter().any(is_ink));
    let margin = rows.clone().filter_map(|row| row.iter().position(is_ink)).min().unwrap_or(0);
    let cut = |row: &[ArtCell]| {
        let mut row = row[margin..].to_vec();
        let ends = row.iter().position(is_ink).zip(row.iter().rposition(is_ink));
        if let (Gaps::Opaque, Some((first, last))) = (gaps, ends) {
            for cell in row[first..last].iter_mut().filter(|cell| cell.is_blank()) {
                cell.symbol = OPAQUE_BLANK;
            }
        }
        row
    };
    Art::from_rows(rows.map(cut).collect())
}
