//! A plane that cuts away part of a scene, and the face that the cut leaves.

#[cfg(feature = "app")]
mod cap;
#[cfg(test)]
mod tests;

/// Only the application cuts scenes, so a library is spared the tessellator.
#[cfg(not(feature = "app"))]
mod cap {
    use super::{Mesh, Vec3};

    pub fn fill(segments: &[[Vec3; 2]], _: Vec3, _: f32) -> (Mesh, Vec<[Vec3; 2]>) {
        (Mesh::default(), segments.to_vec())
    }
}

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::asset::Asset;
use crate::geometry::{Axis, Bounds, Mesh};

/// What lies within this share of the scene's size beyond the plane is kept, so that a face which
/// lies in the plane is whole.
const SLACK: f32 = 1e-4;

/// In the file's own coordinates. Whatever lies at greater values is cut away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub axis: Axis,
    pub value: f64,
}

/// In the world.
#[derive(Clone, Debug)]
pub struct Section {
    pub plane: Plane,
    /// Of unit length, towards what is cut away.
    pub normal: Vec3,
    /// How far along the normal things are kept.
    pub limit: f32,
    /// Where the plane meets the surface.
    pub outline: Vec<[Vec3; 2]>,
    /// Fills the outlines that close.
    pub cap: Arc<Mesh>,
    /// The outlines that do not.
    pub loose_ends: Vec<[Vec3; 2]>,
    time: f64,
}

impl Asset {
    /// Cuts the scene as it stands at `time`, in place of any earlier cut.
    pub fn cut(&mut self, plane: Option<Plane>, time: f64) {
        self.section = plane.map(|plane| Section::of(self, plane, time));
    }

    pub fn plane(&self) -> Option<Plane> {
        self.section.as_ref().map(|section| section.plane)
    }

    /// Cuts again if the scene has moved since it was cut.
    pub fn renew_cut(&mut self, time: f64) {
        if self.section.as_ref().is_some_and(|section| section.time != time) && self.is_animated() {
            self.cut(self.plane(), time);
        }
    }

    /// What the section leaves of a line.
    pub fn uncut(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let Some(section) = &self.section else { return Some(ends) };
        let [first, last] = ends.map(|end| end.dot(section.normal) - section.limit);
        let crossing = || ends[0].lerp(ends[1], first / (first - last));
        match (first <= 0.0, last <= 0.0) {
            (true, true) => Some(ends),
            (true, false) => Some([ends[0], crossing()]),
            (false, true) => Some([crossing(), ends[1]]),
            (false, false) => None,
        }
    }

    pub fn is_cut_away(&self, point: Vec3) -> bool {
        self.uncut([point; 2]).is_none()
    }
}

impl Section {
    fn of(scene: &Asset, plane: Plane, time: f64) -> Self {
        let normal = (scene.axes.up.upright() * Vec3::AXES[plane.axis as usize]).round();
        let offset = (plane.value - scene.axes.origin.dot(DVec3::AXES[plane.axis as usize])) as f32;
        let limit = offset + scene.rough_bounds(time).size().max_element() * SLACK;
        let is_crossed =
            |bounds: Bounds| (bounds.min.dot(normal) > limit) != (bounds.max.dot(normal) > limit);

        // From the kept end, so that both triangles at an edge find the very same point.
        let crossing = |kept: Vec3, cut: Vec3| {
            let share = (offset - kept.dot(normal)) / (cut - kept).dot(normal);
            let point = kept.lerp(cut, share.max(0.0));
            point + normal * (offset - point.dot(normal))
        };
        let mut segments = Vec::new();
        for patch in scene.patches(time, is_crossed) {
            let is_mirrored = patch.pose.matrix3.determinant() < 0.0;
            for [a, b, c] in patch.triangles() {
                let mut ends = [None; 2];
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    match (from.dot(normal) > limit, to.dot(normal) > limit) {
                        (false, true) => ends[usize::from(is_mirrored)] = Some(crossing(from, to)),
                        (true, false) => ends[usize::from(!is_mirrored)] = Some(crossing(to, from)),
                        _ => {}
                    }
                }
                segments.extend(ends[0].zip(ends[1]).map(<[Vec3; 2]>::from));
            }
        }
        let (cap, loose_ends) = cap::fill(&segments, normal, offset);
        Self { plane, normal, limit, outline: segments, cap: cap.into(), loose_ends, time }
    }
}
