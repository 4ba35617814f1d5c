//! Finding the true geometry in a region, without visiting the rest.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::{Bounds, Content, Mesh, Piece, Scene};

/// Some of an object's triangles or points, exactly as its file has them.
#[derive(Clone, Copy, Debug)]
pub struct Patch<'a> {
    /// An index into the scene's objects.
    pub object: usize,
    pub mesh: &'a Mesh,
    /// From the mesh to the world.
    pub pose: Affine3A,
}

impl Patch<'_> {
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

impl Scene {
    /// The patches whose box in the world is `wanted`, of all the objects that are shown at `time`.
    ///
    /// A box that holds a wanted one must be wanted too. A mesh is one patch until its levels of
    /// detail are built, and then one for each of their leaves.
    pub fn patches(&self, time: f64, wanted: impl Fn(Bounds) -> bool) -> Vec<Patch<'_>> {
        let (mut poses, mut patches) = (Vec::new(), Vec::new());
        self.pose(time, &mut poses);
        for (object, mesh) in self.shown_meshes() {
            let pose = poses[self.objects[object].node.0];
            let wanted = |bounds: Bounds| !bounds.is_empty() && wanted(bounds.transformed(pose));
            let mut keep = |mesh| patches.push(Patch { object, mesh, pose });
            match mesh.detail.get() {
                Some(detail) => leaves(&detail.pieces, &wanted, &mut keep),
                None if wanted(mesh.bounds) => keep(mesh),
                None => {}
            }
        }
        patches
    }

    /// A box around the meshes that are shown at `time`, found without visiting their points.
    pub fn rough_bounds(&self, time: f64) -> Bounds {
        let mut poses = Vec::new();
        self.pose(time, &mut poses);
        let meshes = self.shown_meshes().filter(|(_, mesh)| !mesh.bounds.is_empty());
        let boxes = meshes
            .map(|(object, mesh)| mesh.bounds.transformed(poses[self.objects[object].node.0]));
        Bounds::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
    }

    pub fn shown_meshes(&self) -> impl Iterator<Item = (usize, &Arc<Mesh>)> {
        self.objects.iter().enumerate().filter_map(|(index, object)| match &object.content {
            Content::Mesh { mesh, .. } if !object.is_hidden => Some((index, mesh)),
            _ => None,
        })
    }
}

/// Descends from the last of `pieces`.
fn leaves<'a>(
    pieces: &'a [Piece],
    wanted: &impl Fn(Bounds) -> bool,
    keep: &mut impl FnMut(&'a Mesh),
) {
    let Some(piece) = pieces.last().filter(|piece| wanted(piece.bounds)) else { return };
    if piece.children.is_empty() {
        keep(&piece.mesh);
    }
    for distance in &piece.children {
        leaves(&pieces[..pieces.len() - distance], wanted, keep);
    }
}
