//! Lighting, in linear colour and eight pixels at a time.
//!
//! A matte surface gets Blinn-Phong lighting with a rim light, whose aim is to show shape in few
//! tones. One with metalness and roughness mirrors a [`Studio`] too. The lights and the strengths
//! were chosen by eye.

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, Vec3A, vec3, vec3a};

use super::lamps::Lamp;
use super::lanes::{Vec3x8, dot, mix, pack, saturate, select, splat};
use super::reflection::{DirectionalLight, Microfacets, Studio};
use crate::asset::{Fog, LightSource, Shading};
use crate::camera::Projection;
use crate::render::RenderTarget;
use crate::render::pixel_camera::PixelCamera;
use crate::view::DrawList;

/// The inputs of lighting for eight pixels.
pub struct Fragments<S: Simd> {
    /// Normals are of unit length, in camera space.
    pub normal: Vec3x8<S>,
    /// The column and the row of the first lane.
    pub first_pixel: [usize; 2],
    pub reverse_z: f32x8<S>,
    pub albedo: Vec3x8<S>,
    pub emission: Option<Vec3x8<S>>,
    pub microfacets: Option<Microfacets<S>>,
    /// The share of light that ambient occlusion lets through.
    pub ambient_occlusion: f32x8<S>,
    /// Each lane holds a [`Shading`].
    pub shading: u32x8<S>,
}

#[derive(Debug, Default)]
pub struct Lighting {
    ambient: Vec3A,
    black_level: f32,
    lights: Vec<DirectionalLight>,
    studio: Studio,
    /// The ground is lit in the world's coordinates, and everything else in the camera's.
    pub(super) lamps_in_world: Vec<Lamp>,
    lamps: Vec<Lamp>,
    /// The slopes of the first pixel's ray, and their change from one pixel to the next.
    ray_slopes: (Vec2, Vec2),
    /// The depth whose sizes an orthographic view keeps.
    focus: f32,
    /// The half vector between the first light and the eye. Only that light makes a specular
    /// highlight.
    half_vector: Vec3,
    fog: Option<Fog>,
    is_on_light: bool,
    projection: Projection,
}

/// A scene without lights gets these, which follow the camera: a warm key from the upper left, and
/// a cool fill from the right.
const STUDIO_LIGHTS: [DirectionalLight; 2] = [
    DirectionalLight { direction: vec3(-0.48, 0.64, 0.6), color: vec3a(1.06, 1.04, 1.0) },
    DirectionalLight { direction: vec3(0.72, -0.25, 0.65), color: vec3a(0.11, 0.125, 0.155) },
];
/// A dark model gets this light too, times its black level. Its tones lie so close together that
/// the key light alone would not tell a roof from a gable.
const TOP_LIGHT: DirectionalLight =
    DirectionalLight { direction: vec3(-0.1, 0.95, 0.3), color: Vec3A::splat(9.0) };
const STUDIO_AMBIENT: Vec3A = vec3a(0.045, 0.048, 0.056);
/// The rim light is added where a surface turns away from the eye, so that no outline is lost in
/// the background.
const RIM: f32 = 0.1;
const SPECULAR: f32 = 0.16;
/// On a light background everything is this much darker, or its lit side would be lost.
const EXPOSURE_ON_LIGHT: f32 = 0.72;

impl Lighting {
    pub fn set_up(&mut self, list: &DrawList, target: &RenderTarget, camera: &PixelCamera) {
        self.fog = list.environment.fog;
        self.ambient = STUDIO_AMBIENT;
        self.black_level = list.black_level;
        self.is_on_light = target.is_on_light();
        self.projection = list.view.camera.projection;
        self.ray_slopes = camera.ray_slopes();
        self.focus = list.view.divisor(0.0);
        self.lights.clear();
        if list.environment.lights.is_empty() {
            self.lights.extend(STUDIO_LIGHTS);
        }
        if list.black_level > 0.0 {
            self.lights
                .push(DirectionalLight { color: TOP_LIGHT.color * list.black_level, ..TOP_LIGHT });
        }
        let to_camera = list.view.camera.orientation().inverse();
        for light in &list.environment.lights {
            let color = light.color.linear() * light.intensity;
            match light.source {
                LightSource::Directional(from) => {
                    self.lights.push(DirectionalLight { direction: to_camera * from, color })
                }
                LightSource::Ambient => self.ambient += color,
                LightSource::Point { .. } => {}
            }
        }
        self.lamps_in_world.clear();
        self.lamps_in_world.extend(list.environment.lights.iter().filter_map(Lamp::of));
        self.lamps.clone_from(&self.lamps_in_world);
        for lamp in &mut self.lamps {
            lamp.position = to_camera * (lamp.position - list.view.eye);
        }
        let total = self.lights.iter().fold(self.ambient, |sum, light| sum + light.color);
        self.studio = Studio { up: to_camera * Vec3::Y, brightness: total.max_element().min(1.0) };
        self.half_vector = self
            .lights
            .first()
            .map_or(Vec3::ZERO, |key| (key.direction + Vec3::Z).normalize_or_zero());
    }

    /// Lights eight fragments, and returns them as packed
    /// [`Pixel`](crate::render::framebuffer::Pixel)s.
    #[inline(always)]
    pub fn light<S: Simd>(&self, fragments: Fragments<S>) -> u32x8<S> {
        let Fragments { reverse_z, albedo, shading, .. } = fragments;
        let [mut red, mut green, mut blue] =
            select(shading.simd_eq(Shading::Lit as u32), self.reflected(&fragments), albedo);
        if let Some(emission) = fragments.emission {
            red += emission[0];
            green += emission[1];
            blue += emission[2];
        }
        let mut color @ [red, green, blue] = [to_srgb(red), to_srgb(green), to_srgb(blue)];

        // Ink lies halfway from the mean to the strongest channel, or a pure red would take a third
        // of white's.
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
            let fog_factor = saturate((depth - fog.start) / (fog.end - fog.start));
            color = mix(color, fog.color.channels(), fog_factor);
            ink -= ink * fog_factor;
        }
        pack(
            color,
            shading.simd_eq(Shading::Wash as u32).select(f32x8::splat(ink.simd, 0.0), ink.max(1.0)),
        )
    }

    #[inline(always)]
    fn reflected<S: Simd>(&self, fragments: &Fragments<S>) -> Vec3x8<S> {
        let &Fragments { normal, albedo, ambient_occlusion, .. } = fragments;
        let albedo =
            mix(albedo, Vec3A::ONE, f32x8::splat(ambient_occlusion.simd, self.black_level));
        let mut light = splat(ambient_occlusion.simd, self.ambient);
        for source in &self.lights {
            // The diffuse term falls off faster than Lambert's law, whose lit side sRGB would
            // flatten.
            let cosine = cosine(normal, source.direction);
            let cosine = cosine * (cosine * 0.5 + 0.5);
            for (channel, light) in light.iter_mut().enumerate() {
                *light += cosine * source.color[channel];
            }
        }
        if !self.lamps.is_empty() {
            let position = self.position(fragments);
            for lamp in &self.lamps {
                let share = lamp.irradiance(position, normal);
                for (channel, light) in light.iter_mut().enumerate() {
                    *light += share * lamp.color[channel];
                }
            }
        }
        // Five squarings give a specular exponent of 32. The lower limit keeps the result from
        // becoming a subnormal number, which is slow.
        let mut specular = cosine(normal, self.half_vector).max(0.5);
        for _ in 0..5 {
            specular *= specular;
        }
        let grazing = -normal[2].max(0.0) + 1.0;
        let highlights = specular * SPECULAR + grazing * grazing * grazing * RIM;
        let ambient_occlusion = if self.is_on_light {
            ambient_occlusion * EXPOSURE_ON_LIGHT
        } else {
            ambient_occlusion
        };
        let mut color = light;
        for (color, albedo) in color.iter_mut().zip(albedo) {
            *color = albedo * *color + highlights * (albedo * 0.6 + 0.4);
        }
        if let Some(microfacets) = fragments.microfacets {
            let vectors = [normal, self.towards_eye(fragments), albedo, light];
            let mut glossy = self.studio.reflect(&self.lights, microfacets, vectors);
            // A rough surface mirrors too little to keep its outline without the rim light.
            let rim = grazing * grazing * grazing * RIM * microfacets.roughness;
            for (color, albedo) in glossy.iter_mut().zip(albedo) {
                *color += rim * microfacets.occlusion * (albedo * 0.6 + 0.4);
            }
            color = select(microfacets.presence.simd_gt(0.0), glossy, color);
        }
        [color[0] * ambient_occlusion, color[1] * ambient_occlusion, color[2] * ambient_occlusion]
    }

    /// Returns the unit vectors from the fragments towards the eye.
    #[inline(always)]
    fn towards_eye<S: Simd>(&self, fragments: &Fragments<S>) -> Vec3x8<S> {
        if self.projection == Projection::Orthographic {
            return splat(fragments.reverse_z.simd, Vec3A::Z);
        }
        let (across, up) = self.slopes(fragments);
        let scale = f32x8::splat(across.simd, 1.0) / (across * across + (up * up + 1.0)).sqrt();
        [-across * scale, scale * -up, scale]
    }

    /// Returns the slopes of the fragments' rays, rightwards and upwards.
    #[inline(always)]
    fn slopes<S: Simd>(&self, fragments: &Fragments<S>) -> (f32x8<S>, f32) {
        let ([column, row], (first, step)) = (fragments.first_pixel, self.ray_slopes);
        let columns = f32x8::from_fn(fragments.reverse_z.simd, |lane| lane as f32) + column as f32;
        (columns * step.x + first.x, row as f32 * step.y + first.y)
    }

    /// Reconstructs the fragments' positions in camera space from their depths.
    #[inline(always)]
    fn position<S: Simd>(&self, fragments: &Fragments<S>) -> Vec3x8<S> {
        let (reverse_z, simd) = (fragments.reverse_z, fragments.reverse_z.simd);
        let (across, up) = self.slopes(fragments);
        if self.projection == Projection::Orthographic {
            return [across * self.focus, f32x8::splat(simd, up * self.focus), reverse_z];
        }
        let depth = f32x8::splat(simd, 1.0) / reverse_z;
        [across * depth, depth * up, -depth]
    }
}

#[inline(always)]
fn cosine<S: Simd>(normal: Vec3x8<S>, direction: Vec3) -> f32x8<S> {
    dot(normal, direction).max(0.0)
}

/// Encodes linear light as sRGB from 0 to 255, by a least-squares fit that is within half a level.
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
