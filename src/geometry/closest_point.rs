//! Finds the point of a mesh or a cloud that is nearest to a given one.

use std::cell::Cell;

use glam::{Mat3, Vec3, vec3};

use super::{Bounds, SharedGeometry};

#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// The index of a triangle or a point.
    pub primitive: usize,
    /// The barycentric coordinates within a triangle.
    pub weights: Vec3,
}

impl SharedGeometry {
    /// Finds the nearest point that lies less than `reach` away.
    pub fn nearest(&self, to: Vec3, reach: f32) -> Option<Nearest> {
        let (least, mut nearest) = (Cell::new(reach * reach), None);
        let rank = |bounds: Bounds| {
            let square = to.distance_squared(to.max(bounds.min).min(bounds.max));
            (square < least.get()).then_some(square)
        };
        self.search(&rank, &mut |primitive| {
            let (weights, point) = match self.as_mesh().map(|mesh| mesh.corners(primitive)) {
                Some(corners) if rank(Bounds::of(corners)).is_none() => return,
                Some(corners @ [a, b, c]) => {
                    let weights = closest_on_triangle(to, corners);
                    (weights, a + Mat3::from_cols(Vec3::ZERO, b - a, c - a) * weights)
                }
                None => (Vec3::X, self.positions()[primitive]),
            };
            if to.distance_squared(point) < least.get() {
                least.set(to.distance_squared(point));
                nearest = Some(Nearest { primitive, weights });
            }
        });
        nearest
    }
}

/// Returns the barycentric coordinates of a triangle's nearest point. They are exactly zero for a vertex that has no
/// share in it, so they also tell whether it lies on a face, an edge or a corner.
#[inline]
pub fn closest_on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Vec3 {
    // Double precision keeps the fourth powers of lengths in range.
    let [ab, ac, ap] = [b, c, point].map(|it| (it - a).as_dvec3());
    let normal = ab.cross(ac);
    let [to_b, to_c] =
        [ap.cross(ac), ab.cross(ap)].map(|it| it.dot(normal) / normal.length_squared());
    if to_b > 0.0 && to_c > 0.0 && to_b + to_c < 1.0 {
        return vec3((1.0 - to_b - to_c) as f32, to_b as f32, to_c as f32);
    }
    let on_edge = |from: glam::DVec3, edge: glam::DVec3| {
        let share = (from.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        (from.distance_squared(edge * share), share as f32)
    };
    let [(first, u), (second, v), (third, w)] =
        [on_edge(ap, ab), on_edge(ap, ac), on_edge(ap - ab, ac - ab)];
    if first <= second && first <= third {
        vec3(1.0 - u, u, 0.0)
    } else if second <= third {
        vec3(1.0 - v, 0.0, v)
    } else {
        vec3(0.0, 1.0 - w, w)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_point_lies_on_the_face_an_edge_or_a_corner() {
        let corners = [Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0];
        for (point, weights) in [
            ([1.0, 2.0, 9.0], [0.25, 0.25, 0.5]),
            ([1.0, -5.0, 1.0], [0.75, 0.25, 0.0]),
            ([5.0, 5.0, 0.0], [0.0, 0.5, 0.5]),
            ([-1.0, 7.0, 2.0], [0.0, 0.0, 1.0]),
        ] {
            assert_eq!(closest_on_triangle(point.into(), corners), weights.into());
        }
        assert_eq!(closest_on_triangle(Vec3::X, [Vec3::Y; 3]), Vec3::X);
    }
}
