use glam::{DAffine3, vec3};

use super::*;
use crate::analysis::PlacedGeometry;
use crate::geometry::{Geometry, Mesh};

fn shape(positions: &[Vec3], triangles: &[[u32; 3]]) -> DistanceTarget {
    let geometry = Geometry::from_vertices(Mesh::new(positions.into(), triangles.into())).into();
    DistanceTarget::of(&[PlacedGeometry { geometry, transform: DAffine3::IDENTITY }]).unwrap()
}

const CORNERS: [Vec3; 4] =
    [vec3(0.0, 0.0, 0.0), vec3(3.0, 0.0, 0.0), vec3(3.0, 3.0, 0.0), vec3(0.0, 3.0, 0.0)];

fn assert_near(seen: impl Into<f64>, wanted: f64) {
    let seen = seen.into();
    assert!((seen - wanted).abs() <= wanted * 0.005, "{seen} is not {wanted}");
}

#[test]
fn a_square_is_farthest_from_its_corners_at_its_centre_where_it_has_no_vertex() {
    let square = shape(&CORNERS, &[[0, 1, 2], [0, 2, 3]]);
    let Deviation { forward, back } =
        Deviation::between(&square, &shape(&CORNERS, &[]), &Cancellation::default()).unwrap();
    assert_near(forward.max, 1.5 * 2_f64.sqrt());
    // The mean distance from a corner of a unit square is (sqrt 2 + asinh 1) / 3.
    assert_near(forward.mean, 1.5 * (2_f64.sqrt() + 1_f64.asinh()) / 3.0);
    assert!(forward.spots[0].point.distance(vec3(1.5, 1.5, 0.0)) < 0.05);
    assert_eq!((back.mean, back.max), (0.0, 0.0));
}

#[test]
fn one_surface_in_two_triangulations_is_no_distance_from_itself() {
    let [one, other] =
        [[[0, 1, 2], [0, 2, 3]], [[0, 1, 3], [1, 2, 3]]].map(|it| shape(&CORNERS, &it));
    let deviation = Deviation::between(&one, &other, &Cancellation::default()).unwrap();
    assert_eq!(deviation.hausdorff(), 0.0);
    assert!(deviation.spots(1.0).is_empty());
}

#[test]
fn a_small_feature_counts_by_its_area() {
    // A square of side 0.03 floats 1 above the large one.
    let small = CORNERS.map(|corner| corner / 100.0 + 1.0);
    let both = shape(&[CORNERS, small].concat(), &[[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]]);
    let distances =
        measure(&both, &shape(&CORNERS, &[[0, 1, 3], [1, 2, 3]]), &Cancellation::default())
            .unwrap();
    assert_near(distances.mean, 0.0009 / 9.0009);
    assert_near(distances.max, 1.0);
}

#[test]
fn the_distance_is_negative_inside_however_the_faces_are_wound() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let inverted = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];
    let mixed = [[0, 2, 1], [0, 3, 1], [0, 2, 3], [1, 2, 3]];
    for (faces, test) in [(inverted, InsideTest::Winding), (mixed, InsideTest::Parity)] {
        let solid = shape(&corners, &faces);
        let mut probe = solid.probe();
        assert_near(-probe.signed(vec3(0.2, 0.2, 0.1), test), 0.1);
        assert_near(probe.signed(vec3(0.2, 0.2, -0.3), test), 0.3);
    }
}
