//! Pictures that an author wrote in characters.

use crate::choice::choices;
use crate::color::Rgb;
use crate::text::Symbol;

/// One cell of art. A colour that the author did not give is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArtCell {
    pub symbol: Symbol,
    pub foreground: Option<Rgb>,
    pub background: Option<Rgb>,
}

impl ArtCell {
    pub const BLANK: Self = Self { symbol: Symbol::SPACE, foreground: None, background: None };

    /// A no-break space, which looks like a space but hides what is behind it.
    pub const OPAQUE_BLANK: Symbol = Symbol::narrow('\u{a0}');

    /// Whether what lies behind shows through.
    pub fn is_blank(&self) -> bool {
        self.symbol == Symbol::SPACE && self.background.is_none()
    }
}

/// A rectangle of cells, in which [`Symbol::TAIL`] follows each wide symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Art {
    width: usize,
    cells: Vec<ArtCell>,
}

impl Art {
    /// Pads ragged rows with blanks.
    pub fn from_rows(rows: Vec<Vec<ArtCell>>) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let padded = |row: Vec<ArtCell>| row.into_iter().chain(std::iter::repeat(ArtCell::BLANK));
        Self { width, cells: rows.into_iter().flat_map(|row| padded(row).take(width)).collect() }
    }

    /// Makes uncoloured art, with a row for each line of `text`.
    #[cfg(test)]
    pub fn plain(text: &str) -> Self {
        let cells = |symbol: Symbol| {
            let spanned = [symbol, Symbol::TAIL].into_iter().take(symbol.width());
            spanned.map(|symbol| ArtCell { symbol, ..ArtCell::BLANK })
        };
        Self::from_rows(
            text.lines().map(|line| Symbol::split(line).flat_map(cells).collect()).collect(),
        )
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.cells.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn row(&self, y: usize) -> &[ArtCell] {
        &self.cells[y * self.width..][..self.width]
    }

    /// Returns a cell, which is blank outside the art.
    pub fn get(&self, x: i32, y: i32) -> &ArtCell {
        match (usize::try_from(x), usize::try_from(y)) {
            (Ok(x), Ok(y)) if x < self.width => self.cells.get(y * self.width + x),
            _ => None,
        }
        .unwrap_or(&ArtCell::BLANK)
    }
}

/// One figure, drawn at several sizes in each of its frames.
#[derive(Clone, Debug)]
pub struct Sprite {
    frames: Vec<Vec<Art>>,
    frames_a_second: f32,
    /// Whether its characters hide all that is behind their cells, however large those become.
    pub is_opaque: bool,
}

impl Sprite {
    /// Returns `None` unless there is a frame, each frame has a drawing, and each drawing a cell.
    pub fn new(frames: Vec<Vec<Art>>, frames_a_second: f32, is_opaque: bool) -> Option<Self> {
        let is_whole =
            |frame: &Vec<Art>| !frame.is_empty() && frame.iter().all(|it| it.height() > 0);
        let is_valid = !frames.is_empty() && frames.iter().all(is_whole);
        is_valid.then_some(Self { frames, frames_a_second, is_opaque })
    }

    pub fn is_animated(&self) -> bool {
        self.frames.len() > 1
    }

    /// Returns the drawing whose height is nearest to `rows`, in the frame that shows at `time`.
    pub fn nearest(&self, rows: f32, time: f64) -> &Art {
        let frame = (time * f64::from(self.frames_a_second)) as usize % self.frames.len();
        let error = |drawing: &Art| (drawing.height() as f32 - rows).abs();
        let nearest = self.frames[frame].iter().min_by(|a, b| error(a).total_cmp(&error(b)));
        nearest.expect("a frame has a drawing")
    }
}

choices! {
    /// How the bytes of an art file stand for characters.
    pub enum Encoding {
        Utf8 = "utf-8",
        Cp437 = "cp437",
    }
}
