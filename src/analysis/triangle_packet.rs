//! Eight triangles, laid out so that vector instructions find the distances to all of them at once.

use std::array;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

use crate::simd::vectorized;

pub const PACKET_SIZE: usize = 8;

/// The x, y and z of one vector for each triangle.
type Vectors = [[f32; PACKET_SIZE]; 3];

pub struct TrianglePacket {
    corners: [Vectors; 3],
    /// They are found in double precision, which a sliver needs. A triangle without area has zero.
    normals: Vectors,
}

impl TrianglePacket {
    /// `triangle` gives the corners for each lane.
    pub fn new(triangle: impl Fn(usize) -> [Vec3; 3]) -> Self {
        let triangles: [_; PACKET_SIZE] = array::from_fn(triangle);
        let transposed =
            |vectors: [Vec3; PACKET_SIZE]| array::from_fn(|axis| vectors.map(|it| it[axis]));
        let normal = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            (b - a).cross(c - a).normalize_or_zero().as_vec3()
        };
        Self {
            corners: array::from_fn(|corner| transposed(triangles.map(|it| it[corner]))),
            normals: transposed(triangles.map(normal)),
        }
    }

    pub fn distances_squared(&self, point: Vec3) -> [f32; PACKET_SIZE] {
        vectorized!(simd => self.distances_squared_with(simd, point))
    }

    #[inline(always)]
    fn distances_squared_with<S: Simd>(&self, simd: S, point: Vec3) -> [f32; PACKET_SIZE] {
        let normal = load(simd, &self.normals);
        let point =
            [f32x8::splat(simd, point.x), f32x8::splat(simd, point.y), f32x8::splat(simd, point.z)];
        let mut to_edges = f32x8::splat(simd, f32::INFINITY);
        // It stays positive where the point lies over the face, on the inner side of every edge.
        let mut inwards = f32x8::splat(simd, f32::INFINITY);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let start = load(simd, &self.corners[from]);
            let (edge, offset) = (minus(load(simd, &self.corners[to]), start), minus(point, start));
            let share =
                (dot(offset, edge) / dot(edge, edge).max(f32::MIN_POSITIVE)).max(0.0).min(1.0);
            let gap = minus(offset, [edge[0] * share, edge[1] * share, edge[2] * share]);
            to_edges = to_edges.min(dot(gap, gap));
            inwards = inwards.min(dot(cross(edge, offset), normal));
        }
        let height = dot(minus(point, load(simd, &self.corners[0])), normal);
        let mut squares = [0.0; PACKET_SIZE];
        inwards.simd_gt(0.0).select(height * height, to_edges).store_array(&mut squares);
        squares
    }
}

type Lanes<S> = [f32x8<S>; 3];

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &Vectors) -> Lanes<S> {
    [f32x8::from_slice(simd, x), f32x8::from_slice(simd, y), f32x8::from_slice(simd, z)]
}

#[inline(always)]
fn minus<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> Lanes<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
