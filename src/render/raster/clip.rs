//! Sutherland-Hodgman clipping of a triangle against the near plane and the guard band.
//!
//! The guard band makes this rare: a triangle that only crosses the picture's edge is not clipped.
//! Clipping is done in homogeneous coordinates, before the divide that fails behind the eye.

use glam::{DVec4, dvec4};

use super::batch::Batch;
use super::fill::{GUARD_BAND, ScreenVertex};

/// Each of the five planes adds at most one corner.
const MAX_CORNERS: usize = 8;

/// A convex polygon in homogeneous coordinates.
#[derive(Default)]
pub struct Polygon {
    corners: [DVec4; MAX_CORNERS],
    count: usize,
}

#[cold]
pub fn clipped(batch: &Batch, triangle: [u32; 3]) -> Polygon {
    let mut polygon = Polygon::default();
    for vertex in triangle {
        polygon.push((batch.to_pixels * batch.positions[vertex as usize].extend(1.0)).as_dvec4());
    }
    let guard_band = f64::from(GUARD_BAND);
    let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)]
        .map(|(x, y)| dvec4(x, y, 0.0, guard_band));
    polygon = polygon.clip(|corner| corner.w - f64::from(batch.near));
    for side in sides {
        polygon = polygon.clip(|corner| side.dot(corner));
    }
    polygon
}

impl Polygon {
    pub fn fan(&self) -> impl Iterator<Item = [ScreenVertex; 3]> {
        let corner = |index: usize| ScreenVertex::snap(self.corners[index].as_vec4());
        (2..self.count).map(move |last| [0, last - 1, last].map(corner))
    }

    /// Clips to the half-space in which `distance` is not negative.
    fn clip(&self, distance: impl Fn(DVec4) -> f64) -> Self {
        let mut kept = Self::default();
        for index in 0..self.count {
            let (from, to) = (self.corners[index], self.corners[(index + 1) % self.count]);
            let (from_inside, to_inside) = (distance(from) >= 0.0, distance(to) >= 0.0);
            if from_inside {
                kept.push(from);
            }
            if from_inside != to_inside {
                // Interpolating from the inside out makes both triangles on an edge cut it alike.
                let (inner, outer) = if from_inside { (from, to) } else { (to, from) };
                kept.push(inner.lerp(outer, distance(inner) / (distance(inner) - distance(outer))));
            }
        }
        kept
    }

    fn push(&mut self, corner: DVec4) {
        if self.count < MAX_CORNERS && corner.is_finite() {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }
}
