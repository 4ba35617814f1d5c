//! The checks before printing: overhangs, walls, holes, faces, cuts and layers.

use std::f64::consts::TAU;

use serde_json::Value;

use crate::support::{Folder, block, screen};

/// A washer about the Y axis: 3.6 inside, 10 outside, and 2 high.
fn washer() -> String {
    let mut text = String::new();
    for step in 0..24 {
        let (sin, cos) = (f64::from(step) * TAU / 24.0).sin_cos();
        for (radius, y) in [(1.8, 0.0), (1.8, 2.0), (5.0, 2.0), (5.0, 0.0)] {
            text += &format!("v {} {y} {}\n", 20.0 + radius * cos, radius * sin);
        }
    }
    for (step, side) in (0..24).flat_map(|step| (0..4).map(move |side| (step, side))) {
        let vertex = |step: i32, side: i32| step % 24 * 4 + side % 4 + 1;
        text += &format!(
            "f {} {} {} {}\n",
            vertex(step, side),
            vertex(step + 1, side),
            vertex(step + 1, side + 1),
            vertex(step, side + 1)
        );
    }
    text
}

#[test]
fn two_keys_give_the_diameter_and_centre_of_a_hole() {
    let folder = Folder::with(&[("washer.obj", &washer())]);
    let shown = screen(folder.open("washer.obj").tap("x\t"));
    assert!(shown.contains("diameter 3.6  centre  x 20  y 2  z 0"), "{shown}");
}

#[test]
fn two_faces_give_their_angle_or_their_distance() {
    let folder = Folder::with(&[("block.obj", &block([0.0; 3], [7.0, 7.0, 7.0]))]);
    let corner = screen(folder.open("block.obj --view iso").tap("x↑↑↑↑\n↓↓↓↓↓↓←←←←←←←"));
    assert!(corner.contains("the faces meet at 90.0 degrees"), "{corner}");
    let sides = screen(folder.open("block.obj --view front").tap("x\n7")).to_owned();
    assert!(sides.contains("90.0 degrees"), "{sides}");
    let steps = block([0.0; 3], [5.0, 5.0, 1.0]) + &block([5.0, 0.0, 0.0], [10.0, 5.0, 3.5]);
    let folder = Folder::with(&[("steps.obj", &steps)]);
    let apart = screen(folder.open("steps.obj --view front").tap(&format!(
        "x{}\n{}",
        "←".repeat(12),
        "→".repeat(24)
    )));
    assert!(apart.contains("parallel faces 2.5"), "{apart}");
}

#[test]
fn marks_survive_another_revision() {
    let folder = Folder::with(&[
        ("a.obj", &block([0.0; 3], [7.0; 3])),
        ("b.obj", &block([0.0; 3], [7.0, 7.0, 9.0])),
    ]);
    assert!(
        screen(folder.open("a.obj --view front --ortho").tap("x\nn")).contains("parallel faces 2 ")
    );
}

#[test]
fn the_thinnest_wall_is_found() {
    let text = block([0.0; 3], [10.0; 3]) + &block([20.0, 0.0, 0.0], [20.4, 10.0, 10.0]);
    let folder = Folder::with(&[("fin.obj", &text)]);
    let report: Value =
        serde_json::from_slice(&folder.run("info fin.obj --json --min-wall 0.1").stdout).unwrap();
    assert_eq!(report["thinnest"]["thickness"], 0.4);
    assert!(report["thinnest"]["position"][0].as_f64().unwrap() >= 20.0);
    assert!(
        screen(folder.open("fin.obj --color-by thickness").tap("\t")).contains("thickness 0.4 ")
    );
}

#[test]
fn an_overhang_is_red_unless_it_lies_on_the_bed() {
    let table =
        block([4.0, 0.0, 4.0], [6.0, 5.0, 6.0]) + &block([0.0, 5.0, 0.0], [10.0, 6.0, 10.0]);
    let folder = Folder::with(&[("table.obj", &table)]);
    let red_pixels = |up: &str| {
        let image = folder.png(&format!(
            "table.obj --color-by overhang --view bottom --up={up} --plain --pixels 100x100"
        ));
        let is_red = |pixel: &image::Rgb<u8>| u16::from(pixel[0]) > u16::from(pixel[1]) * 2 + 20;
        (image.pixels().filter(|it| is_red(it)).count() > 2000, is_red(image.get_pixel(50, 50)))
    };
    assert_eq!([red_pixels("y"), red_pixels("-y")], [(true, false), (false, false)]);
}

#[test]
fn a_cut_keeps_a_view_that_was_chosen() {
    let folder = Folder::with(&[("washer.obj", &washer())]);
    let aim = |arguments: &str, keys: &str| {
        let shown = screen(folder.open(arguments).resize(200, 30).tap(keys).tap("r"));
        let mut words = shown.split_whitespace().skip_while(|word| *word != "--yaw");
        words.nth(1).unwrap().parse::<f32>().unwrap().round()
    };
    assert_eq!(aim("washer.obj", "1/"), 0.0);
    assert_eq!(aim("washer.obj --view front", "/"), 0.0);
    assert!((-90.0..-45.0).contains(&aim("washer.obj --section x=20", "")));
}

#[test]
fn a_print_is_cut_layer_by_layer() {
    let layer = |z: i32| {
        format!(";LAYER_CHANGE\nG1 Z{}\nG1 X9 E1\nG1 Y9 E1\nG1 X0 Y0 E1\n", f64::from(z) / 4.0)
    };
    let folder = Folder::with(&[(
        "job.gcode",
        &("M83\n".to_owned() + &(1..=9).map(layer).collect::<String>()),
    )]);
    let mut explorer = folder.open("job.gcode");
    assert!(screen(explorer.tap("/")).contains("z = 1.25  layer 5 of 9"));
    assert!(screen(explorer.tap(".")).contains("z = 1.5  layer 6 of 9"));
    assert!(screen(explorer.tap("<")).contains("layer 1 of 9"));
}

#[test]
fn a_speck_on_a_thick_part_is_no_wall_but_a_fin_or_a_pin_is() {
    let thinnest = |min, max| {
        let text = block([0.0; 3], [50.0; 3]) + &block(min, max);
        let output = Folder::with(&[("part.obj", &text)]).run("info part.obj --json --min-wall 1");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        (report["thinnest"]["thickness"].as_f64().unwrap() * 100.0).round() / 100.0
    };
    assert_eq!(thinnest([20.0, 50.0, 20.0], [30.0, 50.03, 20.01]), 10.0);
    assert_eq!(thinnest([20.0, 50.0, 20.0], [30.0, 52.0, 20.01]), 0.01);
    assert_eq!(thinnest([20.0, 50.0, 20.0], [20.02, 52.0, 20.02]), 0.02);
}

#[test]
fn a_face_gives_its_angle_while_the_crosshair_snaps_to_its_corner() {
    let folder = Folder::with(&[("washer.obj", &washer())]);
    let mut explorer = folder.open("washer.obj --view front");
    explorer.tap("x→→→→→→→→\n7");
    let screens: Vec<String> = (0..9).map(|_| screen(explorer.tap("→"))).collect();
    let snapped: Vec<_> = screens.iter().filter(|it| it.contains("vertex of")).collect();
    assert!(snapped.iter().any(|it| it.contains("90.0 degrees")), "{snapped:?}");
}

#[test]
fn a_long_reading_is_not_cut_off() {
    let fin = block([-1111.111, -2222.222, -3333.333], [-1110.711, -2212.222, -3323.333]);
    let folder = Folder::with(&[("fin.obj", &fin)]);
    let shown = screen(folder.open("fin.obj --color-by thickness").tap("\t"));
    assert!(shown.lines().nth(1).unwrap().contains(" z -33"), "{shown}");
}

#[test]
fn a_card_gives_the_size_that_info_does() {
    let job = "M83\nG1 Z0.2\nG1 X9 E1\nG1 Y7 E1\nG1 Z1.2\nG1 X0 E1\nG0 X100 Z50\n";
    let shown = screen(&mut Folder::with(&[("jobs/job.gcode", job)]).open("jobs"));
    assert!(shown.contains("9 x 7 x 1 mm"), "{shown}");
}
