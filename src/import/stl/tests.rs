//! Tests STL, from bytes to asset.

use glam::{Vec3, vec3};

use crate::asset::Material;
use crate::color::Rgb;
use crate::geometry::Up;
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
    assert_eq!((&*asset.objects[0].name, asset.axes.up), ("far part", Up::Z));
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
    assert_eq!(
        changed(" 1e0 0", ",1,0"),
        "a.stl:6: \"5000000.25,1,0\" has a comma; numbers are separated by spaces"
    );
    assert_eq!(changed("endloop", "loops"), "a.stl:7: \"loops\" is not an STL keyword");
    assert_eq!(
        changed("1e0", "nan"),
        "a.stl:6: nothing is left without what is NaN or infinite: 1 face"
    );
    assert_eq!(changed("vertex 5000001 0 0", ""), "a.stl:7: a facet has only 2 of its 3 vertices");
    assert_eq!(error(&binary(0, &[])), "a.stl: the file has no triangles");
    assert_eq!(
        error(&binary(2, &[[Vec3::NAN; 3], [Vec3::X, Vec3::splat(1e30), Vec3::Z]])),
        "a.stl: triangle 2: a coordinate is beyond the limit of 1e18"
    );
}

#[test]
fn commas_and_missing_spaces_change_nothing() {
    let clean = triangles(&load(&memory("a.stl", ASCII)));
    for (from, to) in [
        (".", ","),
        ("solid ", "solid"),
        ("facet normal ", "facetnormal"),
        ("outer loop", "OuterLoop"),
        ("vertex ", "vertex"),
        ("endloop\n", "endloop"),
        ("endsolid ", "end solid"),
        (".25 0 0", ".25-0.0-0.0"),
    ] {
        let asset = load(&memory("a.stl", ASCII.replace(from, to)));
        assert_eq!(
            (&*asset.objects[0].name, triangles(&asset)),
            ("far part", clean.clone()),
            "{to}"
        );
    }
    let joined = load(&memory("a.stl", ASCII.trim_end().to_owned() + &ASCII.replace("far", "new")));
    assert!(joined.objects.iter().map(|it| &*it.name).eq(["far part", "new part"]));
}

#[test]
fn facets_that_are_not_finite_are_left_out_and_counted() {
    let bad = [[Vec3::NAN; 3], TRIANGLE, [Vec3::X, Vec3::INFINITY, Vec3::Z], [Vec3::MAX; 3]];
    let (asset, warnings) = try_load(&memory("a.stl", binary(4, &bad))).unwrap();
    assert_eq!(triangles(&asset), [TRIANGLE.map(|point| point.as_dvec3())]);
    assert_eq!(warnings, ["a.stl: left out as NaN or infinite: 3 faces"]);

    let text = ASCII.to_owned() + &ASCII.replace("1e0", "-1.#IND00");
    let (asset, warnings) = try_load(&memory("a.stl", text)).unwrap();
    assert_eq!(asset.triangle_count(), 1);
    assert_eq!(warnings, ["a.stl:15: left out as NaN or infinite: 1 face"]);
}

#[test]
fn facet_colours_follow_their_convention_and_junk_is_no_colour() {
    let [red, blue, part] = [[255, 0, 0], [0, 0, 255], [1, 2, 3]].map(Rgb);
    let plain = Material::default().color;
    let magics = &b"by Magics COLOR=\x01\x02\x03\xff"[..];
    let meshlab = b"COLOR=\x7f\x7f\x7f MATERIAL=";
    for (title, attributes, expected) in [
        (magics, [0x001f_u16, 0x7c00, 0x801f], [red, blue, part]),
        (magics, [0x001f, 0, 0x001f], [red, Rgb::BLACK, red]),
        (magics, [0; 3], [part; 3]),
        (magics, [0x2020; 3], [part; 3]),
        (meshlab, [0x801f, 0xfc00, 0x801f], [red, blue, red]),
        (meshlab, [0; 3], [plain; 3]),
        (b"VisCAM", [0x801f, 0xfc00, 0], [blue, red, plain]),
        (b"VisCAM", [0xfc00; 3], [red; 3]),
        (b"spaces", [0x2020; 3], [plain; 3]),
        (b"debugger", [0xcdcd; 3], [plain; 3]),
        (b"stray memory", [0x93a1, 0x12f4, 0x0c07], [plain; 3]),
    ] {
        let mut bytes = binary(3, &[TRIANGLE; 3]);
        bytes[..title.len()].copy_from_slice(title);
        for (record, attribute) in bytes[84..].chunks_mut(50).zip(attributes) {
            record[48..].copy_from_slice(&attribute.to_le_bytes());
        }
        let asset = load(&memory("a.stl", bytes));
        let (mesh, material) = meshes(&asset).next().unwrap();
        let color = |corner: u32| match mesh.colors.get(corner as usize) {
            Some(&[red, green, blue, _]) => Rgb([red, green, blue]),
            None => material.color,
        };
        let shown: Vec<_> = mesh.triangles.iter().map(|it| it.map(color)).collect();
        assert_eq!(shown, expected.map(|color| [color; 3]), "{attributes:x?}");
        assert_eq!(mesh.colors.is_empty(), expected == [expected[0]; 3]);
    }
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
    let solid = super::binary::read(&source, &mut Default::default()).unwrap().0;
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
