//! Range queries on the solid geometry that a walker collides with.
//!
//! They descend the LOD trees only as far as a tolerance asks, so their cost does not grow with the
//! size of a mesh.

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

    /// Gives every triangle of the full geometry.
    pub fn all_triangles(&self) -> impl Iterator<Item = Triangle> {
        self.instances().flat_map(|cluster| cluster.triangles().map(Triangle))
    }

    /// Visits the triangles that reach into `region`, each within about `tolerance` of the truth.
    pub fn triangles(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Triangle)) {
        self.query(region, tolerance, |cluster| {
            for triangle in cluster.triangles().map(Triangle) {
                if region.overlaps(triangle.bounds()) {
                    visit(triangle);
                }
            }
        });
    }

    /// Visits the points of clouds in `region`, thinned to about `tolerance`.
    pub fn points(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Vec3)) {
        self.query(region, tolerance, |cluster| {
            for point in cluster.points() {
                if region.overlaps(Bounds { min: point, max: point }) {
                    visit(point);
                }
            }
        });
    }

    fn instances(&self) -> impl Iterator<Item = Instance<'a>> {
        let solid = self.pose.objects.iter().filter(|object| object.is_solid);
        solid.filter_map(PosedObject::instance).filter(|it| !it.geometry.bounds().is_empty())
    }

    /// Visits the coarsest clusters that overlap `region` and are within `tolerance`.
    fn query(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Instance)) {
        for instance in self.instances() {
            instance.query(|bounds| region.overlaps(bounds), Some(tolerance), &mut visit);
        }
    }
}
