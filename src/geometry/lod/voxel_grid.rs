//! Voxel grid downsampling of a point cloud.
//!
//! The mean of each voxel leaves the points evenly spread, whereas a random subset would leave
//! holes.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::geometry::PointCloud;

/// A cloud's points may lie this many times further apart than a mesh may stray, since each is
/// drawn as wide as the gaps.
pub const GAP_PER_ERROR: f32 = 2.0;

/// A surface cuts through more voxels than its area suggests, so the points' spacing is about this
/// share of a voxel's side.
const PACKING: f32 = 0.8;

/// The sums over the points in one voxel.
#[derive(Default)]
struct Voxel {
    count: f32,
    position: Vec3,
    normal: Vec3,
    color: Vec4,
}

/// Keeps the mean of each voxel, growing the voxels until about `share` of the points are left.
/// Returns the cloud and its error.
pub fn downsample(clouds: &[&PointCloud], share: f32) -> (PointCloud, f32) {
    let count: usize = clouds.iter().map(|cloud| cloud.positions.len()).sum();
    let sides = clouds.iter().map(|cloud| cloud.spacing / PACKING);
    let mut side = sides.fold(f32::MIN_POSITIVE, f32::max);
    let voxels = loop {
        // On a surface, the number of voxels falls with the square of their side.
        side /= share.sqrt().sqrt();
        let voxels = accumulate(clouds, side, count / 2);
        // Points on both sides of zero stay in separate voxels however large those grow, so eight
        // are always allowed.
        if voxels.len() as f32 <= (count as f32 * share * 1.2).max(8.0) {
            break voxels;
        }
    };
    let positions = voxels.iter().map(|voxel| voxel.position / voxel.count).collect();
    let mut downsampled = PointCloud::new(positions, side * PACKING);
    if !clouds[0].normals.is_empty() {
        downsampled.normals = voxels.iter().map(|voxel| voxel.normal.normalize_or_zero()).collect();
    }
    if !clouds[0].colors.is_empty() {
        let color = |voxel: &Voxel| (voxel.color / voxel.count + 0.5).as_u8vec4().to_array();
        downsampled.colors = voxels.iter().map(color).collect();
    }
    (downsampled, side / GAP_PER_ERROR)
}

fn accumulate(clouds: &[&PointCloud], side: f32, expected: usize) -> Vec<Voxel> {
    let mut indices = FxHashMap::with_capacity_and_hasher(expected, Default::default());
    let mut voxels = Vec::with_capacity(expected);
    for cloud in clouds {
        for (point, &position) in cloud.positions.iter().enumerate() {
            let index =
                *indices.entry((position / side).floor().as_i64vec3()).or_insert_with(|| {
                    voxels.push(Voxel::default());
                    voxels.len() - 1
                });
            let voxel = &mut voxels[index];
            voxel.count += 1.0;
            voxel.position += position;
            if let Some(&normal) = cloud.normals.get(point) {
                // Both sides are lit, so opposite normals must not cancel.
                voxel.normal += normal * 1.0_f32.copysign(normal.dot(voxel.normal));
            }
            if let Some(color) = cloud.colors.get(point) {
                voxel.color += Vec4::from_array(color.map(f32::from));
            }
        }
    }
    voxels
}
