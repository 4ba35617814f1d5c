//! Meshes that change shape: blended between morph targets, then bent by the joints of a skin.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Mat4, Vec3};

use super::{Asset, Content, NodeId, Period, Track};
use crate::geometry::{Bounds, Mesh};

/// All that changes shape in a scene.
#[derive(Clone, Debug, Default)]
pub struct Deformations {
    pub all: Vec<Deformation>,
    /// These two are kept from frame to frame for their memory.
    poses: Vec<Affine3A>,
    bends: Vec<Mat4>,
}

/// How one object's mesh follows from the time.
#[derive(Clone, Debug)]
pub struct Deformation {
    /// An index into [`Asset::objects`]. Its mesh keeps the vertices of `rest`, in their order.
    pub object: usize,
    pub rest: Arc<Mesh>,
    pub pliancy: Arc<SkinAndMorphs>,
    /// Of each morph target. Those past the last weight have none.
    pub weights: Arc<[Track<f32>]>,
    pub period: Period,
    /// Empty, or enough for every influence.
    pub joints: Vec<Joint>,
}

/// The ways in which a mesh's vertices can move.
#[derive(Clone, Debug, Default)]
pub struct SkinAndMorphs {
    pub targets: Vec<Vec<MorphDelta>>,
    /// Equally many for each vertex in turn, with weights that add up to 1.
    pub influences: Vec<Influence>,
}

/// What a morph target at full weight adds to one vertex.
#[derive(Clone, Copy, Debug)]
pub struct MorphDelta {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    pub joint: u16,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub node: NodeId,
    /// From the mesh at rest to the node's space.
    pub inverse_bind: Affine3A,
}

impl Asset {
    /// Gives each mesh the shape that it has at `time`. Only the first call allocates.
    pub fn deform(&mut self, time: f64) {
        if self.deformations.all.is_empty() {
            return;
        }
        let mut poses = std::mem::take(&mut self.deformations.poses);
        self.pose(time, &mut poses);
        let Deformations { all, bends, .. } = &mut self.deformations;
        for deformation in all {
            let object = &mut self.objects[deformation.object];
            let Content::Mesh { mesh, .. } = &mut object.content else { continue };
            let to_object = poses[object.node.0].inverse();
            bends.clear();
            bends.extend(deformation.joints.iter().map(|Joint { node, inverse_bind }| {
                Mat4::from(to_object * poses[node.0] * *inverse_bind)
            }));
            deformation.apply(time, bends, Arc::make_mut(mesh));
        }
        self.deformations.poses = poses;
    }
}

impl Deformation {
    /// The same, in a scene that has so many objects and nodes ahead of this one's.
    pub fn after(&self, objects: usize, nodes: usize) -> Self {
        let moved = |joint: &Joint| Joint { node: NodeId(joint.node.0 + nodes), ..*joint };
        let joints = self.joints.iter().map(moved).collect();
        Self { object: self.object + objects, joints, ..self.clone() }
    }

    fn apply(&self, time: f64, bends: &[Mat4], mesh: &mut Mesh) {
        mesh.positions.clone_from(&self.rest.positions);
        mesh.normals.clone_from(&self.rest.normals);
        self.morph(self.period.phase(time), mesh);
        if !bends.is_empty() {
            self.bend(bends, mesh);
        }
        for vector in mesh.positions.iter_mut().chain(&mut mesh.normals) {
            if !vector.is_finite() {
                *vector = Vec3::ZERO;
            }
        }
        mesh.bounds = Bounds::of(mesh.positions.iter().copied());
    }

    fn morph(&self, phase: f32, mesh: &mut Mesh) {
        let weights = self.weights.iter().map(|track| track.at(phase));
        for (weight, target) in weights.zip(&self.pliancy.targets).filter(|it| it.0 != 0.0) {
            for shift in target {
                mesh.positions[shift.vertex as usize] += shift.position * weight;
                if let Some(normal) = mesh.normals.get_mut(shift.vertex as usize) {
                    *normal += shift.normal * weight;
                }
            }
        }
    }

    fn bend(&self, bends: &[Mat4], mesh: &mut Mesh) {
        let influences = &self.pliancy.influences;
        let by_vertex = influences.chunks_exact(influences.len() / mesh.positions.len());
        for (vertex, influences) in by_vertex.enumerate() {
            let bend: Mat4 =
                influences.iter().map(|it| bends[usize::from(it.joint)] * it.weight).sum();
            let bend = Affine3A::from_mat4(bend);
            mesh.positions[vertex] = bend.transform_point3(mesh.positions[vertex]);
            if let Some(normal) = mesh.normals.get_mut(vertex) {
                // The cofactors turn normals as the inverse transpose does.
                let Mat3A { x_axis: x, y_axis: y, z_axis: z } = bend.matrix3;
                let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
                *normal = (cofactors * *normal).normalize_or_zero();
            }
        }
    }
}
