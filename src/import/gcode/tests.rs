use glam::Vec3;

use crate::asset::Asset;
use crate::geometry::{Bounds, Field};
use crate::import::testing::{as_saved, error, load, memory, segments, survives_damage, try_load};

const PRINT: &str = ";FLAVOR:Marlin\nM82\nG28\nPRINT_START BED=60\nM203 X500 Y500\nG1 X1 Y20 Z0.3 F6000\nG1 Y200 E15\nG92 E0\n\
;LAYER:0\n;TYPE:WALL-OUTER\nG0 X100 Y100 Z0.2\nG1 X110 E1 F1200\nG1 Y110 E2\nG1 E1.5\n\
;LAYER:1\n;TYPE:FILL\nT1\nG0 X100 Y100 Z0.4\nG1 E2\nG1 X110 Y110 E3 F2400\nG91\nG1 Z10 E-1\n";

fn program(text: &str) -> Asset {
    load(&memory("job.gcode", text))
}

fn extent(asset: &Asset) -> Bounds {
    asset.objects[0].content.geometry().unwrap().as_modelled().bounds()
}

#[track_caller]
fn assert_extent(text: &str, min: [f32; 3], max: [f32; 3]) {
    let found = extent(&program(text));
    assert!(
        found.min.abs_diff_eq(min.into(), 0.011) && found.max.abs_diff_eq(max.into(), 0.011),
        "{found:?}"
    );
}

fn field<'a>(asset: &'a Asset, name: &str) -> &'a Field {
    asset.objects[0]
        .content
        .geometry()
        .unwrap()
        .fields()
        .all()
        .iter()
        .find(|it| it.is_called(name))
        .unwrap()
}

#[test]
fn a_print_is_bounded_by_what_it_extrudes_and_framed_without_its_priming_line() {
    assert_extent(PRINT, [1.0, 20.0, 0.2], [110.0, 200.0, 0.4]);
    let asset = program(PRINT);
    assert!(asset.bulk.unwrap().min.x > 80.0);
    assert_eq!(asset.toolpath.as_ref().unwrap().layers, [0.2, 0.4]);
    assert!(asset.objects[1].starts_hidden);
    assert!(
        segments(&asset).contains(&[Vec3::new(110.0, 110.0, 0.4), Vec3::new(110.0, 110.0, 10.4)])
    );
}

#[test]
fn feature_layer_speed_and_tool_are_fields() {
    let asset = program(PRINT);
    let features: Vec<_> =
        field(&asset, "feature").labels.iter().filter_map(|it| it.meaning.as_deref()).collect();
    assert_eq!(features, ["other", "WALL-OUTER", "FILL"]);
    assert_eq!(
        ["layer", "speed", "tool"].map(|name| field(&asset, name).range),
        [[0.0, 2.0], [20.0, 100.0], [0.0, 1.0]]
    );
}

#[test]
fn layers_are_found_without_comments_and_a_hop_is_none() {
    let text = "M83\nG1 Z0.3\nG1 X9 E1\nG1 Z0.2\nG1 Y9 E1\nG1 Z1\nG1 X0\nG1 Z0.2\nG1 Y0 E1\nG1 Z0.4\nG1 X9 E1\n";
    assert_eq!(program(text).toolpath.as_ref().unwrap().layers, [0.2, 0.4]);
}

#[test]
fn relative_moves_inches_and_g92_are_followed() {
    assert_extent("G20\nG91\nG1 X1\nY2\n", [0.0; 3], [25.4, 50.8, 0.0]);
    assert_extent("G0 X10\nG92 X0\nN5 g1x5(a note)y-2,5*71\n", [10.0, -2.5, 0.0], [15.0, 0.0, 0.0]);
    assert_extent("M83\nG1X3E1\nG1X6E1\nG1X9E-1\n", [0.0; 3], [6.0, 0.0, 0.0]);
}

#[test]
fn arcs_turn_the_right_way_in_each_plane() {
    assert_extent("G2 X10 I5\n", [0.0; 3], [10.0, 5.0, 0.0]);
    assert_extent("G3 X10 R5\n", [0.0, -5.0, 0.0], [10.0, 0.0, 0.0]);
    assert_extent("G2 X5 Y5 R-5\n", [-5.0, 0.0, 0.0], [5.0, 10.0, 0.0]);
    assert_extent("G3 I5 Z-2\n", [0.0, -5.0, -2.0], [10.0, 5.0, 0.0]);
    assert_extent("G18 G2 X10 I5\n", [0.0, 0.0, -5.0], [10.0, 0.0, 0.0]);
}

#[test]
fn a_drilling_cycle_cuts_each_hole() {
    assert_extent("G0 Z9\nG81 X1 Y2 R1 Z-4\nX7\nG80\nG0 X50\n", [1.0, 2.0, -4.0], [7.0, 2.0, 1.0]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let (_, warnings) = try_load(&memory("job.nc", "G1 X1\nG1 Y{depth}\nG1 X[#1+2]\n")).unwrap();
    assert_eq!(warnings, ["job.nc:2: left out 2 moves with a variable or a typing error"]);
    assert!(
        error(&memory("job.gcode", "G28\nG0 X5\n")).ends_with("no move in it extrudes or cuts")
    );
    assert!(error(&memory("job.gcode", "G1 X99999999999\n")).contains("limit"));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_print() {
    for bytes in as_saved(PRINT) {
        let asset = load(&memory("job.gcode", bytes));
        assert_eq!(
            (extent(&asset), asset.toolpath),
            (extent(&program(PRINT)), program(PRINT).toolpath)
        );
    }
}

#[test]
fn damage_causes_no_panic() {
    survives_damage(
        "job.gcode",
        format!("{PRINT}G2 X5 Y5 I2 J3 E1\nG3 X1 R4 P2\nG81 X1 R1 Z-1\n").as_bytes(),
    );
}
