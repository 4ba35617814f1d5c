//! Fields, colouring, labels, crops and the up axis.

use std::fmt::Write;

use cyclorama::internal::Headless;
use image::RgbImage;
use serde_json::{Value, json};

use crate::support::{CUBE, Folder, screen};

/// A sheet of 60 by 60 points a unit apart. Its intensity is x, but for one outlier. Where x is 30 or
/// more it has the label 6 and stands 10 higher, and elsewhere it has the label 2.
fn sheet() -> Folder {
    let mut text = String::from("x,y,z,intensity,label\n");
    for (x, y) in (0..3600).map(|at| (at % 60, at / 60)) {
        let (z, label) = if x < 30 { (0, 2) } else { (10, 6) };
        writeln!(text, "{x},{y},{z},{},{label}", if x + y == 0 { 60_000 } else { x }).unwrap();
    }
    Folder::with(&[("a.csv", &text)])
}

fn from_above(folder: &Folder, flags: &str) -> RgbImage {
    folder.png(&format!("a.csv --view top --ortho --plain --pixels 120x120 --point-size 2 {flags}"))
}

fn info(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_slice(&folder.bytes(&format!("info --json {arguments}"))).unwrap()
}

#[test]
fn info_lists_the_fields_and_a_wrong_name_lists_the_choices() {
    let folder = sheet();
    let fields = json!([{"name": "intensity", "min": 0.0, "max": 60_000.0}, {"name": "label", "min": 2.0, "max": 6.0}]);
    assert_eq!(info(&folder, "a.csv")["fields"], fields);
    let message = String::from_utf8(folder.run("render a.csv --color-by speed").stderr).unwrap();
    assert!(
        message
            .contains("no field is called speed; it can be coloured by intensity, label, height"),
        "{message}"
    );
}

#[test]
fn a_field_is_shown_over_a_range_without_its_outliers_or_over_the_one_given() {
    let folder = sheet();
    let text = folder.render("a.csv --color-by Intensity --size 60x20");
    assert!(text.contains(" intensity ") && text.contains(" 0             59"), "{text}");
    let gray = from_above(&folder, "--color-by intensity --colormap gray");
    let levels = [15, 45, 75, 105].map(|x| gray[(x, 60)][1]);
    assert!(levels.is_sorted_by(|low, high| low + 30 < *high), "{levels:?}");
    let clamped = from_above(&folder, "--color-by intensity --colormap gray --range -9,-1");
    assert_eq!(clamped[(15, 60)], clamped[(105, 60)]);
}

#[test]
fn labels_have_their_own_colours_and_are_hidden_like_parts() {
    let folder = sheet();
    let both = from_above(&folder, "--color-by label");
    assert!(
        both[(20, 60)][2] > both[(20, 60)][0] + 100
            && both[(100, 60)][0] > both[(100, 60)][2] + 100
    );
    for flags in ["--hide label=6", "--hide 6", "--only label=2"] {
        let report = info(&folder, &format!("a.csv {flags}"));
        assert_eq!(
            (&report["points"], &report["size"]),
            (&json!(1800), &json!([29.0, 59.0, 0.0])),
            "{flags}"
        );
    }
    let mut headless = folder.explore("a.csv", 100, 30);
    let text = screen(headless.tap("p↓↓ "));
    assert!(
        text.contains("[x]  2") && text.contains("[ ]  6") && text.contains("labels shown 1 of 2"),
        "{text}"
    );
    assert!(screen(headless.tap("pr")).contains("--hide label=6"));
}

#[test]
fn keys_go_through_the_fields_and_the_crosshair_reads_them() {
    let folder = sheet();
    let mut headless = Headless::start(
        &[&folder.path("a.csv"), "--view", "top", "--target", "40,20,10", "--colors", "none"],
        100,
        30,
    )
    .unwrap();
    assert!(screen(headless.tap("b")).contains(" intensity "));
    let text = screen(headless.tap("bx"));
    assert!(text.contains(" label 6  intensity 40 "), "{text}");
    assert!(screen(headless.tap("xb")).contains(" height "));
    assert!(!screen(headless.tap("b")).contains(" height "));
}

#[test]
fn height_follows_the_up_axis() {
    let folder = sheet();
    for (up, ends) in [("z", ["0", "10"]), ("x", ["0", "59"]), ("-z", ["-10", "0"])] {
        let text = folder.render(&format!("a.csv --color-by height --up {up} --size 60x20"));
        assert!(text.split_whitespace().collect::<Vec<_>>().ends_with(&ends), "{text}");
    }
    // Without a legend too, the highest points are the lightest.
    let side =
        folder.png("a.csv --up x --view front --ortho --plain --pixels 120x120 --point-size 2");
    assert!(side[(60, 15)][0] > side[(60, 105)][0] + 80);
    assert!(screen(folder.explore("a.csv", 100, 30).tap("u")).contains("-y is up"));
}

#[test]
fn eye_dome_lighting_darkens_the_foot_of_a_step() {
    let picture = from_above(&sheet(), "--color-by intensity --range -9,-1");
    let darkest = (50..70).map(|x| picture[(x, 60)][1]).min().unwrap();
    assert!(darkest < picture[(30, 60)][1] - 50 && picture[(30, 60)] == picture[(90, 60)]);
}

#[test]
fn a_crop_keeps_the_points_inside_and_cuts_triangles_at_its_faces() {
    let folder = sheet();
    folder.write("cube.obj", CUBE);
    let cloud = info(&folder, "a.csv --crop 9.5,99,5,-1,50,-1");
    assert_eq!((&cloud["points"], &cloud["fields"][0]["max"]), (&json!(100), &json!(9.0)));
    // A corner of the cube has three faces, of 5 by 6, 6 by 7 and 7 by 5.
    let corner = info(&folder, "cube.obj --crop -1,-1,-1,5,6,7");
    assert!((corner["area"].as_f64().unwrap() - 107.0).abs() < 1e-3, "{corner}");
    assert!(
        String::from_utf8_lossy(&folder.run("render a.csv --crop 90,0,0,99,1,1").stderr)
            .contains("nothing lies")
    );
}

#[test]
fn the_grid_follows_the_zoom() {
    let folder = sheet();
    assert!(folder.render("a.csv").contains("grid 10 "));
    // The picture is 2 tan(30) 7 = 8.1 wide, so a unit is ten columns.
    assert!(folder.render("a.csv --eye 40,20,17 --target 40,20,10").contains("grid 1 |---------|"));
}

#[test]
fn a_mesh_is_coloured_by_the_fields_of_its_vertices() {
    let properties =
        ["x", "y", "z", "quality"].map(|name| format!("property float {name}\n")).concat();
    let ply = format!(
        "ply\nformat ascii 1.0\nelement vertex 4\n{properties}element face 1\nproperty list uchar int vertex_indices
end_header\n0 0 0 0.5\n1 0 0 99\n1 1 0 99\n0 1 0 0.5\n4 0 1 2 3\n"
    );
    let picture = Folder::with(&[("a.ply", &ply)])
        .png("a.ply --view front --plain --pixels 100x100 --color-by quality");
    let (left, right) = (picture[(8, 50)], picture[(92, 50)]);
    assert!(left[2] > left[1] + 20 && right[1] > right[2] + 80, "{left:?} {right:?}");
}
