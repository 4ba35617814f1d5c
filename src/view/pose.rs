//! The stage flattened for one moment: each object that is shown, in world space and deformed.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DAffine3, Mat4, Vec3};

use super::lod_builder::FRAME_BUDGET;
use super::together::is_reference;
use super::{MergedObjects, ObjectGroup, Stage, ViewState};
use crate::analysis::{Extent, PlacedGeometry};
use crate::asset::{Content, Deformation};
use crate::camera::View;
use crate::geometry::{Bounds, Instance, LineSet};

/// The screen-space error allowed to a level of detail, in columns. At this value a moving frame
/// stays within 1 dB of one drawn from the full geometry, which a test checks.
pub const LOD_TOLERANCE: f32 = 0.33;

#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub objects: Vec<PosedObject>,
    /// For each of the stage's objects, this holds its index in `objects` if it is shown.
    indices: Vec<Option<u32>>,
    merged: Arc<OnceLock<MergedObjects>>,
    /// Turns the stage from its file's own way up to the state's.
    pub upright: Affine3A,
    /// The seconds into the animation, which choose the frames of sprites.
    pub time: f64,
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
    pub is_reference: bool,
    /// Whether it never moves and never deforms.
    pub is_static: bool,
    node: usize,
}

#[derive(Clone, Debug)]
struct Deformed {
    /// An index into the posed objects.
    object: usize,
    /// Where the nodes of the deformation's asset start among the stage's.
    first_node: usize,
    deformation: Deformation,
    /// The level of detail that the object has in place of its full mesh.
    level: Option<usize>,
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
        let turn = stage.axes(state).up.upright() * stage.main().axes.up.upright().inverse();
        let mut pose = Self {
            merged: Arc::clone(&stage.merged),
            upright: Affine3A::from_quat(turn),
            ..Self::default()
        };
        stage.world_transforms(state, 0.0, &mut pose.nodes);
        let mut first_node = 0;
        for asset in stage.assets() {
            let is_moving = asset.moving_nodes();
            for (index, object) in asset.objects.iter().enumerate() {
                let is_shown = state.parts.shows_object(object);
                pose.indices.push(is_shown.then_some(pose.objects.len() as u32));
                if !is_shown {
                    continue;
                }
                if let Some(deformation) = asset.deformation_of(index).cloned() {
                    pose.deformed.push(Deformed {
                        object: pose.objects.len(),
                        first_node,
                        deformation,
                        level: None,
                    });
                }
                let node = first_node + object.node.0;
                pose.objects.push(PosedObject {
                    name: Arc::clone(&object.name),
                    content: state.parts.without_hidden_labels(&object.content),
                    transform: pose.nodes[node],
                    is_solid: object.is_solid || stage.is_model(),
                    is_part: asset.is_part(object),
                    is_reference: is_reference(object),
                    is_static: !is_moving[object.node.0] && asset.deformation_of(index).is_none(),
                    node,
                });
            }
            first_node += asset.nodes.len();
        }
        pose
    }

    /// Moves and deforms the objects to `time` and to the state's rig poses.
    pub(super) fn animate(&mut self, stage: &Stage, state: &ViewState, time: f64) {
        self.time = time;
        stage.world_transforms(state, time, &mut self.nodes);
        for object in &mut self.objects {
            object.transform = self.nodes[object.node];
        }
        for Deformed { object, first_node, deformation, level } in &self.deformed {
            let PosedObject { content, transform, .. } = &mut self.objects[*object];
            if let Content::Geometry { geometry, .. } = content {
                let nodes = &self.nodes[*first_node..];
                let scratch = &mut self.joint_matrices;
                deformation.apply(*level, time, nodes, *transform, scratch, geometry.make_mut());
            }
        }
    }

    pub(super) fn has_deformation_levels(&self) -> bool {
        self.deformed.iter().any(|it| !it.deformation.levels().is_empty())
    }

    /// Gives each deformed object the coarsest level of detail that will do where it last stood.
    /// Returns whether any has changed, and so has to be animated again.
    pub(super) fn choose_levels(&mut self, view: &View) -> bool {
        let mut has_changed = false;
        for deformed in &mut self.deformed {
            let PosedObject { content, transform, .. } = &mut self.objects[deformed.object];
            let Content::Geometry { geometry, .. } = content else { continue };
            let level =
                deformed.level_for(Instance::new(geometry, *transform).loose_bounds(), view);
            if level != deformed.level {
                deformed.level = level;
                *geometry = deformed.deformation.at_level(level).0.clone();
                has_changed = true;
            }
        }
        has_changed
    }

    /// Returns the stage's groups of merged objects. There are none until they have been built.
    pub fn groups(&self) -> &[ObjectGroup] {
        self.merged.get().map_or(&[], |merged| &merged.groups)
    }

    /// Returns the groups, and the indices of the objects that are in none of them, in their order.
    pub fn grouped(&self) -> (&[ObjectGroup], impl Iterator<Item = usize>) {
        let merged = self.merged.get();
        let count = merged.map_or(self.objects.len(), |merged| merged.others.len());
        let other =
            move |at: usize| merged.map_or(Some(at), |merged| self.index_of(merged.others[at]));
        (merged.map_or(&[], |merged| &merged.groups), (0..count).filter_map(other))
    }

    /// Gives the indices of a group's members that are shown.
    pub fn members(&self, group: &ObjectGroup) -> impl Iterator<Item = usize> {
        group.members.iter().filter_map(|&member| self.index_of(member))
    }

    /// Whether all of a group's members are shown, so that its surfels can stand for them.
    pub fn shows_all(&self, group: &ObjectGroup) -> bool {
        self.indices.len() == self.objects.len()
            || self.members(group).count() == group.members.len()
    }

    fn index_of(&self, on_stage: u32) -> Option<usize> {
        self.indices[on_stage as usize].map(|index| index as usize)
    }

    /// Leaves each deformed object a sample of about `max_vertices`, which moves as the whole does.
    pub(super) fn thin_deformed(&mut self, max_vertices: usize) {
        for Deformed { object, deformation, .. } in &mut self.deformed {
            if let Content::Geometry { geometry, .. } = &mut self.objects[*object].content
                && geometry.positions().len() > max_vertices
            {
                *deformation = deformation.thinned(max_vertices);
                *geometry = deformation.bind_pose.clone();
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

    /// Gives enough of the vertices to frame them all. Of a huge cloud, that is a sample.
    pub(super) fn vertices_to_frame(&self) -> impl Iterator<Item = Vec3> + Clone {
        const MAX_POINTS: usize = 2_000_000;
        self.objects.iter().flat_map(|PosedObject { content, transform, .. }| {
            let cloud = content.geometry().and_then(|geometry| geometry.as_points());
            let positions = cloud.map_or(content.positions(), |cloud| cloud.thinned(MAX_POINTS));
            positions.iter().map(|&position| transform.transform_point3(position))
        })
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

impl Deformed {
    /// Chooses a level for the object while it fills `bounds` in the world.
    fn level_for(&self, bounds: Bounds, view: &View) -> Option<usize> {
        let depths = bounds.corners().map(|corner| (corner - view.eye).dot(view.forward));
        let nearest = view.divisor(depths.into_iter().fold(f32::MAX, f32::min)).max(view.near);
        let full = &self.deformation.bind_pose;
        let scale = bounds.size().length() / full.bounds().size().length();
        // The error is measured in the bind pose, and bending magnifies it.
        let tolerance = 0.4 * LOD_TOLERANCE * nearest / view.focal.x / scale;
        let levels = self.deformation.levels();
        let close = levels.iter().rposition(|level| level.error <= tolerance);
        if full.primitive_count() <= FRAME_BUDGET {
            return close;
        }
        close.max(levels.iter().position(|it| it.bind_pose.primitive_count() <= FRAME_BUDGET))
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
