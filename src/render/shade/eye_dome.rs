//! Eye-dome lighting (Boucheny 2009): a point is darkened by how far its neighbours on the screen stand
//! in front of it. That outlines a cloud's shapes, and needs no normals. The constants were chosen by eye.

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec2};

use super::ambient_occlusion::load;
use crate::camera::Projection;
use crate::render::framebuffer::Resolution;
use crate::render::pixel_camera::PixelCamera;
use crate::render::{Medium, RenderTarget};

const STRENGTH: f32 = 0.3;
/// A neighbour that is steeper than this darkens no more.
const MAX_SLOPE: f32 = 9.0;

pub struct EyeDome {
    resolution: Resolution,
    is_perspective: bool,
    /// Each neighbour's offset, and the factor that turns its difference in depth into a slope.
    neighbours: [(IVec2, f32); 4],
}

impl EyeDome {
    pub fn new(target: &RenderTarget, camera: &PixelCamera) -> Self {
        let radius = if target.medium == Medium::Pixels { 0.45 } else { 1.0 };
        let step = (camera.pixel_ratio() * radius).round().max(Vec2::ONE);
        let neighbour = |direction: Vec2| {
            let distance =
                camera.slope_across(direction * step).length() * camera.view.divisor(1.0);
            ((direction * step).as_ivec2(), distance.recip())
        };
        Self {
            resolution: target.resolution,
            is_perspective: camera.view.camera.projection == Projection::Perspective,
            neighbours: [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(neighbour),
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
        let at = IVec2::new(column as i32, row as i32);
        let own = load(simd, reverse_z, self.resolution, at);
        let one = f32x8::splat(simd, 1.0);
        let scale = if self.is_perspective { one / own } else { one };
        let mut sum = f32x8::splat(simd, 0.0);
        for &(offset, per_depth) in &self.neighbours {
            let nearer = load(simd, reverse_z, self.resolution, at + offset) - own;
            sum += (nearer * scale * per_depth).max(0.0).min(MAX_SLOPE);
        }
        let dimming = sum * (STRENGTH / 4.0) + 1.0;
        one / (dimming * dimming)
    }
}
