//! What the viewport shows.

use insta::assert_snapshot;

use crate::support::{Folder, find};

#[test]
fn the_knot_in_each_glyph_set() {
    let folder = Folder::with_knot();
    for glyphs in ["ascii", "depth", "half", "blocks", "braille", "sextant", "octant"] {
        assert_snapshot!(
            format!("knot_{glyphs}"),
            folder.render(&format!("knot.obj --size 60x20 --view front --glyphs {glyphs}"))
        );
    }
}

#[test]
fn a_sphere_is_round_and_as_large_as_the_lens_makes_it() {
    let folder = Folder::with_scene(
        "[camera]\neye = [0, 0, 5]\nfov = 90\n[[object]]\nshape = 'sphere'\nsize = 6\nshading = 'glow'\ncolor = 'white'",
    );
    let picture = folder.png("scene.toml --size 40x20");
    let across = (0..480).filter(|&x| picture[(x, 240)][0] > 128).count();
    let down = (0..480).filter(|&y| picture[(240, y)][0] > 128).count();
    // Its outline is asin(3 / 5) from the centre: three quarters of a focal length of 240 pixels.
    assert!(across.abs_diff(360) <= 4 && down.abs_diff(360) <= 4, "{across} by {down}");
}

#[test]
fn colours_are_interpolated_in_perspective() {
    // A floor that runs from red at depth 1 to green at depth 7, one unit below the eye.
    let floor = "v -9 -1 -1 1 0 0\nv 9 -1 -1 1 0 0\nv 9 -1 -7 0 1 0\nv -9 -1 -7 0 1 0\nf 1 2 3 4\n";
    let picture = Folder::with(&[("floor.obj", floor)])
        .png("floor.obj --eye 0,0,0 --fov 90 --size 40x20 --plain");
    // They are equal at depth 4, a quarter of the focal length of 240 below the centre.
    let first_red = (240..480).find(|&y| picture[(240, y)][0] > picture[(240, y)][1]).unwrap();
    assert!(first_red.abs_diff(300) <= 2, "{first_red}");
}

#[test]
fn both_sides_of_a_face_are_lit_alike() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    let folder = Folder::with(&[
        ("front.obj", &format!("{corners}f 1 2 3\n")),
        ("back.obj", &format!("{corners}f 3 2 1\n")),
    ]);
    let front = folder.png("front.obj --size 20x10 --plain");
    assert!(front.pixels().any(|pixel| pixel[0] > 128));
    assert!(front == folder.png("back.obj --size 20x10 --plain"));
}

#[test]
fn the_panorama_stays_locked_to_what_stands_before_it_and_has_no_seam() {
    let folder = Folder::with_scene(
        "[camera]\neye = [0, 0, 0]\n[panorama]\nsource = 'strip.txt'\n[[object]]\nlabel = 'O'\nposition = [0, -2, -50]",
    );
    // At 60 degrees across 80 columns the circle is 435 cells round.
    folder.write("strip.txt", format!("{:>218}\n{}", "X", "=".repeat(435)));
    for yaw in [-25, -9, 0, 14, 27] {
        let text = folder.render(&format!("scene.toml --yaw {yaw}"));
        let (mark, object) = (find(&text, "X").unwrap(), find(&text, "O").unwrap());
        assert!(mark.0.abs_diff(object.0) <= 1, "yaw {yaw}\n{text}");
    }
    for yaw in [160, 180, -173] {
        let text = folder.render(&format!("scene.toml --yaw {yaw}"));
        assert_eq!(text.lines().nth(11).unwrap(), "=".repeat(80), "yaw {yaw}\n{text}");
    }
}

#[test]
fn nothing_of_the_wall_shows_at_the_poles() {
    for view in ["--pitch 90", "--pitch 90 --roll 30 --yaw 77"] {
        assert_eq!(Folder::with(&[]).render(&format!("avenue {view}")).trim(), "");
    }
}

#[test]
fn a_model_without_colours_stays_grey_in_small_palettes() {
    let text = Folder::with_knot().render("knot.obj --format ansi --colors 256 --plain");
    let mut indices = text
        .split("8;5;")
        .skip(1)
        .map(|rest| rest.split([';', 'm']).next().unwrap().parse::<u8>().unwrap());
    // The cube's greys are every 43rd colour from 16.
    assert!(indices.clone().count() > 100 && indices.all(|index| index >= 232 || index % 43 == 16));
}

#[test]
fn a_figure_grows_as_the_eye_comes_near() {
    let folder = Folder::with_scene(
        "[[object]]\nsprite = ['far.txt', 'near.txt']\nposition = [0, -1, 0]\nsize = 2",
    );
    folder.write("far.txt", "i");
    folder.write("near.txt", " |\n/|\\\n/ \\");
    let rows_from = |distance| {
        folder
            .render(&format!("scene.toml --eye 0,0,{distance}"))
            .lines()
            .filter(|line| !line.trim().is_empty())
            .count()
    };
    // Two units are 69.3 / distance rows high.
    assert_eq!([70.0, 23.1, 11.55].map(rows_from), [1, 3, 6]);
}

#[test]
fn braille_shows_every_point_of_a_cloud() {
    let folder = Folder::with(&[("cloud.obj", "v -4 0 0\nv 0 0 0\nv 4 0 0\nv 0 2 0\n")]);
    let text = folder.render("cloud.obj --glyphs braille --view front --plain --size 60x20");
    let lowest = text.lines().rfind(|line| !line.trim().is_empty()).unwrap();
    assert_eq!(lowest.split_whitespace().count(), 3, "{text}");
}
