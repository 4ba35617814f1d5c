//! Each model in the table of quirks gives its numbers, and looks like its clean twin.

use std::fs;

use serde_json::Value;

use crate::support::Folder;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quirks");

/// Checks the rows that state bounds and whose files have this extension, which are `count` in all.
fn check(extension: &str, count: usize) {
    let table = fs::read_to_string(format!("{FIXTURES}/EXPECTED.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows
        .filter(|row| row[0].to_lowercase().ends_with(extension) && !row[3].is_empty())
        .collect();
    assert_eq!(rows.len(), count);
    for row in rows {
        let [name, twin, triangles, min, max, _] = row[..] else { panic!("{row:?}") };
        let report: Value = serde_json::from_slice(&run("info --json", name)).unwrap();
        assert_eq!(report["triangles"].to_string(), triangles, "{name}");
        for (corner, stated) in [("min", min), ("max", max)] {
            for (axis, stated) in stated.split(' ').enumerate() {
                let found = report["bounds"][corner][axis].as_f64().unwrap();
                assert!((found - stated.parse::<f64>().unwrap()).abs() < 1e-4, "{name}: {report}");
            }
        }
        let warnings = report["warnings"].as_array().unwrap();
        assert_eq!(warnings.len(), usize::from(name == "missing_mtl.obj"), "{warnings:?}");
        assert_looks_alike(name, twin);
    }
}

fn assert_looks_alike(name: &str, twin: &str) {
    let [picture, clean] = [name, twin].map(|name| {
        let png = run("render --plain --format png --size 20x8", name);
        image::load_from_memory(&png).unwrap().into_rgb8().into_raw()
    });
    let lit = clean.iter().filter(|&&channel| channel > 16).count();
    let different = picture.iter().zip(&clean).filter(|(a, b)| a.abs_diff(**b) > 8).count();
    assert!(different < lit / 100, "{name}: {different} of {lit} channels differ");
}

fn run(arguments: &str, name: &str) -> Vec<u8> {
    let output =
        Folder::with(&[]).command(arguments).arg(format!("{FIXTURES}/{name}")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn obj() {
    check(".obj", 15);
}

#[test]
fn odd_huts_look_like_their_twins() {
    for (name, warnings) in [
        ("no_usemtl.obj", 0),
        ("blender_linear_kd.obj", 0),
        ("nan_ind_normals.obj", 1),
        ("joined_endsolid.stl", 0),
        ("nan_facet.stl", 1),
        ("decimal_comma.obj", 0),
        ("stale_folder.obj", 0),
        ("tga_texture.obj", 0),
        #[cfg(feature = "gltf")]
        ("webp_texture.glb", 0),
    ] {
        let report: Value = serde_json::from_slice(&run("info --json", name)).unwrap();
        assert_eq!(report["triangles"], 16, "{name}");
        assert_eq!(report["warnings"].as_array().unwrap().len(), warnings, "{report}");
        assert_looks_alike(name, &name.replace('.', ".clean."));
    }
}

#[test]
fn huts_of_lines_have_fifteen_segments_and_no_points() {
    for name in ["lines_only.obj", "edges_only.ply"] {
        let report: Value = serde_json::from_slice(&run("info --json", name)).unwrap();
        assert_eq!(["lines", "points", "parts"].map(|key| &report[key]), [15, 0, 1], "{name}");
        assert_eq!(report["size"], serde_json::json!([1.5, 1.75, 2.5]));
    }
    assert_looks_alike("lines_only.obj", "edges_only.ply");
}

#[test]
fn a_magics_hut_has_red_gables_and_blue_walls() {
    let png = run("render --plain --format png --size 20x8", "magics_colour.stl");
    let picture = image::load_from_memory(&png).unwrap().into_rgb8();
    let count = |own: usize| picture.pixels().filter(|it| it[own] / 2 > it[2 - own]).count();
    assert!(count(0) > 1000 && count(2) > count(0), "{} red, {} blue", count(0), count(2));
}

#[test]
fn a_group_statement_names_each_of_its_words() {
    for (flags, names) in [
        ("--hide wheel", &["car door"][..]),
        ("--only car", &["car wheel", "car door"]),
        ("--only car --hide door", &["car wheel"]),
    ] {
        let json = run(&format!("info --json {flags}"), "two_groups.obj");
        let report: Value = serde_json::from_slice(&json).unwrap();
        assert_eq!(report["part_names"], serde_json::json!(names), "{flags}");
        assert_eq!(report["triangles"], names.len(), "{flags}");
    }
}

#[test]
fn stl() {
    check(".stl", 5);
}

#[test]
fn ply() {
    check(".ply", 1);
}

#[test]
#[cfg(feature = "3mf")]
fn three_mf() {
    check(".3mf", 2);
}

#[test]
#[cfg(feature = "gltf")]
fn gltf() {
    check(".gltf", 2);
}
