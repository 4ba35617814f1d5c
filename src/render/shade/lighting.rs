//! Lighting surfaces, eight at a time and in linear light.

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::{Vec3, Vec3A, vec3, vec3a};

use super::lanes::{Lanes3, choose, mix, pack, saturate, splat};
use crate::asset::{Fog, Shading};
use crate::camera::Projection;
use crate::render::RenderTarget;
use crate::view::DrawList;

/// Eight surfaces.
pub struct Eight<S: Simd> {
    /// Of unit length, in the camera's axes.
    pub normal: Lanes3<S>,
    pub reverse_z: f32x8<S>,
    pub albedo: Lanes3<S>,
    /// The share of light that their surroundings let through.
    pub ambient_occlusion: f32x8<S>,
    /// A [`Shading`] each.
    pub shading: u32x8<S>,
}

#[derive(Clone, Copy, Debug)]
struct Lamp {
    /// In the camera's axes.
    towards: Vec3,
    color: Vec3A,
}

#[derive(Debug, Default)]
pub struct Lighting {
    ambient: Vec3A,
    lamps: Vec<Lamp>,
    /// The normal at which the first lamp makes a highlight.
    highlight: Vec3,
    fog: Option<Fog>,
    is_on_light: bool,
    projection: Projection,
}

/// Without lights of its own a scene gets these, which follow the camera: a warm key from the
/// upper left, and a cool fill from the right.
const STUDIO_LAMPS: [Lamp; 2] = [
    Lamp { towards: vec3(-0.48, 0.64, 0.6), color: vec3a(1.06, 1.04, 1.0) },
    Lamp { towards: vec3(0.72, -0.25, 0.65), color: vec3a(0.11, 0.125, 0.155) },
];
const STUDIO_AMBIENT: Vec3A = vec3a(0.045, 0.048, 0.056);
/// Added where a surface turns away from the eye, so that no outline is lost in the background.
const RIM: f32 = 0.1;
const HIGHLIGHT: f32 = 0.16;
/// On a light background everything is this much darker, or its lit side would be lost.
const ON_LIGHT: f32 = 0.72;

impl Lighting {
    pub fn set_up(&mut self, list: &DrawList, target: &RenderTarget) {
        (self.fog, self.ambient, self.is_on_light) =
            (list.environment.fog, STUDIO_AMBIENT, target.is_on_light());
        self.projection = list.view.camera.projection;
        self.lamps.clear();
        if list.environment.lights.is_empty() {
            self.lamps.extend(STUDIO_LAMPS);
        }
        let to_camera = list.view.camera.orientation().inverse();
        for light in &list.environment.lights {
            let color = light.color.linear() * light.intensity;
            match light.from {
                Some(from) => self.lamps.push(Lamp { towards: to_camera * from, color }),
                None => self.ambient += color,
            }
        }
        self.highlight = self
            .lamps
            .first()
            .map_or(Vec3::ZERO, |key| (key.towards + Vec3::Z).normalize_or_zero());
    }

    /// Their [`Pixel`](crate::render::framebuffer::Pixel)s.
    #[inline(always)]
    pub fn light<S: Simd>(&self, surfaces: Eight<S>) -> u32x8<S> {
        let Eight { reverse_z, albedo, shading, .. } = surfaces;
        let [red, green, blue] =
            choose(shading.simd_eq(Shading::Lit as u32), self.reflected(&surfaces), albedo);
        let mut color @ [red, green, blue] = [to_srgb(red), to_srgb(green), to_srgb(blue)];

        // Halfway to the strongest channel, or a pure red would take a third of white's ink.
        let mut ink = (red + green + blue) * (1.0 / 6.0) + red.max(green).max(blue) * 0.5;
        if self.is_on_light {
            ink = (-ink + 255.0) * 1.15;
        }
        if let Some(fog) = self.fog {
            let depth = if self.projection == Projection::Perspective {
                f32x8::splat(ink.simd, 1.0) / reverse_z
            } else {
                -reverse_z
            };
            let thickness = saturate((depth - fog.start) / (fog.end - fog.start));
            color = mix(color, fog.color.channels(), thickness);
            ink -= ink * thickness;
        }
        pack(
            color,
            shading.simd_eq(Shading::Wash as u32).select(f32x8::splat(ink.simd, 0.0), ink.max(1.0)),
        )
    }

    #[inline(always)]
    fn reflected<S: Simd>(
        &self,
        &Eight { normal, albedo, ambient_occlusion, .. }: &Eight<S>,
    ) -> Lanes3<S> {
        let mut light = splat(ambient_occlusion.simd, self.ambient);
        for lamp in &self.lamps {
            // Steeper than Lambert's law, whose lit side sRGB would flatten.
            let facing = facing(normal, lamp.towards);
            let facing = facing * (facing * 0.5 + 0.5);
            for (channel, light) in light.iter_mut().enumerate() {
                *light += facing * lamp.color[channel];
            }
        }
        // Kept from becoming a subnormal number, which is slow.
        let mut gloss = facing(normal, self.highlight).max(0.5);
        for _ in 0..5 {
            gloss *= gloss;
        }
        let grazing = -normal[2].max(0.0) + 1.0;
        let sheen = gloss * HIGHLIGHT + grazing * grazing * grazing * RIM;
        let ambient_occlusion =
            if self.is_on_light { ambient_occlusion * ON_LIGHT } else { ambient_occlusion };
        for (light, albedo) in light.iter_mut().zip(albedo) {
            *light = (albedo * *light + sheen * (albedo * 0.6 + 0.4)) * ambient_occlusion;
        }
        light
    }
}

#[inline(always)]
fn facing<S: Simd>([x, y, z]: Lanes3<S>, towards: Vec3) -> f32x8<S> {
    (x * towards.x + y * towards.y + z * towards.z).max(0.0)
}

/// A least-squares fit to the sRGB curve, within half a level of 255.
#[inline(always)]
fn to_srgb<S: Simd>(light: f32x8<S>) -> f32x8<S> {
    let light = light.min(1.0);
    let root = light.sqrt();
    let curve = light * -13.170_879 + root * 209.785_96 + root.sqrt() * 78.394_62 - 20.115_17;
    light.simd_lt(0.003_130_8).select(light * (12.92 * 255.0), curve)
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::color::Rgb;
    use crate::simd::vectorized;

    #[test]
    fn the_fast_curve_gives_every_level_back() {
        for level in 0..=255 {
            let light = Rgb([level; 3]).linear().x;
            let fitted = vectorized!(simd => to_srgb(f32x8::splat(simd, light))[0]);
            assert!((fitted - f32::from(level)).abs() < 0.5, "{level} became {fitted}");
        }
    }
}
