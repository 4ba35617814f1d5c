//! Surfaces gathered one by one, to be lit together.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::lanes::{Lanes3, choose, columns, splat};
use crate::render::framebuffer::LANES;

/// The surfaces of eight samples in a row.
#[derive(Default)]
pub struct Block {
    pub normals: [[f32; 4]; LANES],
    pub albedos: [[f32; 4]; LANES],
    pub shadings: [u32; LANES],
}

impl Block {
    /// Of unit length. A sliver of a triangle has no normal to speak of, and is taken to face the eye.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S) -> Lanes3<S> {
        let [x, y, z, _] = columns(simd, &self.normals);
        let length = (x * x + y * y + z * z).sqrt();
        let scale = f32x8::splat(simd, 1.0) / length;
        choose(
            length.simd_gt(0.0) & length.simd_lt(f32::MAX),
            [x * scale, y * scale, z * scale],
            splat(simd, Vec3A::Z),
        )
    }

    #[inline(always)]
    pub fn albedos<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        columns(simd, &self.albedos)
    }
}
