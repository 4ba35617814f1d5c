//! The asset itself: a scene graph, its surroundings, and how it asks to be shown.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

use super::rig::Rig;
use super::{
    Carousel, Content, Darkness, Deformation, Environment, Hotspot, LineRole, Location, Motion,
    Node, NodeId, Object, StripLayout, Toolpath, ViewDefaults, Viewpoint,
};
use crate::camera::Viewport;
use crate::geometry::{Axes, Bounds, Up};

/// What an asset is, which decides how it is first shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AssetKind {
    /// A place that says where its camera stands.
    #[default]
    World,
    /// A thing to frame and orbit.
    Model,
    /// A panorama with nothing in front of it.
    Panorama,
}

#[derive(Clone, Debug, Default)]
pub struct Asset {
    pub title: String,
    pub kind: AssetKind,
    pub start: ViewDefaults,
    pub axes: Axes,
    /// The unit of its lengths, such as `mm`, where the format says.
    pub unit: Option<&'static str>,
    /// A parent always comes before its children.
    pub nodes: Vec<Node>,
    /// Geometry that deforms is stored here in the shape that it has at time zero.
    pub objects: Vec<Object>,
    /// Deformations are in the order of their objects.
    pub deformations: Vec<Deformation>,
    /// The box around the bulk of a model that has far outliers, in the space of its root nodes.
    pub bulk: Option<Bounds>,
    /// How dark each object is. Only a model from a file is measured; otherwise the list is empty.
    pub darkness: Vec<Darkness>,
    pub environment: Environment,
    pub hotspots: Vec<Hotspot>,
    pub viewpoints: Vec<Viewpoint>,
    pub rigs: Vec<Rig>,
    /// A G-code file has one.
    pub toolpath: Option<Arc<Toolpath>>,
    pub carousel: Option<Arc<Carousel>>,
    /// Where the asset can be read again. Standard input and built objects have no location.
    pub location: Option<Location>,
}

impl Asset {
    /// Makes an empty model whose file has these axes.
    pub fn model(axes: Axes) -> Self {
        Self { kind: AssetKind::Model, start: ViewDefaults::model(), axes, ..Self::default() }
    }

    pub fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// Adds an object on a new node of its own.
    pub fn add(&mut self, name: impl Into<Arc<str>>, node: Node, content: Content) -> NodeId {
        let node = self.add_node(node);
        self.objects.push(Object::new(name, node, content));
        node
    }

    /// Returns each node's transform at time zero, with the asset standing upright.
    pub fn node_transforms(&self) -> Vec<Affine3A> {
        let mut transforms: Vec<_> = self.nodes.iter().map(|node| node.transform_at(0.0)).collect();
        self.apply_parents(Affine3A::from_quat(self.axes.up.upright()), &mut transforms);
        transforms
    }

    /// Turns the nodes' local transforms into global ones, below `root`.
    pub fn apply_parents<T>(&self, root: T, transforms: &mut [T])
    where
        T: Copy + std::ops::Mul<Output = T>,
    {
        for (index, node) in self.nodes.iter().enumerate() {
            let parent = node.parent.map_or(root, |NodeId(parent)| transforms[parent]);
            transforms[index] = parent * transforms[index];
        }
    }

    /// Gives every vertex of every object at time zero, with the asset standing upright.
    pub fn vertices(&self) -> impl Iterator<Item = Vec3> {
        let transforms = self.node_transforms();
        self.objects
            .iter()
            .flat_map(move |object| object.content.vertices(transforms[object.node.0]))
    }

    /// Returns the box around [`Self::vertices`].
    pub fn bounds(&self) -> Bounds {
        let transforms = self.node_transforms();
        Bounds::union(
            self.objects
                .iter()
                .filter(|it| !it.starts_hidden)
                .map(|it| it.content.bounds(transforms[it.node.0])),
        )
    }

    /// Whether anything moves as time passes. Rigs are simulated, and do not count.
    pub fn is_animated(&self) -> bool {
        let has_frames = |object: &Object| matches!(&object.content, Content::Sprite { sprite, .. } if sprite.is_animated());
        self.nodes.iter().any(|node| node.motion != Motion::Still)
            || !self.deformations.is_empty()
            || self.objects.iter().any(has_frames)
    }

    /// Says of each node whether time or a rig can move it.
    pub fn moving_nodes(&self) -> Vec<bool> {
        let mut is_moving = vec![false; self.nodes.len()];
        for rig in &self.rigs {
            rig.place_nodes(&rig.initial_pose(), |node, _| is_moving[node.0] = true);
        }
        for (index, node) in self.nodes.iter().enumerate() {
            is_moving[index] |= node.motion != Motion::Still
                || node.parent.is_some_and(|NodeId(parent)| is_moving[parent]);
        }
        is_moving
    }

    /// Finds how the object at that index deforms, if it does.
    pub fn deformation_of(&self, object: usize) -> Option<&Deformation> {
        let found = self.deformations.binary_search_by_key(&object, |it| it.object).ok()?;
        Some(&self.deformations[found])
    }

    /// Tests whether an object is listed, measured and picked. A world's own lines, such as ropes
    /// and wires, are decoration as its labels are.
    pub fn is_part(&self, object: &Object) -> bool {
        match &object.content {
            Content::Geometry { .. } => true,
            Content::Line { lines, role, .. } => {
                !lines.segments.is_empty()
                    && (*role == LineRole::Model || self.kind == AssetKind::Model)
            }
            Content::Sprite { .. } | Content::Panel { .. } | Content::Label { .. } => false,
        }
    }

    /// Returns the bulk with that axis up, a little enlarged so that rounding leaves no vertex out.
    pub fn upright_bulk(&self, up: Up) -> Option<Bounds> {
        Some(with_margin(self.bulk?.transformed(Affine3A::from_quat(up.upright()))))
    }

    /// Returns a box that holds everything, where `up` points up.
    pub fn upright_bounds(&self, up: Up) -> Bounds {
        let (bounds, turn) = (self.bounds(), up.upright() * self.axes.up.upright().inverse());
        if bounds.is_empty() {
            bounds
        } else {
            with_margin(bounds.transformed(Affine3A::from_quat(turn)))
        }
    }

    /// Returns the seconds after which its animation repeats.
    pub fn period(&self) -> f32 {
        let of_nodes = self.nodes.iter().filter_map(|node| match &node.motion {
            Motion::Keyframes(keyframes) => Some(keyframes.period),
            _ => None,
        });
        let periods = of_nodes.chain(self.deformations.iter().map(|it| it.period));
        periods.map(|period| period.0).fold(0.0, f32::max)
    }

    pub fn triangle_count(&self) -> usize {
        self.objects.iter().map(|object| object.content.triangle_count()).sum()
    }

    /// Estimates how many bytes its geometry and pictures take, with their levels of detail.
    pub fn rough_size(&self) -> usize {
        /// A texel takes four bytes, and its mipmaps a third as much again.
        const TEXEL_BYTES: f32 = 4.0 * 4.0 / 3.0;
        const PRIMITIVE_BYTES: usize = 80;
        let mut seen = FxHashSet::default();
        let mut texels =
            self.environment.photo.as_ref().map_or(0.0, |it| it.pixels.texel_count() as f32);
        let mut primitives = 0;
        for object in &self.objects {
            let Content::Geometry { geometry, material } = &object.content else { continue };
            if seen.insert(geometry.positions().as_ptr().addr()) {
                primitives += geometry.primitive_count();
            }
            let texture =
                material.texture.as_ref().filter(|it| seen.insert(Arc::as_ptr(it).addr()));
            texels += texture.map_or(0.0, |texture| texture.size().element_product());
        }
        primitives * PRIMITIVE_BYTES + (texels * TEXEL_BYTES) as usize
    }

    /// Works out how large the art strip is in a viewport, if there is a strip.
    pub fn strip_layout(&self, viewport: Viewport) -> Option<StripLayout> {
        let panorama = self.environment.panorama.as_ref()?;
        Some(match self.kind {
            AssetKind::Panorama => panorama.layout_alone(self.start.camera, viewport),
            _ => panorama.layout_as_backdrop(self.start.camera, viewport),
        })
    }
}

/// The margin keeps rounding from putting the outermost vertices outside.
fn with_margin(bounds: Bounds) -> Bounds {
    let margin = bounds.size().max_element() * 0.01;
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}
