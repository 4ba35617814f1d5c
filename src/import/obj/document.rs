//! Joins parsed blocks in the file's order, and does what no block can do alone: it checks the
//! range of indices, triangulates concave polygons, and drops what uses a vertex with no position.

use super::block::{Block, Elements, Marker, NO_COLOR, Primitive, Skipped};
use super::indices::Extent;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::source::Source;
use crate::import::triangulate::Triangulator;
use crate::import::{limits, reindex};

const LIST_NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub struct Document {
    pub geometry: Elements,
    pub markers: Vec<Marker>,
    skipped_lines: [Option<usize>; Skipped::ALL.len()],
    non_finite: NonFinite,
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

        let counts @ [triangles, segments, points] = whole.counts();
        let lengths = whole.lengths();
        for (list, Extent { needed, written, line }) in extents(&added, Direction::Backward) {
            if needed > lengths[list] as i64 {
                let before = lengths[list] as i64 - written - needed;
                return Err(out_of_range(source, list, written, before).on_line(*lines + line + 1));
            }
        }
        for (list, indices) in added.indices.into_iter().enumerate() {
            whole.indices[list].append(indices, triangles, lengths[list], *lines);
        }
        whole.segments.append(added.segments, segments, lengths[0], *lines);
        whole.points.append(added.points, points, lengths[0], *lines);
        if !added.colors.is_empty() {
            whole.colors.resize(whole.positions.len(), NO_COLOR);
            whole.colors.append(&mut added.colors);
        }
        whole.positions.append(&mut added.positions);
        whole.uvs.append(&mut added.uvs);
        whole.normals.append(&mut added.normals);
        let shift = triangles as u32;
        whole.polygons.extend(added.polygons.iter().map(|fan| fan.start + shift..fan.end + shift));

        let shifted = |marker: Marker| Marker {
            start: std::array::from_fn(|kind| counts[kind] + marker.start[kind]),
            ..marker
        };
        self.markers.extend(block.markers.into_iter().map(shifted));
        for (first, line) in self.skipped_lines.iter_mut().zip(block.skipped_lines) {
            *first = first.or(line.map(|line| *lines + line));
        }
        self.non_finite.append(&block.non_finite, *lines);
        *lines += block.lines;
        self.unfinished = block.unfinished;
        let [triangles, segments, points] = whole.counts();
        let vertices = whole.lengths().into_iter().fold(points, usize::max);
        (limits::check_model(triangles, vertices).and(limits::check_segments(segments)))
            .map_err(|cause| source.diagnostic(cause))
    }

    /// Checks that the file has a position and that every index is in range, and leaves only
    /// primitives that can be drawn.
    pub fn finish(&mut self, source: &Source, importer: &mut Importer) -> Result<(), Diagnostic> {
        let geometry = &self.geometry;
        for (list, Extent { needed, written, line }) in extents(geometry, Direction::Forward) {
            let length = geometry.lengths()[list];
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
        if geometry.counts() == [0; 3] && !geometry.uvs.is_empty() {
            return Err(source.diagnostic("texture coordinates but no faces: the file is cut off"));
        }
        if self.unfinished && geometry.has_unused_positions(&Primitive::ALL) {
            let cause = "the file may be cut off: it ends without a line break, on unused vertices";
            importer.warn(source.diagnostic(cause).on_line(self.lines + 1));
        }
        for (skipped, line) in Skipped::ALL.into_iter().zip(self.skipped_lines) {
            if let Some(line) = line {
                importer.warn(source.diagnostic(skipped.cause()).on_line(line + 1));
            }
        }
        // A plain cloud needs no indices, so it stays without primitives.
        let has_gaps = self.non_finite.count(Omitted::Vertex) > 0;
        if let [0, segments, 0] = geometry.counts()
            && (segments > 0 || has_gaps)
        {
            self.add_cloud();
        }
        self.triangulate_polygons();
        if has_gaps {
            self.omit_non_finite();
            if self.geometry.counts() == [0; 3]
                && let Some(error) = self.non_finite.nothing_left(source)
            {
                return Err(error);
            }
        }
        self.geometry.polygons = Vec::new();
        self.non_finite.warn(source, importer);
        Ok(())
    }

    /// Makes points of the vertices that nothing uses. They belong to no group.
    fn add_cloud(&mut self) {
        let Elements { positions, segments, points, .. } = &mut self.geometry;
        let cloud = reindex::cloud_beside(&segments.primitives, positions.len());
        points.primitives = cloud.into_iter().map(|index| [index]).collect();
        for marker in &mut self.markers {
            marker.start[Primitive::Point as usize] = points.primitives.len();
        }
    }

    /// Drops the primitives that use a vertex which is NaN or infinite.
    fn omit_non_finite(&mut self) {
        let Elements { positions, indices, polygons, segments, points, .. } = &mut self.geometry;
        let is_finite =
            |corners: &[u32]| corners.iter().all(|&it| positions[it as usize].is_finite());
        let mut is_kept: [Vec<bool>; 3] = [
            indices[0].primitives.iter().map(|it| is_finite(it)).collect(),
            segments.primitives.iter().map(|it| is_finite(it)).collect(),
            points.primitives.iter().map(|it| is_finite(it)).collect(),
        ];
        let [triangle_flags, segment_flags, point_flags] = &mut is_kept;
        // A polygon goes as a whole, and counts once.
        let mut further_triangles = 0;
        for fan in polygons.iter() {
            let flags = &mut triangle_flags[fan.start as usize..fan.end as usize];
            if flags.contains(&false) {
                flags.fill(false);
                further_triangles += flags.len() - 1;
            }
        }
        for list in indices {
            reindex::retain(&mut list.primitives, triangle_flags);
        }
        reindex::retain(&mut segments.primitives, segment_flags);
        reindex::retain(&mut points.primitives, point_flags);

        let omitted = |flags: &[bool]| flags.iter().filter(|&&is_kept| !is_kept).count();
        self.non_finite.add(Omitted::Face, omitted(triangle_flags) - further_triangles);
        self.non_finite.add(Omitted::Segment, omitted(segment_flags));
        for (kind, flags) in is_kept.iter().enumerate() {
            let (mut passed, mut shift) = (0, 0);
            for Marker { start, .. } in &mut self.markers {
                shift += omitted(&flags[passed..start[kind]]);
                passed = start[kind];
                start[kind] -= shift;
            }
        }
    }

    fn triangulate_polygons(&mut self) {
        let Elements { positions, indices, polygons, .. } = &mut self.geometry;
        let mut triangulator = Triangulator::default();
        let (mut outline, mut corners) = (Vec::new(), Vec::new());
        let has_gaps = self.non_finite.count(Omitted::Vertex) > 0;
        for fan in polygons.iter() {
            let fan = fan.start as usize..fan.end as usize;
            outline.clear();
            let around = outline_of(&indices[0].primitives[fan.clone()]);
            outline.extend(around.map(|index| positions[index as usize]));
            if has_gaps && !outline.iter().all(|point| point.is_finite()) {
                continue;
            }
            let Some(triangulation) = triangulator.triangulate(&outline) else { continue };
            for fan in indices.iter_mut().filter_map(|list| list.primitives.get_mut(fan.clone())) {
                corners.clear();
                corners.extend(outline_of(fan));
                for (triangle, triangulation) in fan.iter_mut().zip(triangulation) {
                    *triangle = triangulation.map(|corner| corners[corner as usize]);
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// Lists how far each set of indices reaches, with the number of the list that it points into.
fn extents(elements: &Elements, direction: Direction) -> [(usize, Extent); 5] {
    let Elements { indices: [positions, uvs, normals], segments, points, .. } = elements;
    [
        (0, positions.forward, positions.backward),
        (0, segments.forward, segments.backward),
        (0, points.forward, points.backward),
        (1, uvs.forward, uvs.backward),
        (2, normals.forward, normals.backward),
    ]
    .map(|(list, forward, backward)| match direction {
        Direction::Forward => (list, forward),
        Direction::Backward => (list, backward),
    })
}

fn outline_of(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]))
}

fn out_of_range(source: &Source, list: usize, index: i64, length: i64) -> Diagnostic {
    let name = LIST_NAMES[list];
    source.diagnostic(format_args!("{name} index {index} is out of range: there are {length}"))
}
