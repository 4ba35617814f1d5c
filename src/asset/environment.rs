//! What surrounds the objects: a panorama or a photo, ground, sky, fog and light.

use glam::Vec3;

use super::{Panorama, Photo, Wrapping};
use crate::choice::choices;
use crate::color::Rgb;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub panorama: Option<Panorama>,
    pub photo: Option<Photo>,
    pub ground: Option<Ground>,
    pub sky: Option<Sky>,
    pub fog: Option<Fog>,
    /// An environment without lights is lit by some that follow the camera.
    pub lights: Vec<Light>,
}

impl Environment {
    /// Bends the panorama or the photo round the viewer in another way than its file says.
    pub fn set_wrapping(&mut self, wrapping: Wrapping) {
        if let Some(panorama) = &mut self.panorama {
            panorama.wrapping = wrapping;
        }
        if let Some(photo) = &mut self.photo {
            photo.wrap(wrapping);
        }
    }
}

/// An endless level plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub height: f32,
    pub color: Rgb,
    pub pattern: GroundPattern,
    pub pattern_color: Rgb,
    /// The distance at which the pattern repeats.
    pub spacing: f32,
}

choices! {
    #[derive(Default)]
    pub enum GroundPattern {
        Plain = "plain",
        #[default]
        Grid = "grid",
        Checker = "checker",
        /// Scattered tufts, written in characters.
        Grass = "grass",
    }
}

/// A gradient from the horizon upwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    pub color: Rgb,
    pub horizon: Rgb,
}

/// Linear fog: things fade into `color` between two depths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub color: Rgb,
    pub start: f32,
    /// The depth at which the fog is complete. It is greater than `start`.
    pub end: f32,
}

impl Fog {
    /// Returns the fog's share in the colour of something at `depth`, from 0 to 1.
    pub fn factor(&self, depth: f32) -> f32 {
        ((depth - self.start) / (self.end - self.start)).clamp(0.0, 1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub source: LightSource,
    pub color: Rgb,
    pub intensity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightSource {
    Ambient,
    /// It holds the unit vector towards the light.
    Directional(Vec3),
    /// A lamp. At a distance d its light is attenuated to 1 / (1 + (d / range)²).
    Point {
        position: Vec3,
        range: f32,
    },
}
