//! All of a scene's triangles, over vertices that are shared wherever they coincide.

use std::iter;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::{Extent, Part};

/// Vertices closer than this share of the longest side are one. It is a few steps of an `f32`.
const TOLERANCE: f64 = 5e-7;
/// In tolerances: wide enough that most vertices need look in their own cell only.
const CELL_WIDTH: f64 = 16.0;

#[derive(Default)]
pub struct Surface {
    pub points: Vec<DVec3>,
    /// Without those that welding has collapsed. Mirrored ones are wound as their originals are.
    pub triangles: Vec<[u32; 3]>,
    /// Of each triangle.
    pub parts: Vec<u32>,
    pub area: f64,
}

struct Welder {
    tolerance: f64,
    corner: DVec3,
    points: Vec<DVec3>,
    /// A cell's points form a chain, from the latest to the earliest.
    latest: FxHashMap<IVec3, u32>,
    earlier: Vec<Option<u32>>,
}

impl Surface {
    pub fn weld(parts: &[Part]) -> Self {
        let solids = || parts.iter().filter(|part| !part.mesh.is_cloud());
        let mut surface = Self::default();
        let Some(extent) = Extent::of(solids().flat_map(Part::points)) else { return surface };
        let mut welder = Welder::new(extent);
        for (part, number) in solids().zip(0..) {
            let vertices: Vec<u32> = part.points().map(|point| welder.vertex(point)).collect();
            let is_mirrored = part.pose.matrix3.determinant() < 0.0;
            for triangle in &part.mesh.triangles {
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

    /// The ends of a side, which is numbered by the corner that it leaves: three to a triangle.
    pub fn ends(&self, side: u32) -> [u32; 2] {
        let (triangle, corner) = (self.triangles[side as usize / 3], side as usize % 3);
        [triangle[corner], triangle[(corner + 1) % 3]]
    }
}

impl Welder {
    fn new(Extent { min, max }: Extent) -> Self {
        let tolerance = ((max - min).max_element() * TOLERANCE).max(f64::MIN_POSITIVE);
        // Flat sides at round coordinates then lie in the middle of their cells.
        let corner = min - tolerance * CELL_WIDTH / 2.0;
        Self {
            tolerance,
            corner,
            points: Vec::new(),
            latest: FxHashMap::default(),
            earlier: Vec::new(),
        }
    }

    fn vertex(&mut self, point: DVec3) -> u32 {
        self.find(point).unwrap_or_else(|| {
            let vertex = self.points.len() as u32;
            self.points.push(point);
            self.earlier.push(self.latest.insert(self.cell(point), vertex));
            vertex
        })
    }

    fn find(&self, point: DVec3) -> Option<u32> {
        let (low, high) = (self.cell(point - self.tolerance), self.cell(point + self.tolerance));
        let is_near =
            |&vertex: &u32| self.points[vertex as usize].abs_diff_eq(point, self.tolerance);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let latest = self.latest.get(&IVec3::new(x, y, z)).copied();
                    let mut chain = iter::successors(latest, |&it| self.earlier[it as usize]);
                    if let Some(vertex) = chain.find(is_near) {
                        return Some(vertex);
                    }
                }
            }
        }
        None
    }

    fn cell(&self, point: DVec3) -> IVec3 {
        ((point - self.corner) / (self.tolerance * CELL_WIDTH)).as_ivec3()
    }
}
