//! Inputs that could take time by their square, or memory without a bound, give the right results.

use image::{RgbImage, RgbaImage};
use serde_json::Value;

use crate::shapes;
use crate::support::{Folder, figure, red_light, screen};

fn info(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.bytes(&format!("info --json {name}"))).unwrap()
}

fn count(picture: &RgbImage, holds: impl Fn([u8; 3]) -> bool) -> f64 {
    picture.pixels().filter(|pixel| holds(pixel.0)).count() as f64
}

fn is_cap([red, _, blue]: [u8; 3]) -> bool {
    red > blue.saturating_add(100)
}

#[test]
fn nested_shells_are_solid_and_hollow_by_turns() {
    let folder = Folder::with(&[]);
    shapes::onion(folder.0.path(), 2048).unwrap();
    let signed = |at: i32| f64::from(at % 2 * 2 - 1) * (1.0 + f64::from(at) / 2048.0).powi(3);
    let (volume, expected) =
        (info(&folder, "onion.stl")["volume"].as_f64(), (0..2048).map(signed).sum::<f64>());
    assert!((volume.unwrap() / expected - 1.0).abs() < 1e-5, "{volume:?} for {expected}");
}

#[test]
fn a_polygon_of_the_most_corners_keeps_its_area() {
    let folder = Folder::with(&[]);
    shapes::comb(folder.0.path(), 100_000).unwrap();
    let info = info(&folder, "comb.obj");
    assert_eq!(info["triangles"], 99_998);
    assert_eq!(info["area"], 25_000.0 * 1000.0 + 49_999.0);
}

#[test]
fn the_cap_of_crossing_bars_covers_what_the_bars_do() {
    let folder = Folder::with(&[]);
    shapes::bars(folder.0.path(), 1000).unwrap();
    let view = "bars.stl --view top --ortho --plain --size 60x30";
    let bars = count(&folder.png(view), |pixel| pixel != [0; 3]);
    let cap = count(&folder.png(&format!("{view} --section z=0.1")), is_cap);
    assert!(bars > 1e5 && (cap / bars - 1.0).abs() < 0.01, "{cap} of {bars}");
}

#[test]
fn a_cap_that_reaches_behind_the_eye_is_whole() {
    let folder = Folder::with(&[("cube.obj", crate::support::CUBE)]);
    let picture = folder
        .png("cube.obj --section y=10 --eye 10,11,10 --yaw 20 --pitch -45 --fov 60 --size 40x12");
    assert_eq!(count(&picture, is_cap), f64::from(picture.width() * picture.height()));
}

#[test]
fn masked_leaves_are_as_dense_from_afar_and_however_many_lie_behind_each_other() {
    // Twenty panes lie one behind another, and each is solid in its own twentieth of every tile.
    let mut text = String::from("mtllib a.mtl\nusemtl a\n");
    for pane in 0..20 {
        let shift = f64::from(pane) / 20.0;
        for (x, y) in [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
            text += &format!("v {x} {y} {}\nvt {} 0.5\n", shift / 10.0, x * 273.0 + shift);
        }
        text += &format!("o pane{pane}\nf -4/-4 -3/-3 -2/-2 -1/-1\n");
    }
    let folder =
        Folder::with(&[("a.obj", &text), ("a.mtl", "newmtl a\nmap_Kd a.png\nmap_d a.png\n")]);
    let mask = RgbaImage::from_fn(2000, 1, |x, _| [255, 255, 255, u8::from(x < 100) * 255].into());
    mask.save(folder.path("a.png")).unwrap();
    let picture = |flags: &str| {
        folder.png(&format!("a.obj --view front --ortho --plain --size 40x20 {flags}"))
    };
    let all = count(&picture(""), |pixel| pixel != [0; 3]) / (480.0 * 0.92_f64).powi(2);
    let masked = red_light(&picture("--only pane3"));
    folder.write("a.mtl", "newmtl a\nKd 1 1 1\n");
    let one = masked / red_light(&picture("--only pane3"));
    assert!((0.04..0.06).contains(&one) && all > 0.98, "{one} and {all}");
}

#[test]
fn repeated_clouds_count_against_a_scenes_limits() {
    let points: String = (0..10_000).map(|at| format!("v {} {} 0\n", at % 100, at / 100)).collect();
    let scene = "version = 1\n[[object]]\nmodel = 'a.obj'\nring = { count = 40000, radius = 9 }\n";
    let output = Folder::with(&[("a.obj", &points), ("a.toml", scene)]).run("render a.toml");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("limit of 300000000 points"), "{message}");
}

#[test]
fn a_scene_that_was_unloaded_comes_back_with_its_camera() {
    let room = |name: &str, next: &str| {
        format!(
            r#""{name}": {{"title": "{name}", "panorama": "a.png",
            "hotSpots": [{{"type": "scene", "sceneId": "{next}", "yaw": 0, "pitch": 0}}]}}"#
        )
    };
    let (hall, attic) = (room("hall", "attic"), room("attic", "hall"));
    let tour = format!(r#"{{"default": {{"firstScene": "hall"}}, "scenes": {{{hall}, {attic}}}}}"#);
    let folder = Folder::with(&[("tour.json", &tour)]);
    // Each visit takes 43 MiB.
    image::GrayImage::new(4096, 2048).save(folder.path("a.png")).unwrap();
    let mut headless = folder.explore("tour.json", 100, 30);
    let yaw = figure(&screen(headless.tap("→→")), "yaw");
    let used = allocation_counter::measure(|| _ = headless.tap(&"\t\n".repeat(9)));
    assert!(used.bytes_current < 200 << 20, "{}", used.bytes_current);
    assert!(screen(headless.tap(&"\x1b".repeat(8))).contains("attic"));
    let first = screen(headless.tap("\x1b"));
    assert!(first.contains("hall") && yaw != 0.0 && figure(&first, "yaw") == yaw, "{first}");
}
