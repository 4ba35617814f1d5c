//! Range queries on the solid geometry that a walker collides with.
//!
//! They descend the LOD trees only as far as a tolerance asks, and use the BVH of geometry that has
//! no such tree. Their cost thus does not grow with the size of a mesh.

use glam::Vec3;

use super::triangle::Triangle;
use crate::geometry::{Bounds, Element, Instance};
use crate::view::{FRAME_BUDGET, Pose, PosedObject};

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

    pub fn bounds(&self) -> Bounds {
        Bounds::union(self.instances().map(Instance::loose_bounds))
    }

    /// Whether a query of a wide region is quick, as it is once the levels of detail are built.
    pub fn is_quick_to_survey(&self) -> bool {
        let unprepared = self.instances().filter(|it| it.geometry.needs_lod());
        unprepared.map(|it| it.geometry.primitive_count()).sum::<usize>() <= FRAME_BUDGET
    }

    /// Builds the BVHs that queries will need, so that the first step does not wait for them.
    pub fn build_bvhs(&self) {
        for instance in self.instances().filter(|it| it.geometry.lod().is_none()) {
            instance.geometry.bvh();
        }
    }

    /// Gives every triangle of the full geometry.
    pub fn all_triangles(&self) -> impl Iterator<Item = Triangle> {
        self.instances().flat_map(|instance| instance.triangles().map(Triangle))
    }

    /// Visits the triangles that reach into `region`, each within about `tolerance` of the truth.
    pub fn triangles(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Triangle)) {
        self.query(region, tolerance, |element| {
            if let Element::Triangle(corners) = element
                && region.overlaps(Bounds::of(corners))
            {
                visit(Triangle(corners));
            }
        });
    }

    /// Visits the points of clouds in `region`, thinned to about `tolerance`.
    pub fn points(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Vec3)) {
        self.query(region, tolerance, |element| {
            if let Element::Point(point) = element
                && region.contains(point)
            {
                visit(point);
            }
        });
    }

    fn instances(&self) -> impl Iterator<Item = Instance<'a>> {
        let solid = self.pose.objects.iter().filter(|object| object.is_solid);
        solid.filter_map(PosedObject::instance).filter(|it| !it.geometry.bounds().is_empty())
    }

    fn query(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Element)) {
        for instance in self.instances() {
            instance.query_coarsely(|bounds| region.overlaps(bounds), tolerance, &mut visit);
        }
    }
}
