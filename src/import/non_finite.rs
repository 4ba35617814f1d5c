//! Counts the elements that are left out for holding NaN or infinity, for one warning to a file.
//!
//! Programs write such numbers for degenerate faces and for what a scanner did not see, and the
//! rest of the file is sound.

use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::Source;

/// A kind of element that a model can do without.
#[derive(Clone, Copy, Debug)]
pub enum Omitted {
    Vertex,
    Face,
    Segment,
    Normal,
    Uv,
    Color,
    Opacity,
    MapOption,
    Splat,
}

/// The singular and the plural for each kind of [`Omitted`], in its order.
const NAMES: [[&str; 2]; 9] = [
    ["vertex", "vertices"],
    ["face", "faces"],
    ["line segment", "line segments"],
    ["normal", "normals"],
    ["texture coordinate", "texture coordinates"],
    ["colour", "colours"],
    ["opacity", "opacities"],
    ["texture option", "texture options"],
    ["splat", "splats"],
];

#[derive(Debug, Default)]
pub struct NonFinite {
    counts: [usize; NAMES.len()],
    /// The line of the first such element, counted from 0, where that is known.
    first_line: Option<usize>,
}

impl NonFinite {
    pub fn add(&mut self, kind: Omitted, count: usize) {
        self.counts[kind as usize] += count;
    }

    #[cold]
    pub fn add_on_line(&mut self, kind: Omitted, line: usize) {
        self.add(kind, 1);
        self.first_line.get_or_insert(line);
    }

    /// Adds the counts of a block that comes after `lines` lines.
    pub fn append(&mut self, block: &Self, lines: usize) {
        for (total, count) in self.counts.iter_mut().zip(block.counts) {
            *total += count;
        }
        self.first_line = self.first_line.or(block.first_line.map(|line| lines + line));
    }

    pub fn forget(&mut self, kind: Omitted) {
        self.counts[kind as usize] = 0;
    }

    pub fn count(&self, kind: Omitted) -> usize {
        self.counts[kind as usize]
    }

    /// Gives the warning, if anything was left out.
    pub fn warn(&self, source: &Source, importer: &mut Importer) {
        if let Some(warning) = self.describe("left out as NaN or infinite", source) {
            importer.warn(warning);
        }
    }

    /// Returns the error for a model that has turned out empty, if these elements are the reason.
    pub fn nothing_left(&self, source: &Source) -> Option<Diagnostic> {
        self.describe("nothing is left without what is NaN or infinite", source)
    }

    fn describe(&self, cause: &str, source: &Source) -> Option<Diagnostic> {
        let counted = self.counts.into_iter().zip(NAMES).filter(|&(count, _)| count > 0);
        let counts: Vec<_> = counted
            .map(|(count, names)| format!("{count} {}", names[usize::from(count > 1)]))
            .collect();
        if counts.is_empty() {
            return None;
        }
        let diagnostic = source.diagnostic(format_args!("{cause}: {}", counts.join(", ")));
        Some(match self.first_line {
            Some(line) => diagnostic.on_line(line + 1),
            None => diagnostic,
        })
    }
}
