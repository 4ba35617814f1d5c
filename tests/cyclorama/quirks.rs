//! Each model in the table of quirks gives its numbers, and looks like its clean twin.

use std::fs;

use serde_json::Value;

use crate::support::Folder;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quirks");

/// Checks the rows whose files have this extension, which are `count` in all.
fn check(extension: &str, count: usize) {
    let table = fs::read_to_string(format!("{FIXTURES}/EXPECTED.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows
        .filter(|row| row[0].to_lowercase().ends_with(extension) && !row[1].is_empty())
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

        let [picture, clean] = [name, twin].map(|name| {
            let png = run("render --plain --format png --size 20x8", name);
            image::load_from_memory(&png).unwrap().into_rgb8().into_raw()
        });
        let lit = clean.iter().filter(|&&channel| channel > 16).count();
        let different = picture.iter().zip(&clean).filter(|(a, b)| a.abs_diff(**b) > 8).count();
        assert!(different < lit / 100, "{name}: {different} of {lit} channels differ");
    }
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
