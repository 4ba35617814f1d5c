//! The scene graph: the tree of transforms that places an asset's objects.

use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::{Keyframes, Route};

/// An index into an asset's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub usize);

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub parent: Option<NodeId>,
    /// Takes this node's space to its parent's.
    pub transform: Affine3A,
    pub motion: Motion,
}

/// How a node moves by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Motion {
    #[default]
    Still,
    /// The node spins by so many degrees a second about its own X, Y and Z.
    Spin(Vec3),
    Keyframes(Arc<Keyframes>),
    /// The node is moved along a route, and is not turned by it.
    Route(Arc<Route>),
}

impl Node {
    pub fn transform_at(&self, time: f64) -> Affine3A {
        match &self.motion {
            Motion::Still => self.transform,
            Motion::Keyframes(keyframes) => self.transform * keyframes.at(time),
            Motion::Route(route) => self.transform * Affine3A::from_translation(route.at(time)),
            Motion::Spin(rates) => {
                let angles = (rates.as_dvec3() * time % 360.0).as_vec3();
                self.transform * Affine3A::from_quat(Self::rotation(angles))
            }
        }
    }

    /// Returns the right-handed rotation by so many degrees about Z, then X, then Y.
    pub fn rotation(degrees: Vec3) -> Quat {
        let Vec3 { x, y, z } = degrees.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, y, x, z)
    }
}
