//! Reads the `[camera]` table into the view that a scene starts with.

use std::ops::RangeInclusive;

use glam::{Vec3, vec3};
use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::values::{Key, Name, Number, Positive, Vector, Within};
use crate::asset::{Asset, CameraPlacement, Controls, Mode, ViewDefaults};
use crate::camera::{Camera, wrap_degrees};
use crate::import::diagnostic::Diagnostic;

/// The default eye is at about a standing person's height, in metres.
const DEFAULT_EYE: Vec3 = vec3(0.0, 1.7, 0.0);

type Pitch = Within<-90, 90>;
type Fov = Within<{ Camera::MIN_FOV as i32 }, { Camera::MAX_FOV as i32 }>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [camera] table")]
pub struct CameraTable {
    mode: Name<Mode>,
    eye: Option<Vector>,
    target: Key<Vector>,
    yaw: Option<Number>,
    pitch: Option<Pitch>,
    roll: Number,
    fov: Option<Fov>,
    speed: Option<Positive>,
    turn_speed: Option<Positive>,
    pitch_limits: Key<Vec<Pitch>>,
    fov_limits: Key<Vec<Fov>>,
    follow_pointer: bool,
}

impl CameraTable {
    /// Tests whether the camera turns on the spot and leaves its field of view to the panorama.
    pub fn only_looks(&self) -> bool {
        self.mode.0 == Mode::Look && self.fov.is_none()
    }

    pub fn build(&self, document: Document, asset: &Asset) -> Result<ViewDefaults, Diagnostic> {
        let mut camera = self.aim(document, asset)?;
        let default = Controls::default();
        let pitch_limits = match &self.pitch_limits {
            Some(limits) => range(document, limits, self.pitch)?,
            None => default.pitch_limits,
        };
        let fov_limits = match &self.fov_limits {
            Some(limits) => range(document, limits, self.fov)?,
            None => {
                default.fov_limits.start().min(camera.fov)
                    ..=default.fov_limits.end().max(camera.fov)
            }
        };
        camera.pitch = camera.pitch.clamp(*pitch_limits.start(), *pitch_limits.end());
        camera.fov = camera.fov.clamp(*fov_limits.start(), *fov_limits.end());
        let placement = self.placement(asset);
        match &self.target {
            Some(target) if placement == CameraPlacement::FramedAboutPivot => {
                camera.pivot = target.get_ref().0
            }
            _ => camera.set_eye(self.eye()),
        }
        let controls = Controls {
            yaw_limits: None,
            follows_pointer: self.follow_pointer,
            speed: self.speed.map_or(default.speed, |speed| speed.0),
            turn_speed: self.turn_speed.map_or(default.turn_speed, |speed| speed.0),
            pitch_limits,
            fov_limits,
        };
        Ok(ViewDefaults {
            camera,
            mode: self.mode.0,
            controls,
            placement,
            ..ViewDefaults::default()
        })
    }

    fn placement(&self, asset: &Asset) -> CameraPlacement {
        match self.target {
            _ if self.mode.0 != Mode::Orbit || self.eye.is_some() || asset.objects.is_empty() => {
                CameraPlacement::AsGiven
            }
            Some(_) => CameraPlacement::FramedAboutPivot,
            None => CameraPlacement::Framed,
        }
    }

    fn eye(&self) -> Vec3 {
        self.eye.map_or(DEFAULT_EYE, |eye| eye.0)
    }

    /// Makes a camera with the right angles and distance, which has yet to be moved to the eye.
    fn aim(&self, document: Document, asset: &Asset) -> Result<Camera, Diagnostic> {
        let default = Camera::default();
        let mut camera = Camera {
            yaw: self.yaw.map_or(default.yaw, |yaw| wrap_degrees(yaw.0)),
            pitch: self.pitch.map_or(default.pitch, |pitch| pitch.0),
            roll: wrap_degrees(self.roll.0),
            fov: self.fov.map_or(default.fov, |fov| fov.0),
            ..default
        };
        let has_angles = self.yaw.is_some() || self.pitch.is_some();
        let orbits = self.mode.0 == Mode::Orbit;
        let target = match &self.target {
            Some(target) if has_angles => {
                let cause = "give either `target`, or `yaw` and `pitch`";
                return Err(document.diagnostic(target.span(), cause));
            }
            _ if self.placement(asset) != CameraPlacement::AsGiven => {
                let Camera { yaw, pitch, .. } =
                    if has_angles { camera } else { ViewDefaults::model().camera };
                return Ok(Camera { yaw, pitch, distance: 1.0, ..camera });
            }
            Some(target) if target.get_ref().0 == self.eye() => {
                return Err(document.diagnostic(target.span(), "the target is at the eye"));
            }
            Some(target) => target.get_ref().0,
            None if orbits => asset.bounds().centre(),
            None => return Ok(camera),
        };
        let sight = target - self.eye();
        let sight = if sight.length() > 0.0 { sight } else { Vec3::NEG_Z };
        if !has_angles {
            camera.look_along(sight);
        }
        Ok(Camera { distance: if orbits { sight.length() } else { 0.0 }, ..camera })
    }
}

/// Checks a pair of limits, which must contain the value that the camera starts with.
fn range<const MIN: i32, const MAX: i32>(
    document: Document,
    limits: &Spanned<Vec<Within<MIN, MAX>>>,
    start: Option<Within<MIN, MAX>>,
) -> Result<RangeInclusive<f32>, Diagnostic> {
    let range = match limits.get_ref()[..] {
        [Within(low), Within(high)] if low <= high => low..=high,
        _ => return Err(document.diagnostic(limits.span(), "expected [lowest, highest]")),
    };
    match start {
        Some(Within(start)) if !range.contains(&start) => {
            let cause = format!("the camera starts at {start}, outside these limits");
            Err(document.diagnostic(limits.span(), cause))
        }
        _ => Ok(range),
    }
}
