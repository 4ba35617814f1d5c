//! Point splatting: a cloud's points are drawn as discs about as wide as the gaps between them, so
//! that a scanned surface looks closed.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::vec2;

use super::batch::{Batch, PointSize};
use super::fill::RasterTarget;
use super::vertices::{packet_at, transform};
use crate::render::framebuffer::LANES;

/// Draws a batch of points, and returns how many fell in the picture.
#[inline(always)]
pub fn draw_points<S: Simd>(
    simd: S,
    batch: &Batch,
    size: PointSize,
    target: &mut RasterTarget,
) -> usize {
    let resolution = target.resolution;
    let PointSize { min_radius, max_radius, .. } = size;
    let mut drawn = 0;
    for first in (0..batch.positions.len()).step_by(LANES) {
        if target.cancellation.is_cancelled() {
            break;
        }
        let [x, y, reverse_z, w] = transform(simd, batch, &packet_at(batch.positions, first));
        let scale = f32x8::splat(simd, 1.0) / w;
        let across = Footprint::new(
            x * scale,
            (scale * size.radius.x).min(max_radius.x).max(min_radius.x),
            resolution.width,
        );
        let down = Footprint::new(
            y * scale,
            (scale * size.radius.y).min(max_radius.y).max(min_radius.y),
            resolution.height,
        );
        let is_visible = w.simd_ge(batch.near)
            & across.first.simd_le(across.last)
            & down.first.simd_le(down.last);
        let is_small =
            (across.last - across.first).simd_le(1) & (down.last - down.first).simd_le(1);
        let is_small = is_small.to_bitmask();
        let reverse_z = reverse_z * scale;
        let (top, bottom) =
            (down.first * resolution.stride as i32, down.last * resolution.stride as i32);

        let mut lanes =
            is_visible.to_bitmask() & ((1 << (batch.positions.len() - first).min(LANES)) - 1);
        drawn += lanes.count_ones() as usize;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            lanes &= lanes - 1;
            let (depth, id) = (reverse_z[lane], batch.first_id + (first + lane) as u32);
            let (left, right) = (across.first[lane], across.last[lane]);
            if is_small >> lane & 1 == 1 {
                // Some of the point's four corners may be the same pixel, which does no harm.
                for index in
                    [top[lane] + left, top[lane] + right, bottom[lane] + left, bottom[lane] + right]
                {
                    target.plot(index as usize, depth, id);
                }
                continue;
            }
            let (centre, radius) = (
                vec2(across.centre[lane], down.centre[lane]),
                vec2(across.radius[lane], down.radius[lane]),
            );
            // Only a disc of several pixels can be told from a square.
            let is_round = radius.min_element() > 1.5;
            for y in down.first[lane]..down.last[lane] + 1 {
                let (mut start, mut end) = (left, right + 1);
                if is_round {
                    let height = (y as f32 - centre.y) / radius.y;
                    let half = (1.0 - height * height).max(0.0).sqrt() * radius.x;
                    start = start.max((centre.x - half + 1.0) as i32);
                    end = end.min((centre.x + half + 1.0) as i32);
                }
                for x in start..end {
                    target.plot(y as usize * resolution.stride + x as usize, depth, id);
                }
            }
        }
    }
    drawn
}

/// The pixels that eight points cover along one axis.
struct Footprint<S: Simd> {
    centre: f32x8<S>,
    radius: f32x8<S>,
    first: i32x8<S>,
    last: i32x8<S>,
}

impl<S: Simd> Footprint<S> {
    #[inline(always)]
    fn new(centre: f32x8<S>, radius: f32x8<S>, limit: usize) -> Self {
        let first: i32x8<S> = (centre - radius).ceil().max(0.0).min(limit as f32).to_int();
        let end: i32x8<S> = (centre + radius).ceil().max(0.0).min(limit as f32).to_int();
        Self { centre, radius, first: first.max(0), last: end.min(limit as i32) - 1 }
    }
}
