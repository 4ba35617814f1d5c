//! Welds all of a scene's triangles into one indexed mesh.
//!
//! STL repeats each vertex, and other formats split vertices at seams, so topology means nothing
//! until coincident vertices are merged.

use glam::DVec3;

use super::extent::{Extent, PlacedGeometry};
use crate::geometry::Welder;

/// Vertices closer than this fraction of the longest side are merged. It is about four times the
/// precision of an `f32`, so that rounding is welded and a real crack is not.
const TOLERANCE: f64 = 5e-7;

#[derive(Default)]
pub struct Surface {
    pub points: Vec<DVec3>,
    /// The triangles that welding did not collapse. Those of mirrored parts have their winding
    /// restored.
    pub triangles: Vec<[u32; 3]>,
    /// The index of the part that each triangle came from.
    pub parts: Vec<u32>,
    pub area: f64,
}

impl Surface {
    pub fn weld(parts: &[PlacedGeometry]) -> Self {
        let solids = || parts.iter().filter(|part| part.geometry.as_mesh().is_some());
        let mut surface = Self::default();
        let Some(extent) = Extent::of(solids().flat_map(PlacedGeometry::points)) else {
            return surface;
        };
        let mut welder = Welder::new(extent.min, extent.max, TOLERANCE);
        for (part, number) in solids().zip(0..) {
            let vertices: Vec<u32> = part.points().map(|point| welder.vertex(point)).collect();
            let is_mirrored = part.transform.matrix3.determinant() < 0.0;
            for triangle in part.geometry.triangles() {
                let [a, b, c] = triangle.map(|index| vertices[index as usize]);
                if a != b && b != c && c != a {
                    surface.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
                    surface.parts.push(number);
                }
            }
        }
        surface.points = welder.points;
        surface.area =
            (0..surface.triangles.len()).fold(0.0, |sum, face| sum + surface.area_of(face));
        surface
    }

    pub fn corners(&self, face: usize) -> [DVec3; 3] {
        self.triangles[face].map(|vertex| self.points[vertex as usize])
    }

    pub fn area_of(&self, face: usize) -> f64 {
        let [a, b, c] = self.corners(face);
        (b - a).cross(c - a).length() / 2.0
    }

    /// The start and end vertices of half-edge `3 * face + corner`, which leaves that corner.
    pub fn endpoints(&self, half_edge: u32) -> [u32; 2] {
        let triangle = self.triangles[half_edge as usize / 3];
        let corner = half_edge as usize % 3;
        [triangle[corner], triangle[(corner + 1) % 3]]
    }
}
