//! The lines of a model are parts: drawn, measured, hidden, highlighted, cut and picked.

use cyclorama::{Scene, Viewer};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use serde_json::{Value, json};

use crate::support::{Folder, screen};

/// A plate of 2 by 2, under a mast of two segments that reaches y = 6.
const MAST: &str = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nv 0 2 0\nv 0 4 0\nv 0 6 0
g boat plate\nf 1 2 3 4\ng boat mast\nl 5 6 7\n";

fn mast() -> Folder {
    Folder::with(&[("a.obj", MAST)])
}

fn marks(text: &str) -> usize {
    text.chars().filter(|character| !character.is_whitespace()).count()
}

#[test]
fn lines_are_counted_measured_and_hidden() {
    let folder = mast();
    folder.write("b.toml", "version = 1\n[[object]]\nmodel = 'a.obj'\n");
    for (arguments, lines, size) in [
        (&["a.obj"][..], 2, [2.0, 6.0, 0.0]),
        (&["a.obj", "--hide", "mast"], 0, [2.0, 2.0, 0.0]),
        (&["a.obj", "--hide", "boat plate"], 2, [0.0, 4.0, 0.0]),
        (&["b.toml", "--only", "mast"], 2, [0.0, 4.0, 0.0]),
    ] {
        let output = folder.command("info --json").args(arguments).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            [&report["lines"], &report["size"]],
            [&json!(lines), &json!(size)],
            "{arguments:?}"
        );
    }
    let text = String::from_utf8(folder.bytes("info a.obj")).unwrap();
    assert!(text.lines().any(|row| row.split_whitespace().eq(["lines", "2"])), "{text}");
}

#[test]
fn black_lines_and_tiny_ones_show_in_every_glyph_set_and_in_png() {
    let specks = "v 0 0 0\nv 0.001 0 0\nv 9 5 0\nv 9 5.001 0\nl 1 2\nl 3 4\n";
    let black = "v 0 0 0 0 0 0\nv 9 5 0 0 0 0\nl 1 2\n";
    for (model, least) in [(specks, 2), (black, 10)] {
        let folder = Folder::with(&[("a.obj", model)]);
        for glyphs in ["ascii", "lines", "blocks", "braille", "sextant", "octant"] {
            let text = folder.render(&format!("a.obj --plain --size 40x16 --glyphs {glyphs}"));
            assert!(marks(&text) >= least, "{glyphs}:\n{text}");
        }
        let picture = folder.png("a.obj --plain --size 40x16");
        assert!(picture.pixels().filter(|pixel| pixel[0] > 60).count() >= 10 * least);
    }
}

#[test]
fn a_section_cuts_lines() {
    let flags = "a.obj --plain --size 40x20 --glyphs ascii --only mast --yaw 0 --pitch 0";
    let [whole, half] =
        ["", "--section y=4"].map(|cut| marks(&mast().render(&format!("{flags} {cut}"))));
    assert!(whole > 10 && whole.abs_diff(2 * half) <= 2, "{whole} and {half}");
}

#[test]
fn the_list_highlights_lines_and_the_crosshair_snaps_to_their_vertices() {
    let mut headless = mast().explore("a.obj", 80, 24);
    headless.tap("1p");
    let before = screen(&mut headless);
    headless.tap("↓");
    let after = screen(&mut headless);
    assert!(
        after.contains("boat mast") && after.matches('#').count() > before.matches('#').count() + 8,
        "{after}"
    );

    // The view is centred on y = 3, and is some 3.5 rows to a unit.
    headless.tap("px");
    assert!(screen(&mut headless).contains("on boat mast"));
    headless.tap("↑↑↑");
    let text = screen(&mut headless);
    assert!(text.split_whitespace().take(9).eq("x 0 y 4 z 0 vertex of boat".split(' ')), "{text}");
}

#[test]
fn the_widget_picks_a_line_in_every_cell_that_shows_it() {
    let model = b"v 0 0 0\nv 9 1 0\nv 4 6 2\no wire\nl 1 2 3 1\n";
    let mut viewer = Viewer::new(Scene::from_bytes("a.obj", model.as_slice()).unwrap());
    viewer.set_glyphs(cyclorama::GlyphSet::Ascii).set_plain(true);
    let mut buffer = Buffer::empty(Rect::new(0, 0, 60, 24));
    (&mut viewer).render(buffer.area, &mut buffer);
    let marked = buffer.area.positions().filter(|&cell| buffer[cell].symbol() != " ");
    let hits: Vec<_> = marked.map(|cell| viewer.pick(cell).unwrap()).collect();
    assert!(hits.len() > 30 && hits.iter().all(|hit| hit.part() == "wire"));
    assert!(hits.iter().any(|hit| hit.position() == [4.0, 6.0, 2.0]));
    assert_eq!(viewer.pick((0, 0).into()), None);
}
