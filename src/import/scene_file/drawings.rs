//! Trims and aligns the drawings of sprites and labels, so that indenting one does not move it.

use std::collections::HashMap;
use std::ops::Range;

use crate::asset::{Art, ArtCell};

/// Whether the blanks between a row's first and last character hide what is behind them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gaps {
    Clear,
    Opaque,
}

/// Removes the margins round a drawing.
pub fn trimmed(art: &Art, gaps: Gaps) -> Art {
    cut(art, inked_columns(art), gaps)
}

/// Removes the margins round each frame's drawings. Drawings of one height keep the same columns in
/// every frame, so that a figure stands still while its arm moves.
pub fn aligned(frames: &[Vec<&Art>], gaps: Gaps) -> Vec<Vec<Art>> {
    let height = |art: &Art| inked_rows(art).count();
    let mut shared = HashMap::<usize, Range<usize>>::new();
    for art in frames.iter().flatten() {
        let own = inked_columns(art);
        let columns = shared.entry(height(art)).or_insert(own.clone());
        *columns = columns.start.min(own.start)..columns.end.max(own.end);
    }
    let trim = |art: &&Art| match frames {
        [_] => trimmed(art, gaps),
        _ => cut(art, shared[&height(art)].clone(), gaps),
    };
    frames.iter().map(|frame| frame.iter().map(trim).collect()).collect()
}

fn is_ink(cell: &ArtCell) -> bool {
    !cell.is_blank()
}

fn inked_rows(art: &Art) -> impl Iterator<Item = &[ArtCell]> {
    (0..art.height()).map(|y| art.row(y)).skip_while(|row| !row.iter().any(is_ink))
}

fn inked_columns(art: &Art) -> Range<usize> {
    inked_rows(art).filter_map(|row| row.iter().position(is_ink)).min().unwrap_or(0)..art.width()
}

fn cut(art: &Art, columns: Range<usize>, gaps: Gaps) -> Art {
    let cut_row = |row: &[ArtCell]| {
        let mut row = row[columns.start..].to_vec();
        row.resize(columns.len(), ArtCell::BLANK);
        let ends = row.iter().position(is_ink).zip(row.iter().rposition(is_ink));
        if gaps == Gaps::Opaque
            && let Some((first, last)) = ends
        {
            for cell in row[first..last].iter_mut().filter(|cell| cell.is_blank()) {
                cell.symbol = ArtCell::OPAQUE_BLANK;
            }
        }
        row
    };
    Art::from_rows(inked_rows(art).map(cut_row).collect())
}
