//! Joins parsed blocks in the file's order, and does what no block can do alone: it checks the
//! range of indices and triangulates concave polygons.

use super::block::{Block, Elements, Extent, Marker, NO_COLOR, Skipped};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::limits;
use crate::import::source::Source;
use crate::import::triangulate::Triangulator;

const LIST_NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub struct Document {
    pub geometry: Elements,
    pub markers: Vec<Marker>,
    skipped_lines: [Option<usize>; Skipped::ALL.len()],
    lines: usize,
    unfinished: bool,
}

impl Document {
    pub fn append(&mut self, block: Block, source: &Source) -> Result<(), Diagnostic> {
        let Self { geometry: whole, lines, .. } = self;
        let mut added = block.geometry;
        if let Some(cause) = block.error {
            return Err(source.diagnostic(cause).on_line(*lines + block.lines + 1));
        }

        let triangles = whole.triangle_count();
        let lengths = whole.lengths();
        for (list, indices) in added.indices.into_iter().enumerate() {
            let Extent { needed, written, line } = indices.backward;
            if needed > lengths[list] as i64 {
                let before = lengths[list] as i64 - written - needed;
                return Err(out_of_range(source, list, written, before).on_line(*lines + line + 1));
            }
            whole.indices[list].append(indices, triangles, lengths[list], *lines);
        }
        if !added.colors.is_empty() {
            whole.colors.resize(whole.positions.len(), NO_COLOR);
            whole.colors.append(&mut added.colors);
        }
        whole.positions.append(&mut added.positions);
        whole.uvs.append(&mut added.uvs);
        whole.normals.append(&mut added.normals);
        let shift = triangles as u32;
        whole.polygons.extend(added.polygons.iter().map(|fan| fan.start + shift..fan.end + shift));

        let shifted = |marker: Marker| Marker { triangle: triangles + marker.triangle, ..marker };
        self.markers.extend(block.markers.into_iter().map(shifted));
        for (first, line) in self.skipped_lines.iter_mut().zip(block.skipped_lines) {
            *first = first.or(line.map(|line| *lines + line));
        }
        *lines += block.lines;
        self.unfinished = block.unfinished;
        let vertices = whole.lengths().into_iter().fold(0, usize::max);
        limits::check_model(whole.triangle_count(), vertices)
            .map_err(|cause| source.diagnostic(cause))
    }

    /// Checks that the file has a position and that every index is in range, then triangulates the
    /// concave polygons.
    pub fn finish(&mut self, source: &Source, importer: &mut Importer) -> Result<(), Diagnostic> {
        let geometry = &self.geometry;
        for (list, length) in geometry.lengths().into_iter().enumerate() {
            let Extent { needed, written, line } = geometry.indices[list].forward;
            // Some exporters index normals or texture coordinates, and write none.
            if needed > length as i64 {
                let diagnostic =
                    out_of_range(source, list, written, length as i64).on_line(line + 1);
                if list == 0 || length > 0 {
                    return Err(diagnostic);
                }
                importer.warn(diagnostic);
            }
        }
        if geometry.positions.is_empty() {
            return Err(
                source.diagnostic("no vertices or faces: the file is cut off, or is not OBJ")
            );
        }
        if geometry.triangle_count() == 0 && !geometry.uvs.is_empty() {
            return Err(source.diagnostic("texture coordinates but no faces: the file is cut off"));
        }
        if self.unfinished && geometry.has_unused_positions() {
            let cause = "the file may be cut off: it ends without a line break, on unused vertices";
            importer.warn(source.diagnostic(cause).on_line(self.lines + 1));
        }
        for (skipped, line) in Skipped::ALL.into_iter().zip(self.skipped_lines) {
            if let Some(line) = line {
                importer.warn(source.diagnostic(skipped.cause()).on_line(line + 1));
            }
        }
        self.triangulate_polygons();
        Ok(())
    }

    fn triangulate_polygons(&mut self) {
        let Elements { positions, indices, polygons, .. } = &mut self.geometry;
        let mut triangulator = Triangulator::default();
        let (mut outline, mut corners) = (Vec::new(), Vec::new());
        let polygons = std::mem::take(polygons);
        for fan in polygons {
            let fan = fan.start as usize..fan.end as usize;
            outline.clear();
            let around = outline_of(&indices[0].triangles[fan.clone()]);
            outline.extend(around.map(|index| positions[index as usize]));
            let Some(triangulation) = triangulator.triangulate(&outline) else { continue };
            for fan in indices.iter_mut().filter_map(|list| list.triangles.get_mut(fan.clone())) {
                corners.clear();
                corners.extend(outline_of(fan));
                for (triangle, triangulation) in fan.iter_mut().zip(triangulation) {
                    *triangle = triangulation.map(|corner| corners[corner as usize]);
                }
            }
        }
    }
}

fn outline_of(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]))
}

fn out_of_range(source: &Source, list: usize, index: i64, length: i64) -> Diagnostic {
    let name = LIST_NAMES[list];
    source.diagnostic(format_args!("{name} index {index} is out of range: there are {length}"))
}
