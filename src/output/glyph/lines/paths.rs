//! Following edges from corner to corner into long paths.

use glam::{IVec2, ivec2};

use super::edges::Edges;
use super::gauge::Kind;
use crate::render::Density;

const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const DIAGONALS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];

#[derive(Default)]
pub struct Tracer {
    path: Vec<IVec2>,
}

impl Tracer {
    /// Uses up the edges, and gives `draw` each path, the most telling kinds first.
    pub fn follow(
        &mut self,
        edges: &mut Edges,
        density: Density,
        mut draw: impl FnMut(Kind, &[IVec2]),
    ) {
        for kind in [Kind::Outline, Kind::Form, Kind::Marking] {
            let mut index = 0;
            while let Some(corner) = edges.corner(index) {
                index += 1;
                if STEPS[..2].iter().all(|&step| edges.kind(corner, step) != Some(kind)) {
                    continue;
                }
                self.path.clear();
                self.path.push(corner);
                self.extend(edges, kind, density);
                self.path.reverse();
                self.extend(edges, kind, density);
                draw(kind, &self.path);
            }
        }
    }

    /// Goes as straight as it can at a fork, and leaps a gap of one sample.
    fn extend(&mut self, edges: &mut Edges, kind: Kind, density: Density) {
        while let Some(&end) = self.path.last() {
            let heading = end - self.path[self.path.len().saturating_sub(density.down + 1)];
            let onward = |from: IVec2| {
                let open = STEPS.into_iter().filter(|&step| edges.kind(from, step) == Some(kind));
                open.max_by_key(|step| step.dot(heading)).map(|step| (from, step))
            };
            let leap = || {
                let ahead = STEPS.into_iter().chain(DIAGONALS).filter(|gap| gap.dot(heading) >= 0);
                ahead.filter_map(|gap| onward(end + gap)).find(|(_, step)| step.dot(heading) >= 0)
            };
            let Some((from, step)) = onward(end).or_else(|| (kind != Kind::Outline).then(leap)?)
            else {
                return;
            };
            edges.remove(from, step);
            self.path.push(from + step);
        }
    }
}
