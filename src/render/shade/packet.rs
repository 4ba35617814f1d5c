//! Turns the attributes of eight pixels into a structure of arrays.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::lanes::{Vec3x8, select, splat, transpose};
use super::reflection::Microfacets;
use crate::render::framebuffer::LANES;

/// The surfaces of eight pixels in a row, gathered one by one to be lit together.
#[derive(Default)]
pub struct SurfacePacket {
    pub normals: [[f32; 4]; LANES],
    pub albedos: [[f32; 4]; LANES],
    pub shadings: [u32; LANES],
    /// Each lane is 1 if it shows a point of a cloud, and otherwise 0.
    pub are_points: [u32; LANES],
    /// Most packets give off no light, and skip this.
    pub emissions: Option<[[f32; 4]; LANES]>,
    /// Each entry has the fields of [`Microfacets`] in order. Most packets are matte, and skip this.
    pub microfacets: Option<[[f32; 4]; LANES]>,
}

impl SurfacePacket {
    /// Returns unit normals. A sliver of a triangle has no usable normal, and is taken to face the
    /// eye.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        let [x, y, z, _] = transpose(simd, &self.normals);
        let length = (x * x + y * y + z * z).sqrt();
        let scale = f32x8::splat(simd, 1.0) / length;
        select(
            length.simd_gt(0.0) & length.simd_lt(f32::MAX),
            [x * scale, y * scale, z * scale],
            splat(simd, Vec3A::Z),
        )
    }

    #[inline(always)]
    pub fn albedos<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        transpose(simd, &self.albedos)
    }

    #[inline(always)]
    pub fn emissions<S: Simd>(&self, simd: S) -> Option<Vec3x8<S>> {
        let [red, green, blue, _] = transpose(simd, self.emissions.as_ref()?);
        Some([red, green, blue])
    }

    #[inline(always)]
    pub fn microfacets<S: Simd>(&self, simd: S) -> Option<Microfacets<S>> {
        let [metalness, roughness, occlusion, presence] =
            transpose(simd, self.microfacets.as_ref()?);
        Some(Microfacets { metalness, roughness, occlusion, presence })
    }
}
