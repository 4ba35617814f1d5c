//! Cross sections: a plane is intersected with each triangle, and the closed outlines are capped.
//!
//! The meshes themselves are not cut; the renderer clips them at each pixel.

#[cfg(feature = "app")]
mod cap;
#[cfg(test)]
mod tests;

/// Only the application cuts scenes, so a library is spared the tessellator.
#[cfg(not(feature = "app"))]
mod cap {
    use glam::Vec3;

    use crate::geometry::Mesh;

    pub fn fill(segments: &[[Vec3; 2]], _: Vec3, _: f32) -> (Mesh, Vec<[Vec3; 2]>) {
        (Mesh::default(), segments.to_vec())
    }
}

use glam::{DVec3, Vec3};

use crate::geometry::{Axes, Axis, Bounds, Geometry, Instance};

/// What lies within this share of the scene's size beyond the plane is kept, so that a face which
/// lies in the plane is whole.
const TOLERANCE: f32 = 1e-4;

/// An axis-aligned plane in the file's own coordinates. Whatever lies at greater values is cut
/// away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub axis: Axis,
    pub value: f64,
}

impl Plane {
    /// Returns the unit vector in the world that points towards what is cut away.
    pub fn normal(self, axes: Axes) -> Vec3 {
        (axes.up.upright() * Vec3::AXES[self.axis as usize]).round()
    }
}

/// A cut through geometry, in world coordinates.
#[derive(Clone, Debug)]
pub struct Section {
    /// The unit normal, which points towards what is cut away.
    pub normal: Vec3,
    /// Points are kept up to this distance along the normal.
    pub limit: f32,
    /// The segments in which the plane meets the surface.
    pub outline: Vec<[Vec3; 2]>,
    /// The cap, which fills the outlines that close.
    pub cap: Geometry,
    /// The segments of the outlines that do not close.
    pub open_outline: Vec<[Vec3; 2]>,
}

impl Section {
    /// Cuts the instances, which stand in a world with these axes.
    pub fn new<'a>(
        instances: impl Iterator<Item = Instance<'a>>,
        scene_size: f32,
        axes: Axes,
        plane: Plane,
    ) -> Self {
        let normal = plane.normal(axes);
        let offset = (plane.value - axes.origin.dot(DVec3::AXES[plane.axis as usize])) as f32;

        let limit = offset + scene_size * TOLERANCE;
        let is_crossed =
            |bounds: Bounds| (bounds.min.dot(normal) > limit) != (bounds.max.dot(normal) > limit);

        // Interpolating from the kept end makes both triangles at an edge find exactly the same
        // point.
        let crossing = |kept: Vec3, cut: Vec3| {
            let share = (offset - kept.dot(normal)) / (cut - kept).dot(normal);
            let point = kept.lerp(cut, share.max(0.0));
            point + normal * (offset - point.dot(normal))
        };
        let mut segments = Vec::new();
        let mut cut = |cluster: Instance| {
            let is_mirrored = cluster.transform.matrix3.determinant() < 0.0;
            for [a, b, c] in cluster.triangles() {
                let mut ends = [None; 2];
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    match (from.dot(normal) > limit, to.dot(normal) > limit) {
                        (false, true) => ends[usize::from(is_mirrored)] = Some(crossing(from, to)),
                        (true, false) => ends[usize::from(!is_mirrored)] = Some(crossing(to, from)),
                        _ => {}
                    }
                }
                if let [Some(from), Some(to)] = ends {
                    segments.push([from, to]);
                }
            }
        };
        for instance in instances {
            instance.query(is_crossed, None, &mut cut);
        }
        let (cap, open_outline) = cap::fill(&segments, normal, offset);
        Self { normal, limit, outline: segments, cap: Geometry::Mesh(cap), open_outline }
    }

    /// Returns the part of a segment that the section keeps.
    pub fn clip(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let [first, last] = ends.map(|end| end.dot(self.normal) - self.limit);
        let crossing = || ends[0].lerp(ends[1], first / (first - last));
        match (first <= 0.0, last <= 0.0) {
            (true, true) => Some(ends),
            (true, false) => Some([ends[0], crossing()]),
            (false, true) => Some([crossing(), ends[1]]),
            (false, false) => None,
        }
    }

    pub fn cuts_away(&self, point: Vec3) -> bool {
        self.clip([point; 2]).is_none()
    }
}
