//! Rigs in motion.

use glam::Vec3;

use crate::scene::Scene;

/// One of a scene's rig points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointId {
    pub rig: usize,
    pub point: usize,
}

/// The point that leads, and where it is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub point: PointId,
    pub target: Vec3,
}

#[derive(Debug, Default)]
pub struct Simulation {}

impl Simulation {
    pub fn new(_scene: &Scene) -> Self {
        Self {}
    }

    /// Moves the scene's rigs and the nodes that show them. Returns whether anything moved.
    pub fn advance(&mut self, _scene: &mut Scene, _hold: Option<Hold>, _seconds: f32) -> bool {
        false
    }

    /// Whether nothing will move until the hold changes.
    pub fn is_at_rest(&self) -> bool {
        true
    }
}
