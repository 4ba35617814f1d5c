use glam::{DVec3, Vec2, Vec3, dvec3};

use crate::import::source::Source;
use crate::import::testing::*;

/// A concave quadrilateral of area 4, whose fan would cover 8.
const DART: &str = "ply
format ascii 1.0
element face 1
property list uchar int vertex_indices
element camera 1
property list uchar float lens
element vertex 4
property float z
property double x
property short y
property uchar red
property uchar green
property uchar blue
end_header
4 0 1 2 3
2 0.5 7
1 0 0 255 0 0
1 2 1 0 255 0
1 4 0 0 0 255
1 2 3 10 20 30
";

fn binary_dart(is_big: bool, line_end: &str) -> Vec<u8> {
    let format = if is_big { "binary_big_endian" } else { "binary_little_endian" };
    let header = DART.split_inclusive("end_header\n").next().unwrap();
    let mut bytes = header.replace("ascii", format).replace('\n', line_end).into_bytes();
    let mut put = |value: &[u8]| match is_big {
        true => bytes.extend(value.iter().rev()),
        false => bytes.extend(value),
    };
    put(&[4]);
    (0..4_i32).for_each(|index| put(&index.to_le_bytes()));
    put(&[0]);
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [10, 20, 30]];
    for ((x, y), color) in [(0.0_f64, 0_i16), (2.0, 1), (4.0, 0), (2.0, 3)].into_iter().zip(colors)
    {
        put(&1_f32.to_le_bytes());
        put(&x.to_le_bytes());
        put(&y.to_le_bytes());
        color.into_iter().for_each(|channel| put(&[channel]));
    }
    bytes
}

/// Makes a point cloud whose properties are x, y, z and `others`.
fn cloud(others: &[&str], rows: &str) -> Source {
    let others: String = others.iter().map(|other| format!("property {other}\n")).collect();
    let position = "property double x\nproperty double y\nproperty double z\n";
    let count = rows.lines().count();
    memory(
        "a.ply",
        format!(
            "ply\nformat ascii 1.0\nelement vertex {count}\n{position}{others}end_header\n{rows}"
        ),
    )
}

fn colors(source: &Source) -> Vec<[u8; 3]> {
    let asset = load(source);
    geometries(&asset)
        .flat_map(|(it, _)| vertex_colors(it))
        .map(|&[r, g, b, _]| [r, g, b])
        .collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_dart() {
    let binary = ["\n", "\r\n", "\r"]
        .into_iter()
        .flat_map(|end| [true, false].map(|big| binary_dart(big, end)));
    for bytes in as_saved(DART).into_iter().chain(binary) {
        let source = memory("stdin", bytes);
        let asset = load(&source);
        let areas: Vec<f64> =
            triangles(&asset).iter().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
        assert_eq!(areas, [2.0, 2.0]);
        assert_eq!(bounds(&asset), [DVec3::Z, dvec3(4.0, 3.0, 1.0)]);
        assert!(colors(&source).contains(&[10, 20, 30]));
    }
}

#[test]
fn data_that_starts_with_a_line_feed_is_kept() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "ply|format binary_little_endian 1.0|element vertex 1|\
            property uchar x|property uchar y|property uchar z|end_header|\n\x01\x02";
        assert_eq!(
            bounds(&load(&memory("a.ply", text.replace('|', end))))[0],
            dvec3(10.0, 1.0, 2.0)
        );
    }
}

#[test]
fn colours_come_in_many_names_and_ranges() {
    for (properties, rows) in [
        (["float red", "float green", "float blue"], "0 0 0 0 0 0\n1 1 1 1 0.2 0"),
        (["float r", "float g", "float b"], "0 0 0 0 0 0\n1 1 1 255 51 0"),
        (["ushort red", "ushort green", "ushort blue"], "0 0 0 100 0 0\n1 1 1 65535 13107 0"),
        (
            ["int diffuse_red", "int diffuse_green", "int diffuse_blue"],
            "0 0 0 0 0 0\n1 1 1 255 51 0",
        ),
        (["float f_dc_0", "float f_dc_1", "float f_dc_2"], "0 0 0 -2 -2 -2\n1 1 1 2 -1.0635 -9"),
    ] {
        assert_eq!(colors(&cloud(&properties, rows)), [[0; 3], [255, 51, 0]], "{properties:?}");
    }
}

#[test]
fn a_long_survey_keeps_its_millimetres() {
    let rows: String =
        (0..70_000).map(|step| format!("512345.{:03} 5412345 7\r\n", step % 1000)).collect();
    let asset = load(&cloud(&[], &rows));
    let points = geometries(&asset).next().unwrap().0.positions().iter();
    let wanted = dvec3(512_345.998, 5_412_345.0, 7.0) - asset.axes.origin;
    assert_eq!(points.filter(|point| point.as_dvec3().abs_diff_eq(wanted, 1e-6)).count(), 70);
    let broken = error(&cloud(&[], &(rows + "1 2")));
    assert_eq!(broken, "a.ply:70008: vertex 70001 of 70001: a number is missing");
}

#[test]
fn a_cloud_drops_the_points_that_were_not_seen() {
    for missing in ["nan nan nan", "3.4028235e38 0 0", "1 -3.40282e+38 1", "0 0 1.79769e308"] {
        let (asset, warnings) = try_load(&cloud(&[], &format!("1 2 3\n{missing}\n0 0 0"))).unwrap();
        assert_eq!(geometries(&asset).next().unwrap().0.positions().len(), 2);
        assert_eq!(warnings, ["a.ply: left out as NaN or infinite: 1 vertex"]);
    }
}

fn square(faces: &str, rows: &str) -> Source {
    let picture = quirk("quad.png");
    let text = format!(
        "ply\nformat ascii 1.0\ncomment TextureFile {}\nelement vertex 4\nproperty float x\n\
        property float y\nproperty float z\nelement {faces}\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n{rows}",
        picture.path().display()
    );
    memory("a.ply", text)
}

#[test]
fn faces_bring_their_own_colours_and_texture_points() {
    let faces = "face 2\nproperty list uchar int vertex_index\nproperty";
    let colored = format!("{faces} uchar red\nproperty uchar green\nproperty uchar blue");
    let shown = colors(&square(&colored, "3 0 1 2 9 0 0\n3 2 1 3 0 9 0"));
    assert_eq!(shown, [[[9, 0, 0]; 3], [[0, 9, 0]; 3]].concat());

    let rows = "3 0 1 2 6 0 0.25 1 0 0 1\n3 2 1 3 6 0 1 1 0 1 1";
    let asset = load(&square(&format!("{faces} list uchar float texcoord"), rows));
    let (mesh, material) = meshes(&asset).next().unwrap();
    assert!(material.texture.is_some());
    assert_eq!((mesh.uvs.len(), mesh.uvs[0]), (4, Vec2::new(0.0, 0.75)));
}

#[test]
fn a_normal_or_colour_that_is_not_finite_leaves_its_point() {
    let properties = ["float nx", "float ny", "float nz", "float red", "float green", "float blue"];
    let source = cloud(&properties, "0,5 0 0 -nan(ind) 0 0 1 0,2 0\n1 1 1 0 0 1 1.#INF 0 0");
    let (asset, warnings) = try_load(&source).unwrap();
    assert_eq!(warnings, ["a.ply: left out as NaN or infinite: 1 normal, 1 colour"]);
    assert_eq!(bounds(&asset)[0], dvec3(0.5, 0.0, 0.0));
    assert_eq!(vertex_colors(geometries(&asset).next().unwrap().0), [[255, 51, 0, 255], [255; 4]]);
}

/// A square with a polygon and an edge at a vertex that is NaN, and an edge that leaves its plane.
const WIRED: &str = "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y
property float z\nelement face 2\nproperty list uchar int vertex_indices\nelement edge 3
property int vertex1\nproperty int vertex2\nproperty uchar red\nproperty uchar green
property uchar blue\nend_header\n0 0 0\nnan 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n4 0 2 3 1\n4 0 2 3 4
0 1 1 1 1\n0 5 9 0 0\n0 2 0 9 0\n";

#[test]
fn edges_become_lines_and_a_vertex_takes_its_faces_and_edges_with_it() {
    let (asset, warnings) = try_load(&memory("a.ply", WIRED)).unwrap();
    assert_eq!(warnings, ["a.ply: left out as NaN or infinite: 1 vertex, 1 face, 1 line segment"]);
    assert_eq!((asset.triangle_count(), bounds(&asset)[1]), (2, dvec3(1.0, 1.0, 0.0)));
    assert_eq!(segments(&asset), [[Vec3::ZERO, Vec3::Z], [Vec3::ZERO, Vec3::X]]);
    assert_eq!(&*asset.objects[1].name, "edges");
    let colors = &asset.objects[1].content.lines().unwrap().colors;
    assert_eq!(*colors, [[[9, 0, 0, 255]; 2], [[0, 9, 0, 255]; 2]].concat());

    let listed = load(&square("edge 1\nproperty list uchar int vertex_indices", "3 0 1 2"));
    assert_eq!((segments(&listed).len(), geometries(&listed).count()), (2, 0));
    let wrong = error(&memory("a.ply", WIRED.replace("0 5 9", "0 6 9")));
    assert_eq!(wrong, "a.ply:25: edge 2 of 3: index 6 is out of range: there are 6 vertices");
}

#[test]
fn strips_keep_one_winding() {
    let asset = load(&square("tristrips 1\nproperty list int int vertex_indices", "5 0 1 2 3 -1"));
    let sides: Vec<f64> =
        triangles(&asset).iter().map(|[a, b, c]| (b - a).cross(c - a).z).collect();
    assert_eq!(sides, [1.0, 1.0]);
}

#[test]
fn faults_are_named() {
    for (old, new, message) in [
        ("2 3\n", "2 4\n", ":15: face 1 of 1: index 4 is out of range: there are 4 vertices"),
        ("1 2 1", "1 nan 1", ": nothing is left without what is NaN or infinite: 1 vertex, 1 face"),
        ("2 0.5", "-2 0.5", ":16: camera 1 of 1: -2 is not the length of a list"),
        ("vertex 4", "vertex 5", ":21: vertex 5 of 5: the file is cut off"),
        ("short", "half", ":10: \"half\" is not a PLY type"),
        ("double x", "double w", ": the vertices have no x, y and z"),
        ("end_header", "", ": the header is cut off, or longer than the limit of 1 MiB"),
    ] {
        assert_eq!(error(&memory("a.ply", DART.replace(old, new))), format!("a.ply{message}"));
    }
    let bytes = binary_dart(true, "\n");
    assert!(error(&memory("a.ply", &bytes[..bytes.len() - 1])).ends_with("cut off"));
    assert_eq!(try_load(&memory("a.ply", format!("{DART}1 2 3"))).unwrap().1.len(), 1);
}

#[test]
fn a_lying_count_allocates_nothing() {
    let source = memory("a.ply", DART.replace("vertex 4", "vertex 200000000"));
    let used =
        allocation_counter::measure(|| assert!(error(&source).contains("no room for 200000000")));
    assert!(used.bytes_max < 100_000, "{used:?}");
}

#[test]
fn damage_is_refused_or_harmless() {
    survives_damage("a.ply", WIRED.as_bytes());
    survives_damage("a.ply", DART.as_bytes());
    survives_damage("a.ply", &binary_dart(false, "\n"));
}
