//! Screen-space ambient occlusion: hollows, and whatever lies just behind an edge, get less light.
//!
//! Across a plane reverse-Z is linear, so the mean of two opposite neighbours equals the pixel's
//! own. Where that mean is nearer, the pixel lies in a hollow. This needs only the depth buffer,
//! and its fixed kernel leaves no noise to blur. The kernel and the constants were chosen by eye.

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec2, vec2};

use crate::camera::Projection;
use crate::render::framebuffer::{LANES, Resolution};
use crate::render::pixel_camera::PixelCamera;

/// Each offset stands for a pair of opposite neighbours, in logical pixels. Near pairs darken
/// edges, and far ones fill hollows.
const KERNEL: [Vec2; 8] = [
    vec2(1.0, 0.0),
    vec2(0.0, 1.0),
    vec2(2.0, 2.0),
    vec2(2.0, -2.0),
    vec2(5.0, 0.0),
    vec2(0.0, 5.0),
    vec2(6.0, 6.0),
    vec2(6.0, -6.0),
];
/// A surface that bends by less than this slope is merely round, and is not darkened.
const SLOPE_BIAS: f32 = 0.06;
const STRENGTH: f32 = 0.42;

pub struct AmbientOcclusion<'a> {
    reverse_z: &'a [f32],
    resolution: Resolution,
    is_perspective: bool,
    /// Each pair's offset in pixels, and the factor that turns a difference in depth into a slope.
    pairs: [(IVec2, f32); KERNEL.len()],
    /// How many pixels away the farthest neighbours lie.
    radius: IVec2,
}

impl<'a> AmbientOcclusion<'a> {
    pub fn new(camera: &PixelCamera, resolution: Resolution, reverse_z: &'a [f32]) -> Self {
        let view = &camera.view;
        let pairs = KERNEL.map(|pair| {
            let offset = (pair * camera.pixel_ratio()).round();
            let distance = camera.slope_across(offset).length() * view.divisor(1.0);
            (offset.as_ivec2(), if distance > 0.0 { distance.recip() } else { 0.0 })
        });
        Self {
            reverse_z,
            resolution,
            is_perspective: view.camera.projection == Projection::Perspective,
            pairs,
            radius: pairs.iter().fold(IVec2::ZERO, |radius, (offset, _)| radius.max(offset.abs())),
        }
    }

    /// Returns the share of light that reaches each of eight pixels.
    #[inline(always)]
    pub fn factor<S: Simd>(&self, simd: S, column: usize, row: usize) -> f32x8<S> {
        let at = IVec2::new(column as i32, row as i32);
        let own = self.load(simd, at);
        let one = f32x8::splat(simd, 1.0);
        let scale = if self.is_perspective { one / own } else { one };
        let mut occlusion = f32x8::splat(simd, 0.0);
        let Resolution { width, height, stride, .. } = self.resolution;
        let far_corner = at + self.radius + IVec2::new(LANES as i32, 1);
        let is_inside = at.cmpge(self.radius).all()
            && far_corner.x as usize <= width
            && far_corner.y as usize <= height;
        let own_index = row * stride + column;
        for (offset, per_depth) in self.pairs {
            let sum = if is_inside {
                let step = offset.y as isize * stride as isize + offset.x as isize;
                let [one, other] =
                    [own_index.wrapping_add_signed(step), own_index.wrapping_add_signed(-step)];
                f32x8::from_slice(simd, &self.reverse_z[one..one + LANES])
                    + f32x8::from_slice(simd, &self.reverse_z[other..other + LANES])
            } else {
                self.load(simd, at + offset) + self.load(simd, at - offset)
            };
            let slope = (sum * 0.5 - own) * scale * per_depth - SLOPE_BIAS;
            // A missing neighbour gives an infinite slope, or none at all.
            occlusion += slope.simd_gt(0.0).select(slope.min(0.7), f32x8::splat(simd, 0.0));
        }
        let dimming = occlusion * STRENGTH + 1.0;
        one / (dimming * dimming)
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: IVec2) -> f32x8<S> {
        let Resolution { width, height, stride, .. } = self.resolution;
        if at.y as usize >= height {
            return f32x8::splat(simd, f32::NEG_INFINITY);
        }
        let row = &self.reverse_z[at.y as usize * stride..][..width];
        match row.get(at.x as usize..).and_then(|rest| rest.first_chunk()) {
            Some(lanes) => f32x8::load_array_ref(simd, lanes),
            None => f32x8::load_array(simd, load_at_edge(row, at.x)),
        }
    }
}

#[cold]
fn load_at_edge(row: &[f32], start: i32) -> [f32; LANES] {
    std::array::from_fn(|lane| {
        row.get((start + lane as i32) as usize).copied().unwrap_or(f32::NEG_INFINITY)
    })
}
