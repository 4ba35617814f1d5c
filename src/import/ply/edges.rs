//! Reads the `edge` element as line segments.

use super::body::Body;
use super::header::Element;
use crate::geometry::{LineSet, Mesh};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::non_finite::NonFinite;
use crate::import::table::{ColorReader, Gaps, to_index};
use crate::import::{limits, reindex};

const END_NAMES: [[&str; 2]; 3] = [["vertex1", "vertex2"], ["vertex_1", "vertex_2"], ["v1", "v2"]];

#[derive(Default)]
pub struct Edges {
    pub segments: Vec<[u32; 2]>,
    /// Each segment's colour, if the file gives them.
    colors: Vec<[u8; 4]>,
}

impl Edges {
    /// Reads edges that give their two ends, or a list of vertices as faces do.
    pub fn read(
        element: &Element,
        vertices: usize,
        body: &mut Body,
        non_finite: &mut NonFinite,
        importer: &mut Importer,
    ) -> Result<Self, Diagnostic> {
        let ends = END_NAMES.into_iter().find_map(|names| element.columns(names));
        let list = element.list(&["vertex_indices", "vertex_index"]);
        if ends.is_none() && list.is_none() {
            importer
                .warn(body.diagnostic("the edges have no vertex1 and vertex2; they are left out"));
        }
        let mut colors = ColorReader::of(&element.table());
        let mut segments = Vec::new();
        body.read(element, |record| {
            let polyline: &[f64] = match (ends, list) {
                (Some(columns), _) => &record.at(columns),
                (None, Some(column)) => &record.lists[column],
                (None, None) => &[],
            };
            let color = colors.as_mut().map(|colors| colors.read(&record.values, non_finite));
            for &[from, to] in polyline.array_windows() {
                segments.push([to_index(from, vertices)?, to_index(to, vertices)?]);
                if let (Some(colors), Some(color)) = (&mut colors, color) {
                    colors.push(color);
                }
            }
            limits::check_segments(segments.len())
        })?;
        Ok(Self { segments, colors: colors.map(ColorReader::finish).unwrap_or_default() })
    }

    /// Leaves out the segments that use a vertex which was left out, and returns how many there were.
    pub fn close_gaps(&mut self, gaps: &Gaps) -> usize {
        let is_kept: Vec<bool> = self.segments.iter_mut().map(|ends| gaps.renumber(ends)).collect();
        reindex::retain(&mut self.segments, &is_kept);
        reindex::retain(&mut self.colors, &is_kept);
        is_kept.len() - self.segments.len()
    }

    /// Builds the lines, in their own colours or else in those of their vertices.
    pub fn lines(mut self, vertices: &Mesh) -> LineSet {
        let count = vertices.positions.len();
        if self.colors.is_empty() {
            let used = reindex::compact(&mut self.segments, count);
            return LineSet::over(vertices.subset(&used, Vec::new()), self.segments);
        }
        let (used, colors) = reindex::split_vertices(&mut self.segments, self.colors, count);
        LineSet { colors, ..LineSet::over(vertices.subset(&used, Vec::new()), self.segments) }
    }
}
