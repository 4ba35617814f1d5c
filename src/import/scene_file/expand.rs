//! From parts to a scene's nodes and objects, a set for each copy.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::files::Model;
use super::parts::{Body, Part};
use crate::asset::{Asset, Content, Motion, Node, NodeId, Object, Shading};
use crate::color::Rgb;

/// What a part takes from the groups round it, unless it says otherwise.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    node: Option<NodeId>,
    name: Option<&'a Arc<str>>,
    color: Option<Rgb>,
    shading: Option<Shading>,
    opacity: Option<f32>,
    is_solid: Option<bool>,
    /// Which copy of the nearest repeat this is.
    copy: u32,
}

pub fn add(parts: &[Part], scene: &mut Asset) {
    parts.iter().for_each(|part| add_copies(part, Inherited::default(), scene));
}

fn add_copies<'a>(part: &'a Part, outer: Inherited<'a>, scene: &mut Asset) {
    let Some(repeat) = part.repeat else {
        return add_copy(part, Affine3A::IDENTITY, outer, scene);
    };
    for copy in 0..repeat.count() {
        add_copy(part, repeat.placement(copy), Inherited { copy, ..outer }, scene);
    }
}

fn add_copy<'a>(part: &'a Part, placement: Affine3A, outer: Inherited<'a>, scene: &mut Asset) {
    let transform =
        Affine3A::from_translation(part.position) * placement * Affine3A::from_quat(part.rotation);
    let motion = if part.spin == Vec3::ZERO { Motion::Still } else { Motion::Spin(part.spin) };
    let node = scene.add_node(Node { parent: outer.node, transform, motion });
    let turn = (outer.copy as usize).checked_rem(part.colors.len());
    let own = Inherited {
        node: Some(node),
        name: part.name.as_ref().or(outer.name),
        color: turn.map(|turn| part.colors[turn]).or(outer.color),
        shading: part.shading.or(outer.shading),
        opacity: part.opacity.or(outer.opacity),
        is_solid: part.is_solid.or(outer.is_solid),
        copy: outer.copy,
    };
    match &part.body {
        Body::Single { content, scale } => {
            let name = own.name.cloned().unwrap_or_else(|| part.kind.into());
            // The size has a node of its own, inside the spin, so that turning does not shear it.
            let node = match *scale {
                Vec3::ONE => node,
                scale => scene.add_node(own.child(Affine3A::from_scale(scale))),
            };
            let object = Object::new(name, node, own.dress(content, 1.0));
            scene.objects.push(Object { is_solid: own.is_solid.unwrap_or(false), ..object });
        }
        Body::Model { model, scale } => add_model(model, *scale, own, scene),
        Body::Group(members) => members.iter().for_each(|member| add_copies(member, own, scene)),
    }
}

fn add_model(model: &Model, scale: Vec3, own: Inherited, scene: &mut Asset) {
    let fit = Affine3A::from_scale(scale)
        * Affine3A::from_translation(-model.bounds.centre())
        * Affine3A::from_quat(model.scene.axes.up.upright());
    let root = scene.add_node(own.child(fit));
    let moved = |NodeId(index)| NodeId(root.0 + 1 + index);
    for node in &model.scene.nodes {
        scene.add_node(Node { parent: Some(node.parent.map_or(root, moved)), ..node.clone() });
    }
    let deformations = model.scene.deformations.iter();
    scene
        .deformations
        .extend(deformations.map(|it| it.renumbered(scene.objects.len(), root.0 + 1)));
    scene.objects.extend(model.scene.objects.iter().map(|object| Object {
        name: Arc::clone(own.name.unwrap_or(&object.name)),
        node: moved(object.node),
        content: own.dress(&object.content, scale.y),
        is_solid: own.is_solid.unwrap_or(object.is_solid),
        ..*object
    }));
}

impl Inherited<'_> {
    fn child(self, transform: Affine3A) -> Node {
        Node { parent: self.node, transform, motion: Motion::Still }
    }

    /// `content` in this colour, shading and opacity. No node scales a sprite, so `growth` does.
    fn dress(self, content: &Content, growth: f32) -> Content {
        let mut content = content.clone();
        match &mut content {
            Content::Geometry { material, .. } => {
                material.color = self.color.unwrap_or(material.color);
                material.shading = self.shading.unwrap_or(material.shading);
                material.fade(self.opacity.unwrap_or(1.0));
            }
            Content::Sprite { height, color, .. } => {
                *height *= growth;
                *color = self.color.or(*color);
            }
            Content::Label { color, .. } => *color = self.color.or(*color),
            Content::Line { color, .. } => *color = self.color.unwrap_or(*color),
        }
        content
    }
}
