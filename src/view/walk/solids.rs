//! The geometry that stops a walker, in no more detail than is asked for.

use glam::{Affine3A, Vec3};

use super::triangle::Triangle;
use crate::asset::{Asset, AssetKind};
use crate::geometry::{Bounds, Instance};

/// A scene's solid meshes, where they are at one moment. All of a model is solid.
pub struct Solids<'a> {
    scene: &'a Asset,
    poses: &'a [Affine3A],
}

impl<'a> Solids<'a> {
    /// `poses` is only room to work in.
    pub fn of(scene: &'a Asset, time: f64, poses: &'a mut Vec<Affine3A>) -> Self {
        scene.pose(time, poses);
        Self::posed(scene, poses)
    }

    pub fn posed(scene: &'a Asset, poses: &'a [Affine3A]) -> Self {
        Self { scene, poses }
    }

    pub fn is_empty(&self) -> bool {
        self.wholes().next().is_none()
    }

    /// Every triangle, exactly.
    pub fn all_facets(&self) -> impl Iterator<Item = Triangle> {
        self.wholes().flat_map(|patch| patch.triangles().map(Triangle))
    }

    /// Visits the triangles that reach into `region`, each within about `tolerance` of the truth.
    pub fn facets(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Triangle)) {
        self.near(region, tolerance, |patch| {
            let facets = patch.triangles().map(Triangle);
            facets.filter(|facet| region.overlaps(facet.bounds())).for_each(&mut visit);
        });
    }

    /// Visits the points of clouds in `region`, thinned to about `tolerance`.
    pub fn points(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Vec3)) {
        let is_inside = |&point: &Vec3| region.overlaps(Bounds { min: point, max: point });
        self.near(region, tolerance, |patch| {
            if patch.mesh.is_cloud() {
                patch.points().filter(is_inside).for_each(&mut visit);
            }
        });
    }

    fn wholes(&self) -> impl Iterator<Item = Instance<'a>> {
        let scene = self.scene;
        let is_model = scene.kind == AssetKind::Model;
        scene
            .whole_patches(self.poses)
            .filter(move |it| is_model || scene.objects[it.object].is_solid)
    }

    /// Levels of detail keep the cost of this apart from the size of a mesh.
    fn near(&self, region: Bounds, tolerance: f32, mut visit: impl FnMut(Instance)) {
        for whole in self.wholes() {
            whole.divide(|bounds| region.overlaps(bounds), Some(tolerance), &mut visit);
        }
    }
}
