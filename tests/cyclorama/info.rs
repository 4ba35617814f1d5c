//! `cyclorama info`.

use serde_json::{Value, json};

use crate::support::Folder;

/// A corner cut from a box of 0.3 by 0.4 by 1, far from zero: its slanted side has an area of
/// half the length of (0.4, 0.3, 0.12).
const CORNER: &str = "v 500000 0 0\nv 500000.3 0 0\nv 500000 0.4 0\nv 500000 0 1
f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn report(folder: &Folder, path: &str) -> Value {
    serde_json::from_slice(&folder.bytes(&format!("info {path} --json"))).unwrap()
}

#[test]
fn a_model_is_described_in_its_own_coordinates() {
    let text = Folder::with(&[("a.obj", CORNER)]).bytes("info a.obj --up z");
    insta::assert_snapshot!(String::from_utf8(text).unwrap(), @r"
    a.obj
      kind                model
      parts               1
      triangles           4
      size                0.3 x 0.4 x 1
      min                 500000, 0, 0
      max                 500000.3, 0.4, 1
      area                0.667099
      volume              0.02
      watertight          yes
      shells              1
    ");
}

#[test]
fn an_open_model_has_no_volume_and_its_warnings_hold_no_control_codes() {
    let text = format!("mtllib \x1b[2J\".mtl\nusemtl a\n{}", CORNER.replace("f 2 3 4\n", ""));
    let report = report(&Folder::with(&[("a.obj", &text)]), "a.obj");
    assert_eq!(report["bounds"], json!({"min": [500000.0, 0.0, 0.0], "max": [500000.3, 0.4, 1.0]}));
    let figures = ["volume", "watertight", "open_edges"].map(|key| report[key].clone());
    assert_eq!(figures, [json!(null), json!(false), json!(3)]);
    let warning = report["warnings"][0].as_str().unwrap();
    assert!(warning.contains("[2J") && !warning.contains('\x1b'), "{warning}");
}

#[test]
fn scenes_and_panoramas_have_the_same_keys() {
    let folder = Folder::with(&[("strip.txt", "/\\/\\")]);
    let (strip, scene) = (report(&folder, "strip.txt"), report(&folder, "arches"));
    assert_eq!(
        [&strip["kind"], &strip["bounds"], &scene["kind"]],
        [&json!("panorama"), &json!(null), &json!("scene")]
    );
    assert!(strip.as_object().unwrap().keys().eq(scene.as_object().unwrap().keys()));
}

#[test]
fn solids_that_touch_or_have_two_sides_get_their_volume() {
    let quirks = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quirks");
    // Two cubes of side 10 less a cavity of side 2; and a hut of 1.5 x 2.5 with a mean height of 1.375.
    for (name, volume, non_manifold_edges) in
        [("cavity_and_touching_box.stl", 1992.0, 1), ("two_sided.obj", 5.15625, 0)]
    {
        let output =
            Folder::with(&[]).command("info --json").arg(format!("{quirks}/{name}")).output();
        let report: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        assert!((report["volume"].as_f64().unwrap() - volume).abs() < 1e-9, "{report}");
        assert_eq!(report["flipped_faces"], 0);
        assert_eq!(report["non_manifold_edges"], non_manifold_edges);
        assert_eq!(report["watertight"], non_manifold_edges == 0);
    }
}
