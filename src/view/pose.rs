//! The stage flattened for one moment: each object that is shown, in world space and deformed.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};

use super::{Stage, ViewState};
use crate::analysis::PlacedGeometry;
use crate::asset::{Content, Deformation};
use crate::geometry::{Bounds, Instance};

#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub objects: Vec<PosedObject>,
    deformed: Vec<Deformed>,
    /// The transform to the world of every node on the stage.
    nodes: Vec<Affine3A>,
    /// Scratch space for skinning, kept so that a frame allocates nothing.
    joint_matrices: Vec<Mat4>,
}

#[derive(Clone, Debug)]
pub struct PosedObject {
    pub name: Arc<str>,
    /// Geometry is shared with the asset, unless it deforms.
    pub content: Content,
    /// Takes the content's own coordinates to the world's.
    pub transform: Affine3A,
    /// Whether a walker collides with it. All of a model is solid.
    pub is_solid: bool,
    node: usize,
}

#[derive(Clone, Debug)]
struct Deformed {
    /// An index into the posed objects.
    object: usize,
    /// Where the nodes of the deformation's asset start among the stage's.
    first_node: usize,
    deformation: Deformation,
}

impl Pose {
    /// Poses the stage as it stands at time zero, whatever the state's time.
    pub fn at_rest(stage: &Stage, state: &ViewState) -> Self {
        let mut pose = Self::default();
        stage.world_transforms(state, 0.0, &mut pose.nodes);
        let mut first_node = 0;
        for asset in stage.assets() {
            for (index, object) in asset.objects.iter().enumerate() {
                if !state.parts.shows(&object.name) {
                    continue;
                }
                if let Some(deformation) = asset.deformation_of(index).cloned() {
                    pose.deformed.push(Deformed {
                        object: pose.objects.len(),
                        first_node,
                        deformation,
                    });
                }
                let node = first_node + object.node.0;
                pose.objects.push(PosedObject {
                    name: Arc::clone(&object.name),
                    content: object.content.clone(),
                    transform: pose.nodes[node],
                    is_solid: object.is_solid || stage.is_model(),
                    node,
                });
            }
            first_node += asset.nodes.len();
        }
        pose
    }

    /// Moves and deforms the objects to `time` and to the state's rig poses.
    pub(super) fn animate(&mut self, stage: &Stage, state: &ViewState, time: f64) {
        stage.world_transforms(state, time, &mut self.nodes);
        for object in &mut self.objects {
            object.transform = self.nodes[object.node];
        }
        for Deformed { object, first_node, deformation } in &self.deformed {
            let PosedObject { content, transform, .. } = &mut self.objects[*object];
            if let Content::Geometry { geometry, .. } = content {
                let nodes = &self.nodes[*first_node..];
                let scratch = &mut self.joint_matrices;
                deformation.apply(time, nodes, *transform, scratch, geometry.make_mut());
            }
        }
    }

    /// Gives the meshes and the clouds.
    pub fn instances(&self) -> impl Iterator<Item = Instance<'_>> + Clone {
        self.objects.iter().filter_map(PosedObject::instance)
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.objects.iter().flat_map(|object| object.content.vertices(object.transform))
    }

    /// Returns the tight box around [`Self::vertices`].
    pub fn bounds(&self) -> Bounds {
        Bounds::union(self.objects.iter().map(|object| object.content.bounds(object.transform)))
    }

    /// Returns a box around the meshes and the clouds, without visiting their vertices.
    pub fn loose_bounds(&self) -> Bounds {
        Bounds::union(self.instances().map(Instance::loose_bounds))
    }

    /// Places the meshes and the clouds in the file's axes, for measuring.
    pub(super) fn in_file_axes(&self, stage: &Stage, state: &ViewState) -> Vec<PlacedGeometry> {
        let transforms = stage.file_transforms(state);
        let place = |object: &PosedObject| {
            let geometry = object.content.geometry()?.as_modelled().clone();
            Some(PlacedGeometry { geometry, transform: transforms[object.node] })
        };
        self.objects.iter().filter_map(place).collect()
    }
}

impl PosedObject {
    pub fn instance(&self) -> Option<Instance<'_>> {
        Some(Instance::new(self.content.geometry()?, self.transform))
    }
}
