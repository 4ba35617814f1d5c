use glam::{Affine3A, Quat, Vec3, vec3};

use super::Inspection;
use crate::analysis::PlacedGeometry;
use crate::geometry::{Axis, Bounds, Mesh};
use crate::job::Cancellation;

/// A cube from `low` to `high`, wound to face out, whose triangles share no vertices.
fn cube(low: f32, high: f32) -> Vec<[Vec3; 3]> {
    let corners = Bounds { min: Vec3::splat(low), max: Vec3::splat(high) }.corners();
    let sides =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    triangles.map(|triangle| triangle.map(|corner| corners[corner])).collect()
}

fn reversed(triangles: Vec<[Vec3; 3]>) -> Vec<[Vec3; 3]> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

fn inspect(parts: &[(&[[Vec3; 3]], Affine3A)]) -> Inspection {
    let place = |&(triangles, transform): &(&[[Vec3; 3]], Affine3A)| {
        let indices = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|at| 3 * face + at));
        let geometry = Mesh::new(triangles.concat(), indices.collect()).into();
        PlacedGeometry { geometry, transform: transform.as_daffine3() }
    };
    let parts: Vec<_> = parts.iter().map(place).collect();
    Inspection::of(&parts, Axis::Z, &Cancellation::default()).unwrap()
}

fn alone(triangles: &[[Vec3; 3]]) -> Inspection {
    inspect(&[(triangles, Affine3A::IDENTITY)])
}

/// Volume to three decimals, shells, and flipped faces.
fn summary(inspection: Inspection) -> (Option<f64>, usize, usize) {
    let volume = inspection.volume.map(|volume| (volume * 1e3).round() / 1e3);
    (volume, inspection.shells, inspection.flaws.flipped_faces.triangles().len())
}

#[test]
fn a_mirrored_cube_in_two_parts_is_closed_and_faces_out() {
    let (cube, mirror) = (cube(0.0, 2.0), Affine3A::from_scale(vec3(-1.0, 2.0, 1.0)));
    let inspection = inspect(&[(&cube[..5], mirror), (&cube[5..], mirror)]);
    assert_eq!((inspection.area, inspection.is_watertight), (40.0, true));
    assert_eq!(summary(inspection), (Some(16.0), 1, 0));
}

#[test]
fn rounding_is_welded_but_a_crack_is_not() {
    for (gap, open_edges) in [(1e-9, 0), (4e-7, 0), (1e-4, 4)] {
        let mut cube = cube(0.0, 2.0);
        cube[0][0].x += gap;
        assert_eq!(alone(&cube).flaws.open_edges.len(), open_edges, "{gap}");
    }
}

#[test]
fn a_missing_lid_leaves_its_rim_open_at_the_top_of_the_world() {
    let mut cube = cube(0.0, 2.0);
    cube.drain(2..4);
    let inspection = alone(&cube);
    assert_eq!(
        (inspection.volume, inspection.is_watertight, inspection.flaws.open_edges.len()),
        (None, false, 4)
    );
    assert!(inspection.flaws.open_edges.concat().iter().all(|end| (end.y - 2.0).abs() < 1e-5));
}

#[test]
fn parts_may_touch_but_one_mesh_may_not_branch() {
    let (cube, beside) = (cube(0.0, 1.0), Affine3A::from_translation(Vec3::X));
    assert_eq!(
        summary(inspect(&[(&cube, Affine3A::IDENTITY), (&cube, beside)])),
        (Some(2.0), 2, 0)
    );
    let finned = alone(&[&cube[..], &[[Vec3::ZERO, Vec3::X, Vec3::NEG_ONE]]].concat());
    assert_eq!(
        (finned.flaws.non_manifold_edges.len(), finned.flaws.open_edges.len(), finned.volume),
        (1, 2, None)
    );
}

#[test]
fn a_ball_in_a_hollow_measures_the_same_however_it_is_turned_and_wound() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..100 {
        let mut triangles =
            [cube(0.0, 6.0), reversed(cube(1.0, 5.0)), cube(2.0, 3.0), cube(7.0, 9.0)].concat();
        let flipped = random.usize(..=triangles.len());
        random.shuffle(&mut triangles);
        triangles[..flipped].iter_mut().for_each(|triangle| triangle.swap(0, 1));
        let turn = Quat::from_scaled_axis(
            vec3(random.f32(), random.f32(), random.f32()) * (round % 4) as f32,
        );
        let inspection = inspect(&[(&triangles, Affine3A::from_quat(turn))]);
        assert_eq!(summary(inspection), (Some(216.0 - 64.0 + 1.0 + 8.0), 4, flipped));
    }
}

#[test]
fn an_inner_part_is_an_insert_unless_it_faces_in() {
    for (inner, volume) in [(cube(1.0, 2.0), 28.0), (reversed(cube(1.0, 2.0)), 26.0)] {
        let inspection =
            inspect(&[(&cube(0.0, 3.0), Affine3A::IDENTITY), (&inner, Affine3A::IDENTITY)]);
        assert_eq!(summary(inspection), (Some(volume), 2, 0));
    }
}
