//! Morph targets and linear blend skinning, as glTF defines them.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat3A, Mat4, Vec3};

use super::{DeformationLevel, NodeId, Period, Track};
use crate::geometry::{Geometry, SharedGeometry};

/// How one object's vertices follow from the time.
#[derive(Clone, Debug)]
pub struct Deformation {
    /// An index into the asset's objects. That object has the bind pose's vertices, in their order.
    pub object: usize,
    pub bind_pose: SharedGeometry,
    pub data: Arc<SkinAndMorphs>,
    /// One weight for each morph target. Targets past the last weight have no effect.
    pub weights: Arc<[Track<f32>]>,
    pub period: Period,
    /// Either there are no joints, or there are enough for every influence.
    pub joints: Vec<Joint>,
}

/// The per-vertex data of a skin and of morph targets.
#[derive(Clone, Debug, Default)]
pub struct SkinAndMorphs {
    pub targets: Vec<Vec<MorphDelta>>,
    /// Each vertex in turn has equally many influences, whose weights add up to 1.
    pub influences: Vec<Influence>,
    /// A job builds the levels of detail, from the finest to the coarsest.
    pub levels: OnceLock<Vec<DeformationLevel>>,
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
    /// Takes the bind pose to the node's space.
    pub inverse_bind: Affine3A,
}

impl Deformation {
    /// Copies it for an asset in which so many objects and nodes come before its own.
    pub fn renumbered(&self, objects: usize, nodes: usize) -> Self {
        let moved = |joint: &Joint| Joint { node: NodeId(joint.node.0 + nodes), ..*joint };
        let joints = self.joints.iter().map(moved).collect();
        Self { object: self.object + objects, joints, ..self.clone() }
    }

    /// Returns the levels of detail. There are none until they have been built.
    pub fn levels(&self) -> &[DeformationLevel] {
        self.data.levels.get().map_or(&[], Vec::as_slice)
    }

    /// Returns the bind pose and the data of a level of detail, or else of the full mesh.
    pub fn at_level(&self, level: Option<usize>) -> (&SharedGeometry, &SkinAndMorphs) {
        match level.map(|level| &self.levels()[level]) {
            Some(level) => (&level.bind_pose, &level.data),
            None => (&self.bind_pose, &self.data),
        }
    }

    /// Gives `geometry`, which is a copy of that level's bind pose, the shape that it has at `time`.
    ///
    /// `nodes` holds the global transform of each node at that time, and `own` that of the object.
    /// `joint_matrices` is scratch space, so that only the first frame allocates.
    pub fn apply(
        &self,
        level: Option<usize>,
        time: f64,
        nodes: &[Affine3A],
        own: Affine3A,
        joint_matrices: &mut Vec<Mat4>,
        geometry: &mut Geometry,
    ) {
        let (bind_pose, data) = self.at_level(level);
        let to_object = own.inverse();
        joint_matrices.clear();
        for Joint { node, inverse_bind } in &self.joints {
            joint_matrices.push(Mat4::from(to_object * nodes[node.0] * *inverse_bind));
        }
        geometry.edit_vertices(|positions, normals| {
            positions.copy_from_slice(bind_pose.positions());
            normals.copy_from_slice(bind_pose.normals());
            data.morph(&self.weights, self.period.phase(time), positions, normals);
            if !joint_matrices.is_empty() {
                data.skin(joint_matrices, positions, normals);
            }
            for vector in positions.iter_mut().chain(normals) {
                if !vector.is_finite() {
                    *vector = Vec3::ZERO;
                }
            }
        });
    }
}

impl SkinAndMorphs {
    fn morph(
        &self,
        weights: &[Track<f32>],
        phase: f32,
        positions: &mut [Vec3],
        normals: &mut [Vec3],
    ) {
        for (track, target) in weights.iter().zip(&self.targets) {
            let weight = track.at(phase);
            if weight == 0.0 {
                continue;
            }
            for delta in target {
                positions[delta.vertex as usize] += delta.position * weight;
                if let Some(normal) = normals.get_mut(delta.vertex as usize) {
                    *normal += delta.normal * weight;
                }
            }
        }
    }

    fn skin(&self, joint_matrices: &[Mat4], positions: &mut [Vec3], normals: &mut [Vec3]) {
        let influences = &self.influences;
        let by_vertex = influences.chunks_exact(influences.len() / positions.len());
        for (vertex, influences) in by_vertex.enumerate() {
            let blend: Mat4 =
                influences.iter().map(|it| joint_matrices[usize::from(it.joint)] * it.weight).sum();
            let blend = Affine3A::from_mat4(blend);
            positions[vertex] = blend.transform_point3(positions[vertex]);
            if let Some(normal) = normals.get_mut(vertex) {
                // The cofactors turn normals as the inverse transpose does.
                let Mat3A { x_axis: x, y_axis: y, z_axis: z } = blend.matrix3;
                let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
                *normal = (cofactors * *normal).normalize_or_zero();
            }
        }
    }
}
