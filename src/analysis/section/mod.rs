//! Cross sections: a plane is intersected with each triangle, and the closed outlines are capped.
//!
//! The meshes themselves are not cut; the renderer clips them at each pixel.

mod loops;
#[cfg(test)]
mod tests;

use glam::{DVec3, Vec3};

use self::loops::{FillRule, Loops};
use crate::geometry::{Axes, Axis, Bounds, Element, Geometry, Instance, Mesh};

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
    /// Moves a point of the world that is cut away onto the plane.
    pub fn nearest_kept(self, point: Vec3, axes: Axes) -> Vec3 {
        point
            - self.normal(axes)
                * (axes.to_file(point)[self.axis as usize] - self.value).max(0.0) as f32
    }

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
    /// The segments of the outlines that close. The cap is what they wind around, by `rule`.
    pub closed_outline: Vec<[Vec3; 2]>,
    pub rule: FillRule,
    /// A rectangle in the plane that holds the cap.
    pub cap_rectangle: Geometry,
    /// The segments of the outlines that do not close.
    pub open_outline: Vec<[Vec3; 2]>,
}

impl Section {
    /// Makes a section that clips, and has no outline and no cap.
    pub fn without_outline(scene_size: f32, axes: Axes, plane: Plane) -> Self {
        Self::new(std::iter::empty(), scene_size, axes, plane)
    }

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
        for instance in instances.filter(|it| it.geometry.as_mesh().is_some()) {
            let is_mirrored = instance.transform.matrix3.determinant() < 0.0;
            instance.query(is_crossed, |element| {
                let Element::Triangle([a, b, c]) = element else { return };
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
            });
        }
        let Loops { closed, open, rule } = Loops::of(&segments);
        let cap_rectangle = rectangle(Bounds::of(closed.iter().map(|ends| ends[0])), normal);
        Self {
            normal,
            limit,
            outline: segments,
            closed_outline: closed,
            rule,
            cap_rectangle,
            open_outline: open,
        }
    }

    /// Whether a point of the plane lies on the cap.
    pub fn is_on_cap(&self, point: Vec3) -> bool {
        let (right, up) = self.normal.any_orthonormal_pair();
        let mut winding_number = 0;
        for ends in &self.closed_outline {
            let [from, to] =
                ends.map(|end| glam::vec2((end - point).dot(right), (end - point).dot(up)));
            let rise = i32::from(to.y > 0.0) - i32::from(from.y > 0.0);
            if from.as_dvec2().perp_dot(to.as_dvec2()) * f64::from(rise) > 0.0 {
                winding_number += rise;
            }
        }
        self.rule.fills(winding_number)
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

/// Makes two triangles of a box that is flat along `normal`.
fn rectangle(bounds: Bounds, normal: Vec3) -> Geometry {
    if bounds.is_empty() {
        return Geometry::Mesh(Mesh::default());
    }
    let size = bounds.size();
    let axis = normal.abs().max_position();
    let [across, down] = [1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * size);
    let corners = [Vec3::ZERO, across, across + down, down].map(|offset| bounds.min + offset);
    Geometry::Mesh(Mesh::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]]))
}
