//! Makes surfels from meshes.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::lattice::{self, Crossing, Lattice, Level};
use super::{LevelData, PackedVector, SurfelPacket, Surfels, tile_size};
use crate::geometry::{Bounds, Mesh, UnionFind};

/// The coarsest level has one surfel for some 30,000 of the finest.
const MAX_LEVELS: usize = 16;
/// A level of fewer surfels than this is the last. So few cost less to draw than to choose.
const MIN_COUNT: usize = 32;
/// The lattice has at most this many lines across the meshes, which bounds the work on slivers.
const MAX_LINES: f32 = 4096.0;
/// A line of the lattice has at most this number, so that `f32` can tell it from the next.
const MAX_LINE_NUMBER: f32 = 1e5;
/// One task samples this many triangles.
const CHUNK: usize = 1 << 15;

/// How a surface looks, as far as surfels have to keep it.
pub trait Paint: Sync {
    /// Whether it has no colours to give, so that none need be stored.
    fn is_plain(&self, mesh: &Mesh) -> bool;

    /// Whether a mask cuts away the point with these barycentric coordinates.
    fn is_hole(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3) -> bool;

    /// Returns sRGB and alpha there, averaged over `footprint` times the triangle's width.
    fn color(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3, footprint: f32) -> [u8; 4];
}

/// A mesh to sample, and where it stands among the others.
#[derive(Clone, Copy)]
pub struct PaintedMesh<'a> {
    pub mesh: &'a Mesh,
    pub transform: Affine3A,
    pub paint: &'a dyn Paint,
}

#[derive(Clone, Copy)]
struct Sample {
    part: u32,
    triangle: u32,
    crossing: Crossing,
}

impl Surfels {
    /// Samples the meshes as finely as about `budget` surfels allow. Returns `None` if they have no
    /// area.
    pub fn sample(parts: &[PaintedMesh], budget: usize) -> Option<Self> {
        let areas: Vec<f32> = parts.iter().map(PaintedMesh::area).collect();
        let area: f32 = areas.iter().sum();
        let bounds = Bounds::union(parts.iter().map(|it| it.mesh.bounds.transformed(it.transform)));
        let spacing = (area * lattice::MEAN_PROJECTION / budget as f32)
            .sqrt()
            .max(bounds.size().max_element() / MAX_LINES)
            .max(bounds.min.abs().max(bounds.max.abs()).max_element() / MAX_LINE_NUMBER);
        if !area.is_normal() || !(1e-18..1e18).contains(&spacing) {
            return None;
        }
        let finest = Level(Level::within(spacing).0 + 1);
        let mut samples = find_samples(parts, &Lattice::new(finest));
        samples.sort_by_key(|it| MAX_LEVELS.saturating_sub(it.crossing.rank as usize + 1));

        let piece_areas = parts.iter().zip(&areas).map(|(it, area)| it.piece_share() * area * area);
        let piece_size = (piece_areas.sum::<f32>() / area).sqrt();
        let mut surfels = Self { finest, piece_size, ..Self::default() };
        surfels.place(parts, &samples);
        surfels.paint(parts, &samples);
        Some(surfels)
    }

    fn place(&mut self, parts: &[PaintedMesh], samples: &[Sample]) {
        let place = |sample: &Sample| {
            let part = &parts[sample.part as usize];
            let triangle = part.mesh.triangles[sample.triangle as usize];
            let [a, b, c] = part.corners(triangle);
            let weights = Vec3A::from(sample.crossing.weights);
            // A mirror reverses the winding.
            let face = ((b - a).cross(c - a) * part.transform.matrix3.determinant().signum())
                .normalize_or(Vec3A::Y);
            let normal = part.normal(triangle, weights).unwrap_or(face);
            (Mat3A::from_cols(a, b, c) * weights, lattice::steps(face), normal)
        };
        self.packets = vec![SurfelPacket::default(); samples.len().div_ceil(SurfelPacket::LEN)];
        self.normals.reserve_exact(samples.len());
        for (index, (centre, edges, normal)) in samples.iter().map(place).enumerate() {
            let (packet, lane) =
                (&mut self.packets[index / SurfelPacket::LEN], index % SurfelPacket::LEN);
            for axis in 0..3 {
                packet.centres[axis][lane] = centre[axis];
            }
            for (lanes, edge) in packet.edges.iter_mut().zip(edges) {
                lanes[lane] = PackedVector::new(edge).0;
            }
            self.normals.push(PackedVector::new(normal));
        }
        if let [PaintedMesh { mesh, .. }] = parts {
            for Sample { triangle, crossing, .. } in samples {
                let vertex = mesh.triangles[*triangle as usize][crossing.weights.max_position()];
                self.fields.push_from(&mesh.fields, vertex as usize);
            }
        }
    }

    fn paint(&mut self, parts: &[PaintedMesh], samples: &[Sample]) {
        let is_plain = parts.iter().all(|part| part.paint.is_plain(part.mesh));
        for rank in 0..MAX_LEVELS as u32 {
            let count = samples.partition_point(|sample| sample.crossing.rank >= rank);
            let level = Level(self.finest.0 + rank as i32);
            let spacing = level.spacing();
            let color = |sample: &Sample| {
                let part = &parts[sample.part as usize];
                let triangle = part.mesh.triangles[sample.triangle as usize];
                let [a, b, c] = part.corners(triangle);
                let footprint = spacing / (b - a).cross(c - a).length().sqrt();
                part.paint.color(part.mesh, triangle, sample.crossing.weights, footprint)
            };
            let colors =
                if is_plain { Vec::new() } else { samples[..count].iter().map(color).collect() };
            self.levels.push(LevelData { count, size: tile_size(level, self.piece_size), colors });
            if count < MIN_COUNT {
                break;
            }
        }
    }
}

fn find_samples(parts: &[PaintedMesh], lattice: &Lattice) -> Vec<Sample> {
    let chunks: Vec<(usize, usize)> = (parts.iter().enumerate())
        .flat_map(|(at, it)| (0..it.mesh.triangles.len()).step_by(CHUNK).map(move |to| (at, to)))
        .collect();
    let sample_chunk = |&(index, first): &(usize, usize)| {
        let part = &parts[index];
        let mut samples = Vec::new();
        for (number, &triangle) in (first as u32..).zip(&part.mesh.triangles[first..]).take(CHUNK) {
            lattice.cross(part.corners(triangle), |crossing| {
                if !part.paint.is_hole(part.mesh, triangle, crossing.weights) {
                    samples.push(Sample { part: index as u32, triangle: number, crossing });
                }
            });
        }
        samples
    };
    chunks.par_iter().map(sample_chunk).collect::<Vec<_>>().concat()
}

impl PaintedMesh<'_> {
    #[inline(always)]
    fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3A; 3] {
        let corner = |vertex: u32| {
            self.transform.transform_point3a(self.mesh.positions[vertex as usize].into())
        };
        [corner(a), corner(b), corner(c)]
    }

    #[inline(always)]
    fn area_of(&self, triangle: [u32; 3]) -> f32 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a).length() / 2.0
    }

    /// The chunks are added up in their order, so that the sum is the same on any number of threads.
    pub(in crate::geometry) fn area(&self) -> f32 {
        let of_chunk = |chunk: &[[u32; 3]]| chunk.iter().map(|&it| self.area_of(it)).sum::<f32>();
        self.mesh.triangles.par_chunks(CHUNK).map(of_chunk).collect::<Vec<_>>().iter().sum()
    }

    /// Interpolates the vertices' normals, if they have any.
    fn normal(&self, triangle: [u32; 3], weights: Vec3A) -> Option<Vec3A> {
        if self.mesh.normals.is_empty() {
            return None;
        }
        let [a, b, c] = triangle.map(|vertex| Vec3A::from(self.mesh.normals[vertex as usize]));
        let to_world = self.transform.matrix3.inverse().transpose();
        (to_world * (Mat3A::from_cols(a, b, c) * weights)).try_normalize()
    }

    /// Returns the share of the area that a typical piece has. Loose triangles that all face one way
    /// look like a single piece.
    fn piece_share(&self) -> f32 {
        let step = self.mesh.triangles.len().div_ceil(64).max(1);
        let faces = self.mesh.triangles.iter().step_by(step).map(|&triangle| {
            let [a, b, c] = self.corners(triangle);
            (b - a).cross(c - a).normalize_or_zero()
        });
        let is_sheet = faces.clone().sum::<Vec3A>().length() > 0.9 * faces.len() as f32;
        if is_sheet { 1.0 } else { self.connected_share() }
    }

    fn connected_share(&self) -> f32 {
        let Mesh { positions, triangles, .. } = self.mesh;
        // In a large mesh, triangles that outnumber their vertices are taken to be joined up.
        if triangles.len() > CHUNK {
            return if triangles.len() > positions.len() { 1.0 } else { 0.0 };
        }
        let mut pieces = UnionFind::new(positions.len());
        for (vertex, first) in self.mesh.first_at_each_position().into_iter().enumerate() {
            pieces.join(first as usize, vertex);
        }
        for &[a, b, c] in triangles {
            pieces.join(a as usize, b as usize);
            pieces.join(a as usize, c as usize);
        }
        let mut areas = vec![0.0; positions.len()];
        for &triangle in triangles {
            areas[pieces.root(triangle[0] as usize)] += self.area_of(triangle);
        }
        let whole = areas.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        areas.iter().map(|area| (area / whole).powi(2)).sum()
    }
}
