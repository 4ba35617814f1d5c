//! Lighting surfaces, eight at a time and in linear light.

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::{Vec3, Vec3A, vec3, vec3a};

use super::surface::Surface;
use crate::render::Shot;
use crate::render::samples::{LANES, Paint};
use crate::scene::{Fog, Shading};

const CAPACITY: usize = 16 * LANES;

/// Surfaces that wait to be lit together.
pub struct Pending {
    count: usize,
    places: [u32; CAPACITY],
    /// Then the depth.
    normals: [[f32; 4]; CAPACITY],
    /// Then the shading, as a number.
    albedos: [[f32; 4]; CAPACITY],
}

impl Default for Pending {
    fn default() -> Self {
        Self { count: 0, places: [0; _], normals: [[0.0; 4]; _], albedos: [[0.0; 4]; _] }
    }
}

impl Pending {
    #[inline(always)]
    pub fn push(&mut self, place: usize, surface: Surface) {
        let slot = self.count % CAPACITY;
        self.places[slot] = place as u32;
        self.normals[slot] = surface.normal.extend(surface.depth).to_array();
        self.albedos[slot] = surface.albedo.extend(f32::from(surface.shading as u8)).to_array();
        self.count += 1;
    }

    pub fn is_nearly_full(&self) -> bool {
        self.count + LANES > CAPACITY
    }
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
}

/// Without lights of its own a scene gets these, which follow the camera: a warm key from the
/// upper left and a cool fill from the right.
const STUDIO_LAMPS: [Lamp; 2] = [
    Lamp { towards: vec3(-0.48, 0.64, 0.6), color: vec3a(0.98, 0.95, 0.9) },
    Lamp { towards: vec3(0.8, -0.1, 0.59), color: vec3a(0.085, 0.1, 0.13) },
];
const STUDIO_AMBIENT: Vec3A = vec3a(0.04, 0.043, 0.052);
/// Added where a surface turns away from the eye, so that no outline is lost in the background.
const RIM: f32 = 0.09;
const HIGHLIGHT: f32 = 0.12;

impl Lighting {
    pub fn set_up(&mut self, shot: &Shot) {
        self.fog = shot.scene.fog;
        self.lamps.clear();
        self.ambient = STUDIO_AMBIENT;
        if shot.scene.lights.is_empty() {
            self.lamps.extend(STUDIO_LAMPS);
        }
        let to_camera = shot.view.camera.orientation().inverse();
        for light in &shot.scene.lights {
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

    /// Lights the pending surfaces, and puts each in its place.
    #[inline(always)]
    pub fn flush<S: Simd>(&self, simd: S, pending: &mut Pending, paints: &mut [Paint]) {
        for first in (0..pending.count).step_by(LANES) {
            let (normals, albedos) =
                (&pending.normals[first..first + LANES], &pending.albedos[first..first + LANES]);
            let lit = self.light(simd, columns(simd, normals), columns(simd, albedos));
            for (&place, &paint) in pending.places[first..pending.count].iter().zip(lit.as_array())
            {
                paints[place as usize] = Paint(paint);
            }
        }
        pending.count = 0;
    }

    #[inline(always)]
    fn light<S: Simd>(
        &self,
        simd: S,
        [x, y, z, depth]: [f32x8<S>; 4],
        albedo: [f32x8<S>; 4],
    ) -> u32x8<S> {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let length = (x * x + y * y + z * z).sqrt();
        // A sliver of a triangle has no normal to speak of.
        let is_sound = length.simd_gt(0.0);
        let scale = one / length;
        let normal = [
            is_sound.select(x * scale, zero),
            is_sound.select(y * scale, zero),
            is_sound.select(z * scale, one),
        ];

        let mut light = [zero + self.ambient.x, zero + self.ambient.y, zero + self.ambient.z];
        for lamp in &self.lamps {
            let facing = facing(normal, lamp.towards);
            for (channel, light) in light.iter_mut().enumerate() {
                *light += facing * lamp.color[channel];
            }
        }
        let mut gloss = facing(normal, self.highlight).max(0.5);
        for _ in 0..5 {
            gloss *= gloss;
        }
        let grazing = one - normal[2].max(0.0);
        let sheen = gloss * HIGHLIGHT + grazing * grazing * grazing * RIM;

        let is_lit = albedo[3].simd_eq(f32::from(Shading::Lit as u8));
        let mut color = light;
        for (channel, color) in color.iter_mut().enumerate() {
            let lit = albedo[channel] * *color + sheen * (albedo[channel] * 0.6 + 0.4);
            *color = to_srgb(is_lit.select(lit, albedo[channel]));
        }
        let [red, green, blue] = color;
        // Halfway to the strongest channel, or a pure red would take a third of white's ink.
        let mut ink = (red + green + blue) * (1.0 / 6.0) + red.max(green).max(blue) * 0.5;
        if let Some(fog) = self.fog {
            let thickness = ((depth - fog.start) / (fog.end - fog.start)).max(0.0).min(1.0);
            for (color, fog) in color.iter_mut().zip(fog.color.0) {
                *color += (zero + f32::from(fog) - *color) * thickness;
            }
            ink *= one - thickness;
        }
        let is_wash = albedo[3].simd_eq(f32::from(Shading::Wash as u8));
        pack(color, is_wash.select(zero, ink.max(1.0)))
    }
}

/// Eight [`Paint`]s from sRGB channels and ink of 0 to 255.
#[inline(always)]
pub fn pack<S: Simd>([red, green, blue]: [f32x8<S>; 3], ink: f32x8<S>) -> u32x8<S> {
    byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(ink) << 24
}

#[inline(always)]
fn byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
    (value + 0.5).max(0.0).min(255.0).to_int::<fearless_simd::i32x8<S>>().cast_unsigned()
}

#[inline(always)]
fn columns<S: Simd>(simd: S, rows: &[[f32; 4]]) -> [f32x8<S>; 4] {
    let (low, high) = rows.as_flattened().split_at(16);
    let low = simd.load_four_interleaved_f32x4(low.try_into().expect("four rows"));
    let high = simd.load_four_interleaved_f32x4(high.try_into().expect("four more rows"));
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

#[inline(always)]
fn facing<S: Simd>([x, y, z]: [f32x8<S>; 3], towards: Vec3) -> f32x8<S> {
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
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::color::Rgb;

    #[test]
    fn the_fast_curve_gives_every_level_back() {
        for level in 0..=255 {
            let light = Rgb([level; 3]).linear().x;
            let fitted = dispatch!(Level::new(), simd => to_srgb(f32x8::splat(simd, light))[0]);
            assert!((fitted - f32::from(level)).abs() < 0.5, "{level} became {fitted}");
        }
    }
}
