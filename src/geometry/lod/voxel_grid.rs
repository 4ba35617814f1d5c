//! A cloud with fewer points, evenly spread.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::geometry::Mesh;

/// A cloud's points may lie this many times further apart than a mesh may stray, since each is
/// drawn as wide as the gaps.
const GAP_PER_ERROR: f32 = 2.0;

/// A surface cuts through more cubes than its area suggests, so the points lie this much closer.
const PACKING: f32 = 0.8;

/// The sums over the points in one cube.
#[derive(Default)]
struct Cube {
    count: f32,
    position: Vec3,
    normal: Vec3,
    color: Vec4,
}

/// Keeps the mean of the points in each cube of a lattice. Also returns the error.
pub fn thin(clouds: &[&Mesh], share: f32) -> (Mesh, f32) {
    let count: usize = clouds.iter().map(|cloud| cloud.positions.len()).sum();
    let sides = clouds.iter().map(|cloud| cloud.point_spacing / PACKING);
    let mut side = sides.fold(f32::MIN_POSITIVE, f32::max);
    let cubes = loop {
        // On a surface, the number of cubes falls with the square of their side.
        side /= share.sqrt().sqrt();
        let cubes = gather(clouds, side, count / 2);
        // Points on both sides of zero stay in cubes of their own however large those grow.
        if cubes.len() as f32 <= (count as f32 * share * 1.2).max(8.0) {
            break cubes;
        }
    };
    let positions = cubes.iter().map(|cube| cube.position / cube.count).collect();
    let mut thinned = Mesh { point_spacing: side * PACKING, ..Mesh::new(positions, Vec::new()) };
    if !clouds[0].normals.is_empty() {
        thinned.normals = cubes.iter().map(|cube| cube.normal.normalize_or_zero()).collect();
    }
    if !clouds[0].colors.is_empty() {
        let color = |cube: &Cube| (cube.color / cube.count + 0.5).as_u8vec4().to_array();
        thinned.colors = cubes.iter().map(color).collect();
    }
    (thinned, side / GAP_PER_ERROR)
}

fn gather(clouds: &[&Mesh], side: f32, expected: usize) -> Vec<Cube> {
    let mut numbers = FxHashMap::with_capacity_and_hasher(expected, Default::default());
    let mut cubes = Vec::with_capacity(expected);
    for cloud in clouds {
        for (point, &position) in cloud.positions.iter().enumerate() {
            let number =
                *numbers.entry((position / side).floor().as_i64vec3()).or_insert_with(|| {
                    cubes.push(Cube::default());
                    cubes.len() - 1
                });
            let cube = &mut cubes[number];
            cube.count += 1.0;
            cube.position += position;
            if let Some(&normal) = cloud.normals.get(point) {
                // Both sides are lit, so opposite normals must not cancel.
                cube.normal += normal * 1.0_f32.copysign(normal.dot(cube.normal));
            }
            if let Some(color) = cloud.colors.get(point) {
                cube.color += Vec4::from_array(color.map(f32::from));
            }
        }
    }
    cubes
}
