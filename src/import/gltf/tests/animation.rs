//! Tests keyframes, morph targets and skins.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Mat4;

use super::*;
use crate::job::JobRunner;
use crate::view::{Evaluator, Stage, ViewState};

/// Two rotation keys: the identity, then a quarter turn about Z.
const QUARTER_TURN: [f32; 8] = [0., 0., 0., 1., 0., 0., FRAC_1_SQRT_2, FRAC_1_SQRT_2];

/// Adds an animation of one node, with keys at 1 and 3 seconds.
fn animated(mut file: File, node: usize, path: &str, how: &str, values: &[f32]) -> File {
    let width = match path {
        "weights" => 1,
        "rotation" => 4,
        _ => 3,
    };
    let (input, output) = (file.floats(1, &[1.0, 3.0]), file.floats(width, values));
    let clip = json!({
        "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        "samplers": [{"input": input, "output": output, "interpolation": how}],
    });
    file.with("", "animations", json!([clip]))
}

/// The second corner follows a joint at (0, 1, 0) that turns from 60 to 120 degrees;
/// the third follows it by half.
pub fn skinned() -> File {
    let mut file = File::of(&[0., 0., 0., 0., 2., 0., 1., 1., 0.]).with_attribute(
        "WEIGHTS_0",
        4,
        &[1., 0., 0., 0., 1., 0., 0., 0., 2., 2., 0., 0.],
    );
    let joints = file.bytes(4, &[0, 99, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|it| it.to_cols_array());
    let binds = file.floats(16, binds.as_flattened());
    let nodes = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"children": [2]},
        {"translation": [0, 1, 0]},
    ]);
    let file = (file.with("", "nodes", nodes))
        .with("", "skins", json!([{"joints": [1, 2], "inverseBindMatrices": binds}]))
        .with(&format!("{PRIMITIVE}/attributes"), "JOINTS_0", joints);
    animated(file, 2, "rotation", "LINEAR", &[0., 0., 0.5, 0.866_025_4, 0., 0., 0.866_025_4, 0.5])
}

#[test]
fn keys_are_joined_by_steps_lines_or_curves_and_loop() {
    let cubic = [9., 2., 4., -8., 6., 9.].map(|x| [x, 0., 0.]);
    for (how, values, quarter_way) in [
        ("STEP", &[2., 0., 0., 6., 0., 0.][..], 2.0),
        ("LINEAR", &[2., 0., 0., 6., 0., 0.], 3.0),
        // The Hermite spline gives (27 * 2 + 5 * 6) / 32 + 2 * (9 * 4 + 3 * 8) / 64.
        ("CUBICSPLINE", cubic.as_flattened(), 4.5),
    ] {
        let asset = animated(File::of(&TRIANGLE), 0, "translation", how, values).load();
        assert!(asset.is_animated());
        for (time, x) in [(0.5, 2.0), (1.5, quarter_way), (4.5, quarter_way)] {
            assert_near(&corners_at(&asset, time)[..1], &[[x, 0., 0.]]);
        }
    }
}

#[test]
fn a_turn_is_even_and_takes_the_short_way() {
    let mut turn = QUARTER_TURN;
    turn[4..].iter_mut().for_each(|component| *component = -*component);
    let file = File::of(&TRIANGLE).with("/nodes/0", "scale", json!([2, 2, 2]));
    let asset = animated(file, 0, "rotation", "LINEAR", &turn).load();
    assert_near(&corners_at(&asset, 1.0 + 2.0 / 3.0)[1..2], &[[3_f32.sqrt(), 1., 0.]]);
}

#[test]
fn morph_targets_add_up_by_weight() {
    let mut file = File::of(&TRIANGLE);
    let [up, out] = [[0., 4., 0.], [0., 0., 8.]].map(|shift| file.floats(3, &shift.repeat(3)));
    let file = (file.with(PRIMITIVE, "targets", json!([{"POSITION": up}, {"POSITION": out}])))
        .with("/meshes/0", "weights", json!([0.5, 0]));
    let still = file.load();
    assert!(!still.is_animated());
    assert_near(&corners_at(&still, 1.0)[..1], &[[0., 2., 0.]]);
    let asset = animated(file, 0, "weights", "LINEAR", &[1., 0., 0., 1.]).load();
    assert_near(&corners_at(&asset, 1.5)[..1], &[[0., 3., 2.]]);
}

#[test]
fn a_skin_follows_its_joints_alone_without_allocating() {
    let asset = skinned().load();
    assert_near(
        &Vec::from_iter(asset.vertices()),
        &[[0., 0., 0.], [-0.866, 1.5, 0.], [0.75, 1.433, 0.]],
    );
    let evaluator = Evaluator::new(Stage::new(asset.clone()), JobRunner::default());
    let mut state = ViewState::default();
    evaluator.pose(&state);
    state.time = 1.5;
    assert_eq!(allocation_counter::measure(|| drop(evaluator.pose(&state))).count_total, 0);
    assert_near(&corners_at(&asset, 2.0), &[[0., 0., 0.], [-1., 1., 0.], [0.5, 1.5, 0.]]);
}

#[test]
fn a_skin_still_plays_inside_a_scene_file() {
    let folder = tempfile::tempdir().unwrap();
    let text = "version = 1\n[[object]]\nmodel = 'a.glb'\n[[object]]\nmodel = 'a.glb'";
    std::fs::write(folder.path().join("a.glb"), skinned().glb()).unwrap();
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    let asset = testing::load(&Source::disk(folder.path().join("a.toml")));
    let corners = corners_at(&asset, 2.0);
    let directions = [0, 3].map(|first| (corners[first + 1] - corners[first]).normalize());
    assert_near(&directions, &[[-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.]; 2]);
}
