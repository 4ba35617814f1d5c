//! The second pass: rasterizing, which finds the nearest triangle at each pixel.
//!
//! Most triangles of a real model are smaller than a pixel, so that case is the fast one: vertices
//! are projected eight at a time, and three loads tell whether a triangle can cover any pixel
//! centre. [`fill`] holds the edge functions and the depth test.

mod batch;
mod clip;
mod fill;
mod points;
mod vertices;

use fearless_simd::Simd;
use rayon::prelude::*;

pub use batch::{Batch, PointSize, Primitives, Sides, Winding};

use super::framebuffer::{Resolution, VisibilityBuffer};
use crate::simd::vectorized;
use fill::{BACK_FACE_BIAS, CLIPPED_BACK_FACE_BIAS, RasterTarget};
use vertices::ProjectedVertices;

/// Fewer triangles than this do not repay waking another thread. The figure is a rough estimate.
const TRIANGLES_PER_THREAD: usize = 100_000;
/// Threads are limited because each needs a buffer of its own, which has to be cleared and merged.
const MAX_THREADS: usize = 8;

#[derive(Debug, Default)]
pub struct Rasterizer {
    vertices: ProjectedVertices,
    /// Each thread that shares a large batch draws into one of these buffers.
    thread_buffers: Vec<VisibilityBuffer>,
}

impl Rasterizer {
    /// Draws the batches over what `visibility` holds, and behind `peeled` if that is given.
    ///
    /// Returns how many triangles and points passed the early rejection.
    pub fn draw<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>>,
        resolution: Resolution,
        peeled: Option<&[f32]>,
        visibility: &mut VisibilityBuffer,
    ) -> usize {
        let draw_batch = |batch: Batch,
                          vertices: &ProjectedVertices,
                          visibility: &mut VisibilityBuffer| {
            let mut target = RasterTarget {
                resolution,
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
        let mut rasterized = 0;
        let mut buffers_used = 0;
        for batch in batches {
            let Primitives::Triangles(triangles, sides) = batch.primitives else {
                rasterized += draw_batch(batch, &self.vertices, visibility);
                continue;
            };
            let threads = threads_for(triangles.len());
            self.vertices.project(&batch, resolution, threads);
            if threads == 1 {
                rasterized += draw_batch(batch, &self.vertices, visibility);
                continue;
            }
            self.thread_buffers
                .resize_with(self.thread_buffers.len().max(threads), VisibilityBuffer::default);
            for buffer in self.thread_buffers.iter_mut().take(threads).skip(buffers_used) {
                buffer.clear(resolution);
            }
            buffers_used = buffers_used.max(threads);

            let size = triangles.len().div_ceil(threads);
            let parts = triangles.par_chunks(size).zip(&mut self.thread_buffers).enumerate();
            let draw_part = |(part, (triangles, buffer))| {
                let first_id = batch.first_id + (part * size) as u32;
                let primitives = Primitives::Triangles(triangles, sides);
                draw_batch(Batch { primitives, first_id, ..batch }, &self.vertices, buffer)
            };
            rasterized += parts.map(draw_part).sum::<usize>();
        }
        for buffer in &self.thread_buffers[..buffers_used] {
            visibility.merge(buffer);
        }
        rasterized
    }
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
