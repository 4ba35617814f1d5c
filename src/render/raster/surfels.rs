//! Draws surfels as parallelograms, eight at a time.
//!
//! A pixel is covered only if its centre lies in one. A surfel smaller than a pixel thus shows as
//! often as its area deserves, and one seen edge on hardly ever, as its triangles would. Batches
//! come from front to back, and one that is mostly hidden is drawn with fewer and larger surfels.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::batch::{Batch, Sides};
use super::fill::{BACK_FACE_BIAS, RasterTarget};
use super::vertices::transform_lanes;
use crate::geometry::{STEPS_PER_UNIT, SurfelLevel};
use crate::render::framebuffer::{LANES, Resolution};

/// A surfel reaches at most this many pixels from its centre, however near the eye it comes.
const MAX_REACH: f32 = 32.0;
/// This many surfels of a batch are tested against the depth buffer, to see how much of it shows.
const PROBES: usize = 32;

/// An edge of eight surfels on the screen, as its change in x, in y and in reverse-Z.
type Edge<S> = [f32x8<S>; 3];

/// Eight surfels on the screen.
struct Packet<S: Simd> {
    centre: [f32x8<S>; 3],
    u: Edge<S>,
    v: Edge<S>,
    /// The reciprocal of the signed area.
    per_area: f32x8<S>,
    first_id: u32,
}

/// Draws a batch of surfels, and returns how many may cover a pixel.
#[inline(always)]
pub fn draw_surfels<S: Simd>(
    simd: S,
    batch: &Batch,
    surfels: SurfelLevel,
    sides: Sides,
    target: &mut RasterTarget,
) -> usize {
    let resolution = target.resolution;
    let surfels = surfels.coarser(levels_to_skip(batch, surfels, target));
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let mut drawn = 0;
    for (first, stored) in (0..).step_by(LANES).zip(surfels.packets) {
        // Shading reads these at random. Passing over them in order brings them into the cache.
        std::hint::black_box((surfels.normals[first], surfels.colors.get(first).copied()));
        let load = |axis: usize| f32x8::load_array_ref(simd, &stored.centres[axis]);
        let [x, y, reverse_z, w] = transform_lanes(batch, [load(0), load(1), load(2)]);
        let scale = one / w;
        let centre @ [x, y, reverse_z] = [x * scale, y * scale, reverse_z * scale];
        let length = scale * (surfels.size / STEPS_PER_UNIT);
        let mut u = project_edge(simd, batch, &stored.edges[0], centre, length);
        let mut v = project_edge(simd, batch, &stored.edges[1], centre, length);
        if surfels.is_diagonal {
            (u, v) =
                ([u[0] + v[0], u[1] + v[1], u[2] + v[2]], [v[0] - u[0], v[1] - u[1], v[2] - u[2]]);
        }
        let area = u[0] * v[1] - u[1] * v[0];
        let is_front = (area * sides.front as i32 as f32).simd_gt(0.0);
        let (left, right) = extent(x, u[0], v[0], resolution.width);
        let (top, bottom) = extent(y, u[1], v[1], resolution.height);
        let remaining = (surfels.count() - first) as i32;
        let is_real = i32x8::from_fn(simd, |lane| lane as i32).simd_lt(remaining);
        let mut has_row =
            is_real & w.simd_ge(batch.near) & left.simd_le(right) & top.simd_le(bottom);
        if sides.culls_back {
            has_row &= is_front;
        }
        drawn += has_row.to_bitmask().count_ones() as usize;

        let reverse_z = reverse_z - is_front.select(zero, reverse_z.abs() * BACK_FACE_BIAS);
        let first_id = batch.first_id + first as u32;
        let packet = Packet { centre: [x, y, reverse_z], u, v, per_area: one / area, first_id };
        // Nearly every surfel lies within one block of two by two pixels.
        let mut row = top;
        while has_row.any_true() {
            let (mut column, mut has_block) = (left, has_row);
            while has_block.any_true() {
                packet.draw_block([column, row], [right, bottom], has_block, target);
                column += 2.0;
                has_block &= column.simd_le(right);
            }
            row += 2.0;
            has_row &= row.simd_le(bottom);
        }
    }
    drawn
}

/// Skips one level for each halving of the share that shows, from a sixth on. The first surfels
/// are those of the coarsest levels, and so are spread over the whole batch.
fn levels_to_skip(batch: &Batch, surfels: SurfelLevel, target: &RasterTarget) -> usize {
    let Resolution { width, height, stride, .. } = target.resolution;
    let is_hidden = |&index: &usize| {
        let point = batch.to_pixels * surfels.centre(index).extend(1.0);
        let pixel = point / point.w;
        let (column, row) = ((pixel.x + 0.5) as usize, (pixel.y + 0.5) as usize);
        column < width && row < height && target.reverse_z[row * stride + column] > pixel.z
    };
    if surfels.count() < 2 * PROBES {
        return 0;
    }
    let shown = PROBES - (0..PROBES).filter(is_hidden).count();
    (PROBES / 3 / (shown + 1)).max(1).ilog2() as usize
}

impl<S: Simd> Packet<S> {
    /// Draws the two by two pixels from `first` on, but none beyond `last`.
    #[inline(always)]
    fn draw_block(
        &self,
        first: [f32x8<S>; 2],
        last: [f32x8<S>; 2],
        is_active: mask32x8<S>,
        target: &mut RasterTarget,
    ) {
        let &Self { centre: [x, y, reverse_z], u, v, per_area, first_id } = self;
        let stride = target.resolution.stride;
        let mut depths = [[0.0; LANES]; 4];
        // All the hits go into one mask, so that only the end of one loop is mispredicted.
        let mut hits = 0;
        for (pixel, depths) in depths.iter_mut().enumerate() {
            let (column, row) = (first[0] + (pixel % 2) as f32, first[1] + (pixel / 2) as f32);
            // The pixel lies at centre + a u + b v.
            let a = ((column - x) * v[1] - (row - y) * v[0]) * per_area;
            let b = ((row - y) * u[0] - (column - x) * u[1]) * per_area;
            let is_inside = a.abs().simd_le(0.5) & b.abs().simd_le(0.5);
            let is_hit = is_active & is_inside & column.simd_le(last[0]) & row.simd_le(last[1]);
            hits |= is_hit.to_bitmask() << (pixel * LANES);
            (reverse_z + a * u[2] + b * v[2]).store_array(depths);
        }
        let starts = first[1].to_int::<i32x8<S>>() * stride as i32 + first[0].to_int::<i32x8<S>>();
        let starts = starts.to_array();
        let offsets = [0, 1, stride, stride + 1];
        while hits != 0 {
            let hit = hits.trailing_zeros() as usize;
            hits &= hits - 1;
            let (pixel, lane) = (hit / LANES % 4, hit % LANES);
            let index = starts[lane] as usize + offsets[pixel];
            target.plot(index, depths[pixel][lane], first_id + lane as u32);
        }
    }
}

/// Projects one edge of each surfel by the quotient rule: d(x / w) = (dx - (x / w) dw) / w.
#[inline(always)]
fn project_edge<S: Simd>(
    simd: S,
    batch: &Batch,
    edges: &[i32; LANES],
    centre: [f32x8<S>; 3],
    length: f32x8<S>,
) -> Edge<S> {
    let packed = i32x8::load_array_ref(simd, edges);
    let x: f32x8<S> = (packed << 24 >> 24).to_float();
    let y: f32x8<S> = (packed << 16 >> 24).to_float();
    let z: f32x8<S> = (packed << 8 >> 24).to_float();
    let mut change = [x; 4];
    for (index, component) in change.iter_mut().enumerate() {
        let row = batch.to_pixels.row(index);
        *component = x * row.x + y * row.y + z * row.z;
    }
    let [x, y, reverse_z, w] = change;
    [
        (x - centre[0] * w) * length,
        (y - centre[1] * w) * length,
        (reverse_z - centre[2] * w) * length,
    ]
}

/// Returns the first and the last pixel centre that each surfel may cover along one axis.
#[inline(always)]
fn extent<S: Simd>(
    centre: f32x8<S>,
    u: f32x8<S>,
    v: f32x8<S>,
    limit: usize,
) -> (f32x8<S>, f32x8<S>) {
    let reach = ((u.abs() + v.abs()) * 0.5).min(MAX_REACH);
    let (first, last) = ((centre - reach).ceil(), (centre + reach).floor());
    // A comparison with NaN is false, and the selects then leave it in place to fail the next one.
    let (zero, end) =
        (f32x8::splat(centre.simd, 0.0), f32x8::splat(centre.simd, limit as f32 - 1.0));
    (first.simd_lt(zero).select(zero, first), last.simd_gt(end).select(end, last))
}
