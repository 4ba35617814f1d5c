//! A cloud's points, as discs about as wide as the gaps between them.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::{Vec2, vec2};

use super::fill::Target;
use super::vertices::{in_eights, transform};
use super::{Batch, PointSize};
use crate::render::framebuffer::LANES;

/// Returns how many points fell in the picture.
#[inline(always)]
pub fn draw_points<S: Simd>(simd: S, batch: &Batch, size: PointSize, target: &mut Target) -> usize {
    let grid = target.grid;
    // A point covers at least one pixel, so that none flickers out.
    let least = (size.pixel_ratio * 0.5).max(Vec2::splat(0.5));
    let most = size.pixel_ratio * 1.8;
    let mut drawn = 0;
    for (first, positions) in (0..).step_by(LANES).zip(in_eights(batch.positions)) {
        let [x, y, reverse_z, w] = transform(simd, batch, &positions);
        let scale = f32x8::splat(simd, 1.0) / w;
        let across =
            Reach::new(x * scale, (scale * size.radius.x).min(most.x).max(least.x), grid.width);
        let down =
            Reach::new(y * scale, (scale * size.radius.y).min(most.y).max(least.y), grid.height);
        let is_seen = w.simd_ge(batch.near)
            & across.first.simd_le(across.last)
            & down.first.simd_le(down.last);
        let is_small =
            (across.last - across.first).simd_le(1) & (down.last - down.first).simd_le(1);
        let (reverse_z, is_small) = (reverse_z * scale, is_small.to_bitmask());
        let (top, bottom) = (down.first * grid.stride as i32, down.last * grid.stride as i32);

        let mut lanes =
            is_seen.to_bitmask() & ((1 << (batch.positions.len() - first).min(LANES)) - 1);
        drawn += lanes.count_ones() as usize;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            lanes &= lanes - 1;
            let (point, left, right) = (
                (reverse_z[lane], batch.first_id + (first + lane) as u32),
                across.first[lane],
                across.last[lane],
            );
            if is_small >> lane & 1 == 1 {
                // Some of its four corners may be the same sample, which does no harm.
                for index in
                    [top[lane] + left, top[lane] + right, bottom[lane] + left, bottom[lane] + right]
                {
                    plot(target, index as usize, point);
                }
                continue;
            }
            let (centre, radius) = (
                vec2(across.centre[lane], down.centre[lane]),
                vec2(across.radius[lane], down.radius[lane]),
            );
            // Only a disc of several samples can be told from a square.
            let roundness = if radius.min_element() > 1.5 { radius.recip() } else { Vec2::ZERO };
            for (x, y) in (down.first[lane]..=down.last[lane])
                .flat_map(|y| (left..=right).map(move |x| (x, y)))
            {
                if ((vec2(x as f32, y as f32) - centre) * roundness).length_squared() <= 1.0 {
                    plot(target, y as usize * grid.stride + x as usize, point);
                }
            }
        }
    }
    drawn
}

/// The samples that eight points cover along one axis.
struct Reach<S: Simd> {
    centre: f32x8<S>,
    radius: f32x8<S>,
    first: i32x8<S>,
    last: i32x8<S>,
}

impl<S: Simd> Reach<S> {
    #[inline(always)]
    fn new(centre: f32x8<S>, radius: f32x8<S>, framebuffer: usize) -> Self {
        let first: i32x8<S> = (centre - radius).ceil().max(0.0).min(framebuffer as f32).to_int();
        let end: i32x8<S> = (centre + radius).ceil().max(0.0).min(framebuffer as f32).to_int();
        Self { centre, radius, first: first.max(0), last: end.min(framebuffer as i32) - 1 }
    }
}

#[inline(always)]
fn plot(target: &mut Target, index: usize, (reverse_z, id): (f32, u32)) {
    if target.peeled.is_some_and(|peeled| reverse_z >= peeled[index]) {
        return;
    }
    let (old, old_id) = (&mut target.reverse_z[index], &mut target.ids[index]);
    *old_id = select_unpredictable(reverse_z > *old, id, *old_id);
    *old = if reverse_z > *old { reverse_z } else { *old };
}
