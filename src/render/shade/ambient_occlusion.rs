//! Screen-space ambient occlusion: hollows, and whatever lies just behind an edge, get less light.
//!
//! Across a plane reverse-Z is linear, so the mean of two opposite neighbours equals the pixel's
//! own. Where that mean is nearer, the pixel lies in a hollow. This needs only the depth buffer.
//!
//! Each pair of neighbours leaves a faint copy of every outline. The usual cure, to turn a small
//! kernel at random and blur the noise, needs scattered loads and spoils the compression of an
//! image. Here all pixels share one kernel, which is read a vector at a time, and a still image
//! has so many pairs that their copies merge. The constants were chosen by eye.

use std::f32::consts::FRAC_PI_2;

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec2};

use crate::camera::Projection;
use crate::render::framebuffer::{LANES, Resolution};
use crate::render::pixel_camera::PixelCamera;
use crate::render::supersampling::Sample;
use crate::render::{Medium, RenderTarget};

/// The farthest neighbours lie this many logical pixels away.
const RADIUS: f32 = 9.0;
const MAX_PAIRS: usize = 48;
/// A surface that bends by less than this slope is merely round, and is not darkened.
const SLOPE_BIAS: f32 = 0.06;
/// A neighbour that is steeper than this hides no more.
const MAX_SLOPE: f32 = 0.76;
const STRENGTH: f32 = 3.4;
/// Turning each cross by the golden share of a right angle spreads any number of them evenly.
const TURN: f32 = FRAC_PI_2 * 0.618_034;

/// Two opposite neighbours.
#[derive(Clone, Copy, Default)]
struct Pair {
    /// The offset of one of them, in pixels.
    offset: IVec2,
    /// The factor that turns the sum of their differences in depth into a slope.
    per_depth: f32,
}

pub struct AmbientOcclusion {
    resolution: Resolution,
    is_perspective: bool,
    pairs: [Pair; MAX_PAIRS],
    count: usize,
    /// How many pixels away the farthest neighbours lie.
    radius: IVec2,
}

impl AmbientOcclusion {
    /// Lays crosses of two pairs along a spiral. Each sample of a frame gets crosses of its own.
    pub fn new(target: &RenderTarget, camera: &PixelCamera, sample: Sample) -> Self {
        let count = match (target.medium, target.uses_lod) {
            (Medium::Characters, true) => 8,
            (Medium::Characters, false) => 16,
            (Medium::Pixels, true) => 24,
            (Medium::Pixels, false) => MAX_PAIRS,
        };
        let mut pairs = [Pair::default(); MAX_PAIRS];
        for (index, pair) in pairs[..count].iter_mut().enumerate() {
            let cross = (index / 2 * sample.count + sample.index) as f32;
            let along = (cross + 0.5) / (count / 2 * sample.count) as f32;
            let direction = Vec2::from_angle(cross * TURN + (index % 2) as f32 * FRAC_PI_2);
            let offset = direction * camera.pixel_ratio() * RADIUS * along.powf(1.2);
            // The nearest neighbours lie at least a pixel away.
            let offset = (offset / offset.abs().max_element().min(1.0)).round();
            let distance = camera.slope_across(offset).length() * camera.view.divisor(1.0);
            *pair = Pair { offset: offset.as_ivec2(), per_depth: 0.5 / distance };
        }
        Self {
            resolution: target.resolution,
            is_perspective: camera.view.camera.projection == Projection::Perspective,
            pairs,
            count,
            radius: pairs.iter().fold(IVec2::ZERO, |radius, pair| radius.max(pair.offset.abs())),
        }
    }

    /// Returns the share of light that reaches each of eight pixels.
    #[inline(always)]
    pub fn factor<S: Simd>(
        &self,
        simd: S,
        reverse_z: &[f32],
        column: usize,
        row: usize,
    ) -> f32x8<S> {
        let Resolution { width, height, stride, .. } = self.resolution;
        let at = IVec2::new(column as i32, row as i32);
        let own_index = row * stride + column;
        let own = f32x8::from_slice(simd, &reverse_z[own_index..own_index + LANES]);
        let one = f32x8::splat(simd, 1.0);
        let scale = if self.is_perspective { one / own } else { one };
        let far_corner = at + self.radius + IVec2::new(LANES as i32, 1);
        let is_inside = at.cmpge(self.radius).all()
            && far_corner.x as usize <= width
            && far_corner.y as usize <= height;

        let mut sum = f32x8::splat(simd, 0.0);
        for &Pair { offset, per_depth } in &self.pairs[..self.count] {
            let neighbours = if is_inside {
                let step = offset.y as isize * stride as isize + offset.x as isize;
                let [one, other] =
                    [own_index.wrapping_add_signed(step), own_index.wrapping_add_signed(-step)];
                f32x8::from_slice(simd, &reverse_z[one..one + LANES])
                    + f32x8::from_slice(simd, &reverse_z[other..other + LANES])
            } else {
                load(simd, reverse_z, self.resolution, at + offset)
                    + load(simd, reverse_z, self.resolution, at - offset)
            };
            // A missing neighbour gives a slope of minus infinity.
            sum += ((neighbours - (own + own)) * scale * per_depth).max(SLOPE_BIAS).min(MAX_SLOPE);
        }
        let dimming = (sum * (self.count as f32).recip() - SLOPE_BIAS) * STRENGTH + 1.0;
        one / (dimming * dimming)
    }
}

/// Loads eight depths in a row. What lies outside the picture is empty.
#[inline(always)]
pub fn load<S: Simd>(simd: S, reverse_z: &[f32], resolution: Resolution, at: IVec2) -> f32x8<S> {
    let Resolution { width, height, stride, .. } = resolution;
    if at.y as usize >= height {
        return f32x8::splat(simd, f32::NEG_INFINITY);
    }
    let row = &reverse_z[at.y as usize * stride..][..width];
    match row.get(at.x as usize..).and_then(|rest| rest.first_chunk()) {
        Some(lanes) => f32x8::load_array_ref(simd, lanes),
        None => f32x8::load_array(simd, load_at_edge(row, at.x)),
    }
}

#[cold]
fn load_at_edge(row: &[f32], start: i32) -> [f32; LANES] {
    std::array::from_fn(|lane| {
        row.get((start + lane as i32) as usize).copied().unwrap_or(f32::NEG_INFINITY)
    })
}
