//! Joins parsed blocks into a whole file, and checks what no block can check alone.

use super::block::{Block, Elements, Marker, Omission, UNCOLORED};
use super::indices::Reach;
use crate::import::polygon::Cutter;
use crate::import::{Diagnostic, Importer, Source, limits};

const LIST_NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub struct Document {
    pub geometry: Elements,
    pub markers: Vec<Marker>,
    omissions: [Option<usize>; Omission::ALL.len()],
    lines: usize,
    unfinished: bool,
}

impl Document {
    pub fn append(&mut self, block: Block, source: &Source) -> Result<(), Diagnostic> {
        let Self { geometry: whole, lines, .. } = self;
        let mut added = block.geometry;
        if let Some(cause) = block.fault {
            return Err(source.problem(cause).on_line(*lines + block.lines + 1));
        }

        let (triangles, listed) = (whole.triangle_count(), whole.listed());
        for (list, indices) in added.indices.into_iter().enumerate() {
            let Reach { needed, written, line } = indices.backward;
            if needed > listed[list] as i64 {
                let before = listed[list] as i64 - written - needed;
                return Err(out_of_range(source, list, written, before).on_line(*lines + line + 1));
            }
            whole.indices[list].append(indices, triangles, listed[list], *lines);
        }
        if !added.colors.is_empty() {
            whole.colors.resize(whole.positions.len(), UNCOLORED);
            whole.colors.append(&mut added.colors);
        }
        whole.positions.append(&mut added.positions);
        whole.uvs.append(&mut added.uvs);
        whole.normals.append(&mut added.normals);
        let shift = triangles as u32;
        whole.polygons.extend(added.polygons.iter().map(|fan| fan.start + shift..fan.end + shift));

        let shifted = |marker: Marker| Marker { triangle: triangles + marker.triangle, ..marker };
        self.markers.extend(block.markers.into_iter().map(shifted));
        for (first, line) in self.omissions.iter_mut().zip(block.omissions) {
            *first = first.or(line.map(|line| *lines + line));
        }
        *lines += block.lines;
        self.unfinished = block.unfinished;
        let vertices = whole.listed().into_iter().fold(0, usize::max);
        limits::check_model(whole.triangle_count(), vertices).map_err(|cause| source.problem(cause))
    }

    /// Afterwards there is a position, every index is in range, and polygons are properly cut.
    pub fn finish(&mut self, source: &Source, importer: &mut Importer) -> Result<(), Diagnostic> {
        let geometry = &self.geometry;
        for (list, listed) in geometry.listed().into_iter().enumerate() {
            let Reach { needed, written, line } = geometry.indices[list].forward;
            // Some exporters index normals or texture coordinates, and write none.
            if needed > listed as i64 {
                let problem = out_of_range(source, list, written, listed as i64).on_line(line + 1);
                if list == 0 || listed > 0 {
                    return Err(problem);
                }
                importer.warn(problem);
            }
        }
        if geometry.positions.is_empty() {
            return Err(source.problem("no vertices or faces: the file is cut off, or is not OBJ"));
        }
        if geometry.triangle_count() == 0 && !geometry.uvs.is_empty() {
            return Err(source.problem("texture coordinates but no faces: the file is cut off"));
        }
        if self.unfinished && geometry.has_unused_positions() {
            let cause = "the file may be cut off: it ends without a line break, on unused vertices";
            importer.warn(source.problem(cause).on_line(self.lines + 1));
        }
        for (omission, line) in Omission::ALL.into_iter().zip(self.omissions) {
            if let Some(line) = line {
                importer.warn(source.problem(omission.cause()).on_line(line + 1));
            }
        }
        self.cut_polygons();
        Ok(())
    }

    fn cut_polygons(&mut self) {
        let Elements { positions, indices, polygons, .. } = &mut self.geometry;
        let mut cutter = Cutter::default();
        let (mut outline, mut corners) = (Vec::new(), Vec::new());
        for fan in std::mem::take(polygons) {
            let fan = fan.start as usize..fan.end as usize;
            outline.clear();
            let around = outline_of(&indices[0].triangles[fan.clone()]);
            outline.extend(around.map(|index| positions[index as usize]));
            let Some(cut) = cutter.cut(&outline) else { continue };
            for fan in indices.iter_mut().filter_map(|list| list.triangles.get_mut(fan.clone())) {
                corners.clear();
                corners.extend(outline_of(fan));
                for (triangle, cut) in fan.iter_mut().zip(cut) {
                    *triangle = cut.map(|corner| corners[corner as usize]);
                }
            }
        }
    }
}

fn outline_of(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]))
}

fn out_of_range(source: &Source, list: usize, index: i64, listed: i64) -> Diagnostic {
    let name = LIST_NAMES[list];
    source.problem(format_args!("{name} index {index} is out of range: there are {listed}"))
}
