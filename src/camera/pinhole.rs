//! A pinhole camera with a pivot. The one model serves orbiting and first person alike, so changing
//! between them changes no picture.

use glam::{EulerRot, Quat, Vec3};

/// How depth changes the size of things.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    #[default]
    Perspective,
    /// In an orthographic view everything has the size that it would have at the pivot.
    Orthographic,
}

/// A pinhole camera whose eye stands `distance` behind its `pivot`.
///
/// Distance 0 is first person; any other distance orbits the pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub pivot: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
    pub roll: f32,
    /// The horizontal field of view, in degrees.
    pub fov: f32,
    pub projection: Projection,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            pivot: Vec3::ZERO,
            distance: 0.0,
            yaw: 0.0,
            pitch: 0.0,
            roll: 0.0,
            fov: 60.0,
            projection: Projection::Perspective,
        }
    }
}

impl Camera {
    /// The narrowest field of view.
    pub const MIN_FOV: f32 = 1.0;
    /// The widest field of view.
    pub const MAX_FOV: f32 = 170.0;

    /// Returns the rotation from the camera's own axes (right, up, back) to the world's.
    pub fn orientation(&self) -> Quat {
        let [yaw, pitch, roll] = [self.yaw, self.pitch, self.roll].map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, -yaw, pitch, -roll)
    }

    pub fn forward(&self) -> Vec3 {
        self.orientation() * Vec3::NEG_Z
    }

    /// Returns the centre of projection.
    pub fn eye(&self) -> Vec3 {
        self.pivot - self.forward() * self.distance
    }

    /// Moves the camera, without turning it, so that its eye is at `eye`.
    pub fn set_eye(&mut self, eye: Vec3) {
        self.pivot = eye + self.forward() * self.distance;
    }

    /// Slides the pivot along the line of sight; the picture stays the same.
    pub fn set_pivot_distance(&mut self, distance: f32) {
        let eye = self.eye();
        self.distance = distance;
        self.set_eye(eye);
    }

    /// Turns towards `direction`, keeping the roll.
    pub fn look_along(&mut self, direction: Vec3) {
        (self.yaw, self.pitch) = yaw_and_pitch(direction);
    }
}

/// Returns the unit vector that a yaw and a pitch look along.
pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    Camera { yaw, pitch, ..Camera::default() }.forward()
}

/// Returns the yaw and the pitch that look along `direction`.
pub fn yaw_and_pitch(direction: Vec3) -> (f32, f32) {
    let level = direction.x.hypot(direction.z);
    (direction.x.atan2(-direction.z).to_degrees(), direction.y.atan2(level).to_degrees())
}

/// Wraps an angle to the range from -180 up to 180.
pub fn wrap_degrees(angle: f32) -> f32 {
    (angle + 180.0).rem_euclid(360.0) - 180.0
}
