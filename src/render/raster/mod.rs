//! The second pass: rasterizing, which finds the nearest triangle at each pixel.
//!
//! Most triangles of a real model are smaller than a pixel, so that case is the fast one: vertices
//! are projected eight at a time, and three loads tell whether a triangle can cover any pixel
//! centre. [`fill`] holds the edge functions and the depth test.

mod alpha_test;
mod batch;
mod clip;
mod fill;
mod points;
mod surfels;
mod vertices;

use std::ops::Range;

use fearless_simd::Simd;
use rayon::prelude::*;

pub use alpha_test::AlphaTest;
pub use batch::{Batch, PointSize, Primitives, Sides, Winding};

use super::framebuffer::{Resolution, VisibilityBuffer};
use crate::job::Cancellation;
use crate::simd::vectorized;
use fill::{BACK_FACE_BIAS, CLIPPED_BACK_FACE_BIAS, RasterTarget};
use vertices::ProjectedVertices;

/// Fewer triangles than this do not repay waking another thread. The figure is a rough estimate.
const TRIANGLES_PER_THREAD: usize = 100_000;
/// Threads are limited because each needs a buffer of its own, which has to be cleared and merged.
const MAX_THREADS: usize = 8;
/// Loose triangles are projected and drawn in runs of this many, which stay in the cache.
const RUN: usize = 4096;

#[derive(Debug, Default)]
pub struct Rasterizer {
    /// Once this is cancelled, drawing stops within a few milliseconds and leaves rubbish.
    pub cancellation: Cancellation,
    vertices: ProjectedVertices,
    /// Each thread that shares a large batch has one of these.
    workers: Vec<Worker>,
}

#[derive(Debug, Default)]
struct Worker {
    visibility: VisibilityBuffer,
    /// The vertices of a run, and its triangles numbered from the first of those.
    vertices: ProjectedVertices,
    run: Vec<[u32; 3]>,
}

/// What all the batches of one call are drawn with.
#[derive(Clone, Copy)]
struct Context<'a> {
    resolution: Resolution,
    peeled: Option<&'a [f32]>,
    cancellation: &'a Cancellation,
}

impl Rasterizer {
    /// Draws the batches over what `visibility` holds, and behind `peeled` if that is given.
    ///
    /// Returns how many primitives passed the early rejection.
    pub fn draw<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        resolution: Resolution,
        peeled: Option<&[f32]>,
        visibility: &mut VisibilityBuffer,
    ) -> usize {
        let context = Context { resolution, peeled, cancellation: &self.cancellation };
        let mut rasterized = 0;
        let mut workers_used = 0;
        for batch in batches.take_while(|_| !context.cancellation.is_cancelled()) {
            let Primitives::Triangles(triangles, sides) = batch.primitives else {
                rasterized += context.draw(batch, &self.vertices, visibility);
                continue;
            };
            let threads = threads_for(triangles.len());
            if threads == 1 {
                self.vertices.project(&batch, resolution, 1);
                rasterized += context.draw(batch, &self.vertices, visibility);
                continue;
            }
            self.workers.resize_with(self.workers.len().max(threads), Worker::default);
            for worker in self.workers.iter_mut().take(threads).skip(workers_used) {
                worker.visibility.clear(resolution);
            }
            workers_used = workers_used.max(threads);

            // All the vertices of loose triangles at once would take as much memory as the mesh.
            let is_loose = batch.positions.len() > triangles.len()
                && triangles.par_chunks(RUN).all(|run| vertex_range(run).len() <= 4 * RUN);
            if !is_loose {
                self.vertices.project(&batch, resolution, threads);
            }
            let size = triangles.len().div_ceil(threads);
            let parts = triangles.par_chunks(size).zip(&mut self.workers).enumerate();
            let draw_part = |(part, (triangles, worker)): (_, (_, &mut Worker))| {
                let batch = Batch { first_id: batch.first_id + (part * size) as u32, ..batch };
                if is_loose {
                    return worker.draw_in_runs(batch, triangles, sides, context);
                }
                let primitives = Primitives::Triangles(triangles, sides);
                context.draw(Batch { primitives, ..batch }, &self.vertices, &mut worker.visibility)
            };
            rasterized += parts.map(draw_part).sum::<usize>();
        }
        for worker in &self.workers[..workers_used] {
            visibility.merge(&worker.visibility);
        }
        rasterized
    }
}

impl Worker {
    fn draw_in_runs(
        &mut self,
        batch: Batch,
        triangles: &[[u32; 3]],
        sides: Sides,
        context: Context,
    ) -> usize {
        let mut rasterized = 0;
        for (first_id, run) in (batch.first_id..).step_by(RUN).zip(triangles.chunks(RUN)) {
            let range = vertex_range(run);
            self.run.clear();
            self.run.extend(run.iter().map(|it| it.map(|vertex| vertex - range.start as u32)));
            let primitives = Primitives::Triangles(&self.run, sides);
            let batch = Batch { positions: &batch.positions[range], primitives, first_id, ..batch };
            self.vertices.project(&batch, context.resolution, 1);
            rasterized += context.draw(batch, &self.vertices, &mut self.visibility);
        }
        rasterized
    }
}

impl Context<'_> {
    /// Draws a batch. If it has triangles, their vertices have been projected.
    fn draw(
        self,
        batch: Batch,
        vertices: &ProjectedVertices,
        visibility: &mut VisibilityBuffer,
    ) -> usize {
        let mut target = RasterTarget {
            resolution: self.resolution,
            reverse_z: &mut visibility.reverse_z,
            ids: &mut visibility.ids,
            peeled: self.peeled,
            alpha_test: batch.alpha_test,
            cancellation: self.cancellation,
        };
        match batch.primitives {
            Primitives::Points(size) => {
                vectorized!(simd => points::draw_points(simd, &batch, size, &mut target))
            }
            Primitives::Surfels(level, sides) => {
                vectorized!(simd => surfels::draw_surfels(simd, &batch, level, sides, &mut target))
            }
            Primitives::Triangles(triangles, sides) => {
                vectorized!(simd => draw_triangles(simd, &batch, triangles, sides, vertices, &mut target))
            }
        }
    }
}

/// Returns the range of the vertices that some triangles use.
fn vertex_range(triangles: &[[u32; 3]]) -> Range<usize> {
    let vertices = triangles.as_flattened().iter().copied();
    vertices.clone().fold(u32::MAX, u32::min) as usize..vertices.fold(0, u32::max) as usize + 1
}

fn threads_for(triangles: usize) -> usize {
    match triangles / TRIANGLES_PER_THREAD {
        0 | 1 => 1,
        worthwhile => worthwhile.min(rayon::current_num_threads()).min(MAX_THREADS),
    }
}

#[inline(always)]
fn draw_triangles<S: Simd>(
    simd: S,
    batch: &Batch,
    triangles: &[[u32; 3]],
    sides: Sides,
    vertices: &ProjectedVertices,
    target: &mut RasterTarget,
) -> usize {
    // An index into a chunk of this size fits in a byte.
    const CHUNK: usize = 256;
    let mut rasterized = 0;
    for (chunk, triangles) in triangles.chunks(CHUNK).enumerate() {
        if target.cancellation.is_cancelled() {
            break;
        }
        // The survivors are listed without a branch, since which they are cannot be predicted.
        let (mut survivors, mut count) = ([0_u8; CHUNK], 0);
        for (index, &triangle) in triangles.iter().enumerate() {
            survivors[count % CHUNK] = index as u8;
            count += usize::from(vertices.may_cover_a_pixel(triangle));
        }
        if sides.culls_back {
            // Back-face culling compacts the list in place.
            let candidates = count;
            count = 0;
            for listed in 0..candidates {
                let index = survivors[listed];
                survivors[count % CHUNK] = index;
                let corners = vertices.corners(triangles[usize::from(index)]);
                count += usize::from(
                    corners.is_none_or(|corners| sides.is_front(fill::signed_area(corners))),
                );
            }
        }
        rasterized += count;
        for &index in &survivors[..count] {
            let triangle = triangles[usize::from(index)];
            let id = batch.first_id + (chunk * CHUNK) as u32 + u32::from(index);
            match vertices.corners(triangle) {
                Some(corners) => target.fill(simd, corners, sides, BACK_FACE_BIAS, id),
                None => {
                    let polygon = clip::clipped(batch, triangle);
                    for corners in polygon.fan() {
                        target.fill(simd, corners, sides, CLIPPED_BACK_FACE_BIAS, id);
                    }
                }
            }
        }
    }
    rasterized
}

#[cfg(test)]
mod tests;
