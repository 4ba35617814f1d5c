//! The keys and types of the JSON that the program writes.

use serde_json::{Value, json};

use crate::support::{Folder, assert_includes};

#[test]
fn info_describes_a_closed_model() {
    let expected = json!({
        "title": "model.obj", "kind": "model",
        "parts": 1, "part_names": ["solid"], "triangles": 4, "points": 0,
        "bounds": {"min": [0.0, 0.0, 0.0], "max": [3.0, 4.0, 6.0]}, "size": [3.0, 4.0, 6.0],
        "area": 27.0 + 261_f64.sqrt(), "volume": 12.0, "watertight": true, "shells": 1,
        "open_edges": 0, "non_manifold_edges": 0, "flipped_faces": 0, "warnings": [],
    });
    assert_includes(&Folder::new().info("model.obj --only solid"), &expected, "info");
}

#[test]
fn info_counts_flaws_and_points() {
    let folder = Folder::new();
    let vertices = "v 0 0 0\nv 3 0 0\nv 0 4 0\nv 0 0 6\nv 1 -2 -2\n";
    let fin =
        json!({"open_edges": 6, "non_manifold_edges": 1, "watertight": false, "volume": null});
    for (faces, expected) in [
        ("f 1 2 3\nf 1 2 4\nf 1 2 5\n", fin),
        ("f 1 2 3\nf 1 2 4\nf 1 4 3\nf 2 3 4\n", json!({"flipped_faces": 1, "volume": 12.0})),
        ("", json!({"kind": "model", "points": 5, "triangles": 0})),
    ] {
        folder.write("other.obj", format!("{vertices}{faces}"));
        assert_includes(&folder.info("other.obj"), &expected, faces);
    }
}

#[test]
fn info_gives_every_key_for_a_panorama() {
    let expected = json!({
        "title": "art.txt", "kind": "panorama",
        "parts": 0, "part_names": [], "triangles": 0, "points": 0, "bounds": null, "size": null,
        "area": 0.0, "volume": null, "watertight": false, "shells": 0,
        "open_edges": 0, "non_manifold_edges": 0, "flipped_faces": 0, "warnings": [],
    });
    assert_includes(&Folder::new().info("art.txt"), &expected, "info");
}

#[test]
fn info_lists_warnings_as_strings_even_when_quiet() {
    let report = Folder::new().info("warns.obj --quiet");
    assert!(report["warnings"][0].as_str().unwrap().contains("absent.mtl"), "{report}");
}

#[test]
fn a_cast_is_a_header_and_an_event_for_each_frame() {
    let folder = Folder::new();
    for (flag, frames) in [("--frames 3", 3), ("", 240)] {
        let cast = folder.text(&format!("render model.obj --format cast --size 8x4 {flag}"));
        let lines: Vec<Value> = cast.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let header =
            json!({"version": 2, "width": 8, "height": 4, "duration": frames as f64 / 20.0});
        assert_includes(&lines[0], &header, "header");
        assert_eq!(lines.len(), 1 + frames);
        assert!(lines[2][0] == 0.05 && lines[2][1] == "o" && lines[2][2].is_string());
    }
}
