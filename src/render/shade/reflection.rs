//! What a metallic or glossy surface mirrors: a built-in studio, and the scene's directional lights.
//!
//! The studio is a formula and not an environment map, so that roughness blurs it without a
//! convolution and eight pixels need no gather. Its layout was chosen by eye.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3, Vec3A, vec3, vec3a};

use super::lanes::{Vec3x8, dot, mix, saturate, splat};

const FLOOR: Vec3A = vec3a(0.13, 0.12, 0.11);
const HORIZON: Vec3A = vec3a(0.72, 0.74, 0.78);
const ZENITH: Vec3A = vec3a(0.22, 0.26, 0.34);
/// These follow the camera. They show only in reflections, and give a glossy edge its outline.
const SOFTBOXES: [DirectionalLight; 2] = [
    DirectionalLight { direction: vec3(0.8, 0.45, -0.397), color: vec3a(0.2, 0.22, 0.25) },
    DirectionalLight { direction: vec3(-0.95, 0.1, -0.296), color: vec3a(0.13, 0.12, 0.11) },
];
/// The width of a light in a mirror, as one minus the cosine of its angular radius.
const LIGHT_SIZE: f32 = 0.003;
/// The share of a light that shows as a highlight. The studio stands for the rest.
const LIGHT_SHARE: f32 = 0.3;
/// The share of light that paint, plastic and glass reflect head on.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;

#[derive(Clone, Copy, Debug)]
pub struct DirectionalLight {
    /// The direction towards the light, in camera space.
    pub direction: Vec3,
    pub color: Vec3A,
}

/// The metalness and the roughness of eight pixels.
#[derive(Clone, Copy)]
pub struct Microfacets<S: Simd> {
    pub metalness: f32x8<S>,
    pub roughness: f32x8<S>,
    /// The share of light that an occlusion map lets through.
    pub occlusion: f32x8<S>,
    /// It is 1 where the other fields hold, and 0 on a matte surface.
    pub presence: f32x8<S>,
}

#[derive(Debug, Default)]
pub struct Studio {
    /// The world's up axis, in camera space.
    pub up: Vec3,
    /// The studio is as dim as the scene's own lights, from 0 to 1.
    pub brightness: f32,
}

impl Studio {
    /// Returns the light that eight surfaces send towards `eye`, given their diffuse `irradiance`.
    #[inline(always)]
    pub fn reflect<S: Simd>(
        &self,
        lights: &[DirectionalLight],
        Microfacets { metalness, roughness, occlusion, .. }: Microfacets<S>,
        [normal, eye, albedo, irradiance]: [Vec3x8<S>; 4],
    ) -> Vec3x8<S> {
        let facing = saturate(normal[0] * eye[0] + normal[1] * eye[1] + normal[2] * eye[2]);
        let mut mirrored = eye;
        for (axis, component) in mirrored.iter_mut().enumerate() {
            *component = normal[axis] * (facing + facing) - eye[axis];
        }
        let alpha = roughness * roughness;
        let mut color = self.radiance(lights, mirrored, alpha);
        let grazing = -facing + 1.0;
        let grazing = grazing * grazing * (grazing * grazing) * grazing;
        for (channel, color) in color.iter_mut().enumerate() {
            // Schlick's approximation, with less gain at the edge of a rough surface.
            let head_on =
                (albedo[channel] - DIELECTRIC_REFLECTANCE) * metalness + DIELECTRIC_REFLECTANCE;
            let fresnel = head_on + (-roughness + 1.0 - head_on).max(0.0) * grazing;
            // The roughest reflection is as wide as a diffuse one.
            let specular = *color + (irradiance[channel] - *color) * alpha;
            let diffuse = albedo[channel] * irradiance[channel] * (-metalness + 1.0);
            *color = (diffuse + specular * fresnel) * occlusion;
        }
        color
    }

    /// Returns the light from a direction, blurred by the GGX distribution of width `alpha`.
    #[inline(always)]
    fn radiance<S: Simd>(
        &self,
        lights: &[DirectionalLight],
        direction: Vec3x8<S>,
        alpha: f32x8<S>,
    ) -> Vec3x8<S> {
        let height = dot(direction, self.up);
        let sky = splat(alpha.simd, HORIZON * self.brightness);
        let sky = mix(sky, ZENITH * self.brightness, saturate(height * 1.3));
        let below = saturate(-height / (alpha * 3.0 + 0.12) + 0.5);
        let mut radiance = mix(sky, FLOOR * self.brightness, below * below * (below * -2.0 + 3.0));

        // Near its peak GGX is w / (1 - cos + w)², with w = 2 alpha². Half of that integrates to pi.
        let width = alpha * alpha * 2.0 + LIGHT_SIZE;
        let softboxes = SOFTBOXES.iter().map(|light| (light, self.brightness));
        for (light, share) in lights.iter().map(|light| (light, LIGHT_SHARE)).chain(softboxes) {
            let spread = width + 1.0 - dot(direction, light.direction).min(1.0);
            let lobe = width * (0.5 * share) / (spread * spread);
            for (channel, radiance) in radiance.iter_mut().enumerate() {
                *radiance += lobe * light.color[channel];
            }
        }
        radiance
    }
}
