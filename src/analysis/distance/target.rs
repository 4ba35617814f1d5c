//! The triangles or points that distances are measured from and to.

use glam::Vec3;

use crate::analysis::search_tree::{Crossing, SearchTree};
use crate::analysis::{Inspection, PlacedGeometry};
use crate::geometry::Bounds;

/// A point within this share of the last one's distance takes the same nearest triangle. On a smooth
/// surface that errs by at most half of its square, and spares the slowest searches.
const REUSE: f32 = 0.1;
/// Rays that tell inside from outside run along no axis or diagonal, where edges tend to lie.
const OBLIQUE: Vec3 = Vec3::new(0.360_2, 0.479_7, 0.800_1);

pub struct DistanceTarget {
    pub(super) triangles: SearchTree<3>,
    pub(super) points: SearchTree<1>,
    /// The corners of the triangles.
    pub(super) vertices: Vec<Vec3>,
    pub bounds: Bounds,
}

/// How the crossings of a ray tell that it starts inside a closed surface.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InsideTest {
    /// It leaves more often than it enters, or less. That holds where solids overlap.
    Winding,
    /// It crosses an odd number of times. That holds where faces are flipped.
    Parity,
}

impl InsideTest {
    /// Returns `None` for a surface that has no inside.
    pub fn of(inspection: &Inspection) -> Option<Self> {
        let is_wound_alike = inspection.flaws.flipped_faces.triangles().is_empty();
        inspection.volume.map(|_| if is_wound_alike { Self::Winding } else { Self::Parity })
    }
}

impl DistanceTarget {
    /// Returns `None` if the parts have neither triangles nor points.
    pub fn of(parts: &[PlacedGeometry]) -> Option<Self> {
        let (mut triangles, mut points, mut vertices) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            let placed = part.points().map(|point| point.as_vec3());
            let Some(mesh) = part.geometry.as_mesh() else {
                points.extend(placed.map(|point| [point]));
                continue;
            };
            let placed: Vec<Vec3> = placed.collect();
            triangles
                .extend(mesh.triangles.iter().map(|it| it.map(|vertex| placed[vertex as usize])));
            let mut is_used = vec![false; placed.len()];
            mesh.triangles
                .as_flattened()
                .iter()
                .for_each(|&vertex| is_used[vertex as usize] = true);
            vertices.extend(placed.into_iter().zip(is_used).filter(|it| it.1).map(|it| it.0));
        }
        let bounds = Bounds::of(vertices.iter().chain(points.as_flattened()).copied());
        let (triangles, points) = (SearchTree::new(triangles), SearchTree::new(points));
        (!bounds.is_empty()).then_some(Self { triangles, points, vertices, bounds })
    }

    pub fn has_triangles(&self) -> bool {
        !self.triangles.primitives.is_empty()
    }

    /// Returns the distance below which there is only the rounding of coordinates.
    pub fn noise(&self) -> f32 {
        self.bounds.min.abs().max(self.bounds.max.abs()).max_element() * 2.0 * f32::EPSILON
    }

    pub fn probe(&self) -> Probe<'_> {
        Probe {
            target: self,
            nearest: [0; 2],
            last: (Vec3::ZERO, 0.0),
            last_signed: (Vec3::ZERO, 0.0),
            crossings: Vec::new(),
        }
    }
}

/// Measures distances to a target. It is quickest where each point lies near the one before.
pub struct Probe<'a> {
    target: &'a DistanceTarget,
    /// The triangle and the point that the last search found.
    pub(super) nearest: [usize; 2],
    /// The point of that search, and its distance.
    last: (Vec3, f32),
    /// The point of the last ray, and its signed distance.
    last_signed: (Vec3, f32),
    crossings: Vec<Crossing>,
}

impl Probe<'_> {
    pub fn distance(&mut self, point: Vec3) -> f32 {
        let distance = self.search(point, 0.0);
        self.last = (point, if distance > self.target.noise() { distance } else { 0.0 });
        self.last.1
    }

    /// Returns the distance if it exceeds `limit`. That is quick to rule out.
    pub fn distance_above(&mut self, point: Vec3, limit: f32) -> Option<f32> {
        // The search moves on from the triangle that the last exact one found.
        self.last.1 = 0.0;
        let limit = limit.max(self.target.noise());
        Some(self.search(point, limit)).filter(|&distance| distance > limit)
    }

    fn search(&mut self, point: Vec3, enough: f32) -> f32 {
        let DistanceTarget { triangles, points, .. } = self.target;
        let [mut to_triangle, mut to_point] = [f32::INFINITY; 2];
        if !triangles.primitives.is_empty() {
            (self.nearest[0], to_triangle) = triangles.nearest(point, self.nearest[0], enough);
        }
        if !points.primitives.is_empty() {
            (self.nearest[1], to_point) = points.nearest(point, self.nearest[1], enough);
        }
        to_triangle.min(to_point)
    }

    /// Whether the last search was made near enough to serve for `point` too.
    pub(super) fn covers(&self, point: Vec3) -> bool {
        self.target.has_triangles() && point.distance(self.last.0) < self.last.1 * REUSE
    }

    /// Returns the distance, or a little more.
    pub fn estimate(&mut self, point: Vec3) -> f32 {
        if self.covers(point) { self.bound(&[point]) } else { self.distance(point) }
    }

    /// Returns a distance that nothing between the corners exceeds. The distance to one triangle or
    /// point is convex, so it is greatest at a corner.
    pub(super) fn bound(&self, corners: &[Vec3]) -> f32 {
        fn farthest<const N: usize>(tree: &SearchTree<N>, index: usize, corners: &[Vec3]) -> f32 {
            if tree.primitives.is_empty() {
                return f32::INFINITY;
            }
            corners.iter().map(|&corner| tree.distance_squared(index, corner)).fold(0.0, f32::max)
        }
        let to_triangle = farthest(&self.target.triangles, self.nearest[0], corners);
        to_triangle.min(farthest(&self.target.points, self.nearest[1], corners)).sqrt()
    }

    /// Returns the estimate, which is negative inside the target.
    pub fn signed(&mut self, point: Vec3, test: InsideTest) -> f32 {
        let distance = self.estimate(point);
        // No surface passes between two points that are nearer to each other than one is to it.
        if distance > 0.0
            && point.distance(self.last_signed.0) >= self.last_signed.1.abs() * (1.0 - 2.0 * REUSE)
        {
            self.target.triangles.cast(point, OBLIQUE, &mut self.crossings);
            let is_inside = match test {
                InsideTest::Winding => {
                    self.crossings.iter().map(|it| it.cosine.signum()).sum::<f32>() != 0.0
                }
                InsideTest::Parity => self.crossings.len() % 2 == 1,
            };
            self.last_signed = (point, if is_inside { -distance } else { distance });
        }
        distance.copysign(self.last_signed.1) + 0.0
    }
}
