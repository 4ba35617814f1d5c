//! Projecting a batch's vertices onto the samples.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;
use rayon::prelude::*;

use super::Batch;
use super::fill::{Corner, GUARD_BAND, STEP_BITS, STEPS};
use crate::render::framebuffer::{Grid, LANES};
use crate::simd::vectorized;

/// In place of `x`, for a vertex whose triangles have to be clipped.
const OUT_OF_REACH: i32 = i32::MIN;
/// The gap of a vertex behind the near plane. It differs from every other in both halves.
const BEHIND: i32 = 0x8000_8000_u32 as i32;

/// The projections of eight vertices.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    x: [i32; LANES],
    y: [i32; LANES],
    reverse_z: [f32; LANES],
}

#[derive(Debug, Default)]
pub struct Vertices {
    blocks: Vec<Block>,
    /// Which gap between columns of samples a vertex lies in, and above that which gap between
    /// rows. All that lies beyond an edge of the picture is one gap.
    gaps: Vec<[i32; LANES]>,
}

impl Vertices {
    pub fn project(&mut self, batch: &Batch, grid: Grid, threads: usize) {
        let count = batch.positions.len().div_ceil(LANES);
        if self.blocks.len() < count {
            self.blocks.resize(count, Block::default());
            self.gaps.resize(count, [0; LANES]);
        }
        let project_part = |positions: &[Vec3], blocks: &mut [Block], gaps: &mut [[i32; LANES]]| {
            vectorized!(simd => project_all(simd, batch, grid, positions, blocks, gaps));
        };
        if threads == 1 {
            return project_part(batch.positions, &mut self.blocks, &mut self.gaps);
        }
        let size = count.div_ceil(threads);
        (
            batch.positions.par_chunks(size * LANES),
            self.blocks.par_chunks_mut(size),
            self.gaps.par_chunks_mut(size),
        )
            .into_par_iter()
            .for_each(|(positions, blocks, gaps)| project_part(positions, blocks, gaps));
    }

    /// False if all three corners lie in one gap between columns, or in one between rows.
    #[inline(always)]
    pub fn may_cover_a_sample(&self, [a, b, c]: [u32; 3]) -> bool {
        let gaps = self.gaps.as_flattened();
        let first = gaps[a as usize];
        let differences = (first ^ gaps[b as usize]) | (first ^ gaps[c as usize]);
        (differences & 0xffff != 0) & (differences >> 16 != 0)
    }

    /// `None` if the triangle has to be clipped first.
    #[inline(always)]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> Option<[Corner; 3]> {
        let corner = |vertex: u32| {
            let (block, lane) = (&self.blocks[vertex as usize / LANES], vertex as usize % LANES);
            Corner { x: block.x[lane], y: block.y[lane], reverse_z: block.reverse_z[lane] }
        };
        let [a, b, c] = [corner(a), corner(b), corner(c)];
        (a.x.min(b.x).min(c.x) != OUT_OF_REACH).then_some([a, b, c])
    }
}

#[inline(always)]
fn project_all<S: Simd>(
    simd: S,
    batch: &Batch,
    grid: Grid,
    positions: &[Vec3],
    blocks: &mut [Block],
    gaps: &mut [[i32; LANES]],
) {
    for ((positions, block), gaps) in in_eights(positions).zip(blocks).zip(gaps) {
        project_eight(simd, batch, grid, &positions, block, gaps);
    }
}

/// The last eight are made up with repeats.
#[inline(always)]
pub fn in_eights(positions: &[Vec3]) -> impl Iterator<Item = [Vec3; LANES]> {
    positions.chunks(LANES).map(|some| {
        some.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| some[lane % some.len()]))
    })
}

/// To `(x, y, reverse_z, 1) * w`.
#[inline(always)]
pub fn transform<S: Simd>(simd: S, batch: &Batch, positions: &[Vec3; LANES]) -> [f32x8<S>; 4] {
    let x = f32x8::from_fn(simd, |lane| positions[lane].x);
    let y = f32x8::from_fn(simd, |lane| positions[lane].y);
    let z = f32x8::from_fn(simd, |lane| positions[lane].z);
    let mut point = [x; 4];
    for (index, component) in point.iter_mut().enumerate() {
        let row = batch.to_pixels.row(index);
        *component = x * row.x + y * row.y + z * row.z + row.w;
    }
    point
}

/// [`Corner::snap`] repeats this arithmetic for one vertex, and must round the same way.
#[inline(always)]
fn project_eight<S: Simd>(
    simd: S,
    batch: &Batch,
    grid: Grid,
    positions: &[Vec3; LANES],
    block: &mut Block,
    gaps: &mut [i32; LANES],
) {
    let [x, y, reverse_z, w] = transform(simd, batch, positions);
    let scale = f32x8::splat(simd, 1.0) / w;
    let (x, y) = (x * scale, y * scale);

    let in_front = w.simd_ge(batch.near);
    let in_reach = in_front & x.abs().simd_le(GUARD_BAND) & y.abs().simd_le(GUARD_BAND);
    let (x, y) = (snap(x), snap(y));
    in_reach.select(x, i32x8::splat(simd, OUT_OF_REACH)).store_array(&mut block.x);
    y.store_array(&mut block.y);
    (reverse_z * scale).store_array(&mut block.reverse_z);
    let gap = gap(x, grid.width) | gap(y, grid.height) << 16;
    in_front.select(gap, i32x8::splat(simd, BEHIND)).store_array(gaps);
}

#[inline(always)]
fn snap<S: Simd>(framebuffer: f32x8<S>) -> i32x8<S> {
    (framebuffer.max(-GUARD_BAND).min(GUARD_BAND) * STEPS as f32).round_ties_even().to_int()
}

#[inline(always)]
fn gap<S: Simd>(steps: i32x8<S>, framebuffer: usize) -> i32x8<S> {
    ((steps + (STEPS - 1)) >> STEP_BITS).max(0).min(framebuffer as i32)
}
