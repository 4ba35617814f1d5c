//! Several files at once: one view, comparisons, stepping, the gallery's filter, and scripts.

use serde_json::{Value, json};

use crate::support::{Folder, block, figure, screen};

fn revisions() -> Folder {
    let old = block([0.0; 3], [10.0, 8.0, 4.0]);
    let new = block([0.0; 3], [10.5, 8.0, 3.75]);
    Folder::with(&[("v1/part.obj", &old), ("v2/part.obj", &new)])
}

fn report(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_slice(&folder.run(&format!("info --json {arguments}")).stdout).unwrap()
}

#[test]
fn files_keep_their_places_far_from_zero() {
    let far = |x: f64| block([500_000.0 + x, 4_000_000.0, 0.0], [500_000.25 + x, 4_000_001.0, 1.0]);
    let folder = Folder::with(&[
        ("parts/a.obj", &far(0.0)),
        ("parts/b.obj", &far(2.0)),
        ("parts/notes.txt", "to do"),
    ]);
    let found = report(&folder, "--together parts");
    assert_eq!(
        found["bounds"],
        json!({"min": [500_000.0, 4_000_000.0, 0.0], "max": [500_002.25, 4_000_001.0, 1.0]})
    );
    assert_eq!(found["part_names"], json!(["a.obj", "b.obj"]));
}

#[test]
fn each_file_is_a_branch_of_the_parts_list() {
    let two =
        "o left\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no right\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf 4 5 6\n";
    let folder = Folder::with(&[("two.obj", two), ("one.obj", &block([4.0; 3], [5.0; 3]))]);
    let mut explorer = folder.open("--together two.obj one.obj");
    assert!(screen(explorer.tap("p ")).contains("parts shown 1 of 3"));
    assert!(!screen(explorer.tap(" ")).contains("parts shown"));
}

#[test]
fn distances_are_to_the_surface_and_both_ways() {
    // The old top lies 0.25 above the new one, and the new end 0.5 beyond the old one.
    let distance = &report(&revisions(), "v2/part.obj --against v1/part.obj")["distance"];
    let near =
        |key: &str, expected: f64| (distance[key].as_f64().unwrap() / expected - 1.0).abs() < 0.01;
    assert!(near("max", 0.5) && near("hausdorff", 0.5) && near("back_max", 0.5), "{distance}");
    assert_eq!(distance["position"][0].as_f64().map(f64::round).map(|x| x >= 10.0), Some(true));
}

#[test]
fn checks_fail_with_status_3_and_errors_come_first() {
    let folder = revisions();
    folder.write("open.obj", "v 0 0 0\nv 3 0 0\nv 0 3 0\nf 1 2 3\n");
    for (arguments, status) in [
        ("v1/part.obj v2/part.obj --require watertight --min-wall 3.7", 0),
        ("v1/part.obj v2/part.obj --min-wall 3.8", 3),
        ("open.obj v1/part.obj --require watertight", 3),
        ("open.obj missing.obj --require watertight", 1),
        ("v2/part.obj --against v1/part.obj --max-distance 0.51", 0),
        ("v2/part.obj --against v1/part.obj --max-distance 0.49", 3),
        ("v2/part.obj --max-distance 1", 2),
    ] {
        assert_eq!(
            folder.run(&format!("info {arguments}")).status.code(),
            Some(status),
            "{arguments}"
        );
    }
    let lines = folder.run("info --json open.obj missing.obj v1/part.obj").stdout;
    let reports: Vec<Value> = String::from_utf8(lines)
        .unwrap()
        .lines()
        .map(|it| serde_json::from_str(it).unwrap())
        .collect();
    assert_eq!(
        reports.iter().map(|it| &it["path"]).collect::<Vec<_>>(),
        ["open.obj", "v1/part.obj"]
    );
    assert_eq!(reports[0]["flaws"], json!([{"kind": "open", "position": [1.5, 1.5, 0.0]}]));
}

#[test]
fn a_key_goes_round_the_map_each_file_and_both() {
    let folder = revisions();
    let mut explorer = folder.open("v2/part.obj --against v1/part.obj");
    let map = screen(&mut explorer);
    assert!(map.contains(" max 0.5 ") && map.contains("-0.5"), "{map}");
    for expected in ["only v2/part.obj", "only the reference v1/part.obj", " both ", " max 0.5 "] {
        assert!(screen(explorer.tap("z")).contains(expected), "{expected}");
    }
    assert!(screen(explorer.tap("\t")).contains("distance 0.5"));
}

#[test]
fn stepping_is_in_natural_order_and_keeps_the_cut() {
    let (small, large) = (block([0.0; 3], [2.0; 3]), block([0.0; 3], [3.0; 3]));
    let folder = Folder::with(&[
        ("s2.obj", &small),
        ("s10.obj", &large),
        ("s3.obj", "f 1 2 3"),
        ("log.txt", "done"),
    ]);
    let mut explorer = folder.open("s2.obj --section x=1");
    assert!(screen(explorer.tap("n")).contains("s3.obj:1"));
    let last = screen(explorer.tap("n"));
    assert!(last.contains("3 of 3 s10.obj") && last.contains("x = 1"), "{last}");
    assert!(screen(explorer.tap("NN")).contains("1 of 3 s2.obj"));
    assert!(!screen(folder.open("s2.obj --guest").tap("N")).contains("s10.obj"));
}

#[test]
fn stepping_goes_on_from_a_file_that_was_deleted() {
    let cube = block([0.0; 3], [2.0; 3]);
    for (key, expected) in [("n", "3 of 3 s4.obj"), ("N", "2 of 3 s2.obj")] {
        let folder =
            Folder::with(&["s1.obj", "s2.obj", "s3.obj", "s4.obj"].map(|name| (name, &*cube)));
        let mut explorer = folder.open("s2.obj");
        assert!(screen(explorer.tap("n")).contains("s3.obj"));
        std::fs::remove_file(folder.path("s3.obj")).unwrap();
        let after = screen(explorer.tap(key));
        assert!(after.contains(expected), "{after}");
    }
}

#[test]
fn the_gallery_filters_and_says_what_it_left_out() {
    let part = block([0.0; 3], [12.0, 3.0, 4.5]);
    let folder = Folder::with(&[
        ("d/axle.obj", &part),
        ("d/gear1.obj", &part),
        ("d/gear2.obj", &part),
        ("d/plan.pdf", ""),
    ]);
    let mut explorer = folder.open("d");
    let first = screen(&mut explorer);
    assert!(
        first.contains("1 file of other kinds left out")
            && first.contains("12 x 3 x 4.5, 12 triangles"),
        "{first}"
    );
    assert!(screen(explorer.tap("/Gq")).contains("no name matches"));
    assert!(screen(explorer.tap("⌫⇲\n")).contains("2 of 2 gear2.obj"));
    assert!(screen(explorer.tap("\x1b\x1b⇱\n")).contains("1 of 3 axle.obj"));
}

#[test]
fn a_sheet_labels_its_views_and_draws_them_at_one_scale() {
    let arguments = "render v1/part.obj --view front,right,top,iso --size 80x30 --glyphs lines";
    insta::assert_snapshot!(String::from_utf8(revisions().run(arguments).stdout).unwrap());
}

#[test]
fn a_gif_has_its_frames_at_its_size() {
    let bytes = revisions().run("render v1/part.obj --format gif --pixels 90x60 --frames 5").stdout;
    let frames: Vec<_> =
        gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(
        frames.iter().map(|it| (it.width, it.height, it.delay)).collect::<Vec<_>>(),
        [(90, 60, 5); 5]
    );
    assert!(frames[1].buffer.iter().any(|&index| Some(index) != frames[1].transparent));
}

#[test]
fn the_last_picture_is_not_passed_off_as_a_file_that_fails() {
    let folder = Folder::with(&[("s1.obj", &block([0.0; 3], [2.0; 3])), ("s2.obj", "f 1 2 3")]);
    let mut explorer = folder.open("s1.obj");
    let shown = screen(explorer.resize(200, 24).tap("n←"));
    assert!(shown.contains("This is still s1.obj, and not s2.obj"), "{shown}");
    assert!(!screen(explorer.tap("N")).contains("s2.obj"));
}

#[test]
fn a_list_is_stepped_in_natural_order_with_one_range_of_distances() {
    let [one, two, ten, truth] = [7.0, 4.5, 4.25, 4.0].map(|z| block([0.0; 3], [9.0, 9.0, z]));
    let files = [("s1.obj", &*one), ("s10.obj", &ten), ("s2.obj", &two), ("truth.obj", &truth)];
    let folder = Folder::with(&files);
    let shown = screen(folder.open("s1.obj s10.obj s2.obj --against truth.obj").tap("\nn"));
    assert!(shown.contains("2 of 3 s2.obj") && shown.contains(" max 0.5 "), "{shown}");
    assert!(shown.contains("-3             3") && !shown.contains("triangles"), "{shown}");
}

#[test]
fn escape_leads_back_from_the_largest_differences() {
    let folder = revisions();
    let mut explorer = folder.open("v2/part.obj --against v1/part.obj");
    let camera = |shown: String| ["camera x", "yaw", "pitch"].map(|label| figure(&shown, label));
    let before = camera(screen(&mut explorer));
    assert_ne!(camera(screen(explorer.tap("\t\t\t"))), before);
    assert_eq!(camera(screen(explorer.tap("\x1b"))), before);
}

#[test]
fn a_standard_view_keeps_the_spot_that_was_chosen() {
    let folder = revisions();
    let front = |arguments| figure(&screen(folder.open(arguments).tap("1")), "camera x");
    assert_eq!([front("v1/part.obj"), front("v1/part.obj --target 1,2,3")], [5.0, 1.0]);
}

#[test]
fn the_reference_does_not_show_through_faces_that_are_unchanged() {
    let folder = revisions();
    let flags = "--color-by file --plain --pixels 200x150";
    let alone = folder.png(&format!("v1/part.obj --against v1/part.obj --hide reference {flags}"));
    let both = folder.png(&format!("v1/part.obj --against v1/part.obj {flags}"));
    let differs =
        |(one, other): &(&image::Rgb<u8>, &image::Rgb<u8>)| one[2].abs_diff(other[2]) > 40;
    assert!(alone.pixels().zip(both.pixels()).filter(differs).count() < 30);
}
