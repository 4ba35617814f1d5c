//! The whole screen, after scripted keys.

use cyclorama::internal::Headless;
use insta::assert_snapshot;

use crate::support::{Folder, explore, figure, screen};

#[test]
fn the_avenue_at_the_start_and_after_a_walk() {
    let mut headless = explore("avenue", 80, 24);
    assert_snapshot!("avenue_start", screen(&mut headless));
    assert_snapshot!("avenue_walked", screen(headless.tap(&"↑".repeat(40)).tap("→→→")));
}

#[test]
fn a_model_after_orbiting_and_with_the_help_open() {
    let folder = Folder::with_knot();
    let mut headless = folder.explore("knot.obj", 80, 24);
    assert_snapshot!("knot_orbited", screen(headless.tap("1→→↑")));
    assert_snapshot!("knot_help", screen(headless.tap("?")));
}

#[test]
fn keys_move_the_camera_by_exact_steps_and_zero_undoes_them() {
    let folder = Folder::with_scene("[camera]\neye = [0, 2, 0]\nspeed = 10");
    let mut headless = folder.explore("scene.toml", 100, 30);
    let start = screen(&mut headless);
    let moved = screen(headless.tap("↑↑dll⇞]"));
    assert_eq!(
        ["camera x", "y", "z", "yaw", "pitch", "roll"].map(|label| figure(&moved, label)),
        [0.5, 2.0, -1.0, 8.6, 3.0, 3.0]
    );
    assert_eq!(screen(headless.tap("0")), start);
}

#[test]
fn the_mouse_orbits_and_pans() {
    let folder = Folder::with_knot();
    let mut headless = folder.explore("knot.obj", 102, 30);
    let dragged =
        screen(headless.tap("1").press((10, 10), true).move_to((30, 10)).release((30, 10)));
    assert_eq!(figure(&dragged, "yaw"), 90.0);
    let panned = screen(headless.press((10, 10), false).move_to((10, 15)).release((10, 15)));
    assert_eq!(figure(&panned, "yaw"), 90.0);
    assert!(figure(&panned, "y") > figure(&dragged, "y"));
}

#[test]
fn the_sidebar_folds_away_and_every_size_is_survived() {
    let folder = Folder::with_knot();
    for path in ["avenue", &folder.path("knot.obj")] {
        let mut headless = Headless::start(&[path], 0, 0).unwrap();
        for keys in ["", "?", "i", "g↑", "g→?"] {
            headless.tap(keys);
            for (cols, rows) in [0, 1, 2, 3, 9, 23, 40]
                .into_iter()
                .flat_map(|cols| [0, 1, 2, 3, 5, 12].map(|rows| (cols, rows)))
            {
                assert_eq!(
                    headless.resize(cols, rows).buffer().content.len(),
                    usize::from(cols * rows)
                );
            }
        }
    }
    let mut headless = explore("avenue", 80, 24);
    assert!(screen(&mut headless).contains("pitch"));
    assert!(!screen(headless.resize(60, 24)).contains("pitch"));
    assert!(screen(headless.tap("i")).contains("pitch"));
}

#[test]
fn at_rest_there_is_nothing_to_do_and_nothing_to_send() {
    let mut headless = explore("avenue", 80, 24);
    headless.tap("↑→").buffer();
    assert!(!headless.is_busy());
    assert_eq!(headless.wait(5.0).frame(&mut |_| ()), b"");
}

#[test]
fn walking_into_something_solid_allocates_nothing() {
    let folder = Folder::with(&[("cube.obj", crate::support::CUBE)]);
    let mut headless = folder.explore("cube.obj", 100, 40);
    headless.tap("m");
    let keys = ["↑", "↓"].map(|key| key.repeat(5));
    let mut there_and_back = || {
        let strides = keys.iter().flat_map(|keys| [keys; 16]);
        strides.for_each(|keys| _ = headless.tap(keys).frame(&mut |_| ()));
    };
    there_and_back();
    there_and_back();
    assert_eq!(allocation_counter::measure(there_and_back).count_total, 0);
}

#[test]
fn frames_allocate_nothing() {
    let folder = Folder::with_knot();
    for path in ["avenue", &folder.path("knot.obj")] {
        for glyphs in ["ascii", "depth", "blocks"] {
            let mut headless =
                Headless::start(&[path, "--spin", "--glyphs", glyphs], 100, 30).unwrap();
            let mut whole_turn = || (0..24).for_each(|_| _ = headless.wait(0.5).frame(&mut |_| ()));
            whole_turn();
            assert_eq!(
                allocation_counter::measure(whole_turn).count_total,
                0,
                "{path} in {glyphs}"
            );
        }
    }
}
