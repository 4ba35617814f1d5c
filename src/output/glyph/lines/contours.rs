//! Contour tracing: links edges, corner to corner, into paths that are as long as possible.

use glam::{IVec2, ivec2};

use super::edges::{EdgeKind, EdgeMap};
use crate::render::CellSize;

const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const DIAGONALS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];

#[derive(Default)]
pub struct ContourTracer {
    path: Vec<IVec2>,
}

impl ContourTracer {
    /// Consumes the edges and passes each path to `draw`, the kinds of highest priority first.
    pub fn trace(
        &mut self,
        edges: &mut EdgeMap,
        cell_size: CellSize,
        mut draw: impl FnMut(EdgeKind, &[IVec2]),
    ) {
        for kind in [EdgeKind::Silhouette, EdgeKind::Crease, EdgeKind::Color] {
            let mut index = 0;
            while let Some(corner) = edges.corner(index) {
                index += 1;
                if STEPS[..2].iter().all(|&step| edges.kind(corner, step) != Some(kind)) {
                    continue;
                }
                self.path.clear();
                self.path.push(corner);
                self.extend(edges, kind, cell_size);
                self.path.reverse();
                self.extend(edges, kind, cell_size);
                draw(kind, &self.path);
            }
        }
    }

    /// Extends the path from its last point. It takes the straightest branch at a fork, and bridges
    /// a gap of one sample in anything but a silhouette.
    fn extend(&mut self, edges: &mut EdgeMap, kind: EdgeKind, cell_size: CellSize) {
        while let Some(&end) = self.path.last() {
            let heading = end - self.path[self.path.len().saturating_sub(cell_size.height + 1)];
            let onward = |from: IVec2| {
                let open = STEPS.into_iter().filter(|&step| edges.kind(from, step) == Some(kind));
                open.max_by_key(|step| step.dot(heading)).map(|step| (from, step))
            };
            let bridge_gap = || {
                let ahead = STEPS.into_iter().chain(DIAGONALS).filter(|gap| gap.dot(heading) >= 0);
                ahead.filter_map(|gap| onward(end + gap)).find(|(_, step)| step.dot(heading) >= 0)
            };
            let mut next = onward(end);
            if next.is_none() && kind != EdgeKind::Silhouette {
                next = bridge_gap();
            }
            let Some((from, step)) = next else { return };
            edges.remove(from, step);
            self.path.push(from + step);
        }
    }
}
