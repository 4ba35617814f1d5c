//! Instances the prototypes as the asset's nodes and objects, with a set for each copy. Copies
//! share their meshes, and nothing here can fail, since the prototypes have been checked.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::prototype::{Body, Prototype};
use crate::asset::{Asset, Content, Motion, Node, NodeId, Object, Shading};
use crate::color::Rgb;
use crate::import::importer::IncludedModel;

/// The properties that a prototype inherits from the groups round it, unless it sets its own.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    node: Option<NodeId>,
    name: Option<&'a Arc<str>>,
    color: Option<Rgb>,
    shading: Option<Shading>,
    opacity: Option<f32>,
    is_solid: Option<bool>,
    /// The index of this copy in the nearest enclosing repeat.
    copy: u32,
}

pub fn add(prototypes: &[Prototype], asset: &mut Asset) {
    for prototype in prototypes {
        add_copies(prototype, Inherited::default(), asset);
    }
}

fn add_copies<'a>(prototype: &'a Prototype, outer: Inherited<'a>, asset: &mut Asset) {
    let Some(repeat) = prototype.repeat else {
        return add_copy(prototype, Affine3A::IDENTITY, outer, asset);
    };
    for copy in 0..repeat.count() {
        add_copy(prototype, repeat.placement(copy), Inherited { copy, ..outer }, asset);
    }
}

fn add_copy<'a>(
    prototype: &'a Prototype,
    placement: Affine3A,
    outer: Inherited<'a>,
    asset: &mut Asset,
) {
    let mut parent = outer.node;
    let mut transform = Affine3A::from_translation(prototype.position) * placement;
    // The route has a node of its own, so that the object's rotation does not turn it.
    if let Some(route) = &prototype.route {
        let motion = Motion::Route(Arc::clone(route));
        parent = Some(asset.add_node(Node { parent, transform, motion }));
        transform = Affine3A::IDENTITY;
    }
    transform *= Affine3A::from_quat(prototype.rotation);
    let motion =
        if prototype.spin == Vec3::ZERO { Motion::Still } else { Motion::Spin(prototype.spin) };
    let node = asset.add_node(Node { parent, transform, motion });
    let turn = (outer.copy as usize).checked_rem(prototype.colors.len());
    let own = Inherited {
        node: Some(node),
        name: prototype.name.as_ref().or(outer.name),
        color: turn.map(|turn| prototype.colors[turn]).or(outer.color),
        shading: prototype.shading.or(outer.shading),
        opacity: prototype.opacity.or(outer.opacity),
        is_solid: prototype.is_solid.or(outer.is_solid),
        copy: outer.copy,
    };
    match &prototype.body {
        Body::Single { content, scale } => {
            let name = own.name.cloned().unwrap_or_else(|| prototype.kind.into());
            // The size has a node of its own, inside the spin, so that turning does not shear it.
            let node = match *scale {
                Vec3::ONE => node,
                scale => asset.add_node(own.child(Affine3A::from_scale(scale))),
            };
            let object = Object::new(name, node, own.restyle(content, 1.0));
            asset.objects.push(Object { is_solid: own.is_solid.unwrap_or(false), ..object });
        }
        Body::Model { model, scale, anchor } => add_model(model, *scale, *anchor, own, asset),
        Body::Group(members) => {
            for member in members {
                add_copies(member, own, asset);
            }
        }
    }
}

fn add_model(model: &IncludedModel, scale: Vec3, anchor: Vec3, own: Inherited, asset: &mut Asset) {
    let fit = Affine3A::from_scale(scale)
        * Affine3A::from_translation(-anchor)
        * Affine3A::from_quat(model.asset.axes.up.upright());
    let root = asset.add_node(own.child(fit));
    let moved = |NodeId(index)| NodeId(root.0 + 1 + index);
    for node in &model.asset.nodes {
        asset.add_node(Node { parent: Some(node.parent.map_or(root, moved)), ..node.clone() });
    }
    let deformations = model.asset.deformations.iter();
    asset
        .deformations
        .extend(deformations.map(|it| it.renumbered(asset.objects.len(), root.0 + 1)));
    asset.objects.extend(model.asset.objects.iter().map(|object| Object {
        starts_hidden: object.starts_hidden,
        name: Arc::clone(own.name.unwrap_or(&object.name)),
        groups: if own.name.is_some() { Arc::default() } else { Arc::clone(&object.groups) },
        node: moved(object.node),
        content: own.restyle(&object.content, scale.y),
        is_solid: own.is_solid.unwrap_or(object.is_solid),
    }));
}

impl Inherited<'_> {
    fn child(self, transform: Affine3A) -> Node {
        Node { parent: self.node, transform, motion: Motion::Still }
    }

    /// Returns `content` with the inherited colour, shading and opacity. Nodes do not scale
    /// sprites, so `scale` is applied to a sprite's height here.
    fn restyle(self, content: &Content, scale: f32) -> Content {
        let mut content = content.clone();
        match &mut content {
            Content::Geometry { material, .. } => {
                material.color = self.color.unwrap_or(material.color);
                material.shading = self.shading.unwrap_or(material.shading);
                material.fade(self.opacity.unwrap_or(1.0));
            }
            Content::Sprite { height, color, .. } => {
                *height *= scale;
                *color = self.color.or(*color);
            }
            Content::Label { color, .. } | Content::Panel { color, .. } => {
                *color = self.color.or(*color)
            }
            Content::Line { color, .. } => *color = self.color.unwrap_or(*color),
        }
        content
    }
}
