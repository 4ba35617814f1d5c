//! The geometry that stops a walker, in no more detail than is asked for.

use glam::Vec3;

use super::triangle::Triangle;

use crate::geometry::{Bounds, Instance};
use crate::view::{Pose, PosedObject};

/// The solid meshes and clouds of a pose.
pub struct Solids<'a> {
    pose: &'a Pose,
}

impl<'a> Solids<'a> {
    pub fn of(pose: &'a Pose) -> Self {
        Self { pose }
    }

    pub fn is_empty(&self) -> bool {
        self.instances().next().is_none()
    }

    /// Every triangle, exactly.
    pub fn all_triangles(&self) -> impl Iterator<Item = Triangle> {
        self.instances().flat_map(|cluster| cluster.triangles().map(Triangle))
    }

    /// Visits the triangles that reach into `region`, each within about `tolerance` of the truth.
    pub fn triangles(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Triangle)) {
        self.near(region, tolerance, |cluster| {
            let triangles = cluster.triangles().map(Triangle);
            triangles.filter(|triangle| region.overlaps(triangle.bounds())).for_each(&mut visit);
        });
    }

    /// Visits the points of clouds in `region`, thinned to about `tolerance`.
    pub fn points(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Vec3)) {
        let is_inside = |&point: &Vec3| region.overlaps(Bounds { min: point, max: point });
        self.near(region, tolerance, |cluster| {
            cluster.points().filter(is_inside).for_each(&mut visit);
        });
    }

    fn instances(&self) -> impl Iterator<Item = Instance<'a>> {
        let solid = self.pose.objects.iter().filter(|object| object.is_solid);
        solid.filter_map(PosedObject::instance).filter(|it| !it.geometry.bounds().is_empty())
    }

    /// Levels of detail keep the cost of this apart from the size of a mesh.
    fn near(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Instance)) {
        for instance in self.instances() {
            instance.query(|bounds| region.overlaps(bounds), Some(tolerance), &mut visit);
        }
    }
}
