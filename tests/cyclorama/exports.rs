//! SVG pictures and asciicast recordings.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Folder;

const WEDGE: &str = "v 0 0 0\nv 4 0 0\nv 0 1 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// `text` alone in the middle of the picture.
fn label(text: &str) -> Folder {
    Folder::with_scene(&format!(
        "[[object]]\nlabel = \"{text}\"\nposition = [0, 1.7, -5]\ncolor = 'red'"
    ))
}

#[test]
fn an_svg_holds_each_symbol_as_text_in_the_middle_of_its_cells() {
    let folder = label("<a>& 山e\u{301}]]>");
    let svg = folder.render("scene.toml --size 11x1 --format svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let spans = document.descendants().filter(|node| node.has_tag_name("tspan"));
    let spans: Vec<_> = spans
        .map(|span| format!("{}@{}", span.text().unwrap(), span.attribute("x").unwrap()))
        .collect();
    assert_eq!(spans.join(","), "<@6,a@18,>@30,&@42, @54,山@72,e\u{301}@90,]@102,]@114,>@126");
    assert_eq!(document.root_element().attribute("viewBox"), Some("0 0 132 24"));

    folder.bytes("render scene.toml --size 11x1 -o out.SVG");
    assert_eq!(std::fs::read_to_string(folder.path("out.SVG")).unwrap(), svg);
}

#[test]
fn blocks_and_braille_are_shapes_in_an_svg_and_a_png() {
    let folder = label("▀▀▀▏⠁");
    let svg = folder.render("scene.toml --size 5x1 --format svg");
    assert!(svg.contains(r##"<path fill="#ff0000" d="M0 0h24v12h-24zM24 0h1v24h-1z"/>"##), "{svg}");
    assert!(svg.contains(r##"<path stroke="#ff0000" d="M51 3h0"/>"##) && !svg.contains("<text"));

    let png = folder.png("scene.toml --size 5x1");
    assert!((0..36).all(|x| (0..24).all(|y| png[(x, y)][0] == if y < 12 { 255 } else { 0 })));
    assert_eq!([36, 37, 38].map(|x| png[(x, 20)][0]), [255, 128, 0]);
}

/// Each cell's text, background, and foreground where that shows.
fn cells(terminal: &vt100::Parser) -> Vec<(String, vt100::Color, Option<vt100::Color>)> {
    let cell = |row, col| {
        let cell = terminal.screen().cell(row, col).unwrap();
        let text = cell.contents().trim();
        let background = if cell.is_wide_continuation() { <_>::default() } else { cell.bgcolor() };
        (text.to_owned(), background, (!text.is_empty()).then(|| cell.fgcolor()))
    };
    (0..16).flat_map(|row| (0..48).map(move |col| (row, col))).map(|(y, x)| cell(y, x)).collect()
}

/// Plays a cast, whose frames must be the stills that `still_flags` give. Returns the events' sizes.
fn replay(folder: &Folder, path: &str, flags: &str, still_flags: &[&str]) -> Vec<usize> {
    let count = still_flags.len();
    let cast =
        folder.render(&format!("{path} --size 48x16 --format cast --frames {count} {flags}"));
    let (header, events) = cast.split_once('\n').unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(header).unwrap(),
        json!({ "version": 2, "width": 48, "height": 16, "duration": count as f64 / 20.0 })
    );
    assert_eq!(events.lines().count(), count);

    let terminal = || vt100::Parser::new(16.try_into().unwrap(), 48.try_into().unwrap(), 0);
    let (mut player, mut sizes) = (terminal(), Vec::new());
    for (index, (event, flags)) in events.lines().zip(still_flags).enumerate() {
        let (time, code, data): (f64, String, String) = serde_json::from_str(event).unwrap();
        assert_eq!((time, &*code), (index as f64 / 20.0, "o"));
        player.process(data.as_bytes());
        let ansi = folder.render(&format!("{path} --size 48x16 --format ansi {flags}"));
        let mut still = terminal();
        still.process(ansi.trim_end_matches('\n').replace('\n', "\r\n").as_bytes());
        assert!(cells(&player) == cells(&still), "{flags}:\n{}", player.screen().contents());
        sizes.push(data.len());
    }
    assert!(!player.screen().hide_cursor());
    sizes
}

#[test]
fn a_cast_of_a_still_model_is_one_whole_turn() {
    let stills = ["--spin", "--spin --time 3", "--spin --time 6", "--spin --time 9"];
    replay(&Folder::with(&[("wedge.obj", WEDGE)]), "wedge.obj", "", &stills);
}

#[test]
fn a_cast_follows_spin_from_its_time_and_writes_only_what_changes() {
    let folder = Folder::with_scene(
        "[sky]\n[ground]\n[[object]]\nposition = [0, 1.7, -6]\nspin = [0, 0, 110]
        group = [{ label = '山川e\u{301}', position = [1.3, 0, 0] }]",
    );
    let stills = ["--time 2", "--time 2.05", "--time 2.1", "--time 2.15", "--time 2.2"];
    let sizes = replay(&folder, "scene.toml", "--time 2", &stills);
    assert!((1..sizes[0]).contains(&sizes[1..].iter().sum()), "{sizes:?}");
}

#[test]
fn a_cast_follows_rigs() {
    let stills = ["--time 0.5", "--time 0.55", "--time 0.6"];
    assert!(replay(&Folder::with(&[]), "ragdoll", "--time 0.5", &stills)[1] > 0);
}

#[test]
fn frames_out_of_place_or_range_are_bad_usage() {
    for (flags, cause) in [
        ("--frames 3", "--format cast"),
        ("--frames 3 -o a.svg", "--format cast"),
        ("--frames 0 -o a.cast", "72000"),
        ("--frames 72001 -o a.cast", "72000"),
    ] {
        let output = Folder::with(&[]).run(&format!("render avenue {flags}"));
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{flags}");
    }
}

#[test]
fn a_long_cast_ends_quietly_when_its_reader_leaves() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("render skyline --format cast --frames 72000");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(header.contains("3600") && output.status.success() && output.stderr.is_empty());
}

#[test]
fn ansi_returns_to_the_default_colours_only_by_a_full_reset() {
    let text = Folder::with_knot().render("knot.obj --format ansi --colors 16 --glyphs blocks");
    let codes = text.split("\x1b[").skip(1).flat_map(|it| it.split('m').next().unwrap().split(';'));
    let codes: Vec<&str> = codes.collect();
    assert!(codes.contains(&"47") && !codes.contains(&"49") && !codes.contains(&"39"));
}
