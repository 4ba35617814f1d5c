//! The vertex stage: projects a batch's vertices to subpixels, eight at a time.
//!
//! Each vertex also notes between which pixel centres it lies, so that a triangle which covers none
//! is rejected before any setup.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;
use rayon::prelude::*;

use super::batch::Batch;
use super::fill::{GUARD_BAND, SUBPIXEL_BITS, SUBPIXELS, ScreenVertex};
use crate::render::framebuffer::{LANES, Resolution};
use crate::simd::vectorized;

/// Replaces the `x` of a vertex that lies behind the near plane or outside the guard band.
const NEEDS_CLIPPING: i32 = i32::MIN;
/// The gap of a vertex behind the near plane. It differs from every other in both halves.
const BEHIND_NEAR_PLANE: i32 = 0x8000_8000_u32 as i32;

/// The projections of eight vertices.
#[derive(Clone, Copy, Debug, Default)]
struct VertexPacket {
    x: [i32; LANES],
    y: [i32; LANES],
    reverse_z: [f32; LANES],
}

#[derive(Debug, Default)]
pub struct ProjectedVertices {
    packets: Vec<VertexPacket>,
    /// For each vertex, the low half says which gap between columns of pixel centres it lies in,
    /// and the high half which gap between rows. All that lies beyond an edge of the picture is one
    /// gap.
    gaps: Vec<[i32; LANES]>,
}

impl ProjectedVertices {
    pub fn project(&mut self, batch: &Batch, resolution: Resolution, threads: usize) {
        let count = batch.positions.len().div_ceil(LANES);
        if self.packets.len() < count {
            self.packets.resize(count, VertexPacket::default());
            self.gaps.resize(count, [0; LANES]);
        }
        let project_part =
            |positions: &[Vec3], packets: &mut [VertexPacket], gaps: &mut [[i32; LANES]]| {
                vectorized!(simd => project_all(simd, batch, resolution, positions, packets, gaps));
            };
        if threads == 1 {
            return project_part(batch.positions, &mut self.packets, &mut self.gaps);
        }
        let size = count.div_ceil(threads);
        (
            batch.positions.par_chunks(size * LANES),
            self.packets.par_chunks_mut(size),
            self.gaps.par_chunks_mut(size),
        )
            .into_par_iter()
            .for_each(|(positions, packets, gaps)| project_part(positions, packets, gaps));
    }

    /// Returns false if all three vertices lie in one gap between columns, or in one between rows.
    #[inline(always)]
    pub fn may_cover_a_pixel(&self, [a, b, c]: [u32; 3]) -> bool {
        let gaps = self.gaps.as_flattened();
        let first = gaps[a as usize];
        let differences = (first ^ gaps[b as usize]) | (first ^ gaps[c as usize]);
        (differences & 0xffff != 0) & (differences >> 16 != 0)
    }

    /// Returns a triangle's projected vertices, or `None` if it has to be clipped first.
    #[inline(always)]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> Option<[ScreenVertex; 3]> {
        let corner = |vertex: u32| {
            let (packet, lane) = (&self.packets[vertex as usize / LANES], vertex as usize % LANES);
            ScreenVertex { x: packet.x[lane], y: packet.y[lane], reverse_z: packet.reverse_z[lane] }
        };
        let [a, b, c] = [corner(a), corner(b), corner(c)];
        (a.x.min(b.x).min(c.x) != NEEDS_CLIPPING).then_some([a, b, c])
    }
}

#[inline(always)]
fn project_all<S: Simd>(
    simd: S,
    batch: &Batch,
    resolution: Resolution,
    positions: &[Vec3],
    packets: &mut [VertexPacket],
    gaps: &mut [[i32; LANES]],
) {
    for ((first, packet), gaps) in (0..positions.len()).step_by(LANES).zip(packets).zip(gaps) {
        project_packet(simd, batch, resolution, &packet_at(positions, first), packet, gaps);
    }
}

/// Returns the packet that starts at `first`. The last one is padded with repeats.
#[inline(always)]
pub fn packet_at<T: Copy>(values: &[T], first: usize) -> [T; LANES] {
    let rest = &values[first..];
    match rest.first_chunk() {
        Some(&packet) => packet,
        None => std::array::from_fn(|lane| rest[lane % rest.len()]),
    }
}

/// Transforms a packet of positions to `(x, y, reverse_z, 1) * w`.
#[inline(always)]
pub fn transform<S: Simd>(simd: S, batch: &Batch, positions: &[Vec3; LANES]) -> [f32x8<S>; 4] {
    let x = f32x8::from_fn(simd, |lane| positions[lane].x);
    let y = f32x8::from_fn(simd, |lane| positions[lane].y);
    let z = f32x8::from_fn(simd, |lane| positions[lane].z);
    transform_lanes(batch, [x, y, z])
}

#[inline(always)]
pub fn transform_lanes<S: Simd>(batch: &Batch, [x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 4] {
    let mut point = [x; 4];
    for (index, component) in point.iter_mut().enumerate() {
        let row = batch.to_pixels.row(index);
        *component = x * row.x + y * row.y + z * row.z + row.w;
    }
    point
}

/// [`ScreenVertex::snap`] repeats this arithmetic for one vertex, and must round the same way.
#[inline(always)]
fn project_packet<S: Simd>(
    simd: S,
    batch: &Batch,
    resolution: Resolution,
    positions: &[Vec3; LANES],
    packet: &mut VertexPacket,
    gaps: &mut [i32; LANES],
) {
    let [x, y, reverse_z, w] = transform(simd, batch, positions);
    let scale = f32x8::splat(simd, 1.0) / w;
    let (x, y) = (x * scale, y * scale);

    let in_front = w.simd_ge(batch.near);
    let in_guard_band = in_front & x.abs().simd_le(GUARD_BAND) & y.abs().simd_le(GUARD_BAND);
    let (x, y) = (snap(x), snap(y));
    in_guard_band.select(x, i32x8::splat(simd, NEEDS_CLIPPING)).store_array(&mut packet.x);
    y.store_array(&mut packet.y);
    (reverse_z * scale).store_array(&mut packet.reverse_z);
    let gap = gap(x, resolution.width) | gap(y, resolution.height) << 16;
    in_front.select(gap, i32x8::splat(simd, BEHIND_NEAR_PLANE)).store_array(gaps);
}

#[inline(always)]
fn snap<S: Simd>(pixels: f32x8<S>) -> i32x8<S> {
    (pixels.max(-GUARD_BAND).min(GUARD_BAND) * SUBPIXELS as f32).round_ties_even().to_int()
}

#[inline(always)]
fn gap<S: Simd>(subpixels: i32x8<S>, limit: usize) -> i32x8<S> {
    ((subpixels + (SUBPIXELS - 1)) >> SUBPIXEL_BITS).max(0).min(limit as i32)
}
