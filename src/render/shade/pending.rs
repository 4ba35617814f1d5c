//! Surfaces that wait to be lit together.

use fearless_simd::{f32x8, prelude::*};

use super::lanes::{Lanes3, pack};
use super::lighting::{Eight, Lighting};
use super::surface::Surface;
use super::{Pass, Rows};
use crate::render::samples::{LANES, Normal, Paint};

const CAPACITY: usize = 16 * LANES;

pub struct Pending {
    count: usize,
    places: [u32; CAPACITY],
    /// Then the depth.
    normals: [[f32; 4]; CAPACITY],
    /// Then the alpha.
    albedos: [[f32; 4]; CAPACITY],
    exposures: [f32; CAPACITY],
    shadings: [u32; CAPACITY],
}

impl Default for Pending {
    fn default() -> Self {
        Self {
            count: 0,
            places: [0; _],
            normals: [[0.0; 4]; _],
            albedos: [[0.0; 4]; _],
            exposures: [0.0; _],
            shadings: [0; _],
        }
    }
}

impl Pending {
    #[inline(always)]
    pub fn push(&mut self, place: usize, surface: Surface, exposure: f32) {
        let slot = self.count % CAPACITY;
        self.places[slot] = place as u32;
        self.normals[slot] = surface.normal.extend(surface.depth).to_array();
        self.albedos[slot] = surface.albedo.to_array();
        self.exposures[slot] = exposure;
        self.shadings[slot] = surface.shading as u32;
        self.count += 1;
    }

    pub fn is_nearly_full(&self) -> bool {
        self.count + LANES > CAPACITY
    }

    /// Lights them all, and puts each in its place.
    #[inline(always)]
    pub(super) fn flush<S: Simd>(
        &mut self,
        simd: S,
        lighting: &Lighting,
        pass: Pass,
        rows: &mut Rows,
    ) {
        for first in (0..self.count).step_by(LANES) {
            let lanes = first..first + LANES;
            let [x, y, z, depth] = columns(simd, &self.normals[lanes.clone()]);
            let [red, green, blue, alpha] = columns(simd, &self.albedos[lanes.clone()]);
            let normal = unit([x, y, z]);
            let paints = lighting.light(Eight {
                normal,
                depth,
                albedo: [red, green, blue],
                exposure: f32x8::from_slice(simd, &self.exposures[lanes.clone()]),
                shading: SimdBase::from_slice(simd, &self.shadings[lanes]),
            });
            let normals = pack(
                [normal[0] * 127.0 + 128.0, normal[1] * 127.0 + 128.0, normal[2] * 127.0 + 128.0],
                alpha,
            );

            for (lane, &place) in self.places[first..self.count].iter().take(LANES).enumerate() {
                let (place, paint) = (place as usize, Paint(paints[lane]));
                if pass == Pass::Translucent {
                    rows.paints[place] = rows.paints[place].mix(paint, alpha[lane]);
                    if alpha[lane] < 0.5 {
                        rows.ids[place] = 0;
                        continue;
                    }
                } else {
                    rows.paints[place] = paint;
                }
                rows.normals[place] = Normal(normals[lane]);
            }
        }
        self.count = 0;
    }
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

/// A sliver of a triangle has no normal to speak of, and is taken to face the eye.
#[inline(always)]
fn unit<S: Simd>([x, y, z]: Lanes3<S>) -> Lanes3<S> {
    let (zero, one) = (f32x8::splat(x.simd, 0.0), f32x8::splat(x.simd, 1.0));
    let length = (x * x + y * y + z * z).sqrt();
    let (is_sound, scale) = (length.simd_gt(0.0), one / length);
    [
        is_sound.select(x * scale, zero),
        is_sound.select(y * scale, zero),
        is_sound.select(z * scale, one),
    ]
}
