//! The geometry that stops a walker, in no more detail than is asked for.

use glam::{Affine3A, Vec3};

use super::facet::Facet;
use crate::scene::{Bounds, Content, Mesh, Piece, Scene, Subject};

/// A scene's solid meshes, where they are at one moment. All of a model is solid.
pub struct Solids<'a>(Vec<(&'a Mesh, Affine3A)>);

impl<'a> Solids<'a> {
    pub fn of(scene: &'a Scene, time: f64) -> Self {
        let mut poses = Vec::new();
        scene.pose(time, &mut poses);
        let shown = scene.objects.iter().filter(|object| !object.is_hidden);
        let solid = shown.filter(|object| object.is_solid || scene.subject == Subject::Model);
        let meshes = solid.filter_map(|object| match &object.content {
            Content::Mesh { mesh, .. } if !mesh.bounds.is_empty() => {
                Some((&**mesh, poses[object.node.0]))
            }
            _ => None,
        });
        Self(meshes.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every triangle, exactly.
    pub fn all_facets(&self) -> impl Iterator<Item = Facet> {
        self.0.iter().flat_map(|&(mesh, pose)| facets(mesh, pose))
    }

    /// The triangles that reach into `region`, each within about `tolerance` of the true surface.
    pub fn facets(&self, region: Bounds, tolerance: f32) -> impl Iterator<Item = Facet> {
        let all = self.near(region, tolerance).0.into_iter();
        all.flat_map(|(mesh, pose)| facets(mesh, pose))
            .filter(move |facet| overlap(facet.bounds(), region))
    }

    /// The points of clouds in `region`, thinned to about `tolerance`.
    pub fn points(&self, region: Bounds, tolerance: f32) -> impl Iterator<Item = Vec3> {
        let clouds = self.near(region, tolerance).0.into_iter().filter(|(mesh, _)| mesh.is_cloud());
        clouds
            .flat_map(|(mesh, pose)| {
                mesh.positions.iter().map(move |&at| pose.transform_point3(at))
            })
            .filter(move |&point| overlap(Bounds { min: point, max: point }, region))
    }

    /// Levels of detail keep the cost of this apart from the size of a mesh.
    fn near(&self, region: Bounds, tolerance: f32) -> Self {
        let mut near = Vec::new();
        for &(mesh, pose) in &self.0 {
            let is_near = |bounds: Bounds| overlap(bounds.transformed(pose), region);
            let Some(detail) = mesh.detail.get() else {
                near.extend(is_near(mesh.bounds).then_some((mesh, pose)));
                continue;
            };
            let axes = [pose.x_axis, pose.y_axis, pose.z_axis];
            let scale = axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max);
            let mut waiting = Vec::from_iter(detail.pieces.len().checked_sub(1));
            while let Some(index) = waiting.pop() {
                let Piece { mesh, bounds, error, children } = &detail.pieces[index];
                if !is_near(*bounds) {
                    continue;
                }
                if children.is_empty() || error * scale <= tolerance {
                    near.push((mesh, pose));
                } else {
                    waiting.extend(children.iter().map(|distance| index - distance));
                }
            }
        }
        Self(near)
    }
}

fn facets(mesh: &Mesh, pose: Affine3A) -> impl Iterator<Item = Facet> {
    let corner = move |vertex: u32| pose.transform_point3(mesh.positions[vertex as usize]);
    mesh.triangles.iter().map(move |triangle| Facet(triangle.map(corner)))
}

fn overlap(one: Bounds, other: Bounds) -> bool {
    one.min.cmple(other.max).all() && other.min.cmple(one.max).all()
}
