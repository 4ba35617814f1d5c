//! Everything that can be shown, as plain data. A model, a panorama and a world are all a [`Asset`].

// Only glTF has animations and skins.
#![cfg_attr(not(feature = "gltf"), allow(dead_code, unused_imports))]

mod art;
mod bitmap;
mod carousel;
mod deformation;
mod environment;
mod glyph_set;
mod hotspot;
mod keyframes;
mod material;
mod node;
mod panorama;
mod photo;
pub mod rig;
mod texture;
mod view_defaults;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3, Vec3A};

pub use art::{Art, ArtCell, Encoding, Sprite};
pub use bitmap::{Bitmap, Texel};
pub use carousel::*;
pub use deformation::{Deformation, Deformations, Influence, Joint, MorphDelta, SkinAndMorphs};
pub use environment::{Fog, Ground, GroundPattern, Light, Sky};
pub use glyph_set::GlyphSet;
pub use hotspot::{Aim, Anchor, Hotspot, Location, Stop};
pub use keyframes::{Interpolation, Keyed, Keyframes, Period, Track};
pub use material::{Material, Shading, Transparency};
pub use node::{Motion, Node, NodeId};
pub use panorama::{Panorama, Wrapping};
pub use photo::{AngularRange, Level, Mipmaps, Photo, PhotoProjection};
pub use texture::{Texture, Wrap};
pub use view_defaults::{Controls, Mode, ViewDefaults};

use crate::analysis::{Flaws, Plane, Section};
use crate::color::Rgb;
use crate::geometry::{Axes, Axis, Bounds, Mesh};
use crate::view::{GroundGrid, PartFilter};

/// What a scene was made from, which decides how it is first shown.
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
    /// A parent always comes before its children.
    pub nodes: Vec<Node>,
    pub objects: Vec<Object>,
    pub deformations: Deformations,
    pub panorama: Option<Panorama>,
    pub photo: Option<Photo>,
    pub ground: Option<Ground>,
    pub sky: Option<Sky>,
    pub fog: Option<Fog>,
    /// With none, lights follow the camera.
    pub lights: Vec<Light>,
    pub hotspots: Vec<Hotspot>,
    pub rigs: Vec<rig::Rig>,
    pub carousel: Option<Carousel>,
    /// Of a model; worked out when it is first drawn.
    pub ground_grid: OnceLock<GroundGrid>,
    pub section: Option<Section>,
    /// Once it has been inspected.
    pub flaws: Option<Arc<Flaws>>,
    pub part_filter: PartFilter,
    /// The name of a part that stands out from the others.
    pub highlight: Option<Arc<str>>,
    /// Where it can be read again.
    pub location: Option<Location>,
    /// Those that were made to it.
    pub adjustments: Adjustments,
}

/// Something to draw, and the node that places it.
#[derive(Clone, Debug)]
pub struct Object {
    pub name: Arc<str>,
    pub node: NodeId,
    pub content: Content,
    /// Whether it stops those who walk.
    pub is_solid: bool,
    pub is_hidden: bool,
}

impl Object {
    pub fn new(name: impl Into<Arc<str>>, node: NodeId, content: Content) -> Self {
        Self { name: name.into(), node, content, is_solid: false, is_hidden: false }
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    Mesh {
        mesh: Arc<Mesh>,
        material: Material,
    },
    /// A figure that faces the camera, its feet at the node.
    Sprite {
        sprite: Arc<Sprite>,
        height: f32,
        color: Option<Rgb>,
    },
    /// Text centred on the node, the same size at any distance.
    Label {
        text: Arc<Art>,
        color: Option<Rgb>,
    },
    /// A thin line through the points.
    Line {
        points: Arc<[Vec3]>,
        color: Rgb,
    },
}

impl Content {
    /// The points that span it, in its node's space.
    fn points(&self) -> &[Vec3] {
        match self {
            Self::Mesh { mesh, .. } => &mesh.positions,
            Self::Line { points, .. } => points,
            Self::Sprite { .. } | Self::Label { .. } => &[Vec3::ZERO],
        }
    }
}

/// What the user overrides in a scene. Whatever is `None` stays as its file says.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adjustments {
    /// Of a model.
    pub up: Option<Axis>,
    pub wrapping: Option<Wrapping>,
    /// Of art files.
    pub encoding: Option<Encoding>,
    pub section: Option<Plane>,
}

impl Asset {
    pub fn adjust(&mut self, adjustments: Adjustments) {
        self.adjustments = adjustments;
        let Adjustments { up, wrapping, encoding, section } = adjustments;
        if let (AssetKind::Model, Some(up)) = (self.kind, up) {
            (self.axes.up, self.ground_grid) = (up, OnceLock::new());
        }
        if let (Some(panorama), Some(wrapping)) = (&mut self.panorama, wrapping) {
            panorama.wrapping = wrapping;
        }
        if let (Some(photo), Some(wrapping)) = (&mut self.photo, wrapping) {
            photo.wrap(wrapping);
        }
        if let Some(carousel) = &mut self.carousel {
            carousel.encoding = encoding;
        }
        self.cut(section, 0.0);
    }

    /// An empty model whose file has these axes.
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

    /// Fills `poses` with each node's transform to the world at `time`.
    pub fn pose(&self, time: f64, poses: &mut Vec<Affine3A>) {
        let root = Affine3A::from_quat(self.axes.up.upright());
        poses.clear();
        for node in &self.nodes {
            let parent = node.parent.map_or(root, |NodeId(index)| poses[index]);
            poses.push(parent * node.transform_at(time));
        }
    }

    /// Every point of every object that is shown, in the world as it stands at time zero.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        let mut poses = Vec::new();
        self.pose(0.0, &mut poses);
        self.objects.iter().filter(|object| !object.is_hidden).flat_map(move |object| {
            let pose = poses[object.node.0];
            object.content.points().iter().map(move |&point| pose.transform_point3(point))
        })
    }

    /// The box around [`Self::points`]. A mesh that lies along the axes is not visited.
    pub fn bounds(&self) -> Bounds {
        let mut poses = Vec::new();
        self.pose(0.0, &mut poses);
        let is_along_an_axis =
            |axis: Vec3A| axis.abs().element_sum() <= axis.abs().max_element() * (1.0 + 1e-6);
        let boxes = self.objects.iter().filter(|object| !object.is_hidden).map(|object| {
            let pose = poses[object.node.0];
            let is_square =
                [pose.x_axis, pose.y_axis, pose.z_axis].into_iter().all(is_along_an_axis);
            match &object.content {
                Content::Mesh { mesh, .. } if is_square && !mesh.bounds.is_empty() => {
                    mesh.bounds.transformed(pose)
                }
                other => Bounds::of(other.points().iter().map(|&at| pose.transform_point3(at))),
            }
        });
        Bounds::of(boxes.filter(|it| !it.is_empty()).flat_map(|it| [it.min, it.max]))
    }

    /// Whether anything moves by itself.
    pub fn is_animated(&self) -> bool {
        self.nodes.iter().any(|node| node.motion != Motion::Still)
            || !self.deformations.all.is_empty()
    }

    pub fn triangle_count(&self) -> usize {
        let triangles = |object: &Object| match &object.content {
            Content::Mesh { mesh, .. } => mesh.triangles.len(),
            _ => 0,
        };
        self.objects.iter().map(triangles).sum()
    }
}
