//! Carousels, and the galleries made of them.

use cyclorama::internal::Headless;
use insta::assert_snapshot;

use crate::support::{Folder, explore, find, screen};

const BALL: &str = "version = 1\nobject = [{ shape = 'sphere', position = [0, 0, -3] }]";

fn rack() -> Folder {
    let folder = Folder::with_scene(
        "[carousel]\nitems = [{ art = 'a.txt' }, { art = 'a.txt', label = 'Second', opens = 'ball.toml' }, { preview = 'ball.toml' }]",
    );
    folder.write("a.txt", "/\\ 山川 e\u{301}\n\\/_x__|");
    folder.write("ball.toml", BALL);
    folder
}

#[track_caller]
fn assert_shows(headless: &mut Headless, text: &str) {
    let screen = screen(headless);
    assert!(screen.contains(text), "no {text} in\n{screen}");
}

#[test]
fn the_built_in_carousel_in_plain_ascii() {
    let picture = Folder::with(&[]).render("carousel --size 80x23");
    assert!(picture.is_ascii());
    assert_snapshot!("carousel", picture);
}

#[test]
fn selected_art_appears_as_written_wherever_it_fits() {
    let folder = rack();
    for size in ["11x5", "24x9", "79x24", "80x23", "161x46"] {
        let picture = folder.render(&format!("scene.toml --size {size}"));
        let (column, row) = find(&picture, "/\\ 山川 e\u{301}").expect(&picture);
        let below = picture.lines().nth(row + 1).unwrap();
        let mut starts = below.match_indices("\\/_x__|").map(|(at, _)| &below[..at]);
        assert!(starts.any(|it| unicode_width::UnicodeWidthStr::width(it) == column), "{picture}");
    }
}

#[test]
fn any_size_will_do_even_in_motion() {
    let folder = rack();
    let mut headless = folder.explore("scene.toml", 80, 24);
    for (cols, rows) in (0..50).flat_map(|cols| [0, 1, 3, 5, 6, 12].map(|rows| (cols, rows))) {
        headless.press((40, 0), true).move_to((30, 0)).release((30, 0)).wait(0.07);
        assert_eq!(screen(headless.resize(cols, rows)).lines().count() as u16, rows * cols.min(1));
    }
}

#[test]
fn browsing_goes_round_and_comes_to_rest() {
    let folder = rack();
    let mut headless = folder.explore("scene.toml", 80, 24);
    let start = screen(&mut headless);
    assert_shows(headless.tap("←"), "3 of 3");
    assert_eq!(screen(headless.tap("→")), start);
    assert!(!headless.is_busy());
}

#[test]
fn enter_opens_and_escape_returns_to_the_same_place() {
    let folder = rack();
    let mut headless = folder.explore("scene.toml", 80, 24);
    let before = screen(headless.tap("→"));
    assert!(!screen(headless.tap("\n")).contains("2 of 3"));
    assert_eq!(screen(headless.tap("\x1b")), before);
}

#[test]
fn a_click_selects_a_side_card_and_opens_the_selected_one() {
    let folder = rack();
    let mut headless = folder.explore("scene.toml", 80, 24);
    assert_shows(headless.press((64, 11), true).release((64, 11)), "2 of 3");
    assert!(headless.is_busy());
    headless.wait(1.0).press((40, 11), true).release((40, 11));
    assert!(!screen(&mut headless).contains("of 3"));
}

#[test]
fn a_folder_shows_what_can_be_opened_in_natural_order() {
    let folder =
        Folder::with(&[("b10.txt", "x"), ("B9.TXT", "x"), ("a.doc", "x"), (".a.txt", "x")]);
    std::fs::create_dir(folder.path("inner")).unwrap();
    folder.write("inner/ball.toml", BALL);
    let mut headless = folder.explore("", 80, 24);
    for (name, counter) in [("B9.TXT", "1 of 3"), ("b10.txt", "2 of 3"), ("inner/", "3 of 3")] {
        let screen = screen(&mut headless);
        assert!(screen.contains(counter) && screen.lines().any(|it| it.trim() == name), "{screen}");
        headless.tap("→");
    }
    assert_shows(headless.tap("←\n"), "1 of 1");
}

#[test]
fn a_preview_is_the_file_rendered_at_the_size_of_its_card() {
    let folder = Folder::with_knot();
    let gallery = folder.render(". --size 80x24");
    let faces: Vec<&str> = gallery
        .lines()
        .filter_map(|line| line.trim().strip_prefix('|')?.strip_suffix('|'))
        .collect();
    let alone =
        folder.render(&format!("knot.obj --plain --size {}x{}", faces[0].len(), faces.len()));
    assert!(faces.iter().map(|it| it.trim_end()).eq(alone.lines().map(str::trim_end)), "{gallery}");
    assert!(gallery.contains("6000 triangles"));
}

#[test]
fn a_broken_file_is_a_card_that_says_why() {
    let folder = Folder::with(&[("a.stl", ""), ("b.toml", BALL)]);
    assert!(folder.render("a.stl b.toml").contains("a.stl: the file is empty"));
}

#[test]
fn an_empty_folder_and_a_missing_file_are_errors() {
    let folder = Folder::with(&[("notes.doc", "x")]);
    for (paths, cause) in [(".", "no file in this folder"), ("avenue a.stl", "a.stl: no such file")]
    {
        let output = folder.run(paths);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}

#[test]
fn a_carousel_may_preview_itself() {
    let folder = Folder::with_scene("[carousel]\nitems = [{ preview = 'scene.toml' }]");
    assert_eq!(folder.render("scene.toml").matches("1 of 1").count(), 1);
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_steer_the_terminal() {
    let picture = Folder::with(&[("a\x1b[2J.txt", "x")]).render(".");
    assert!(picture.contains("a?[2J.txt") && !picture.contains('\x1b'));
}

#[test]
fn without_a_path_the_built_in_scenes_are_shown() {
    let folder = Folder::with(&[]);
    let piped = String::from_utf8(folder.bytes("")).unwrap();
    assert!(piped.contains("The avenue") && piped.contains(" 1 of "), "{piped}");
    assert_eq!(folder.bytes(""), piped.as_bytes());
}

#[test]
fn pages_stop_at_the_ends() {
    let mut headless = explore("carousel", 80, 24);
    assert_shows(headless.tap("⇟⇟"), "8 of 8");
    assert_shows(headless.tap("⇞⇞"), "1 of 8");
}
