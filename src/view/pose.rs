//! The stage flattened for one moment: each object that is shown, in world space and deformed.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, Mat4, Vec3};

use super::{Stage, ViewState};
use crate::analysis::{Extent, PlacedGeometry};
use crate::asset::{Content, Deformation};
use crate::geometry::{Bounds, Instance, LineSet};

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
    pub is_part: bool,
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

/// The parts, each with its transform to the file's axes, in which measurements keep their precision.
#[derive(Default)]
pub(super) struct PlacedParts {
    pub geometry: Vec<PlacedGeometry>,
    lines: Vec<(Arc<LineSet>, DAffine3)>,
}

impl PlacedParts {
    /// Widens the extent of the meshes and the clouds to hold the lines too.
    pub fn extent_with_lines(&self, extent: Option<Extent>) -> Option<Extent> {
        let vertices = self.lines.iter().flat_map(|(lines, transform)| {
            lines.positions.iter().map(|point| transform.transform_point3(point.as_dvec3()))
        });
        Extent::of(extent.into_iter().flat_map(|it| [it.min, it.max]).chain(vertices))
    }
}

impl Pose {
    /// Poses the stage as it stands at time zero, whatever the state's time.
    pub fn at_rest(stage: &Stage, state: &ViewState) -> Self {
        let mut pose = Self::default();
        stage.world_transforms(state, 0.0, &mut pose.nodes);
        let mut first_node = 0;
        for asset in stage.assets() {
            for (index, object) in asset.objects.iter().enumerate() {
                if !state.parts.shows(&object.name, &object.groups) {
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
                    is_part: asset.is_part(object),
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

    /// Returns a box around the parts, without visiting their vertices.
    pub fn loose_bounds(&self) -> Bounds {
        let lines = self
            .objects
            .iter()
            .filter_map(|it| Some(it.part_lines()?.bounds.transformed(it.transform)));
        Bounds::union(self.instances().map(Instance::loose_bounds).chain(lines))
    }

    pub fn segment_count(&self) -> usize {
        self.objects.iter().filter_map(|it| it.content.lines()).map(|it| it.segments.len()).sum()
    }

    /// Places the parts in the file's axes, for measuring.
    pub(super) fn in_file_axes(&self, stage: &Stage, state: &ViewState) -> PlacedParts {
        let transforms = stage.file_transforms(state);
        let mut parts = PlacedParts::default();
        for object in &self.objects {
            let transform = transforms[object.node];
            if let Some(geometry) = object.content.geometry() {
                parts
                    .geometry
                    .push(PlacedGeometry { geometry: geometry.as_modelled().clone(), transform });
            } else if let Some(lines) = object.part_lines() {
                parts.lines.push((Arc::clone(lines), transform));
            }
        }
        parts
    }
}

impl PosedObject {
    /// Returns its lines, if they are a part and not decoration.
    pub fn part_lines(&self) -> Option<&Arc<LineSet>> {
        self.content.lines().filter(|_| self.is_part)
    }

    pub fn instance(&self) -> Option<Instance<'_>> {
        Some(Instance::new(self.content.geometry()?, self.transform))
    }
}
