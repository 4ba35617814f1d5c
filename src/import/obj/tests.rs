//! Tests OBJ and MTL, from text to asset.

use std::fmt::Write;
use std::fs;

use glam::{DVec3, Vec2, Vec3, dvec3};

use crate::color::Rgb;
use crate::geometry::Up;
use crate::import::source::Source;
use crate::import::testing::*;

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const EVERYTHING: &str = "# A dart and a triangle\no dart\nv 0 0 0 1 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0
vt 0 0\nvt 1 1\nvn 0 0 1\nf 1/1/1 2/2/1 3/1/1 4/2/1\ng other\nv 0 0 1e1\nf -1 -2 \\\n-3 # last\n";

fn obj(text: impl AsRef<[u8]>) -> Source {
    memory("a.obj", text)
}

fn area(triangles: &[[DVec3; 3]]) -> f64 {
    triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let clean = triangles(&load(&obj(EVERYTHING)));
    assert_eq!(clean[2], [dvec3(0.0, 0.0, 10.0), dvec3(2.0, 3.0, 0.0), dvec3(4.0, 0.0, 0.0)]);
    for saved in as_saved(&EVERYTHING.replace(" \\\n", " ")) {
        assert_eq!(triangles(&load(&obj(saved))), clean);
    }
    assert_eq!(triangles(&load(&memory("stdin", EVERYTHING))), clean);
    assert_eq!(load(&obj(format!("# from C:\\models\\\n{CORNERS}f 1 2 3\n"))).triangle_count(), 1);
}

#[test]
fn faults_are_named_with_their_line() {
    for (line, cause) in [
        ("v 1,5,0\n", "\"1,5,0\" has a comma; numbers are separated by spaces"),
        ("vt 0,1\n", "\"0,1\" may be one number or two; use a point or a space"),
        ("v 1.5, 0, 0\n", "\"1.5,\" has a comma; numbers are separated by spaces"),
        (
            "v 0 nan 0\nf 1 2 4\n",
            "nothing is left without what is NaN or infinite: 1 vertex, 1 face",
        ),
        ("v1 0 0 0\n", "\"v1\" is not an OBJ keyword"),
        ("l 1 4\n", "vertex index 4 is out of range: there are 3"),
        ("p -4\n", "vertex index -4 is out of range: there are 3"),
        ("l 1,2\n", "\"1,2\" is not a vertex such as 1 or 1/2"),
        ("v 1e39 0 0\n", "a coordinate is beyond the limit of 1e18"),
        ("v\u{a0}1 2 3\n", "\"v\u{a0}1\" is not an OBJ keyword"),
        ("v 1 2", "the file ends in mid-line: a number is missing"),
        ("f 1 2", "the file ends in mid-line: the face is incomplete"),
        ("f 1/1 2/1 3", "the file ends in mid-line: the face is incomplete"),
        ("f 1 2 4\n", "vertex index 4 is out of range: there are 3"),
        ("f 1 2 4294967297\n", "vertex index 4294967297 is out of range: there are 3"),
        ("f 1 2 -4\n", "vertex index -4 is out of range: there are 3"),
        ("f 0 1 2\n", "index 0 is out of range: they start at 1"),
        ("f 1 2 3.0\n", "\"3.0\" is not a corner such as 1, 1/2, 1//3 or 1/2/3"),
    ] {
        assert_eq!(error(&obj(format!("{CORNERS}{line}"))), format!("a.obj:4: {cause}"));
    }
    assert!(error(&obj("# only this\n")).contains("no vertices or faces"));
    assert!(error(&obj(format!("{CORNERS}vt 0 0\n"))).contains("cut off"));
}

#[test]
fn what_is_left_out_is_said_once() {
    let text = format!("{CORNERS}curv 1 2\ncurv 2 3\nusemtl gold\nf 1 2 3\nv 5 5 5");
    let (asset, warnings) = try_load(&obj(text)).unwrap();
    assert_eq!(bounds(&asset)[1], dvec3(1.0, 1.0, 0.0));
    assert_eq!(
        warnings,
        [
            "a.obj:8: the file may be cut off: it ends without a line break, on unused vertices",
            "a.obj:4: curves and free-form surfaces are not drawn",
            "a.obj: material \"gold\" is not defined",
        ]
    );
}

#[test]
fn commas_and_missing_spaces_change_nothing() {
    let text = "v -0.5 0.25 0\nv 1.5 -2.0 0\nv 0 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n";
    let clean = triangles(&load(&obj(text)));
    for (from, to) in [(".", ","), ("v -", "v-"), ("5 -", "5-"), ("vt ", "VT"), ("f ", "f")] {
        assert_eq!(triangles(&load(&obj(text.replace(from, to)))), clean, "{to}");
    }
}

const GAPS: &str = "v 0 0 0 nan 0 0\nv 1 0 0\nv 1.#INF 0 0\nv 0 1 0\nvn -nan(ind) 0 0\nvt 0 NaN
g gone\nf 1 2 4 3\nl 3 1\np 3\ng kept\nf 1/1/1 2/1/1 4/1/1\nl 1/1 -3/1 3\ng dot\np -1\n";

#[test]
fn a_vertex_that_is_not_finite_takes_only_its_own_primitives_with_it() {
    let (asset, warnings) = try_load(&obj(GAPS)).unwrap();
    let counts = "1 vertex, 1 face, 2 line segments, 1 normal, 1 texture coordinate, 1 colour";
    assert_eq!(warnings, [format!("a.obj:1: left out as NaN or infinite: {counts}")]);
    assert!(asset.objects.iter().map(|it| &*it.name).eq(["kept", "kept", "dot"]));
    assert_eq!(triangles(&asset), [[DVec3::ZERO, DVec3::X, DVec3::Y]]);
    assert_eq!(segments(&asset), [[Vec3::ZERO, Vec3::X]]);
    assert_eq!(geometries(&asset).last().unwrap().0.positions(), [Vec3::Y]);

    let (cloud, _) = try_load(&obj(format!("o scan\n{CORNERS}v inf 0 0\n"))).unwrap();
    assert_eq!(cloud.vertices().count(), 3);
}

#[test]
fn a_cloud_with_a_few_lines_stays_a_cloud() {
    for (copies, points) in [(1, 0), (3, 7)] {
        let asset = load(&obj(format!("{}l 1 2\n", CORNERS.repeat(copies))));
        let shown: usize = geometries(&asset).map(|(it, _)| it.positions().len()).sum();
        assert_eq!((segments(&asset).len(), shown), (1, points));
    }
}

#[test]
fn many_lines_across_blocks_are_one_object() {
    let mut text = "v 0 0 0\n".to_owned();
    for x in 1..=30_000 {
        write!(text, "v {x} 0 0\nl -2 {}\n", x + 1).unwrap();
    }
    let asset = load(&obj(text));
    assert_eq!(asset.objects.len(), 1);
    let expected = (0..30_000).map(|x| [x, x + 1].map(|x| Vec3::X * x as f32));
    assert!(segments(&asset).into_iter().eq(expected));
}

#[test]
fn a_library_gives_its_colour_however_it_is_named_and_written() {
    let plain = crate::asset::Material::default().color;
    let orange = Rgb([255, 51, 0]);
    for (statements, library, color, warning_count) in [
        ("mtllib ../old/a.mtl\nusemtlred", "newmtlred\nKd1,0 0,2 0", orange, 0),
        ("mtllib renamed.mtl\nusemtl red", "newmtl red\nKd 1 0.2 0", orange, 0),
        ("mtllib a.mtl", "newmtl red\nKd 1 0.2 0", orange, 0),
        ("mtllib a.mtl", "newmtl red\nKd 1 0.2 0\nnewmtl other\nKd 0 0 1", plain, 0),
        ("mtllib a.mtl\nusemtl None", "newmtl red\nKd 1 0.2 0", plain, 0),
        ("mtllib a.mtl", "newmtl red\nKd 1.#QNAN 0 0\nd nan", plain, 1),
        // 1.055 * 0.2^(1 / 2.4) - 0.055 is 124 of 255.
        (
            "mtllib a.mtl",
            "# Blender MTL File: 'None'\nnewmtl red\nKd 1 0.2 0",
            Rgb([255, 124, 0]),
            0,
        ),
        ("mtllib a.mtl", "# My kitchen blender\nnewmtl red\nKd 1 0.2 0", orange, 0),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let path = |name| directory.path().join(name);
        fs::write(path("a.obj"), format!("{statements}\n{CORNERS}f 1 2 3\n")).unwrap();
        fs::write(path("a.mtl"), library).unwrap();
        let (asset, warnings) = try_load(&Source::disk(path("a.obj"))).unwrap();
        let shown = meshes(&asset).next().unwrap().1.color;
        assert_eq!((shown, warnings.len()), (color, warning_count), "{statements}\n{library}");
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    assert_eq!(area(&triangles(&load(&quirk("concave_ngon.obj")))), 7.0);
}

#[test]
fn a_group_that_comes_back_is_one_part() {
    let face = "f 1 2 3\n";
    let text = format!("{CORNERS}{face}o car\n{face}g do\x1bor\n{face}g\n{face}g empty\n");
    let asset = load(&obj(text));
    let names: Vec<_> = asset.objects.iter().map(|object| &*object.name).collect();
    let counts: Vec<_> = meshes(&asset).map(|(mesh, _)| mesh.triangles.len()).collect();
    assert_eq!((names, counts), (vec!["a", "car", "do?or"], vec![1, 2, 1]));
}

#[test]
fn given_normals_and_colours_are_kept() {
    for red in ["1 0 0", "255 0 0"] {
        let text = format!("v 0 0 0 {red}\nv 1 0 0\nv 0 1 0\nvn 2 0 0\nf 1//1 2//1 3//1\n");
        let asset = load(&obj(text));
        let (mesh, material) = meshes(&asset).next().unwrap();
        assert_eq!(mesh.normals, [Vec3::X; 3]);
        assert_eq!(mesh.colors, [[255, 0, 0, 255], [255; 4], [255; 4]]);
        assert_eq!(material.color, Rgb::WHITE);
    }
}

#[test]
fn a_texture_stands_upright() {
    let asset = load(&quirk("backslash_texture.obj"));
    let (mesh, material) = meshes(&asset).next().unwrap();
    let top_left = mesh.positions.iter().position(|&it| it == Vec3::Y).unwrap();
    assert_eq!(mesh.uvs[top_left], Vec2::ZERO);
    let texel = material.texture.as_ref().unwrap().sample(Vec2::splat(0.25), 1.0);
    assert!(texel.x > 2.0 * texel.y.max(texel.z), "{texel} is not red");
}

#[test]
fn a_bad_library_or_texture_is_only_a_warning() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let model = format!("mtllib a.mtl b.mtl\nusemtl paint\n{CORNERS}vt 0 0\nf 1/1 2/1 3/1\n");
    fs::write(path("a.obj"), model).unwrap();
    fs::write(path("b.mtl"), "newmtl other\nKd 1,0,0\n").unwrap();
    for saved in as_saved("newmtl paint\nKd 1 0.2 0\nmap_Kd -bm 1 gone.png\n") {
        if saved.starts_with(b"NEWMTL") {
            continue;
        }
        fs::write(path("a.mtl"), saved).unwrap();
        let (asset, warnings) = try_load(&Source::disk(path("a.obj"))).unwrap();
        assert_eq!(meshes(&asset).next().unwrap().1.color, Rgb([255, 51, 0]));
        assert!(warnings[0].contains("b.mtl:2: \"1,0,0\" has a comma"));
        assert!(warnings[1].ends_with("gone.png: no such file; the texture is left out"));
    }
}

#[test]
fn indices_and_lines_carry_across_blocks_on_any_number_of_threads() {
    const QUADS: usize = 30_000;
    let mut text = "v 0 0 0\r\nv 0 1 0\r\n".to_owned();
    for x in 1..=QUADS {
        write!(text, "g {}\r\nv {x} 0 0\r\nv {x} 1 0\r\nf -4 -2 \\\r\n-1 {}\r\n", x / 7, 2 * x)
            .unwrap();
    }
    let expected: Vec<_> = (1..=QUADS)
        .flat_map(|x| {
            let [a, b, c, d] = [(x - 1, 0.0), (x, 0.0), (x, 1.0), (x - 1, 1.0)]
                .map(|(x, y)| dvec3(x as f64, y, 0.0));
            [[a, b, c], [a, c, d]]
        })
        .collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let asset = pool.install(|| load(&obj(&text)));
        assert!(triangles(&asset) == expected);
        assert_eq!(asset.objects.len(), QUADS / 7 + 1);
    }
    assert!(error(&obj(text + "f 1 2 999999\n")).starts_with("a.obj:150003: "));
}

#[test]
fn damaged_models_never_break_a_guarantee() {
    survives_damage("a.obj", EVERYTHING.as_bytes());
    survives_damage("a.obj", GAPS.as_bytes());
}

#[test]
fn damaged_libraries_never_stop_a_model() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let model = format!("mtllib a.mtl\nusemtl a\n{CORNERS}vt 1 1\nf 1/1 2/1 3/1\n");
    fs::write(path("a.obj"), model).unwrap();
    fs::copy(quirk("quad.png").path(), path("a.png")).unwrap();
    for library in damaged(b"newmtl a\nKd 1 0.5 0\nmap_Kd -s 2 2 -o 1 -clamp on a.png\n").take(500)
    {
        fs::write(path("a.mtl"), library).unwrap();
        assert_eq!(try_load(&Source::disk(path("a.obj"))).unwrap().0.triangle_count(), 1);
    }
}

#[test]
fn only_a_known_program_and_a_model_standing_on_z_together_mean_z_up() {
    let (on_z, on_y) =
        ("v 0 -1 0\nv 1 1 0\nv 0 0 2\nf 1 2 3\n", "v 0 0 0\nv 1 1 0\nv 0 0 2\nf 1 2 3\n");
    for (header, body, up) in
        [("# By MeshLab", on_z, Up::Z), ("# By MeshLab", on_y, Up::Y), ("# By me", on_z, Up::Y)]
    {
        let source = obj(format!("{header}\n{body}"));
        assert_eq!(load(&source).axes.up, up, "{header}\n{body}");
    }
}
