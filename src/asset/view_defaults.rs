//! How an asset asks to be shown and moved through.

use std::ops::RangeInclusive;

use super::GlyphSet;
use crate::camera::{Camera, Viewport};
use crate::choice::choices;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewDefaults {
    pub camera: Camera,
    pub mode: Mode,
    pub controls: Controls,
    pub glyphs: Option<GlyphSet>,
    pub placement: CameraPlacement,
    pub folds_sidebar: bool,
}

/// What decides where a world's camera stands. A model is always framed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CameraPlacement {
    #[default]
    AsGiven,
    /// The camera is moved to where the objects fill the picture.
    Framed,
    /// The camera keeps its pivot, and moves back until it sees all the objects.
    FramedAboutPivot,
}

impl ViewDefaults {
    /// Returns a three-quarter view from a little above, still to be framed. The angles were chosen
    /// by eye.
    pub fn model() -> Self {
        let camera = Camera { yaw: -30.0, pitch: -27.0, ..Camera::default() };
        Self { camera, mode: Mode::Orbit, ..Self::default() }
    }

    /// Returns the field of view that spans 26 degrees across the picture's shorter side, which
    /// keeps perspective mild.
    pub fn model_fov(viewport: Viewport) -> f32 {
        const HALF_ANGLE: f32 = 13.0;
        let slope = HALF_ANGLE.to_radians().tan() / viewport.height_over_width().min(1.0);
        (2.0 * slope.atan().to_degrees()).round().min(120.0)
    }
}

choices! {
    /// What the movement keys do.
    #[derive(Default)]
    pub enum Mode {
        #[default]
        Walk = "walk",
        Fly = "fly",
        Orbit = "orbit",
        /// The camera turns on the spot, as in a panorama.
        Look = "look",
    }
}

/// The camera's speeds and limits.
#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    /// The speed of walking and flying, in units a second.
    pub speed: f32,
    /// The speed of turning, in degrees a second.
    pub turn_speed: f32,
    pub pitch_limits: RangeInclusive<f32>,
    pub fov_limits: RangeInclusive<f32>,
    /// Without yaw limits the camera turns all the way round.
    pub yaw_limits: Option<RangeInclusive<f32>>,
    /// Whether the camera turns towards the pointer with no button held.
    pub follows_pointer: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            speed: 5.0,
            // This is the classic 0.05 radians a frame, at 30 frames a second.
            turn_speed: 1.5_f32.to_degrees(),
            pitch_limits: -90.0..=90.0,
            fov_limits: 5.0..=140.0,
            yaw_limits: None,
            follows_pointer: false,
        }
    }
}
