//! Walking in models, and among solid objects.

use cyclorama::internal::Headless;

use crate::support::{CUBE, Folder, figure, find, screen};

/// A room from the origin to (8, 3, 20), whose faces look inwards.
const HALL: &str = "v 0 0 0\nv 8 0 0\nv 8 0 20\nv 0 0 20\nv 0 3 0\nv 8 3 0\nv 8 3 20\nv 0 3 20
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8";

fn explore(model: &str, arguments: &str) -> Headless {
    let folder = Folder::with(&[("model.obj", model)]);
    let path = folder.path("model.obj");
    let usual = [path.as_str(), "--glyphs", "ascii", "--colors", "none"];
    let arguments: Vec<&str> = usual.into_iter().chain(arguments.split_whitespace()).collect();
    Headless::start(&arguments, 80, 40).unwrap()
}

fn position(headless: &mut Headless) -> [f32; 3] {
    let screen = screen(headless);
    ["camera x", "y", "z"].map(|label| figure(&screen, label))
}

#[test]
fn m_stands_in_a_room_and_comes_round_to_the_same_orbit() {
    let mut headless = explore(HALL, "");
    let orbit = screen(headless.tap("→→5"));
    let inside = screen(headless.tap("m"));
    let [x, y, z] = position(&mut headless);
    assert!((1.0..7.0).contains(&x) && y == 1.5 && (1.0..19.0).contains(&z), "{inside}");
    assert_eq!([figure(&inside, "pitch"), figure(&inside, "fov")], [0.0, 80.0]);
    assert_eq!(position(&mut explore(HALL, "--mode walk")), [x, y, z]);
    assert_eq!(screen(headless.tap("↑↑m↑m")), orbit);
    headless.tap("mi").buffer();
    headless.tap("i").buffer();
    assert_eq!(screen(headless.tap("mm")), orbit);
}

#[test]
fn walls_stop_walking_and_not_flying() {
    let mut headless = explore(HALL, "--mode walk --eye 4,2.5,2");
    assert_eq!(position(headless.wait(1.0)), [4.0, 2.5, 2.0]);
    // The body's radius is a quarter of the eye's height.
    let [x, y, z] = position(headless.tap(&"↑".repeat(20)));
    assert!([x, y] == [4.0, 1.5] && (z - 0.375).abs() < 0.06 && !headless.is_busy(), "{x} {y} {z}");
    assert!(position(headless.tap("m↑↑↑↑↑"))[2] < 0.0);
}

#[test]
fn a_solid_part_is_walked_up_to_from_outside() {
    let mut headless = explore(CUBE, "--mode walk");
    let [x, y, z] = position(&mut headless);
    assert!(x == 10.0 && (1.0..10.0).contains(&y) && z > 30.0);
    assert!((position(headless.tap(&"↑".repeat(80)))[2] - (20.0 + y / 4.0)).abs() < 0.1);
}

#[test]
fn a_walk_in_next_to_nothing_moves_and_comes_to_rest() {
    let sheet = "v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 2 3 4";
    let upright = "v 0 0 0\nv 9 0 0\nv 9 9 0\nf 1 2 3";
    for model in [sheet, upright, "v 0 0 0\nv 1 2 3\nv 3 1 1", "v 1 1 1", "v 1 1 1\nf 1 1 1"] {
        let mut headless = explore(model, "");
        let before = position(headless.tap("m"));
        let after = position(headless.tap(&"↓".repeat(99)));
        assert!(after != before && after[1] == before[1] && !headless.is_busy(), "{model}");
    }
}

#[test]
fn the_map_shows_the_walls_round_the_walker() {
    let text = screen(&mut explore(HALL, "--mode walk --eye 2,1.5,3 --yaw 180"));
    let lines: Vec<&str> = text.lines().collect();
    let (column, row) = find(&text, ".v.").map(|(column, row)| (column + 1, row)).unwrap();
    let cell = |right: isize, down: isize| {
        lines[row.strict_add_signed(down)].as_bytes()[column.strict_add_signed(right)] as char
    };
    // 17 columns span ten heights of the eye, so a unit is 1.13 columns or 0.57 rows.
    assert_eq!([-3, -2, -1, 6, 7, 8].map(|right| cell(right, 0)), [' ', '#', '.', '.', '#', ' ']);
    assert_eq!([-2, -1, 1].map(|down| cell(0, down)), ['#', '.', '.'], "{text}");
}

#[test]
fn only_solid_objects_stop_a_walker_and_groups_and_models_pass_that_on() {
    let reached = |object: &str| {
        let folder = Folder::with_scene(&format!("[[object]]\nposition = [0, 2, -4]\n{object}"));
        folder.write("cube.obj", CUBE);
        folder.write("inner.toml", "version = 1\n[[object]]\nshape = 'box'\nsolid = true");
        position(folder.explore("scene.toml", 80, 40).tap(&"↑".repeat(32)))[2]
    };
    // The near face is at -2, and the body's radius 0.425.
    for solid in [
        "shape = 'box'\nsize = 4\nsolid = true",
        "model = 'cube.obj'\nsize = 4\nsolid = true",
        "model = 'inner.toml'\nsize = 4",
        "solid = true\ngroup = [{ shape = 'box', size = 4 }]",
    ] {
        assert!((reached(solid) + 1.575).abs() < 0.05, "{solid}");
    }
    assert_eq!(reached("shape = 'box'\nsize = 4"), -8.0);
    assert_eq!(reached("solid = true\ngroup = [{ shape = 'box', size = 4, solid = false }]"), -8.0);
}
