use glam::{Affine3A, Vec3, vec3};

use super::*;
use crate::geometry::Mesh;

/// White, with a hole wherever x is negative if it is masked.
struct White {
    is_masked: bool,
}

impl Paint for White {
    fn is_plain(&self, _: &Mesh) -> bool {
        true
    }

    fn is_hole(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3) -> bool {
        let xs = Vec3::from(triangle.map(|vertex| mesh.positions[vertex as usize].x));
        self.is_masked && xs.dot(weights) < 0.0
    }

    fn color(&self, _: &Mesh, _: [u32; 3], _: Vec3, _: f32) -> [u8; 4] {
        [255; 4]
    }
}

fn sample(triangles: &[[Vec3; 3]], is_masked: bool, transform: Affine3A) -> Option<Surfels> {
    let numbers = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|it| face * 3 + it));
    let mesh = Mesh::new(triangles.concat(), numbers.collect());
    Surfels::sample(&[PaintedMesh { mesh: &mesh, transform, paint: &White { is_masked } }], 40_000)
}

/// Returns each tile's area as a vector along its normal.
fn tiles(surfels: &Surfels, index: usize) -> impl Iterator<Item = Vec3> {
    let level = surfels.level(index);
    (0..level.count()).map(move |at| level.corners(at)).map(|[a, b, _, d]| (b - a).cross(d - a))
}

#[test]
fn scraps_keep_their_area_at_every_level_and_a_mask_takes_its_share() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut point = || vec3(random.f32(), random.f32(), random.f32()) - 0.5;
    let mut scrap = || {
        let centre = point();
        [point(), point(), point()].map(|offset| centre + offset * 0.01)
    };
    let scraps: Vec<_> = (0..100_000).map(|_| scrap()).collect();
    let area: f32 = scraps.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    for (is_masked, share) in [(false, 1.0), (true, 0.5)] {
        let surfels = sample(&scraps, is_masked, Affine3A::IDENTITY).unwrap();
        assert!(surfels.level(0).count() <= 40_000);
        for level in 0..4 {
            let kept: f32 = tiles(&surfels, level).map(Vec3::length).sum();
            assert!((kept / area / share - 1.0).abs() < 0.06, "{level}: {kept} of {area}");
        }
    }
}

#[test]
fn tiles_face_as_their_triangle_does_in_a_mirror_too() {
    for facing in [Vec3::X, Vec3::NEG_Y, vec3(0.6, 0.0, -0.8)] {
        let (right, up) = facing.any_orthonormal_pair();
        for scale in [1.0, -1.0] {
            let transform = Affine3A::from_scale(Vec3::splat(scale));
            let surfels = sample(&[[Vec3::ZERO, right, up]], false, transform).unwrap();
            // So large a piece has the full overlap.
            let area = tiles(&surfels, 0).sum::<Vec3>() / 1.4_f32.powi(2);
            assert!(area.abs_diff_eq(facing * scale / 2.0, 0.02), "{area}");
        }
    }
}

#[test]
fn what_has_no_area_has_no_surfels() {
    assert!(sample(&[[Vec3::ZERO, Vec3::X, Vec3::X]], false, Affine3A::IDENTITY).is_none());
}
