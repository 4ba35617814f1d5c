//! Finding the geometry in a region, without visiting the rest.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{Bounds, Cluster, Mesh};
use crate::asset::{Asset, Content};

/// Some of an object's triangles or points.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    /// An index into the scene's objects.
    pub object: usize,
    pub mesh: &'a Mesh,
    /// From the mesh to the world.
    pub pose: Affine3A,
}

impl Instance<'_> {
    /// Visits the parts whose box in the world is `wanted`: exact ones, or the coarsest
    /// that lie within about `tolerance` of the truth.
    ///
    /// A box that holds a wanted one must be wanted too. A mesh is one part until its levels of
    /// detail are built.
    pub fn divide(
        self,
        wanted: impl Fn(Bounds) -> bool,
        tolerance: Option<f32>,
        mut visit: impl FnMut(Self),
    ) {
        let Self { mesh, pose, .. } = self;
        let wanted = |bounds: Bounds| !bounds.is_empty() && wanted(bounds.transformed(pose));
        let Some(lod) = mesh.lod.get() else {
            return wanted(mesh.bounds).then_some(self).into_iter().for_each(visit);
        };
        let axes = [pose.x_axis, pose.y_axis, pose.z_axis];
        let scale = axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max);
        let suffices =
            |cluster: &Cluster| tolerance.is_some_and(|most| cluster.error * scale <= most);
        descend(&lod.clusters, &wanted, &suffices, &mut |mesh| visit(Self { mesh, ..self }));
    }

    /// In the world.
    pub fn triangles(self) -> impl Iterator<Item = [Vec3; 3]> {
        let corner =
            move |vertex: u32| self.pose.transform_point3(self.mesh.positions[vertex as usize]);
        self.mesh.triangles.iter().map(move |triangle| triangle.map(corner))
    }

    /// In the world.
    pub fn points(self) -> impl Iterator<Item = Vec3> {
        self.mesh.positions.iter().map(move |&point| self.pose.transform_point3(point))
    }
}

impl Asset {
    /// The exact patches whose box in the world is `wanted`, of all that is shown at `time`.
    pub fn patches(&self, time: f64, wanted: impl Fn(Bounds) -> bool) -> Vec<Instance<'_>> {
        let (mut poses, mut patches) = (Vec::new(), Vec::new());
        self.pose(time, &mut poses);
        for whole in self.whole_patches(&poses) {
            whole.divide(&wanted, None, |patch| patches.push(patch));
        }
        patches
    }

    /// One for each mesh that is shown and is not empty.
    pub fn whole_patches<'a>(&'a self, poses: &[Affine3A]) -> impl Iterator<Item = Instance<'a>> {
        let meshes = self.shown_meshes().filter(|(_, mesh)| !mesh.bounds.is_empty());
        meshes.map(move |(object, mesh)| Instance {
            object,
            mesh,
            pose: poses[self.objects[object].node.0],
        })
    }

    /// A box around the meshes that are shown at `time`, found without visiting their points.
    pub fn rough_bounds(&self, time: f64) -> Bounds {
        let mut poses = Vec::new();
        self.pose(time, &mut poses);
        let boxes =
            self.whole_patches(&poses).map(|patch| patch.mesh.bounds.transformed(patch.pose));
        Bounds::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
    }

    pub fn shown_meshes(&self) -> impl Iterator<Item = (usize, &Arc<Mesh>)> {
        self.objects.iter().enumerate().filter_map(|(index, object)| match &object.content {
            Content::Mesh { mesh, .. } if !object.is_hidden => Some((index, mesh)),
            _ => None,
        })
    }
}

/// Descends from the last of `clusters`.
fn descend<'a>(
    clusters: &'a [Cluster],
    wanted: &impl Fn(Bounds) -> bool,
    suffices: &impl Fn(&Cluster) -> bool,
    keep: &mut impl FnMut(&'a Mesh),
) {
    let Some(cluster) = clusters.last().filter(|cluster| wanted(cluster.bounds)) else { return };
    if cluster.children.is_empty() || suffices(cluster) {
        return keep(&cluster.mesh);
    }
    for distance in &cluster.children {
        descend(&clusters[..clusters.len() - distance], wanted, suffices, keep);
    }
}
