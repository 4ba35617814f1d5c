//! Files that are sound, and yet would give a useless picture if they were drawn naively.

use std::collections::BTreeSet;

use cyclorama::{Scene, Viewer};
use image::RgbImage;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;

use crate::support::{CUBE, Folder, figure, screen};

/// Holds copies of these files from the quirks.
fn quirks(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    for name in names {
        let path = format!("{}/tests/fixtures/quirks/{name}", env!("CARGO_MANIFEST_DIR"));
        folder.write(name, std::fs::read(path).unwrap());
    }
    folder
}

fn picture(folder: &Folder, arguments: &str) -> RgbImage {
    folder.png(&format!("--plain --size 30x12 {arguments}"))
}

/// Returns the share of a picture's pixels that `counts`.
fn share(picture: &RgbImage, counts: impl Fn([u8; 3]) -> bool) -> f64 {
    let count = picture.pixels().filter(|pixel| counts(pixel.0)).count();
    count as f64 / f64::from(picture.width() * picture.height())
}

fn is_lit(pixel: [u8; 3]) -> bool {
    pixel.iter().any(|&channel| channel > 24)
}

#[track_caller]
fn assert_alike(one: &RgbImage, other: &RgbImage) {
    let lit = other.iter().filter(|&&channel| channel > 24).count();
    let different = one.iter().zip(other.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count();
    assert!(different < lit / 100, "{different} of {lit} channels differ");
}

#[test]
fn a_far_point_changes_neither_the_framing_nor_the_height_colours() {
    let folder = quirks(&["far_outlier.ply", "far_outlier.clean.ply"]);
    for flags in ["", "--up z", "--spin --time 2"] {
        let [stray, clean] = ["far_outlier.ply", "far_outlier.clean.ply"]
            .map(|name| picture(&folder, &format!("{name} {flags}")));
        assert_alike(&stray, &clean);
    }
    let report: serde_json::Value =
        serde_json::from_slice(&folder.bytes("info --json far_outlier.ply")).unwrap();
    assert_eq!(report["points"], 241);
    assert!(report["size"][0].as_f64().unwrap() > 100.0, "{report}");
}

#[test]
fn a_far_triangle_changes_neither_the_framing_nor_a_cut() {
    let stray = format!("{CUBE}o stray\nv 1e6 0 0\nv 1e6 20 0\nv 1e6 0 20\nf 9 10 11\n");
    let folder = Folder::with(&[("cube.obj", CUBE), ("stray.obj", &stray)]);
    for flags in ["", "--section z=10"] {
        let [stray, clean] =
            ["stray.obj", "cube.obj"].map(|name| picture(&folder, &format!("{name} {flags}")));
        assert_alike(&stray, &clean);
    }
    assert!(share(&picture(&folder, "stray.obj --only stray"), is_lit) > 0.05);
}

#[test]
fn a_model_that_grows_from_nothing_is_framed_whole() {
    let grown = picture(&quirks(&["grows_from_zero.glb"]), "grows_from_zero.glb --time 1.5");
    assert!(share(&grown, is_lit) > 0.15);
    let [right, bottom] = [grown.width() - 1, grown.height() - 1];
    let mut edge = grown.enumerate_pixels().filter(|&(x, y, _)| x % right == 0 || y % bottom == 0);
    assert!(edge.all(|(.., pixel)| !is_lit(pixel.0)));
}

#[test]
fn a_standard_view_finds_a_model_that_its_animation_has_carried_away() {
    // A triangle moves from x = 0 to x = 100 in ten seconds.
    let numbers: [f32; 17] =
        [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 10., 0., 0., 0., 100., 0., 0.];
    let accessor = |offset, count, kind| {
        format!(
            r#"{{"bufferView":0,"byteOffset":{offset},"componentType":5126,"count":{count},"type":"{kind}"}}"#
        )
    };
    let accessors =
        [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")].join(",");
    let file = format!(
        r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"mesh":0}}],"accessors":[{accessors}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "buffers":[{{"uri":"a.bin","byteLength":68}}],"bufferViews":[{{"buffer":0,"byteLength":68}}],
        "animations":[{{"samplers":[{{"input":1,"output":2}}],
        "channels":[{{"sampler":0,"target":{{"node":0,"path":"translation"}}}}]}}]}}"#
    );
    let folder = Folder::with(&[("a.gltf", &file)]);
    folder.write("a.bin", numbers.map(f32::to_le_bytes).concat());
    let shown = screen(folder.explore("a.gltf", 100, 30).wait(5.0).tap(" 1"));
    assert!((figure(&shown, "camera x") - 50.5).abs() < 0.5, "{shown}");
}

#[test]
fn the_three_faces_of_a_black_cube_can_be_told_apart() {
    let cube = format!("mtllib black_kd.mtl\nusemtl paint\n{CUBE}");
    let folder = quirks(&["black_kd.mtl"]);
    folder.write("cube.obj", cube);
    let image = picture(&folder, "cube.obj --view iso");
    let text = folder.render("cube.obj --view iso --plain --size 60x24 --glyphs ascii");
    // From the corner, the top lies above the middle, and the sides below it to the left and right.
    let faces = [(0.5, 0.25), (0.4, 0.62), (0.6, 0.62)];
    let mut greys = faces.map(|(x, y)| {
        image.get_pixel((x * image.width() as f32) as u32, (y * image.height() as f32) as u32)[1]
    });
    greys.sort_unstable();
    assert!(greys[0] > 30 && greys[1] > greys[0] + 12 && greys[2] > greys[1] + 12, "{greys:?}");
    let glyphs =
        faces.map(|(x, y)| text.lines().nth((y * 24.0) as usize)?.chars().nth((x * 60.0) as usize));
    let distinct: BTreeSet<char> = glyphs.into_iter().flatten().filter(|&it| it != ' ').collect();
    assert_eq!(distinct.len(), 3, "{text}");
}

#[test]
fn a_black_cube_shows_beside_a_small_or_hidden_coloured_part() {
    let cube = format!("mtllib a.mtl\no case\nusemtl black\n{CUBE}o lamp\nusemtl red\n");
    let lamp = |size| format!("{cube}v 1 1 1\nv {size} 1 1\nv 1 {size} 1\nf 9 10 11\n");
    let folder = Folder::with(&[
        ("a.mtl", "newmtl black\nKd 0 0 0\nnewmtl red\nKd 1 0 0\n"),
        ("small.obj", &lamp(18)),
        ("large.obj", &lamp(90)),
    ]);
    let is_grey = |[_, green, _]: [u8; 3]| green > 60;
    for arguments in ["small.obj", "large.obj --only case"] {
        assert!(share(&picture(&folder, arguments), is_grey) > 0.15, "{arguments}");
    }
    assert!(share(&picture(&folder, "large.obj"), is_grey) < 0.002);
}

#[test]
fn a_single_sided_sheet_is_first_seen_from_its_front() {
    let file = |scale: &str| {
        format!(
            r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"mesh":0,"scale":{scale}}}],"materials":[{{}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"material":0}}]}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
            "buffers":[{{"uri":"a.bin","byteLength":36}}],"bufferViews":[{{"buffer":0,"byteLength":36}}]}}"#
        )
    };
    let folder =
        Folder::with(&[("a.gltf", &file("[1,1,1]")), ("mirrored.gltf", &file("[1,-1,1]"))]);
    let facing_down: [f32; 9] = [0., 0., 0., 1., 0., 0., 0., 0., 1.];
    let facing_back: [f32; 9] = [0., 0., 0., 0., 1., 0., 1., 0., 0.];
    for corners in [facing_down, facing_back] {
        folder.write("a.bin", corners.map(f32::to_le_bytes).concat());
        for name in ["a.gltf", "mirrored.gltf"] {
            assert!(share(&picture(&folder, name), is_lit) > 0.05, "{name} {corners:?}");
        }
    }
    assert_eq!(share(&picture(&folder, "a.gltf --view front"), is_lit), 0.0);
}

#[test]
fn a_black_hut_shows_its_gable_roof_and_wall_in_ascii() {
    let text = quirks(&["black_kd.obj", "black_kd.mtl"])
        .render("black_kd.obj --size 60x18 --glyphs ascii");
    let at = |(x, y): (usize, usize)| text.lines().nth(y).unwrap().as_bytes()[x];
    let faces = BTreeSet::from([(22, 10), (35, 4), (39, 10)].map(at));
    assert!(faces.len() == 3 && !faces.contains(&b' '), "{text}");
}

#[test]
fn of_two_faces_in_one_place_the_one_that_faces_the_eye_shows() {
    let folder = quirks(&["two_sided.obj", "two_sided.clean.obj", "two_sided.mtl"]);
    for flags in ["", "--yaw 130 --pitch 20", "--ortho --view iso", "--eye 0,1,0 --fov 100"] {
        let doubled = picture(&folder, &format!("two_sided.obj {flags}"));
        if flags.contains("eye") {
            assert_eq!(share(&doubled, |[red, _, blue]| red > blue.saturating_add(20)), 0.0);
        } else {
            assert_alike(&doubled, &picture(&folder, &format!("two_sided.clean.obj {flags}")));
        }
    }
}

#[test]
fn single_sided_materials_are_culled_but_in_a_cut() {
    let folder = quirks(&["outline_hull.gltf"]);
    let is_orange = |[red, _, blue]: [u8; 3]| red > 100 && blue < red / 2;
    assert!(share(&picture(&folder, "outline_hull.gltf"), is_orange) > 0.15);
    // The plane lies beyond the model, so it cuts nothing away and the black hull covers the cube.
    assert_eq!(share(&picture(&folder, "outline_hull.gltf --section x=5"), is_orange), 0.0);

    let mut viewer = Viewer::new(Scene::open(folder.path("outline_hull.gltf")).unwrap());
    let area = Rect::new(0, 0, 41, 21);
    viewer.look_along(0.0, 0.0).render(area, &mut Buffer::empty(area));
    let hit = viewer.pick(Position::new(20, 10)).unwrap();
    assert!((hit.position()[2] - 0.5).abs() < 1e-4, "{hit:?}");
}

#[test]
fn a_nearest_filter_gives_flat_squares() {
    let image = picture(&quirks(&["nearest_filter.gltf"]), "nearest_filter.gltf --view front");
    // The squares' edges are antialiased, and so are left out.
    let is_inner = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        is_lit(pixel.0) && [(x + 1, y), (x, y + 1)].iter().all(|&at| image[at] == *pixel)
    };
    let colors: BTreeSet<_> = image.enumerate_pixels().filter(is_inner).map(|it| it.2.0).collect();
    assert_eq!(colors.len(), 4, "{colors:?}");
}

#[test]
fn an_emissive_texture_glows_on_a_dark_base() {
    let image = picture(&quirks(&["emissive_texture.gltf"]), "emissive_texture.gltf --view front");
    let [x, y] = [image.width() / 2, image.height() / 2];
    let quarters = [(x - 60, y - 60), (x + 60, y - 60), (x - 60, y + 60), (x + 60, y + 60)];
    let colors = quarters.map(|(x, y)| image.get_pixel(x, y).0);
    assert!(colors.iter().all(|color| color.iter().any(|&channel| channel > 200)), "{colors:?}");
    assert_eq!(BTreeSet::from(colors.map(|color| color.map(|channel| channel > 128))).len(), 4);
}
