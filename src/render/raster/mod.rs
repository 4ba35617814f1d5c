//! The second stage: the nearest triangle at each sample.
//!
//! Most triangles of a real model are smaller than a sample, so that case is the fast one: vertices
//! are projected eight at a time, and three loads tell whether a triangle can cover any sample.

mod clip;
mod fill;
mod points;
mod vertices;

use fearless_simd::Simd;
use glam::{Mat4, Vec2, Vec3};
use rayon::prelude::*;

use super::framebuffer::{Grid, VisibilityBuffer};
use crate::geometry::Geometry;
use crate::simd::vectorized;
use fill::Target;
use vertices::Vertices;

/// Fewer triangles than this do not repay waking another thread.
const TRIANGLES_PER_THREAD: usize = 100_000;
/// Each thread needs a buffer of its own, which has to be cleared and merged.
const MOST_THREADS: usize = 8;

/// Triangles or points to draw, with consecutive ids.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub positions: &'a [Vec3],
    pub primitives: Primitives<'a>,
    pub first_id: u32,
    /// Takes a position to `(x, y, reverse_z, 1) * w`, with pixel centres at whole `x` and `y`.
    pub to_pixels: Mat4,
    /// The least `w` that is drawn.
    pub near: f32,
}

#[derive(Clone, Copy)]
pub enum Primitives<'a> {
    Triangles(&'a [[u32; 3]], Sides),
    /// Each position is drawn as a disc.
    Points(PointSize),
}

#[derive(Clone, Copy)]
pub struct PointSize {
    /// The radius in pixels where `w` is 1.
    pub radius: Vec2,
    /// The pixels in a logical pixel, which sets the least and the greatest radius.
    pub pixel_ratio: Vec2,
}

/// Which triangles are drawn, by how they are wound as the eye sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Both = 0,
    /// The sign of their area, with rows counted downwards.
    Clockwise = 1,
    Anticlockwise = -1,
}

impl<'a> Batch<'a> {
    /// Draws both sides of each triangle, or one pixel for each point, with no near plane.
    pub fn plain(geometry: &'a Geometry, to_pixels: Mat4) -> Self {
        let primitives = match geometry {
            Geometry::Mesh(mesh) => Primitives::Triangles(&mesh.triangles, Sides::Both),
            Geometry::Points(_) => {
                Primitives::Points(PointSize { radius: Vec2::ZERO, pixel_ratio: Vec2::ONE })
            }
        };
        Self { positions: geometry.positions(), primitives, first_id: 1, to_pixels, near: 0.0 }
    }
}

#[derive(Debug, Default)]
pub struct Rasterizer {
    vertices: Vertices,
    /// One for each thread that shares a large batch.
    shares: Vec<VisibilityBuffer>,
}

impl Rasterizer {
    /// Draws the batches over what `visibility` holds, and behind `peeled` if that is given.
    ///
    /// Returns how many triangles came near enough a sample to be filled.
    pub fn draw<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        grid: Grid,
        peeled: Option<&[f32]>,
        visibility: &mut VisibilityBuffer,
    ) -> usize {
        let draw_batch = |batch: Batch, vertices: &Vertices, visibility: &mut VisibilityBuffer| {
            let mut target = Target {
                grid,
                reverse_z: &mut visibility.reverse_z,
                ids: &mut visibility.ids,
                peeled,
            };
            match batch.primitives {
                Primitives::Points(size) => {
                    vectorized!(simd => points::draw_points(simd, &batch, size, &mut target))
                }
                Primitives::Triangles(triangles, sides) => {
                    vectorized!(simd => draw_triangles(simd, &batch, triangles, sides, vertices, &mut target))
                }
            }
        };
        let (mut filled, mut shares_used) = (0, 0);
        for batch in batches {
            let Primitives::Triangles(triangles, sides) = batch.primitives else {
                filled += draw_batch(batch, &self.vertices, visibility);
                continue;
            };
            let threads = threads_for(triangles.len());
            self.vertices.project(&batch, grid, threads);
            if threads == 1 {
                filled += draw_batch(batch, &self.vertices, visibility);
                continue;
            }
            self.shares.resize_with(self.shares.len().max(threads), VisibilityBuffer::default);
            self.shares
                .iter_mut()
                .take(threads)
                .skip(shares_used)
                .for_each(|share| share.clear(grid));
            shares_used = shares_used.max(threads);

            let size = triangles.len().div_ceil(threads);
            let parts = triangles.par_chunks(size).zip(&mut self.shares).enumerate();
            let draw_part = |(part, (triangles, share))| {
                let first_id = batch.first_id + (part * size) as u32;
                let primitives = Primitives::Triangles(triangles, sides);
                draw_batch(Batch { primitives, first_id, ..batch }, &self.vertices, share)
            };
            filled += parts.map(draw_part).sum::<usize>();
        }
        self.shares[..shares_used].iter().for_each(|share| visibility.merge(share));
        filled
    }
}

fn threads_for(triangles: usize) -> usize {
    match triangles / TRIANGLES_PER_THREAD {
        0 | 1 => 1,
        worthwhile => worthwhile.min(rayon::current_num_threads()).min(MOST_THREADS),
    }
}

#[inline(always)]
fn draw_triangles<S: Simd>(
    simd: S,
    batch: &Batch,
    triangles: &[[u32; 3]],
    sides: Sides,
    vertices: &Vertices,
    target: &mut Target,
) -> usize {
    const RUN: usize = 256;
    let mut filled = 0;
    for (run, triangles) in triangles.chunks(RUN).enumerate() {
        // Listed without a branch, since which triangles survive cannot be predicted.
        let (mut survivors, mut count) = ([0_u8; RUN], 0);
        for (index, &triangle) in triangles.iter().enumerate() {
            survivors[count % RUN] = index as u8;
            count += usize::from(vertices.may_cover_a_sample(triangle));
        }
        if sides != Sides::Both {
            for listed in 0..std::mem::take(&mut count) {
                let index = survivors[listed];
                survivors[count % RUN] = index;
                let corners = vertices.corners(triangles[usize::from(index)]);
                count += usize::from(
                    corners.is_none_or(|corners| fill::area(corners) * sides as i64 > 0),
                );
            }
        }
        filled += count;
        for &index in &survivors[..count] {
            let triangle = triangles[usize::from(index)];
            let id = batch.first_id + (run * RUN) as u32 + u32::from(index);
            match vertices.corners(triangle) {
                Some(corners) => target.fill(simd, corners, id),
                None => {
                    let polygon = clip::clipped(batch, triangle);
                    for corners in polygon.fan() {
                        target.fill(simd, corners, id);
                    }
                }
            }
        }
    }
    filled
}

#[cfg(test)]
mod tests;
