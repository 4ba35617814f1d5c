//! Smooth normals for a mesh too large for [`Mesh::smoothed`], and for levels of detail.
//!
//! No edge is looked up and no vertex is repeated. Each vertex keeps the mean normals of at most two
//! groups of its triangles, which is what the rim of a cylinder needs. A triangle that is close to
//! neither is shaded flat at that corner, as the third face at the corner of a box should be.

use glam::{I16Vec3, Vec3, Vec3A};

use super::Mesh;
use super::normals::CREASE_COSINE;

/// The two normals of a vertex, in fixed point. An unused one is zero.
pub(super) type NormalPair = [I16Vec3; 2];

const UNIT: f32 = i16::MAX as f32;

impl Mesh {
    /// Returns a normal for each corner of a triangle, on either of its sides. The first call passes
    /// over the whole mesh.
    #[inline(always)]
    pub fn estimated_normals(&self, vertices: [usize; 3]) -> [Vec3; 3] {
        let pairs = self.normal_pairs.get_or_init(|| self.group_normals());
        let face = self.area_vector(vertices).normalize_or_zero();
        let mut normals = [Vec3::from(face); 3];
        for (normal, vertex) in normals.iter_mut().zip(vertices) {
            let Some(pair) = pairs.get(vertex) else { break };
            let [one, other] = pair.map(|it| it.as_vec3a() * UNIT.recip());
            let nearest = if one.dot(face).abs() >= other.dot(face).abs() { one } else { other };
            if nearest.dot(face).abs() > CREASE_COSINE as f32 {
                *normal = nearest.into();
            }
        }
        normals
    }

    #[inline(always)]
    fn area_vector(&self, vertices: [usize; 3]) -> Vec3A {
        let [a, b, c] = vertices.map(|vertex| Vec3A::from(self.positions[vertex]));
        (b - a).cross(c - a)
    }

    fn group_normals(&self) -> Box<[NormalPair]> {
        // Loose triangles share no vertex, and so have nothing to average.
        if self.positions.len() >= 3 * self.triangles.len() {
            return Box::default();
        }
        let mut sums = vec![[Vec3::ZERO; 2]; self.positions.len()];
        for triangle in &self.triangles {
            let vertices = triangle.map(|vertex| vertex as usize);
            let area = Vec3::from(self.area_vector(vertices));
            let face = area.normalize_or_zero();
            let joins =
                |sum: &&mut Vec3| sum.dot(face).abs() >= sum.length() * CREASE_COSINE as f32;
            for vertex in vertices {
                if let Some(sum) = sums[vertex].iter_mut().find(joins) {
                    *sum += if sum.dot(face) < 0.0 { -area } else { area };
                }
            }
        }
        let fixed = |sum: Vec3| (sum.normalize_or_zero() * UNIT).as_i16vec3();
        sums.into_iter().map(|pair| pair.map(fixed)).collect()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn the_side_of_a_cylinder_is_round_and_its_cap_stays_flat() {
        const SIDES: u32 = 24;
        let rim = (0..SIDES).map(|at| Vec2::from_angle(at as f32 * 15_f32.to_radians()));
        let mut positions: Vec<Vec3> =
            rim.flat_map(|it| [0.0, 1.0].map(|z| it.extend(z))).collect();
        positions.push(Vec3::ZERO);
        let mut triangles = Vec::new();
        for (at, next) in (0..SIDES).map(|at| (2 * at, (2 * at + 2) % (2 * SIDES))) {
            triangles.extend([[at, next, at + 1], [at + 1, next + 1, next], [at, next, 2 * SIDES]]);
        }
        let mesh = Mesh::new(positions, triangles);
        for triangle in &mesh.triangles {
            let vertices = triangle.map(|vertex| vertex as usize);
            for (normal, vertex) in mesh.estimated_normals(vertices).into_iter().zip(vertices) {
                let is_cap = triangle[2] == 2 * SIDES;
                let exact = if is_cap { Vec3::Z } else { mesh.positions[vertex].with_z(0.0) };
                // A flat side would be off by 7.5 degrees.
                assert!(normal.cross(exact).length() < 3_f32.to_radians(), "{normal} {exact}");
            }
        }
    }
}
