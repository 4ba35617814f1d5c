//! Measuring, cutting, flaws, parts, and keeping a view.

use cyclorama::internal::Headless;
use insta::assert_snapshot;

use crate::support::{CUBE, Folder, figure, find, screen};

/// A cube from 0 to 20 and another between these ends, which is wound inwards if they are reversed.
fn boxes(second: [f32; 2], names: [&str; 2]) -> String {
    let solid = |name: &str, [low, high]: [f32; 2]| {
        let corner = |index: &str| {
            let line = CUBE.lines().nth(index.parse::<usize>().unwrap() - 1).unwrap();
            let value = |word| if word == "0" { low } else { high }.to_string();
            format!("vertex {}\n", line.split(' ').skip(1).map(value).collect::<Vec<_>>().join(" "))
        };
        let facets = CUBE.lines().filter_map(|line| line.strip_prefix("f ")).flat_map(|quad| {
            let quad: Vec<&str> = quad.split(' ').collect();
            [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|at| corner(quad[at])).concat())
        });
        let facet =
            |corners| format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n");
        format!("solid {name}\n{}endsolid\n", facets.map(facet).collect::<String>())
    };
    solid(names[0], [0.0, 20.0]) + &solid(names[1], second)
}

fn explore(name: &str, text: &str) -> Headless {
    Folder::with(&[(name, text)]).explore(name, 80, 24)
}

/// The line starts with these words, however they are spaced.
#[track_caller]
fn assert_reads(headless: &mut Headless, row: usize, words: &str) {
    let text = screen(headless);
    let shown = text.lines().nth(row).unwrap().split_whitespace();
    assert!(shown.take(words.split(' ').count()).eq(words.split(' ')), "{text}");
}

#[test]
fn the_sidebar_says_what_a_model_is() {
    let text = screen(&mut explore("cube.obj", CUBE));
    let figures = ["size x", "parts", "area", "volume"].map(|label| figure(&text, label));
    assert_eq!(figures, [20.0, 1.0, 2400.0, 8000.0]);
    assert!(text.contains("watertight      yes"), "{text}");
}

#[test]
fn an_edge_of_a_cube_measures_twenty_by_keys_and_by_mouse() {
    // From the front it is 42 columns by 21 rows, around column 29 and row 11.
    let mut headless = explore("cube.obj", CUBE);
    headless.tap("1x");
    assert_reads(&mut headless, 0, "x 10.236 y 10 z 20 on cube");
    headless.tap(&"←".repeat(20)).tap(&"↓".repeat(10));
    assert_reads(&mut headless, 0, "x 0 y 0 z 20 vertex of cube");
    headless.tap("\n").tap(&"→".repeat(39)).tap("\n");
    assert_reads(&mut headless, 1, "distance 20 dx 20 dy 0 dz 0");
    assert_snapshot!("measured", screen(&mut headless));

    headless.tap("\x1b");
    for at in [(9, 21), (48, 1)] {
        headless.press(at, true).release(at);
    }
    // The readings have moved out from under the crosshair.
    assert_reads(&mut headless, 18, "distance 28.284 dx 20 dy 20 dz 0");
}

#[test]
fn a_picked_spot_becomes_the_orbits_centre() {
    let mut headless = explore("cube.obj", CUBE);
    headless.tap("1x").tap(&"←".repeat(20)).tap(&"↓".repeat(10)).tap("oaaaaassss");
    assert_reads(&mut headless, 0, "x 0 y 0 z 20 vertex");
}

#[test]
fn a_cut_moves_by_round_steps_and_shows_the_thickness_of_a_wall() {
    let folder = Folder::with(&[("a.stl", &boxes([16.0, 4.0], ["box", "box"]))]);
    let mut headless = folder.explore("a.stl", 80, 24);
    assert_reads(headless.tap("///"), 0, "cut z = 10");
    assert_reads(headless.tap("..<"), 0, "cut z = 10.95");
    assert!(!screen(headless.tap("\x1b")).contains("cut z"));

    let picture = folder.png("a.stl --section z=10 --view top --ortho --plain --size 40x20");
    let row = (0..picture.width()).map(|x| picture.get_pixel(x, picture.height() / 2).0);
    let is_cap: Vec<bool> = row.map(|[red, _, blue]| red > blue.saturating_add(100)).collect();
    let runs: Vec<usize> = is_cap.chunk_by(|a, b| a == b).map(<[bool]>::len).collect();
    // Wall, hollow and wall are 4, 12 and 4 of the 20 that fill 92% of 480 pixels.
    assert_eq!(runs.len(), 5, "{runs:?}");
    assert!(
        runs[1..4].iter().zip([88, 265, 88]).all(|(run, due)| run.abs_diff(due) <= 2),
        "{runs:?}"
    );
}

#[test]
fn a_wall_is_measured_squarely_between_the_edges_of_a_cut() {
    let folder = Folder::with(&[("a.stl", &boxes([17.0, 3.0], ["box", "box"]))]);
    for view in ["--view top --ortho", "--yaw 12 --pitch -70"] {
        let arguments = format!("{} --section z=9 {view}", folder.path("a.stl"));
        let mut headless =
            Headless::start(&arguments.split(' ').collect::<Vec<_>>(), 80, 24).unwrap();
        headless.tap("x");
        for edge in [" x 3  y", " x 0  y"] {
            let is_there = |text: String| text.contains(edge) && text.contains("edge of cut face");
            assert!((0..40).any(|_| is_there(screen(headless.tap("←")))), "{view}");
            headless.tap("←\n");
        }
        assert_reads(&mut headless, 2, "distance 3 dx -3 dy 0 dz 0");
    }
}

#[test]
fn without_colour_a_cut_face_is_heavier_than_all_else() {
    let folder = Folder::with(&[("a.stl", &boxes([16.0, 4.0], ["box", "box"]))]);
    assert_snapshot!(folder.render("a.stl --section z=10 --plain --size 50x20"));
}

#[test]
fn hidden_parts_are_mentioned_until_esc_shows_them() {
    let mut headless = explore("a.stl", &boxes([30.0, 40.0], ["base", "lid"]));
    assert_reads(headless.tap("p \x1b"), 0, "parts shown 1 of 2");
    assert_eq!(figure(&screen(headless.tap("\x1b")), "volume"), 9000.0);
}

#[test]
fn flaws_are_counted_and_visited() {
    let open = CUBE.replace("f 8 5 1 4\n", "");
    let mut headless = explore("open.obj", &open);
    assert_reads(headless.tap("e"), 0, "4 open edges");
    assert_reads(headless.tap("\t"), 1, "spot 1 of 1 x 0 y 10 z 10");
    assert!(figure(&screen(&mut headless), "camera x") < 0.0);

    let flipped = CUBE.replace("f 8 5 1 4", "f 4 1 5 8");
    assert_reads(explore("a.obj", &flipped).tap("e"), 0, "2 flipped faces");
    assert_reads(explore("a.obj", CUBE).tap("e"), 0, "flaws none");
}

#[test]
fn parts_are_hidden_and_isolated_by_keys_mouse_and_flags() {
    let folder = Folder::with(&[("a.stl", &boxes([30.0, 40.0], ["base", "lid"]))]);
    let volume = |headless: &mut Headless| figure(&screen(headless), "volume");
    let mut headless = folder.explore("a.stl", 80, 24);
    assert_eq!(volume(&mut headless), 9000.0);
    assert_eq!(volume(headless.tap("p p")), 1000.0);
    assert_eq!(volume(headless.tap("p\np")), 8000.0);
    assert_eq!(volume(headless.tap("p\np")), 9000.0);

    let (column, row) = find(&screen(headless.tap("p")), "[x] lid").unwrap();
    let at = (column as u16, row as u16);
    headless.press(at, true).release(at).press(at, true).release(at);
    assert!(screen(&mut headless).contains("[ ] lid"));

    assert_eq!(folder.render("a.stl --hide lid"), folder.render("a.stl --only base"));
    assert_ne!(folder.render("a.stl --hide lid"), folder.render("a.stl"));
    let error = String::from_utf8(folder.run("render a.stl --hide top").stderr).unwrap();
    assert!(error.contains("no part is called top; it has base, lid"), "{error}");
}

#[test]
fn a_click_on_a_hint_presses_its_key() {
    let mut headless = explore("cube.obj", CUBE);
    let (column, row) = find(&screen(&mut headless), "/ cut").unwrap();
    headless.press((column as u16, row as u16), true);
    assert_reads(&mut headless, 0, "cut x = 10");
}

#[test]
fn the_shown_command_draws_the_same_picture() {
    let folder = Folder::with(&[("a.stl", &boxes([30.0, 40.0], ["base", "lid"]))]);
    let model = folder.path("a.stl");
    let cases = [
        (&*model, "→→↑+wd]"),
        (&model, "5→++"),
        (&model, "p p/"),
        (&model, "m→↑"),
        ("avenue", "↑↑→⇞"),
    ];
    for (path, keys) in cases {
        let arguments = [path, "--glyphs", "ascii", "--colors", "none", "--plain"];
        let mut headless = Headless::start(&arguments, 70, 31).unwrap();
        let shown = screen(headless.tap(keys));
        let with_command = screen(headless.tap("r"));
        let (_, row) = find(&with_command, "cyclorama render").unwrap();
        let lines: Vec<&str> = with_command.lines().take(30).skip(row).collect();
        let command = lines.join(" ").replace('\\', "");
        let drawn = folder.render(command.trim_start_matches("cyclorama render"));

        // The first lines may hold readings, and a rounded figure may tip a glyph.
        let cells = |text: &str| -> Vec<char> {
            let lines = text.lines().take(30).skip(2);
            lines.flat_map(|line| format!("{line:70}").chars().collect::<Vec<_>>()).collect()
        };
        let differing = cells(&shown).iter().zip(cells(&drawn)).filter(|(a, b)| *a != b).count();
        let inked = cells(&shown).iter().filter(|cell| **cell != ' ').count();
        assert!(inked > 50 && differing * 50 <= inked, "{command}\n{shown}\n{drawn}");
    }
}

#[test]
fn every_tool_survives_every_size() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    for (cols, rows) in [(0, 0), (1, 1), (3, 5), (23, 2), (30, 12)] {
        let mut headless = folder.explore("cube.obj", cols, rows);
        for key in "x\n→\no/.e\trp↓ \n \x1b\x1b\x1bm↑".chars() {
            headless.tap(&key.to_string()).press((0, 0), true).release((0, 0));
            assert_eq!(headless.buffer().content.len(), usize::from(cols * rows));
        }
    }
}
