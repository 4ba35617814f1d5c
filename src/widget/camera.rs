//! A camera as users read and type it.

use glam::DVec3;

use crate::camera::{self, Projection};
use crate::geometry::Axes;
use crate::view::CameraOverrides;

/// Where a [`Viewer`](crate::Viewer) looks from, and which way. Angles are degrees.
///
/// ```
/// # use cyclorama::{Scene, Viewer};
/// let mut viewer = Viewer::new(Scene::open("avenue")?);
/// let mut camera = viewer.camera();
/// camera.eye = [0.0, 12.0, 5.0];
/// camera.pitch = -30.0;
/// viewer.set_camera(camera);
/// # Ok::<(), cyclorama::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The centre of projection, in the scene's own axes and units.
    pub eye: [f64; 3],
    /// Positive turns right. At 0 it looks along -Z, or along +Y where Z is up.
    pub yaw: f32,
    /// Positive looks up, as far as 90.
    pub pitch: f32,
    /// Positive leans the head to the right.
    pub roll: f32,
    /// The angle across the picture's width, from 1 to 170.
    pub fov: f32,
}

impl Camera {
    pub(super) fn of(camera: camera::Camera, axes: Axes) -> Self {
        let camera::Camera { yaw, pitch, roll, fov, .. } = camera;
        Self { eye: axes.to_file(camera.eye()).to_array(), yaw, pitch, roll, fov }
    }

    /// Returns `None` unless every figure is finite.
    pub(super) fn overrides(self, projection: Projection) -> Option<CameraOverrides> {
        let Self { eye, yaw, pitch, roll, fov } = self;
        let is_valid = eye.iter().all(|value| value.abs() < CameraOverrides::FARTHEST)
            && [yaw, pitch, roll, fov].iter().all(|angle| angle.is_finite());
        is_valid.then(|| CameraOverrides {
            eye: Some(DVec3::from(eye)),
            yaw: Some(yaw),
            pitch: Some(pitch.clamp(-90.0, 90.0)),
            roll: Some(roll),
            fov: Some(fov.clamp(camera::Camera::MIN_FOV, camera::Camera::MAX_FOV)),
            projection: Some(projection),
            ..CameraOverrides::default()
        })
    }
}
