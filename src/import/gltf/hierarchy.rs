//! Flattens the node hierarchy. Static transforms are multiplied out in `f64`, so that a model far
//! from zero is recentred before anything is rounded to `f32`.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::animation::{Clip, Tracks};
use super::schema::{self, Document, Uint};
use crate::asset::{Asset, Keyframes, Motion, Node, NodeId, Period, Track};
use crate::geometry::Bounds;
use crate::import::diagnostic::Cause;
use crate::import::origin;

#[derive(Default)]
pub struct Hierarchy {
    nodes: Vec<FlatNode>,
    /// The flattened node that stands for each of the file's nodes.
    ids: Vec<NodeId>,
    /// The file's nodes that are visible in the scene that is shown.
    pub shown: Vec<Uint>,
    /// The least and greatest coordinates of everything that is attached to the nodes.
    extent: Option<[DVec3; 2]>,
}

struct FlatNode {
    /// The nearest animated ancestor.
    parent: Option<NodeId>,
    /// The static transform from the space in which the node is animated to its parent's space.
    transform: DAffine3,
    keyframes: Option<Arc<Keyframes>>,
    /// The transform from the node's space to the file's coordinates, at time zero.
    pose: DAffine3,
}

impl Hierarchy {
    pub fn build(document: &Document, clip: &Clip) -> Result<Self, Cause> {
        let nodes = &document.nodes;
        let parents = parents(nodes)?;
        let mut is_shown = scene_roots(document)?;
        let mut hierarchy = Self { ids: vec![NodeId(usize::MAX); nodes.len()], ..Self::default() };
        let roots = (0..nodes.len()).rev().filter(|&index| parents[index].is_none());
        let mut stack: Vec<_> = roots.map(|index| (index, false)).collect();
        while let Some((index, is_hidden)) = stack.pop() {
            let node = &nodes[index];
            if hierarchy.ids[index].0 != usize::MAX {
                continue;
            }
            let parent = parents[index].map(|parent| hierarchy.ids[parent]);
            hierarchy.ids[index] =
                match clip.nodes.get(&Uint(index)).filter(|it| it.animates_transform()) {
                    Some(tracks) => hierarchy.add_moving(parent, node, tracks, clip.period),
                    None => hierarchy.add(parent, transform(node)),
                };
            let is_hidden = is_hidden || node.extensions.visibility.visible == Some(false);
            is_shown[index] |= parents[index].is_some_and(|parent| is_shown[parent]);
            if is_shown[index] && !is_hidden {
                hierarchy.shown.push(Uint(index));
            }
            stack.extend(node.children.iter().rev().map(|child| (child.0, is_hidden)));
        }
        match hierarchy.ids.iter().position(|id| id.0 == usize::MAX) {
            Some(index) => Err(format!("node {index} is caught in a cycle of nodes")),
            None => Ok(hierarchy),
        }
    }

    pub fn id(&self, node: Uint) -> Result<NodeId, Cause> {
        node.lookup(&self.ids, "node").copied()
    }

    pub fn add(&mut self, parent: Option<NodeId>, transform: DAffine3) -> NodeId {
        let above = parent.map(|NodeId(index)| &self.nodes[index]);
        let pose = above.map_or(transform, |above| above.pose * transform);
        let (parent, transform) = match above {
            Some(still) if still.keyframes.is_none() => (still.parent, still.transform * transform),
            _ => (parent, transform),
        };
        self.nodes.push(FlatNode { parent, transform, keyframes: None, pose });
        NodeId(self.nodes.len() - 1)
    }

    fn add_moving(
        &mut self,
        parent: Option<NodeId>,
        node: &schema::Node,
        tracks: &Tracks,
        period: Period,
    ) -> NodeId {
        let (scale, rotation, translation) = decompose(node);
        let fixed = if tracks.translation.is_some() { DVec3::ZERO } else { translation };
        let keyframes = Keyframes {
            period,
            translation: (tracks.translation.clone())
                .unwrap_or(Track::constant(Default::default())),
            rotation: tracks.rotation.clone().unwrap_or(Track::constant(rotation.as_quat())),
            scale: tracks.scale.clone().unwrap_or(Track::constant(scale.as_vec3())),
        };
        let fixed = DAffine3::from_translation(fixed);
        let start = keyframes.at(0.0).as_daffine3();
        if !period.is_positive() {
            return self.add(parent, fixed * start);
        }
        let id = self.add(parent, fixed);
        let branch = &mut self.nodes[id.0];
        branch.keyframes = Some(Arc::new(keyframes));
        branch.pose *= start;
        id
    }

    /// Extends the extent by `bounds`, which `inner` transforms into `node`'s space.
    pub fn extend_bounds(&mut self, node: NodeId, inner: DAffine3, bounds: Bounds) {
        let pose = self.nodes[node.0].pose * inner;
        for corner in bounds.corners().map(|corner| pose.transform_point3(corner.as_dvec3())) {
            let [min, max] = self.extent.unwrap_or([corner; 2]);
            self.extent = Some([min.min(corner), max.max(corner)]);
        }
    }

    /// Gives the asset its origin and its nodes. A skinned mesh is placed by its joints alone, so
    /// it is attached to a node at that origin.
    pub fn insert_into(self, asset: &mut Asset) {
        let origin = origin::choose(self.extent.unwrap_or_default());
        asset.axes.origin = origin;
        for FlatNode { parent, mut transform, keyframes, .. } in self.nodes {
            if parent.is_none() {
                transform.translation -= origin;
            }
            let motion = keyframes.map_or(Motion::Still, Motion::Keyframes);
            asset.add_node(Node { parent, transform: transform.as_affine3a(), motion });
        }
        let centre = asset.add_node(Node::default());
        for skin in asset.deformations.iter().filter(|it| !it.joints.is_empty()) {
            asset.objects[skin.object].node = centre;
        }
    }
}

fn parents(nodes: &[schema::Node]) -> Result<Vec<Option<usize>>, Cause> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for child in &node.children {
            if child.lookup(&parents, "node")?.is_some_and(|other| other != index) {
                return Err(format!("node {child} has two parents, or is in a cycle of nodes"));
            }
            parents[child.0] = Some(index);
        }
    }
    Ok(parents)
}

/// Marks the nodes that the default scene lists as its roots. If it lists none, all are marked.
fn scene_roots(document: &Document) -> Result<Vec<bool>, Cause> {
    let roots = match document.scene {
        _ if document.scenes.is_empty() => &[][..],
        index => &index.unwrap_or_default().lookup(&document.scenes, "scene")?.nodes,
    };
    let mut is_listed = vec![roots.is_empty(); document.nodes.len()];
    for root in roots {
        root.lookup(&is_listed, "node")?;
        is_listed[root.0] = true;
    }
    Ok(is_listed)
}

fn transform(node: &schema::Node) -> DAffine3 {
    matrix(node).unwrap_or_else(|| {
        let (scale, rotation, translation) = decompose(node);
        DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    })
}

/// Returns the node's matrix, unless it is the identity, which some exporters write beside a
/// translation, a rotation or a scale.
fn matrix(node: &schema::Node) -> Option<DAffine3> {
    let matrix = DMat4::from_cols_array(node.matrix.as_ref()?);
    if matrix == DMat4::IDENTITY { None } else { Some(DAffine3::from_mat4(matrix)) }
}

fn decompose(node: &schema::Node) -> (DVec3, DQuat, DVec3) {
    if let Some(matrix) = matrix(node) {
        return matrix.to_scale_rotation_translation();
    }
    (
        node.scale.map_or(DVec3::ONE, DVec3::from),
        node.rotation.map_or(DQuat::IDENTITY, rotation),
        node.translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

pub fn rotation(quaternion: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from(quaternion).normalize_or(DVec4::W))
}
