//! The geometry that stops a walker, in no more detail than is asked for.

use glam::Vec3;

use super::facet::Facet;
use crate::scene::{Bounds, Patch, Scene, Subject};

/// A scene's solid meshes, where they are at one moment. All of a model is solid.
pub struct Solids<'a>(Vec<Patch<'a>>);

impl<'a> Solids<'a> {
    pub fn of(scene: &'a Scene, time: f64) -> Self {
        let is_solid =
            |patch: &Patch| scene.objects[patch.object].is_solid || scene.subject == Subject::Model;
        Self(scene.whole_patches(time).filter(is_solid).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every triangle, exactly.
    pub fn all_facets(&self) -> impl Iterator<Item = Facet> {
        self.0.iter().flat_map(|patch| patch.triangles().map(Facet))
    }

    /// The triangles that reach into `region`, each within about `tolerance` of the true surface.
    pub fn facets(&self, region: Bounds, tolerance: f32) -> impl Iterator<Item = Facet> {
        let near = self.near(region, tolerance).flat_map(Patch::triangles).map(Facet);
        near.filter(move |facet| region.overlaps(facet.bounds()))
    }

    /// The points of clouds in `region`, thinned to about `tolerance`.
    pub fn points(&self, region: Bounds, tolerance: f32) -> impl Iterator<Item = Vec3> {
        let clouds = self.near(region, tolerance).filter(|patch| patch.mesh.is_cloud());
        let is_inside = move |&point: &Vec3| region.overlaps(Bounds { min: point, max: point });
        clouds.flat_map(Patch::points).filter(is_inside)
    }

    /// Levels of detail keep the cost of this apart from the size of a mesh.
    fn near(&self, region: Bounds, tolerance: f32) -> impl Iterator<Item = Patch<'a>> {
        let mut near = Vec::new();
        for whole in &self.0 {
            whole.divide(|bounds| region.overlaps(bounds), Some(tolerance), &mut near);
        }
        near.into_iter()
    }
}
