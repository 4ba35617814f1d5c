//! Tests STL, from bytes to asset.

use glam::{Vec3, vec3};

use crate::geometry::Axis;
use crate::import::testing::*;

const ASCII: &str = "solid far part\nfacet normal -nan(ind) 0 0\nouter loop\nvertex 5000000.25 0 0
vertex 5000001 0 0\nvertex 5000000.25 1e0 0\nendloop\nendfacet\nendsolid far part\n";
const TRIANGLE: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

fn binary(count: u32, triangles: &[[Vec3; 3]]) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid").into_bytes();
    bytes.extend(count.to_le_bytes());
    for &[a, b, c] in triangles {
        let numbers = [Vec3::NAN, a, b, c].into_iter().flat_map(|point| point.to_array());
        bytes.extend(numbers.flat_map(f32::to_le_bytes).chain([0; 2]));
    }
    bytes
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let asset = load(&memory("stdin", ASCII));
    assert_eq!((&*asset.objects[0].name, asset.axes.up), ("far part", Axis::Z));
    assert_eq!(triangles(&asset)[0][0].x, 5_000_000.25);
    for saved in as_saved(ASCII) {
        assert_eq!(triangles(&load(&memory("a.stl", saved))), triangles(&asset));
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let text = &ASCII.as_bytes()[..ASCII.find("endsolid").unwrap() + "endsolid".len()];
    for whole in [text, &binary(2, &[TRIANGLE; 2])] {
        for length in 1..whole.len() {
            let message = error(&memory("a.stl", &whole[..length]));
            assert!(message.contains("cut off"), "{length}: {message}");
        }
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let error = |bytes: &[u8]| error(&memory("a.stl", bytes));
    let changed = |from, to| error(ASCII.replace(from, to).as_bytes());
    assert!(changed(".", ",").starts_with("a.stl:4: \"5000000,25\" has a decimal comma"));
    assert_eq!(changed("1e0", "nan"), "a.stl:6: a coordinate is NaN or infinite");
    assert_eq!(changed("vertex 5000001 0 0", ""), "a.stl:7: a facet has only 2 of its 3 vertices");
    assert_eq!(error(&binary(0, &[])), "a.stl: the file has no triangles");
    assert_eq!(
        error(&binary(2, &[TRIANGLE, [Vec3::X, Vec3::NAN, Vec3::Z]])),
        "a.stl: triangle 2: a coordinate is NaN or infinite"
    );
}

#[test]
fn a_count_is_not_trusted() {
    let lying = memory("a.stl", binary(u32::MAX, &[TRIANGLE]));
    let allocated = allocation_counter::measure(|| assert!(error(&lying).contains("4294967295")));
    assert!(allocated.bytes_max < 10_000);

    for (stated, shown) in [(0, 2), (1, 1)] {
        let (asset, warnings) = try_load(&memory("a.stl", binary(stated, &[TRIANGLE; 2]))).unwrap();
        assert_eq!((asset.triangle_count(), warnings.len()), (shown, 1));
    }
}

#[test]
fn welding_shares_vertices_and_keeps_the_order_across_chunks() {
    let point = |index: usize| vec3((index / 2) as f32, (index % 2) as f32, 0.0);
    let strip: Vec<_> = (0..80_000).map(|first| [first, first + 1, first + 2].map(point)).collect();
    let source = memory("stdin", binary(80_000, &strip));
    let solid = super::binary::read(&source, &mut Default::default()).unwrap();
    // Each of ten chunks starts with two points of its own.
    assert_eq!(solid.points.len(), 80_000 + 10 * 2);
    let read = triangles(&load(&source));
    assert!(read.iter().map(|triangle| triangle.map(|point| point.as_vec3())).eq(strip));
}

#[test]
fn damaged_files_never_break_a_guarantee() {
    survives_damage("a.stl", ASCII.as_bytes());
    survives_damage("a.stl", &binary(3, &[TRIANGLE; 3]));
}
