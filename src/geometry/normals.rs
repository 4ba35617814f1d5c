//! Vertex normals for a mesh that has none: smooth where it curves, and sharp past a crease angle.
//!
//! Corners that meet across a gentle edge are joined by union-find, and share the mean of their
//! triangles' normals. Each is weighted by its angle, so that the triangulation of a face does not
//! matter, and by the area of the whole flat face that it lies in, so that a small fillet cannot
//! bend a large face.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Mesh, UnionFind};

/// The cosine of 35 degrees: an edge that turns further is a crease.
pub(super) const CREASE_COSINE: f64 = 0.819;
/// The cosine of a quarter of a degree: an edge that turns less lies within a flat face.
const COPLANAR_COSINE: f64 = 0.999_99;
/// The cosine of 50 degrees: a shared normal further than this from a triangle's own, as at the tip
/// of a cone, is not used for it.
const MIN_NORMAL_COSINE: f32 = 0.643;

impl Mesh {
    /// Returns the same triangles in the same order, with normals on the side that each is wound
    /// towards. Vertices are repeated along creases, and unused ones are dropped.
    pub fn smoothed(&self) -> Self {
        let mut smooth = Self { bounds: self.bounds, ..Self::default() };
        let mut first_copies = vec![u32::MAX; self.positions.len()];
        // Only a vertex on a crease has more than one copy.
        let mut other_copies = FxHashMap::default();
        let mut number = |vertex: u32, normal: Vec3| {
            let vertex = vertex as usize;
            let next = smooth.normals.len() as u32;
            let first = &mut first_copies[vertex];
            *first = next.min(*first);
            let number = if smooth.normals.get(*first as usize).is_none_or(|&it| it == normal) {
                *first
            } else {
                *other_copies.entry((vertex, bits(normal))).or_insert(next)
            };
            if number == next {
                smooth.positions.push(self.positions[vertex]);
                smooth.normals.push(normal);
                smooth.uvs.extend(self.uvs.get(vertex));
                smooth.colors.extend(self.colors.get(vertex));
                smooth.fields.push_from(&self.fields, vertex);
            }
            number
        };
        let normals = self.corner_normals();
        let triangles = (self.triangles.iter().zip(normals.as_chunks::<3>().0))
            .map(|(vertices, normals)| [0, 1, 2].map(|at| number(vertices[at], normals[at])))
            .collect();
        Self { triangles, ..smooth }
    }

    /// Returns three normals for each triangle.
    fn corner_normals(&self) -> Vec<Vec3> {
        let points = |triangle: usize| {
            self.triangles[triangle].map(|vertex| self.positions[vertex as usize].as_dvec3())
        };
        let (normals, areas): (Vec<DVec3>, Vec<f64>) = (0..self.triangles.len())
            .map(points)
            .map(|[a, b, c]| (b - a).cross(c - a))
            .map(|across| (across.normalize_or_zero(), across.length()))
            .unzip();
        let (fans, mut faces) = self.join_across_edges(&normals);

        let mut face_areas = vec![0.0; areas.len()];
        for (triangle, area) in areas.into_iter().enumerate() {
            face_areas[faces.root(triangle)] += area;
        }
        let (fans, fan_count) = fans.numbered();
        let mut sums = vec![DVec3::ZERO; fan_count];
        for (triangle, &normal) in normals.iter().enumerate() {
            let [a, b, c] = points(triangle);
            let sides = [b - a, c - b, a - c].map(DVec3::normalize_or_zero);
            let area = face_areas[faces.root(triangle)];
            for at in 0..3 {
                let cosine = -sides[at].dot(sides[(at + 2) % 3]) as f32;
                let weight = f64::from(cosine.clamp(-1.0, 1.0).acos()) * area;
                let sum = &mut sums[fans[3 * triangle + at] as usize];
                *sum += normal * if sum.dot(normal) < 0.0 { -weight } else { weight };
            }
        }
        let means: Vec<Vec3> = sums.iter().map(|sum| sum.normalize_or_zero().as_vec3()).collect();

        let normal_at = |corner: usize| {
            let (shared, own) = (means[fans[corner] as usize], normals[corner / 3].as_vec3());
            let agreement = shared.dot(own);
            if agreement.abs() < MIN_NORMAL_COSINE { own } else { shared * agreement.signum() }
        };
        (0..fans.len()).map(normal_at).collect()
    }

    /// Returns the sets of corners that share a normal, and those of triangles that form a flat
    /// face.
    fn join_across_edges(&self, normals: &[DVec3]) -> (UnionFind, UnionFind) {
        let mut first_at = FxHashMap::default();
        let welded: Vec<u32> = (self.positions.iter().zip(0..))
            .map(|(&position, vertex)| *first_at.entry(bits(position)).or_insert(vertex))
            .collect();
        let vertices = self.triangles.as_flattened();
        let welded_vertex = |corner: usize| welded[vertices[corner] as usize];
        let next = |corner: usize| corner - corner % 3 + (corner + 1) % 3;

        let (mut fans, mut faces) = (UnionFind::new(vertices.len()), UnionFind::new(normals.len()));
        // An edge leaves once its twin is found, which keeps the table small.
        let mut unpaired = FxHashMap::default();
        for corner in (0..vertices.len()).filter(|corner| normals[corner / 3] != DVec3::ZERO) {
            let (from, to) = (welded_vertex(corner), welded_vertex(next(corner)));
            let edge = (from.min(to), from.max(to));
            let Some(twin) = unpaired.remove(&edge) else {
                unpaired.insert(edge, corner);
                continue;
            };
            // Triangles that are wound alike run along their edge in opposite directions.
            let (sign, twin_from, twin_to) = if welded_vertex(twin) == to {
                (1.0, next(twin), twin)
            } else {
                (-1.0, twin, next(twin))
            };
            let cosine = sign * normals[corner / 3].dot(normals[twin / 3]);
            if cosine > CREASE_COSINE {
                fans.join(corner, twin_from);
                fans.join(next(corner), twin_to);
            }
            if cosine > COPLANAR_COSINE {
                faces.join(corner / 3, twin / 3);
            }
        }
        (fans, faces)
    }
}

/// Returns a hash key that is the same for equal vectors: adding zero turns -0 into 0.
pub(super) fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;

    /// Extrudes a profile along Z, in triangles that share no vertex and are wound at random.
    fn extruded(profile: &[Vec2]) -> Mesh {
        let mut random = fastrand::Rng::with_seed(3);
        let mut positions = Vec::new();
        for pair in profile.windows(2) {
            let [a, b] = [pair[0], pair[1]].map(|point| point.extend(0.0));
            for mut triangle in [[a, b, b + Vec3::Z], [a, b + Vec3::Z, a + Vec3::Z]] {
                random.shuffle(&mut triangle);
                positions.extend(triangle);
            }
        }
        let firsts = (0..positions.len() as u32).step_by(3);
        Mesh::new(positions, firsts.map(|first| [first, first + 1, first + 2]).collect())
    }

    fn degrees_off(normal: Vec3, line: Vec3) -> f32 {
        assert!(normal.is_normalized());
        normal.cross(line.normalize()).length().min(1.0).asin().to_degrees()
    }

    fn first_face_is_off_by(profile: &[Vec2]) -> f32 {
        let mesh = extruded(profile).smoothed();
        let corners = mesh.triangles[..2].as_flattened().iter();
        corners.map(|&it| degrees_off(mesh.normals[it as usize], Vec3::Y)).fold(0.0, f32::max)
    }

    #[test]
    fn a_cylinder_is_round_however_it_is_wound() {
        let circle =
            (0..=12).map(|step| Vec2::from_angle((step % 12 * 30) as f32 * 1_f32.to_radians()));
        let mesh = extruded(&circle.collect::<Vec<_>>()).smoothed();
        for (position, &normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert!(degrees_off(normal, position.with_z(0.0)) < 0.01);
        }
    }

    #[test]
    fn corners_and_knife_edges_stay_sharp() {
        for end in [vec2(1.0, 1.0), vec2(0.0, 1.0), vec2(-1.0, 0.1)] {
            assert!(first_face_is_off_by(&[Vec2::NEG_X, Vec2::ZERO, end]) < 0.01);
        }
    }

    #[test]
    fn a_large_face_stays_flat_beside_a_small_fillet() {
        assert!(first_face_is_off_by(&[vec2(-10.0, 0.0), Vec2::ZERO, vec2(0.1, 0.04)]) < 0.3);
    }
}
