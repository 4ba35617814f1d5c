//! Fills one triangle by edge functions, and does the depth test.
//!
//! Vertices are snapped to fixed-point subpixels, so the edge functions are exact integers. By the
//! top-left rule, a pixel centre that lies on an edge belongs to the triangle whose top or left edge
//! that is. Two triangles that share an edge thus leave no crack and cover no pixel twice:
//!
//! ```text
//! 1 1 1 1 .
//! 2 1 1 1 .
//! 2 2 1 1 .
//! 2 2 2 1 .
//! . . . . .
//! ```

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec4;

use super::{AlphaTest, Sides};
use crate::job::Cancellation;
use crate::render::framebuffer::{LANES, Resolution};

/// Coordinates have eight bits of subpixel precision, as in Direct3D.
pub const SUBPIXEL_BITS: u32 = 8;
/// The number of subpixels from one pixel centre to the next.
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// The guard band: a vertex within this many pixels of the origin needs no clipping. Its subpixel
/// coordinates then stay below 2^23, where `f32` holds every integer.
pub const GUARD_BAND: f32 = 30_000.0;
/// Up to this size of bounding box, in subpixels, the edge functions fit in 32 bits.
const MAX_SMALL_SIZE: i32 = 32 * SUBPIXELS;

/// A back face is drawn farther away by this share of its depth. Many models double each face with
/// another material for its other side, and the one that faces the eye has to win. The share is
/// some 250 steps of an `f32`, which covers the rounding of two triangles in one plane.
pub const BACK_FACE_BIAS: f32 = 3e-5;
/// A triangle that was clipped has corners on the near plane, whose depths are a thousand times the
/// usual and so round a thousand times more coarsely.
pub const CLIPPED_BACK_FACE_BIAS: f32 = 2e-3;

/// A projected vertex, with `x` and `y` in subpixels.
#[derive(Clone, Copy, Debug)]
pub struct ScreenVertex {
    pub x: i32,
    pub y: i32,
    pub reverse_z: f32,
}

impl ScreenVertex {
    /// Does the perspective divide of `(x, y, reverse_z, 1) * w`, and snaps to subpixels.
    pub fn snap(point: Vec4) -> Self {
        let point = point * point.w.recip();
        let subpixels = |pixels: f32| {
            (pixels.clamp(-GUARD_BAND, GUARD_BAND) * SUBPIXELS as f32).round_ties_even() as i32
        };
        Self { x: subpixels(point.x), y: subpixels(point.y), reverse_z: point.z }
    }
}

/// Returns twice a triangle's area in square subpixels, negative if it is wound anticlockwise.
#[inline(always)]
pub fn signed_area([a, b, c]: [ScreenVertex; 3]) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

/// Twice the area that a pixel centre spans with an edge, positive on the triangle's side of it.
/// Divided by twice the triangle's area, it is the barycentric coordinate of the opposite vertex.
#[derive(Clone, Copy)]
struct EdgeFunction {
    /// The value at the first pixel of the bounding box.
    value: i64,
    per_column: i64,
    per_row: i64,
    /// The top-left rule, as the least value that is inside: 0 on a top or left edge, else 1.
    bias: i64,
}

impl EdgeFunction {
    #[inline(always)]
    fn new(from: ScreenVertex, to: ScreenVertex, column: usize, row: usize) -> Self {
        let (dx, dy) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
        let x = i64::from(column as i32 * SUBPIXELS - from.x);
        let y = i64::from(row as i32 * SUBPIXELS - from.y);
        let is_top_or_left = (dy < 0) | (dy == 0) & (dx > 0);
        Self {
            value: dx * y - dy * x,
            per_column: -dy << SUBPIXEL_BITS,
            per_row: dx << SUBPIXEL_BITS,
            bias: i64::from(!is_top_or_left),
        }
    }
}

/// A triangle ready to fill.
struct TriangleSetup {
    columns: Range<usize>,
    rows: Range<usize>,
    /// Each edge lies opposite the vertex of the same index.
    edges: [EdgeFunction; 3],
    /// The first vertex's reverse-Z, then its change per unit of the second and the third edge
    /// function.
    reverse_z: [f32; 3],
    id: u32,
}

/// The depth buffer and the ids that primitives are drawn into.
pub struct RasterTarget<'a> {
    pub resolution: Resolution,
    pub reverse_z: &'a mut [f32],
    pub ids: &'a mut [u32],
    /// For depth peeling and the clip plane: only what lies behind these depths is drawn.
    pub peeled: Option<&'a [f32]>,
    pub alpha_test: Option<AlphaTest<'a>>,
    pub cancellation: &'a Cancellation,
}

impl RasterTarget<'_> {
    /// Does the depth test for one pixel.
    #[inline(always)]
    pub fn plot(&mut self, index: usize, reverse_z: f32, id: u32) {
        if self.peeled.is_some_and(|peeled| reverse_z >= peeled[index]) {
            return;
        }
        let (old, old_id) = (&mut self.reverse_z[index], &mut self.ids[index]);
        *old_id = std::hint::select_unpredictable(reverse_z > *old, id, *old_id);
        *old = if reverse_z > *old { reverse_z } else { *old };
    }

    /// Draws a triangle of either winding, unless it is a back face and those are culled.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        corners: [ScreenVertex; 3],
        sides: Sides,
        back_face_bias: f32,
        id: u32,
    ) {
        let area = signed_area(corners);
        let is_front = sides.is_front(area);
        let bias = std::hint::select_unpredictable(is_front, 0.0, back_face_bias);
        let biased = |it: ScreenVertex| ScreenVertex {
            reverse_z: it.reverse_z - it.reverse_z.abs() * bias,
            ..it
        };
        let (a, b, c) = (biased(corners[0]), biased(corners[1]), biased(corners[2]));
        let (b, c) = std::hint::select_unpredictable(area < 0, (c, b), (b, c));
        let (left, right) = (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
        let (top, bottom) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let next_pixel = |subpixels: i32, limit: usize| {
            (((subpixels + SUBPIXELS - 1) >> SUBPIXEL_BITS).max(0) as usize).min(limit)
        };
        // Columns start at a whole packet, so that the processor can forward a store to the next
        // load of it.
        let columns = next_pixel(left, self.resolution.width) / LANES * LANES
            ..next_pixel(right, self.resolution.width);
        let rows =
            next_pixel(top, self.resolution.height)..next_pixel(bottom, self.resolution.height);
        if area == 0
            || sides.culls_back & !is_front
            || left >= (self.resolution.width as i32) << SUBPIXEL_BITS
        {
            return;
        }

        let edge = |from, to| EdgeFunction::new(from, to, columns.start, rows.start);
        let per_area = (area.abs() as f32).recip();
        let setup = TriangleSetup {
            edges: [edge(b, c), edge(c, a), edge(a, b)],
            reverse_z: [
                a.reverse_z,
                (b.reverse_z - a.reverse_z) * per_area,
                (c.reverse_z - a.reverse_z) * per_area,
            ],
            columns,
            rows,
            id,
        };
        if (right - left).max(bottom - top) <= MAX_SMALL_SIZE {
            self.fill_small(simd, setup);
        } else {
            self.fill_large(setup);
        }
    }

    /// Tests every pixel of the bounding box, eight at a time.
    #[inline(always)]
    fn fill_small<S: Simd>(
        &mut self,
        simd: S,
        TriangleSetup { columns, rows, edges, reverse_z, id }: TriangleSetup,
    ) {
        let [first, second, third] = edges;
        let new_ids = u32x8::splat(simd, id);
        for column in columns.clone().step_by(LANES) {
            let lanes = i32x8::from_fn(simd, |lane| lane as i32) + (column - columns.start) as i32;
            let mut a = lanes * first.per_column as i32 + first.value as i32;
            let mut b = lanes * second.per_column as i32 + second.value as i32;
            let mut c = lanes * third.per_column as i32 + third.value as i32;
            for row in rows.clone() {
                let margins =
                    (a - first.bias as i32) | (b - second.bias as i32) | (c - third.bias as i32);
                let new = b.to_float::<f32x8<S>>() * reverse_z[1]
                    + c.to_float::<f32x8<S>>() * reverse_z[2]
                    + reverse_z[0];

                let start = row * self.resolution.stride + column;
                let (depths, ids) = (
                    &mut self.reverse_z[start..start + LANES],
                    &mut self.ids[start..start + LANES],
                );
                let old = f32x8::from_slice(simd, depths);
                // The depth test: in reverse-Z, the greater value is the nearer.
                let mut passes = margins.simd_ge(0) & new.simd_gt(old);
                if let Some(peeled) = self.peeled {
                    passes &= new.simd_lt(f32x8::from_slice(simd, &peeled[start..start + LANES]));
                }
                if let Some(alpha_test) = &self.alpha_test {
                    let mut lanes = passes.to_bitmask();
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize % LANES;
                        lanes &= lanes - 1;
                        if alpha_test.passes(id, column + lane, row) {
                            depths[lane] = new[lane];
                            ids[lane] = id;
                        }
                    }
                } else {
                    passes.select(new, old).store_slice(depths);
                    passes.select(new_ids, u32x8::from_slice(simd, ids)).store_slice(ids);
                }

                a += first.per_row as i32;
                b += second.per_row as i32;
                c += third.per_row as i32;
            }
        }
    }

    /// Solves each row for the span that lies inside all three edges.
    #[inline(always)]
    fn fill_large(
        &mut self,
        TriangleSetup { columns, rows, mut edges, reverse_z, id }: TriangleSetup,
    ) {
        let z_offset = |second: i64, third: i64| {
            (second as f64 * f64::from(reverse_z[1]) + third as f64 * f64::from(reverse_z[2]))
                as f32
        };
        let slope = z_offset(edges[1].per_column, edges[2].per_column);
        for row in rows {
            let (mut start, mut end) = (0, columns.len() as i64);
            for edge in &edges {
                let margin = edge.value - edge.bias;
                match edge.per_column {
                    0 if margin < 0 => end = 0,
                    0 => {}
                    step @ 1.. => start = start.max(-margin.div_euclid(step)),
                    step => end = end.min(margin.div_euclid(-step) + 1),
                }
            }
            if start < end {
                let at_start = |edge: EdgeFunction| edge.value + edge.per_column * start;
                let first = reverse_z[0] + z_offset(at_start(edges[1]), at_start(edges[2]));
                let origin = row * self.resolution.stride + columns.start;
                let span = origin + start as usize..origin + end as usize;
                let peeled = self.peeled.map(|peeled| &peeled[span.clone()]);
                let pixels = self.reverse_z[span.clone()].iter_mut().zip(&mut self.ids[span]);
                for (offset, (old, old_id)) in (0..).zip(pixels) {
                    let new = first + slope * offset as f32;
                    // The depth test, as in `fill_small`.
                    let mut passes =
                        (new > *old) & peeled.is_none_or(|peeled| new < peeled[offset as usize]);
                    if let Some(alpha_test) = &self.alpha_test {
                        let column = columns.start + start as usize + offset as usize;
                        passes = passes && alpha_test.passes(id, column, row);
                    }
                    (*old, *old_id) = if passes { (new, id) } else { (*old, *old_id) };
                }
            }
            for edge in &mut edges {
                edge.value += edge.per_row;
            }
        }
    }
}
