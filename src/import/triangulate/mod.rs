//! Triangulates polygons: a fan where that is correct, and otherwise ear clipping by `earcut`.
//!
//! Most polygons are convex and need only the cheap test for a fan, but a fan would cover the notch
//! of a concave one.

mod monotone;

use earcut::Earcut;
use glam::{DVec2, DVec3};

/// Ear clipping copes best with a faulty outline, but can take time by the square of its corners.
/// A polygon of more is cut into monotone pieces.
const MAX_EAR_CLIPPED: usize = 1000;

/// A polygon triangulator, which keeps its buffers from one polygon to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    indices: Vec<u32>,
}

impl Triangulator {
    /// Returns the n - 2 triangles of an outline of n corners, wound as it is, or `None` where a
    /// fan from its first corner is correct.
    pub fn triangulate(&mut self, outline: &[DVec3]) -> Option<&[[u32; 3]]> {
        let from_first = |point: DVec3| point - outline[0];
        let fan =
            outline[1..].windows(2).map(|pair| from_first(pair[0]).cross(from_first(pair[1])));
        let normal: DVec3 = fan.clone().sum();
        if fan.clone().all(|cross| cross.dot(normal) >= 0.0) {
            return None;
        }

        // Dropping an axis, unlike turning the plane, keeps corners that are in line exactly so.
        let dropped = normal.abs().max_position();
        let projected =
            outline.iter().map(|&it| [1, 2].map(|by| from_first(it)[(dropped + by) % 3]));
        if outline.len() <= MAX_EAR_CLIPPED {
            self.earcut.earcut(projected, &[], &mut self.indices);
        } else {
            let mirror = DVec2::new(normal[dropped].signum(), 1.0);
            let anticlockwise: Vec<DVec2> = projected.map(|it| DVec2::from(it) * mirror).collect();
            self.indices.clear();
            monotone::triangulate(&anticlockwise, &mut self.indices);
        }
        // Corners that add no area may have been left out.
        self.indices.resize(3 * (outline.len() - 2), 0);

        let triangles = self.indices.as_chunks_mut().0;
        for triangle in &mut *triangles {
            let [a, b, c] = triangle.map(|corner| outline[corner as usize]);
            if (b - a).cross(c - a).dot(normal) < 0.0 {
                triangle.swap(1, 2);
            }
        }
        Some(triangles)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_dart_keeps_its_area_and_winding_from_any_corner_and_side() {
        let mut dart = [(0., 0.), (2., 1.), (4., 0.), (2., 3.)].map(|(y, z)| dvec3(7.0, y, z));
        for side in [1.0, -1.0] {
            for _ in 0..4 {
                let mut triangulator = Triangulator::default();
                let triangles = triangulator.triangulate(&dart).unwrap_or(&[[0, 1, 2], [0, 2, 3]]);
                for triangle in triangles {
                    let [a, b, c] = triangle.map(|corner| dart[corner as usize]);
                    assert_eq!((b - a).cross(c - a).x / 2.0, 2.0 * side);
                }
                dart.rotate_left(1);
            }
            dart.reverse();
        }
    }
}
