//! Point lights, eight pixels at a time. They cast no shadows.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3, Vec3A};

use super::lanes::Vec3x8;
use crate::asset::{Light, LightSource};

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position: Vec3,
    /// The colour is linear, and includes the intensity.
    pub color: Vec3A,
    range: f32,
}

impl Lamp {
    /// Returns the lamp in the world, if the light is one.
    pub fn of(light: &Light) -> Option<Self> {
        let LightSource::Point { position, range } = light.source else { return None };
        Some(Self { position, color: light.color.linear() * light.intensity, range })
    }

    /// Returns the share of its light that surfaces receive: Lambert's cosine times the attenuation.
    #[inline(always)]
    pub fn irradiance<S: Simd>(&self, position: Vec3x8<S>, normal: Vec3x8<S>) -> f32x8<S> {
        let [x, y, z] = [
            -position[0] + self.position.x,
            -position[1] + self.position.y,
            -position[2] + self.position.z,
        ];
        let squared = (x * x + y * y + z * z).max(f32::MIN_POSITIVE);
        let towards = (x * normal[0] + y * normal[1] + z * normal[2]).max(0.0);
        towards / (squared.sqrt() * (squared / (self.range * self.range) + 1.0))
    }
}
