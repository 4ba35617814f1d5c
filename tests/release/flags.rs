//! Every flag and named value. Each must have an effect, but no picture is fixed.

use std::collections::HashMap;

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::{Folder, color_depth};

/// Checks that `command` gives another picture with each of `choices` added.
#[track_caller]
fn assert_all_differ(command: &str, choices: &[&str]) {
    let folder = Folder::new();
    let photo = RgbImage::from_fn(64, 32, |x, y| Rgb([4 * x as u8, 8 * y as u8, (x * y) as u8]));
    photo.save(folder.0.path().join("photo.png")).unwrap();
    let mut seen = HashMap::new();
    for choice in choices {
        let picture = folder.text(&format!("render --format ansi --size 40x16 {command} {choice}"));
        if let Some(earlier) = seen.insert(picture, choice) {
            panic!("{command} draws the same with '{earlier}' and with '{choice}'");
        }
    }
}

#[test]
fn each_named_value_gives_its_own_picture() {
    let sets = ["ascii", "lines", "depth", "half", "blocks", "braille", "sextant", "octant"];
    assert_all_differ("model.obj --glyphs", &sets);
    assert_all_differ("model.obj --surface", &["shaded", "wireframe", "normals", "flaws"]);
    let sides = ["front", "back", "left", "right", "top", "bottom", "iso"];
    assert_all_differ("model.obj --view", &sides);
    assert_all_differ("model.obj --up", &["x", "y", "z"]);
    assert_all_differ("photo.png --panorama", &["cylinder", "strips", "sphere"]);
}

#[test]
fn each_flag_changes_the_picture() {
    let flags = [
        "",
        "--plain",
        "--ortho",
        "--spin --time 1",
        "--spin --time 2",
        "--mode walk",
        "--cell-aspect 1",
        "--yaw -100",
        "--pitch -70",
        "--roll -30",
        "--fov 100",
        "--eye -8,9,14",
        "--section x=1",
        "--section y=1",
        "--section Z=1.5",
        "--hide solid",
        "--only solid",
    ];
    assert_all_differ("model.obj", &flags);
    assert_all_differ("art.txt", &["--curvature 1", "--curvature 180"]);
}

#[test]
fn defaults_can_be_named() {
    let folder = Folder::new();
    let render = "render model.obj --format ansi";
    let defaults = "--glyphs auto --colors auto --surface shaded --mode orbit --up y --time 0 \
        --cell-aspect 0.5 --size 80x24";
    assert_eq!(folder.text(&format!("{render} {defaults}")), folder.text(render));
}

#[test]
fn colors_sets_the_depth() {
    let folder = Folder::new();
    for depth in ["none", "16", "256", "true"] {
        let picture = folder.text(&format!("render avenue --format ansi --colors {depth}"));
        assert_eq!(color_depth(&picture), depth);
    }
}

#[test]
fn encoding_decides_how_art_is_read() {
    let folder = Folder::new();
    folder.write("word.txt", "café");
    let render = "render word.txt --format ansi --colors none --encoding";
    assert!(folder.text(&format!("{render} utf-8")).contains("café"));
    assert!(folder.text(&format!("{render} cp437")).contains("caf├⌐"));
}

#[test]
fn quiet_drops_warnings() {
    let folder = Folder::new();
    for command in ["", "render", "info"] {
        let loud = folder.run(&format!("{command} warns.obj"));
        assert!(loud.status.success() && !loud.stderr.is_empty(), "{command}");
        let quiet = folder.run(&format!("{command} warns.obj --quiet"));
        assert!(quiet.status.success() && quiet.stderr.is_empty(), "{command}");
    }
}

#[test]
fn info_takes_the_flags_that_change_what_is_loaded() {
    let folder = Folder::new();
    for (flags, parts) in [
        ("--hide solid", json!(["sheet"])),
        ("--hide solid --hide sheet", json!([])),
        ("--only solid --only sheet", json!(["solid", "sheet"])),
        ("--up z --encoding cp437 --only sheet", json!(["sheet"])),
    ] {
        assert_eq!(folder.info(&format!("model.obj {flags}"))["part_names"], parts, "{flags}");
    }
}

#[test]
fn shared_flags_work_before_after_and_without_the_subcommand() {
    let folder = Folder::new();
    let flags = "--glyphs lines --colors none --surface wireframe --spin --plain --quiet \
        --cell-aspect 0.6 --panorama strips --curvature 90 --encoding utf-8 --section z=5 \
        --hide sheet --only solid --mode fly --view top --yaw 10 --pitch -10 --roll 5 --fov 50 \
        --eye 1,3,12 --ortho --up y";
    let picture = folder.text(&format!("render model.obj {flags}"));
    assert_ne!(picture, folder.text("render model.obj"));
    assert_eq!(folder.text(&format!("{flags} render model.obj")), picture);
    assert_eq!(folder.text(&format!("model.obj {flags}")), picture);
}

#[test]
fn numbers_are_accepted_at_both_ends_of_their_ranges() {
    let folder = Folder::new();
    for (flag, ends) in [
        ("--bandwidth", ["100", "1e12"]),
        ("--cell-aspect", ["0.1", "4"]),
        ("--curvature", ["1", "180"]),
        ("--yaw", ["-1e6", "1e6"]),
        ("--pitch", ["-90", "90"]),
        ("--roll", ["-1e6", "1e6"]),
        ("--fov", ["1", "170"]),
        ("render --time", ["0", "1e6"]),
        ("render --size", ["0x0", "500X500"]),
        ("render --format cast --size 1x1 --frames", ["1", "72000"]),
    ] {
        for value in ends {
            let output = folder.run(&format!("{flag} {value} model.obj"));
            assert_eq!(output.status.code(), Some(0), "{flag} {value}");
        }
    }
}
