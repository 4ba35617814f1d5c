//! Geometry placed in a file's axes, and its bounding box, both in double precision.

use glam::{DAffine3, DVec3, Vec3};

use crate::geometry::SharedGeometry;

/// An axis-aligned bounding box in double precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: DVec3,
    pub max: DVec3,
}

/// Geometry with its transform to the file's axes, in which measurements keep their precision.
pub struct PlacedGeometry {
    pub geometry: SharedGeometry,
    pub transform: DAffine3,
}

impl Extent {
    /// Returns the box around the parts, which costs far less than a whole inspection.
    pub fn of_parts(parts: &[PlacedGeometry]) -> Option<Self> {
        Self::of(parts.iter().flat_map(PlacedGeometry::points))
    }

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let extents = points.into_iter().map(|point| Self { min: point, max: point });
        extents.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}

impl PlacedGeometry {
    pub fn points(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.geometry.positions().iter().map(|&point| self.place(point))
    }

    /// Gives the ends of each side of each triangle.
    pub(super) fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let positions = self.geometry.positions();
        self.geometry.triangles().iter().flat_map(move |triangle| {
            let [a, b, c] = triangle.map(|vertex| self.place(positions[vertex as usize]));
            [[a, b], [b, c], [c, a]]
        })
    }

    pub fn place(&self, point: Vec3) -> DVec3 {
        self.transform.transform_point3(point.as_dvec3())
    }
}
