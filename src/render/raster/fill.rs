//! Filling one triangle, exactly.
//!
//! Corners are snapped to whole steps, so that edges are tested in integers. A sample that lies
//! exactly on an edge belongs to the triangle whose top or left edge that is. Two triangles that
//! share an edge thus leave no crack and cover no sample twice:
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

use crate::render::framebuffer::{Grid, LANES};

pub const STEP_BITS: u32 = 8;
/// Steps from one sample to the next.
pub const STEPS: i32 = 1 << STEP_BITS;
/// How far out a corner may lie, in samples, and still be filled without clipping.
pub const GUARD_BAND: f32 = 30_000.0;
/// Up to this size, in steps, the edge functions fit in 32 bits.
const SMALL: i32 = 32 * STEPS;

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub x: i32,
    pub y: i32,
    pub reverse_z: f32,
}

impl Corner {
    /// From `(x, y, reverse_z, 1) * w`.
    pub fn snap(point: Vec4) -> Self {
        let point = point * point.w.recip();
        let steps = |framebuffer: f32| {
            (framebuffer.clamp(-GUARD_BAND, GUARD_BAND) * STEPS as f32).round_ties_even() as i32
        };
        Self { x: steps(point.x), y: steps(point.y), reverse_z: point.z }
    }
}

/// Twice a triangle's area, in steps; negative if it is wound anticlockwise.
#[inline(always)]
pub fn area([a, b, c]: [Corner; 3]) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

/// Twice the area that a sample spans with an edge: positive on the triangle's side of it.
#[derive(Clone, Copy)]
struct Edge {
    /// At the first sample considered.
    value: i64,
    per_column: i64,
    per_row: i64,
    /// The least value that counts as inside: 0 on a top or left edge, else 1.
    least: i64,
}

impl Edge {
    #[inline(always)]
    fn new(from: Corner, to: Corner, column: usize, row: usize) -> Self {
        let (across, down) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
        let x = i64::from(column as i32 * STEPS - from.x);
        let y = i64::from(row as i32 * STEPS - from.y);
        let is_top_or_left = (down < 0) | (down == 0) & (across > 0);
        Self {
            value: across * y - down * x,
            per_column: -down << STEP_BITS,
            per_row: across << STEP_BITS,
            least: i64::from(!is_top_or_left),
        }
    }
}

/// A triangle ready to fill.
struct Setup {
    columns: Range<usize>,
    rows: Range<usize>,
    /// Each lies opposite the corner of the same index.
    edges: [Edge; 3],
    /// At the first corner, and its growth with the second edge's value and with the third's.
    reverse_z: [f32; 3],
    id: u32,
}

pub struct Target<'a> {
    pub grid: Grid,
    pub reverse_z: &'a mut [f32],
    pub ids: &'a mut [u32],
    /// If given, only what lies behind this is drawn.
    pub peeled: Option<&'a [f32]>,
}

impl Target<'_> {
    /// Either winding will do.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, [a, b, c]: [Corner; 3], id: u32) {
        let area = area([a, b, c]);
        let (b, c) = std::hint::select_unpredictable(area < 0, (c, b), (b, c));
        let (left, right) = (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
        let (top, bottom) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let next_sample = |steps: i32, limit: usize| {
            (((steps + STEPS - 1) >> STEP_BITS).max(0) as usize).min(limit)
        };
        // Whole blocks of lanes, so that a block just stored is forwarded to the next load of it.
        let columns =
            next_sample(left, self.grid.width) / LANES * LANES..next_sample(right, self.grid.width);
        let rows = next_sample(top, self.grid.height)..next_sample(bottom, self.grid.height);
        if area == 0 || left >= (self.grid.width as i32) << STEP_BITS {
            return;
        }

        let edge = |from, to| Edge::new(from, to, columns.start, rows.start);
        let per_area = (area.abs() as f32).recip();
        let setup = Setup {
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
        if (right - left).max(bottom - top) <= SMALL {
            self.fill_small(simd, setup);
        } else {
            self.fill_large(setup);
        }
    }

    /// Tests every sample of the bounding box, eight at a time.
    #[inline(always)]
    fn fill_small<S: Simd>(
        &mut self,
        simd: S,
        Setup { columns, rows, edges, reverse_z, id }: Setup,
    ) {
        let [first, second, third] = edges;
        let id = u32x8::splat(simd, id);
        for column in columns.clone().step_by(LANES) {
            let lanes = i32x8::from_fn(simd, |lane| lane as i32) + (column - columns.start) as i32;
            let mut a = lanes * first.per_column as i32 + first.value as i32;
            let mut b = lanes * second.per_column as i32 + second.value as i32;
            let mut c = lanes * third.per_column as i32 + third.value as i32;
            for row in rows.clone() {
                let margins =
                    (a - first.least as i32) | (b - second.least as i32) | (c - third.least as i32);
                let new = b.to_float::<f32x8<S>>() * reverse_z[1]
                    + c.to_float::<f32x8<S>>() * reverse_z[2]
                    + reverse_z[0];

                let start = row * self.grid.stride + column;
                let (depths, ids) = (
                    &mut self.reverse_z[start..start + LANES],
                    &mut self.ids[start..start + LANES],
                );
                let old = f32x8::from_slice(simd, depths);
                let mut wins = margins.simd_ge(0) & new.simd_gt(old);
                if let Some(peeled) = self.peeled {
                    wins &= new.simd_lt(f32x8::from_slice(simd, &peeled[start..start + LANES]));
                }
                wins.select(new, old).store_slice(depths);
                wins.select(id, u32x8::from_slice(simd, ids)).store_slice(ids);

                a += first.per_row as i32;
                b += second.per_row as i32;
                c += third.per_row as i32;
            }
        }
    }

    /// Solves each row for the span that lies inside all three edges.
    #[inline(always)]
    fn fill_large(&mut self, Setup { columns, rows, mut edges, reverse_z, id }: Setup) {
        let nearness_of = |second: i64, third: i64| {
            (second as f64 * f64::from(reverse_z[1]) + third as f64 * f64::from(reverse_z[2]))
                as f32
        };
        let slope = nearness_of(edges[1].per_column, edges[2].per_column);
        for row in rows {
            let (mut start, mut end) = (0, columns.len() as i64);
            for edge in &edges {
                let margin = edge.value - edge.least;
                match edge.per_column {
                    0 if margin < 0 => end = 0,
                    0 => {}
                    step @ 1.. => start = start.max(-margin.div_euclid(step)),
                    step => end = end.min(margin.div_euclid(-step) + 1),
                }
            }
            if start < end {
                let at_start = |edge: Edge| edge.value + edge.per_column * start;
                let first = reverse_z[0] + nearness_of(at_start(edges[1]), at_start(edges[2]));
                let origin = row * self.grid.stride + columns.start;
                let span = origin + start as usize..origin + end as usize;
                let peeled = self.peeled.map(|peeled| &peeled[span.clone()]);
                let framebuffer = self.reverse_z[span.clone()].iter_mut().zip(&mut self.ids[span]);
                for (offset, (old, old_id)) in (0..).zip(framebuffer) {
                    let new = first + slope * offset as f32;
                    let wins =
                        (new > *old) & peeled.is_none_or(|peeled| new < peeled[offset as usize]);
                    (*old, *old_id) = if wins { (new, id) } else { (*old, *old_id) };
                }
            }
            edges.iter_mut().for_each(|edge| edge.value += edge.per_row);
        }
    }
}
