//! Turning by itself, from far enough back that a model stays in view.

use glam::{Vec2, Vec3};

use super::{Pose, Steering};
use crate::camera::{Camera, Viewport};

/// The share of the way back that is left after a second.
const EASING: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Turntable {
    /// The pivot and distance that the camera is still easing to.
    goal: Option<(Vec3, f32)>,
}

impl Turntable {
    /// Seconds for a whole turn.
    pub const PERIOD: f32 = 12.0;

    /// Leaves the camera where the user put it.
    pub fn in_place() -> Self {
        Self::default()
    }

    /// Eases a camera that frames a model back to where every side of it fits.
    pub fn around(model: &Pose, camera: Camera, viewport: Viewport) -> Self {
        let pivot = model.bounds().centre();
        let distance = Camera { pivot, ..camera }.turntable_distance(model.vertices(), viewport);
        Self { goal: Some((pivot, distance.max(camera.distance))) }
    }

    /// Skips the easing.
    pub fn arrive(&mut self, camera: &mut Camera) {
        if let Some(goal) = self.goal.take() {
            (camera.pivot, camera.distance) = goal;
        }
    }

    pub fn advance(&mut self, steering: &Steering, camera: &mut Camera, seconds: f32) {
        steering.turn(camera, Vec2::X * 360.0 * (seconds / Self::PERIOD).fract());
        let Some((pivot, distance)) = self.goal else { return };
        let left = EASING.powf(seconds);
        camera.pivot = pivot.lerp(camera.pivot, left);
        camera.distance = distance + (camera.distance - distance) * left;
        if (camera.distance - distance).abs() + camera.pivot.distance(pivot) < distance * 1e-3 {
            self.arrive(camera);
        }
    }
}
