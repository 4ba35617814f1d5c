use glam::{Affine3A, Quat, Vec3, vec3};

use super::Inspection;
use crate::analysis::PlacedGeometry;
use crate::geometry::{Bounds, Mesh, Up};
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
    Inspection::of(&parts, Up::Z, &Cancellation::default()).unwrap()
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

fn moved(triangles: &[[Vec3; 3]], place: impl Fn(Vec3) -> Vec3) -> Vec<[Vec3; 3]> {
    triangles.iter().map(|triangle| triangle.map(&place)).collect()
}

/// Splits each side of a cube along its other diagonal.
fn with_other_diagonals(cube: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
    cube.as_chunks().0.iter().flat_map(|&[[a, b, c], [_, _, d]]| [[a, b, d], [b, c, d]]).collect()
}

/// Volume to three decimals, and flipped faces.
fn volume_and_flips(triangles: &[[Vec3; 3]]) -> (Option<f64>, usize) {
    let (volume, _, flipped) = summary(alone(triangles));
    (volume, flipped)
}

fn turned(triangles: &[[Vec3; 3]], random: &mut fastrand::Rng) -> Vec<[Vec3; 3]> {
    let axis = vec3(random.f32(), random.f32(), random.f32());
    let turn = Quat::from_scaled_axis(axis * random.u8(..3) as f32);
    let mut triangles = moved(triangles, |point| turn * point);
    random.shuffle(&mut triangles);
    triangles
}

fn random_cells(random: &mut fastrand::Rng) -> Vec<Vec3> {
    let share = 0.3 + 0.65 * random.f32();
    let cells = (0..125).map(|at| vec3((at % 5) as f32, (at / 5 % 5) as f32, (at / 25) as f32));
    cells.filter(|_| random.f32() < share).collect()
}

#[test]
fn cubes_that_share_faces_and_edges_add_up_as_solids_and_as_cavities() {
    let mut random = fastrand::Rng::with_seed(10);
    let kinds = [cube(0.0, 1.0), with_other_diagonals(&cube(0.0, 1.0))];
    for round in 0..30 {
        let cells = random_cells(&mut random);
        let cubes = cells.iter().flat_map(|&at| moved(&kinds[random.usize(..2)], |it| it + at));
        let (cubes, count) = (cubes.collect::<Vec<_>>(), cells.len() as f64);
        let hollow = [cube(-1.0, 6.0), reversed(cubes.clone())].concat();
        for (triangles, volume) in [(cubes, count), (hollow, 343.0 - count)] {
            let triangles = turned(&triangles, &mut random);
            assert_eq!(volume_and_flips(&triangles), (Some(volume), 0), "{round}");
            assert_eq!(volume_and_flips(&reversed(triangles)).0, Some(volume), "{round}");
        }
    }
}

#[test]
fn the_surface_of_any_set_of_voxels_encloses_their_number() {
    let mut random = fastrand::Rng::with_seed(11);
    let outwards = [Vec3::NEG_Z, Vec3::Z, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_X, Vec3::X];
    for round in 0..100 {
        let cells = random_cells(&mut random);
        let mut triangles = Vec::new();
        for &cell in &cells {
            for (side, out) in cube(0.0, 1.0).chunks(2).zip(outwards) {
                if !cells.contains(&(cell + out)) {
                    triangles.extend(moved(side, |point| point + cell));
                }
            }
        }
        let (triangles, volume) = (turned(&triangles, &mut random), Some(cells.len() as f64));
        assert_eq!(volume_and_flips(&triangles), (volume, 0), "{round}");
        let count = triangles.len();
        assert_eq!(volume_and_flips(&reversed(triangles)), (volume, count), "{round}");
    }
}

#[test]
fn a_solid_that_is_inside_out_is_flipped_and_the_one_that_it_touches_is_not() {
    for step in [vec3(1.0, 1.0, 0.0), Vec3::X] {
        let (one, other) = (cube(0.0, 1.0), moved(&cube(0.0, 1.0), |point| point + step));
        let mixed = [one.clone(), reversed(other.clone())].concat();
        assert_eq!(volume_and_flips(&mixed), (Some(2.0), 12));
        assert_eq!(volume_and_flips(&reversed([one, other].concat())), (Some(2.0), 24));
    }
}

#[test]
fn a_solid_that_is_flush_with_the_one_around_it_overlaps_it() {
    assert_eq!(summary(alone(&[cube(0.0, 3.0), cube(0.0, 1.0)].concat())), (Some(28.0), 2, 0));
}

#[test]
fn a_part_in_a_cavity_is_solid_even_if_it_fills_it() {
    let hollow = [cube(0.0, 4.0), reversed(cube(1.0, 3.0))].concat();
    for (insert, volume) in [(cube(1.5, 2.5), 57.0), (cube(1.0, 3.0), 64.0)] {
        let inspection = inspect(&[(&insert, Affine3A::IDENTITY), (&hollow, Affine3A::IDENTITY)]);
        assert_eq!(summary(inspection), (Some(volume), 3, 0));
    }
}

#[test]
fn a_two_sided_solid_counts_once_and_a_two_sided_sheet_has_no_volume() {
    let front = cube(0.0, 2.0);
    for back in [reversed(front.clone()), reversed(with_other_diagonals(&front))] {
        let apart = inspect(&[(&front, Affine3A::IDENTITY), (&back, Affine3A::IDENTITY)]);
        assert_eq!(summary(apart), (Some(8.0), 2, 0));
        let both = [&front[..], &back].concat();
        assert_eq!(volume_and_flips(&both), (Some(8.0), 0));
        assert_eq!(volume_and_flips(&[&front[2..], &back[2..]].concat()), (None, 0));

        // Moving one corner warps three sides, and takes 0.2 or 0.4 away, by their diagonals.
        let warp = |point| if point == Vec3::ZERO { Vec3::splat(0.1) } else { point };
        let (volume, flipped) = volume_and_flips(&moved(&both, warp));
        assert!(flipped == 0 && (7.6..=7.8).contains(&volume.unwrap()), "{volume:?} {flipped}");
    }
}

#[test]
fn a_far_triangle_changes_nothing_of_the_rest() {
    for (gap, open_edges) in [(4e-7, 0), (1e-4, 4)] {
        let mut near = [reversed(cube(0.5, 0.75)), cube(0.0, 2.0), cube(3.0, 4.0)].concat();
        near[24][0].x += gap;
        for distance in [1e2, 1e4, 1e6, -1e7] {
            let far = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|point| point + distance);
            let inspection = alone(&[&[far], &near[..]].concat());
            assert!((inspection.area - 30.875).abs() < 1e-3, "{distance}: {}", inspection.area);
            assert_eq!(inspection.flaws.open_edges.len(), open_edges + 3, "{distance}");
            assert_eq!(summary(inspection), (None, 4, 0), "{distance}");
        }
    }
}

#[test]
fn the_rounding_at_the_tip_of_a_needle_is_welded() {
    let tip = |point: Vec3| if point == Vec3::ONE { vec3(0.0, 0.0, 1e3) } else { point };
    let mut needle = moved(&cube(0.0, 1.0), tip);
    let copies = needle.as_flattened_mut().iter_mut().filter(|point| point.z > 1.0);
    copies.zip(0..).for_each(|(point, at)| point.x += 1e-5 * at as f32);
    assert!(alone(&needle).is_watertight);
}
