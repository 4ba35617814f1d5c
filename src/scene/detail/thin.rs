//! A cloud with fewer points, evenly spread.

use rustc_hash::FxHashSet;

use crate::scene::Mesh;

/// A cloud's points may lie this many times further apart than a mesh may stray, since each is
/// drawn as wide as the gaps.
const GAP_PER_ERROR: f32 = 2.6;

/// A surface cuts through more cubes than its area suggests, so the points lie this much closer.
const PACKING: f32 = 0.8;

/// Keeps one point in each cube of a lattice. Also returns the error.
pub fn thin(clouds: &[&Mesh], share: f32) -> (Mesh, f32) {
    let count: usize = clouds.iter().map(|cloud| cloud.positions.len()).sum();
    let mut side =
        clouds.iter().map(|cloud| cloud.point_spacing / PACKING).fold(f32::MIN_POSITIVE, f32::max);
    loop {
        // On a surface, the number of cubes falls with the square of their side.
        side /= share.sqrt().sqrt();
        let (mut taken, mut thinned) =
            (FxHashSet::with_capacity_and_hasher(count / 2, Default::default()), Mesh::default());
        for cloud in clouds {
            let is_first = |&point: &u32| {
                taken.insert((cloud.positions[point as usize] / side).floor().as_i64vec3())
            };
            let kept = cloud.with_vertices(
                &(0..cloud.positions.len() as u32).filter(is_first).collect::<Vec<_>>(),
                Vec::new(),
            );
            thinned.positions.extend(kept.positions);
            thinned.normals.extend(kept.normals);
            thinned.colors.extend(kept.colors);
        }
        // Points on both sides of zero stay in cubes of their own however large those grow.
        if thinned.positions.len() as f32 <= (count as f32 * share * 1.2).max(8.0) {
            let Mesh { positions, normals, colors, .. } = thinned;
            return (
                Mesh {
                    normals,
                    colors,
                    point_spacing: side * PACKING,
                    ..Mesh::new(positions, Vec::new())
                },
                side / GAP_PER_ERROR,
            );
        }
    }
}
