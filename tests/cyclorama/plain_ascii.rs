//! What text shows with no flags: holes that can be counted, quiet faces, and words that can be read.

use std::collections::HashSet;
use std::fmt::Write;

use image::{Rgb, RgbImage};

use crate::support::{CUBE, Folder, explore, screen};

/// A slab of unit blocks, without those that `pattern` marks with `#`.
fn slab(pattern: &[&str]) -> Folder {
    let mut text = String::new();
    for (row, line) in pattern.iter().enumerate() {
        for (x, _) in line.char_indices().filter(|&(_, mark)| mark != '#') {
            for corner in 0..8 {
                let y = pattern.len() - row + (corner >> 1 & 1);
                writeln!(text, "v {} {y} {}", x + (corner & 1), corner >> 2).unwrap();
            }
            text += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\n";
            text += "f -8 -4 -2 -6\nf -7 -5 -1 -3\n";
        }
    }
    Folder::with(&[("a.obj", &text)])
}

/// Counts the separate patches of the glyphs that holes are drawn with.
fn patches(text: &str) -> usize {
    let mut cells = HashSet::new();
    for (row, line) in (0..).zip(text.lines()) {
        cells.extend(line.match_indices(['#', 'o', '(']).map(|(col, _)| (col as i32, row)));
    }
    let mut count = 0;
    while let Some(&first) = cells.iter().next() {
        count += 1;
        let mut pending = vec![first];
        while let Some((col, row)) = pending.pop() {
            if cells.remove(&(col, row)) {
                pending.extend((0..9).map(|at| (col + at % 3 - 1, row + at / 3 - 1)));
            }
        }
    }
    count
}

#[test]
fn holes_can_be_counted_from_any_side() {
    let (wall, holes) = ("................", "..#...#...#..#..");
    let folder = slab(&[wall, wall, holes, wall, wall, "....#......#....", wall, wall]);
    for view in ["", "--yaw 30 --pitch 20", "--yaw 160 --pitch -35", "--ortho --view iso"] {
        let text = folder.render(&format!("a.obj --plain {view}"));
        assert_eq!(patches(&text), 6, "{view}\n{text}");
    }
}

#[test]
fn an_engraved_letter_is_drawn_along_its_strokes() {
    let mut rows = vec![".".repeat(60); 60];
    for step in 0..20 {
        for x in [20 + step, 39 - step] {
            rows[20 + step].replace_range(x - 1..x + 1, "##");
        }
    }
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    insta::assert_snapshot!(slab(&rows).render("a.obj --plain --yaw 15 --pitch -10 --size 60x24"));
}

#[test]
fn flat_faces_are_blank_and_a_ball_is_shaded() {
    let cube = Folder::with(&[("a.obj", CUBE)]).render("a.obj --plain");
    assert!(cube.matches(':').count() == 0 && cube.matches('.').count() < 40, "{cube}");
    let ball = Folder::with_scene("[camera]\nmode = 'orbit'\n[[object]]\nshape = 'sphere'");
    let ball = ball.render("scene.toml");
    assert!(ball.matches(':').count() > 100 && ball.matches('.').count() > 50, "{ball}");
}

#[test]
fn a_dark_model_uses_the_heavy_glyphs_of_the_ramp() {
    let folder = Folder::with_scene(
        "[camera]\nmode = 'orbit'\n[[object]]\nshape = 'sphere'\ncolor = '#555'",
    );
    let text = folder.render("scene.toml --glyphs ascii");
    assert!(text.matches(['|', 'I', '$']).count() > 100, "{text}");
}

#[test]
fn the_museum_shows_its_room_pictures_and_signs() {
    insta::assert_snapshot!(Folder::with(&[]).render("museum"));
}

#[test]
fn a_sign_keeps_its_spaces_and_a_margin_from_any_place() {
    let wall = "[[object]]\nshape = 'box'\nposition = [0, 2, -6]\nsize = [10, 4, 0.3]";
    let sign = "[[object]]\nlabel = 'Hall of teapots'\nposition = [0, 2, -5.7]";
    let folder = Folder::with_scene(&format!("{wall}\n{sign}"));
    for glyphs in ["auto", "ascii"] {
        for view in ["", "--eye 4,1.7,0 --yaw -35", "--eye 5,1.7,-5 --yaw -80"] {
            let text = folder.render(&format!("scene.toml --glyphs {glyphs} {view}"));
            assert!(text.contains(" Hall of teapots "), "{text}");
        }
    }
    assert!(folder.render("scene.toml --yaw 28").contains("Hall of teapots"));
    assert!(!folder.render("scene.toml --eye 0,1.7,-12 --yaw 180").contains("Hall"));
}

#[test]
fn an_opaque_sprite_hides_a_wall_when_it_is_enlarged() {
    let wall = "[[object]]\nshape = 'box'\nposition = [0, 2, -6]\nsize = [20, 20, 1]\nshading = 'glow'\ncolor = 'white'";
    let sprite = "[[object]]\ndrawing = \"+----+\\n|    |\\n+----+\"\nposition = [0, 1, -3]\nsize = 1.4\nopaque = true";
    let text = Folder::with_scene(&format!("{wall}\n{sprite}")).render("scene.toml");
    let middle = text.lines().nth(12).unwrap();
    assert!(middle.starts_with("BBB") && !middle[28..52].contains('B'), "{text}");
}

#[test]
fn help_scrolls_to_every_key_at_80_by_24() {
    let mut headless = explore("museum", 80, 24);
    assert!(screen(&mut headless).contains("i sidebar"));
    let top = screen(headless.tap("?"));
    let bottom = screen(headless.tap(&"↓".repeat(40)));
    let both = format!("{top}{bottom}");
    assert!(
        ["quit", "next glyphs", "measure", "parts"].iter().all(|it| both.contains(it)),
        "{both}"
    );
}

#[test]
fn a_strip_has_a_blank_sky_and_ends_that_meet() {
    let folder = Folder::with(&[]);
    let land = |x: u32| Rgb([(x * 255 / 600) as u8; 3]);
    let photo =
        RgbImage::from_fn(600, 100, |x, y| if y < 40 { Rgb([90, 140, 230]) } else { land(x) });
    photo.save(folder.path("a.png")).unwrap();
    let text = folder.render("a.png --format strip --panorama flat --size 120x10");
    let rows: Vec<&str> = text.lines().collect();
    assert!(rows.len() == 10 && rows[..3].concat().trim().is_empty(), "{text}");
    let row = rows[7].as_bytes();
    assert!(row[0] == row[119] && row[20] != row[110] && !rows[9].contains(' '), "{text}");
}
