use glam::{Affine3A, vec3};

use super::*;
use crate::geometry::{Axes, Instance, Mesh, PointGroup};

/// Returns a cube from -1 to 1, wound to face outwards.
fn cube() -> Vec<[Vec3; 3]> {
    let sides = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]);
    let triangles = sides.flat_map(|(axis, way)| {
        let [out, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        let (out, u) = (out * way, u * way);
        [[out - u - v, out + u - v, out + u + v], [out - u - v, out + u + v, out - u + v]]
    });
    triangles.collect()
}

fn moved(place: impl Fn(Vec3) -> Vec3) -> Vec<[Vec3; 3]> {
    cube().into_iter().map(|triangle| triangle.map(&place)).collect()
}

fn cut(triangles: Vec<[Vec3; 3]>, value: f64) -> Section {
    let numbers = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|it| face * 3 + it));
    let mesh = Mesh::new(triangles.concat(), numbers.collect()).into();
    let axes = Axes { up: crate::geometry::Up::Z, ..Axes::default() };
    let instance = Instance::new(&mesh, Affine3A::from_quat(axes.up.upright()));
    Section::new(
        [instance].into_iter(),
        PointGroup::largest(triangles.iter().flatten().map(|it| it.as_dvec3())).size() as f32,
        axes,
        Plane { axis: Axis::Z, value },
    )
}

/// Counts the middles of a 60 by 60 grid over the cap's rectangle, on which every edge here lies.
#[track_caller]
fn assert_area(section: &Section, expected: f32) {
    let &[corner, across, _, down] = section.cap_rectangle.positions() else {
        return assert_eq!(expected, 0.0);
    };
    let (across, down) = ((across - corner) / 60.0, (down - corner) / 60.0);
    let middle =
        |at: u32| corner + across * ((at % 60) as f32 + 0.5) + down * ((at / 60) as f32 + 0.5);
    let count = (0..60 * 60).filter(|&at| section.is_on_cap(middle(at))).count();
    let area = count as f32 * across.cross(down).length();
    assert!((area - expected).abs() <= expected * 1e-4, "{area} for {expected}");
}

#[test]
fn a_hollow_cube_shows_its_walls_at_any_scale() {
    for size in [1e-4, 1.0, 1e5] {
        let hollow = [moved(|point| point * size), moved(|point| point * size * -0.5)].concat();
        assert_area(&cut(hollow.clone(), 0.0), 3.0 * size * size);
        assert_area(&cut(hollow, 0.75 * f64::from(size)), 4.0 * size * size);
    }
}

#[test]
fn solids_that_overlap_are_filled_as_one() {
    assert_area(&cut([cube(), moved(|point| point + vec3(1.0, 1.0, 0.0))].concat(), 0.3), 7.0);
}

#[test]
fn flipped_faces_do_not_spoil_the_cap() {
    let mut hollow = [cube(), moved(|point| point * -0.5)].concat();
    for triangle in hollow.iter_mut().step_by(3) {
        triangle.reverse();
    }
    assert_area(&cut(hollow, 0.1), 3.0);
}

#[test]
fn a_plane_in_a_face_keeps_that_face() {
    assert_area(&cut(cube(), 1.0), 0.0);
    assert_area(&cut(cube(), -1.0), 4.0);
}

#[test]
fn an_open_mesh_has_an_outline_and_no_cap() {
    let section = cut(cube()[2..].to_vec(), 0.0);
    assert_area(&section, 0.0);
    let length: f32 = section.open_outline.iter().map(|[from, to]| from.distance(*to)).sum();
    assert!((length - 6.0).abs() < 1e-4, "{length}");
}

#[test]
fn a_far_triangle_does_not_change_the_cut() {
    for distance in [1e4, 1e7] {
        let far = [Vec3::NEG_Z, Vec3::Z, Vec3::Y].map(|point| point + Vec3::X * distance);
        let hollow = [cube(), moved(|point| point * -0.5), vec![far]].concat();
        assert_area(&cut(hollow, 0.25), 3.0);
    }
}
