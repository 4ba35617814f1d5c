//! The turntable: the camera orbits by itself, from far enough back that a model stays in view.

use glam::{Vec2, Vec3};

use super::{Steering, Subject};
use crate::camera::{Camera, Viewport};

/// Exponential easing leaves this share of the way after a second. It was chosen by eye.
const EASING: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Turntable {
    /// The pivot and distance that the camera is still easing to.
    goal: Option<(Vec3, f32)>,
}

impl Turntable {
    /// A whole turn takes this many seconds, which is also the default length of a cast.
    pub const PERIOD: f32 = 12.0;

    /// Leaves the camera where the user put it.
    pub fn in_place() -> Self {
        Self::default()
    }

    /// Eases a camera that frames a model back to where every side of it fits.
    pub fn around(model: &Subject, camera: Camera, viewport: Viewport) -> Self {
        let pivot = model.bounds.centre();
        let distance = Camera { pivot, ..camera }.turntable_distance(model.points(), viewport);
        Self { goal: Some((pivot, distance.max(camera.distance))) }
    }

    /// Jumps to the end of the easing.
    pub fn finish_easing(&mut self, camera: &mut Camera) {
        if let Some((pivot, distance)) = self.goal.take() {
            camera.pivot = pivot;
            camera.distance = distance;
        }
    }

    pub fn advance(&mut self, steering: &Steering, camera: &mut Camera, seconds: f32) {
        steering.turn(camera, Vec2::X * 360.0 * (seconds / Self::PERIOD).fract());
        let Some((pivot, distance)) = self.goal else { return };
        let remaining = EASING.powf(seconds);
        camera.pivot = pivot.lerp(camera.pivot, remaining);
        camera.distance = distance + (camera.distance - distance) * remaining;
        if (camera.distance - distance).abs() + camera.pivot.distance(pivot) < distance * 1e-3 {
            self.finish_easing(camera);
        }
    }
}
