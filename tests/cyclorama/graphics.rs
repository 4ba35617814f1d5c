//! True pixels, with the real program on a pseudo-terminal.

use std::time::{Duration, Instant};

use image::RgbImage;

use crate::image_screen::ImageScreen;
use crate::pty::{Pty, XTERM};
use crate::support::{CUBE, Folder, find};

type Answers = &'static [(&'static str, &'static str)];

const CELL_SIZE: (&str, &str) = ("\x1b[16t", "\x1b[6;24;12t");
const KITTY: Answers = &[
    ("a=q,t=d,f=24;AAAA\x1b\\", "\x1b_Gi=31;OK\x1b\\"),
    ("\x1b[?1016$p", "\x1b[?1016;2$y"),
    CELL_SIZE,
    XTERM[0],
    XTERM[1],
];
const SIXEL: Answers = &[CELL_SIZE, XTERM[0], ("\x1b[c", "\x1b[?62;4;22c")];
const ITERM2: Answers = &[("\x1b[>0q", "\x1bP>|iTerm2 3.5.0\x1b\\"), CELL_SIZE, XTERM[0], XTERM[1]];
/// Each terminal, with the error that its protocol may have in a channel.
const TERMINALS: [(Answers, u8); 3] = [(KITTY, 0), (SIXEL, 3), (ITERM2, 0)];
/// The picture's cells on a terminal of 100x30.
const PICTURE: (u32, u32) = (78, 29);

fn explore(answers: Answers, folder: &Folder, arguments: &str) -> Pty {
    Pty::answering(answers, &format!("cd '{}'; exec $PROGRAM {arguments}", folder.path("")))
}

fn is_near(one: &RgbImage, other: &RgbImage, tolerance: u8) -> bool {
    one.dimensions() == other.dimensions()
        && one.iter().zip(other.iter()).all(|(one, other)| one.abs_diff(*other) <= tolerance)
}

fn wait_for_images(pty: &mut Pty, holds: impl Fn(&ImageScreen) -> bool) -> ImageScreen {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        while pty.read_for(Duration::from_millis(200)) > 0 && Instant::now() < deadline {}
        let screen = ImageScreen::of(&pty.written);
        if holds(&screen) {
            return screen;
        }
        assert!(Instant::now() < deadline, "{} images, under\n{}", screen.received, pty.text());
    }
}

fn wait_for_picture(pty: &mut Pty, truth: &RgbImage, tolerance: u8) -> ImageScreen {
    wait_for_images(pty, |it| is_near(&it.picture(PICTURE.0, PICTURE.1), truth, tolerance))
}

#[test]
fn each_protocol_is_found_by_asking_and_ends_with_the_picture_that_render_writes() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let [first, front] = ["", "--view front"]
        .map(|view| folder.png(&format!("cube.obj --plain --size 78x29 {view}")));
    for (answers, tolerance) in TERMINALS {
        let mut pty = explore(answers, &folder, "cube.obj --plain");
        wait_for_picture(pty.wait_for("orbit pixels"), &first, tolerance);
        // The help reaches into the sidebar, where text and not an image takes its place.
        pty.send("?").wait_for("pick, measure").send("?");
        pty.wait_until(|it| !it.contains("pick, measure"));
        wait_for_picture(pty.send("1"), &front, tolerance);
        assert_eq!(pty.send("q").finish(), 0);
    }
}

#[test]
fn kitty_holds_no_old_images_and_none_after_any_way_out() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let has_moved = |pty: &mut Pty| {
        let first = pty.written.len();
        while ImageScreen::of(&pty.written[first..]).received < 6 {
            pty.read_for(Duration::from_millis(100));
        }
    };
    for way_out in ["q", "\x03", "TERM", "HUP"] {
        let mut pty = explore(KITTY, &folder, "cube.obj --spin");
        has_moved(pty.wait_for("orbit pixels"));
        pty.resize(90, 26).read_for(Duration::from_millis(300));
        if way_out.len() == 1 { pty.send(way_out) } else { pty.signal(way_out) }.finish();
        let screen = ImageScreen::of(&pty.written);
        assert!(screen.images.is_empty() && screen.most_held == 2, "{way_out:?}");
        assert!(pty.has_written("\x1b[?1016l"));
    }
}

#[test]
fn on_a_slow_link_characters_move_and_the_image_comes_in_pieces() {
    let folder = Folder::with_knot();
    let truth = folder.png("knot.obj --plain --size 78x29 --view front");
    let mut pty = explore(KITTY, &folder, "knot.obj --plain --spin --bandwidth 100000");
    pty.wait_for("orbit pixels").wait_for("▄").read_for(Duration::from_millis(500));
    assert_eq!(ImageScreen::of(&pty.written).received, 0);

    let screen = wait_for_picture(pty.send(" 1"), &truth, 0);
    assert!(screen.images.len() > 5, "{}", screen.images.len());
    // The crosshair is text, and costs no image.
    pty.send("xll").wait_for("aim").read_for(Duration::from_millis(700));
    assert_eq!(ImageScreen::of(&pty.written).received, screen.received);
    pty.send("\x1b").wait_for("orbit pixels").send(" ");
    let end = pty.written.len() + 30_000;
    while pty.written.len() < end {
        pty.read_for(Duration::from_millis(100));
    }
    assert!(ImageScreen::of(&pty.written).images.is_empty() && pty.has_written("a=p,"));
}

#[test]
fn sixel_goes_round_the_text_and_fills_in_when_that_has_gone() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let mut pty = explore(SIXEL, &folder, "cube.obj --plain");
    let truth = folder.png("cube.obj --plain --size 78x29 --view front");
    pty.wait_for("orbit pixels").send("x").wait_for("aim").read_for(Duration::from_millis(500));
    let start = pty.written.len();
    let (col, row) = find(&pty.send("1").text(), "──").unwrap();
    let pixel = (col as u32 * 12, row as u32 * 24);
    while pty.read_for(Duration::from_millis(700)) > 0 || pty.written.len() == start {}
    let since = ImageScreen::of(&pty.written[start..]).picture(PICTURE.0, PICTURE.1);
    assert_eq!(since[pixel].0, [255, 0, 255]);
    wait_for_picture(pty.send("x"), &truth, 3);
}

#[test]
fn art_and_a_choice_of_glyphs_or_colours_stay_characters_until_pixels_are_asked_for() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    for (arguments, is_image) in [
        ("avenue", false),
        ("skyline", false),
        ("cube.obj --glyphs half", false),
        ("cube.obj --colors none", false),
        ("cube.obj --graphics none", false),
        ("cube.obj --glyphs half --graphics auto", true),
        ("avenue --graphics kitty", true),
    ] {
        let mut pty = explore(KITTY, &folder, arguments);
        pty.wait_for("yaw").read_for(Duration::from_millis(300));
        assert_eq!(pty.text().contains(" pixels "), is_image, "{arguments}");
        assert_eq!(ImageScreen::of(&pty.written).received > 0, is_image, "{arguments}");
    }
    let mut pty = explore(KITTY, &folder, "cube.obj --glyphs octant");
    pty.wait_for("orbit octant")
        .send("g")
        .wait_for("orbit pixels")
        .send("g")
        .wait_for("orbit ascii");
}

#[test]
fn a_click_is_as_exact_as_its_pixel() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let mut pty = explore(KITTY, &folder, "cube.obj --eye 10,10,40 --yaw 0 --pitch 0 --fov 90");
    // The face is 20 away and the focal length 468 pixels, so five pixels are 0.2137 of a unit.
    pty.wait_for("orbit pixels").send("\x1b[<0;470;350M\x1b[<32;471;350M\x1b[<0;470;350m");
    pty.wait_for(" on ").send("\x1b[<0;475;350M\x1b[<0;475;350m").wait_for("distance 0.21");
}

#[test]
fn render_prints_an_image_by_name_or_by_asking_and_otherwise_characters() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let truth = folder.png("cube.obj --size 20x10");
    for (protocol, tolerance) in [("kitty", 0), ("sixel", 3), ("iterm2", 0)] {
        let mut bytes =
            folder.bytes(&format!("render cube.obj --pixels 240x240 --graphics {protocol}"));
        bytes.extend(b"\x1b");
        // Without a terminal, a cell counts as 10 by 20 pixels.
        let cells = if protocol == "sixel" { (20, 10) } else { (24, 12) };
        let expected =
            image::imageops::resize(&truth, cells.0 * 12, cells.1 * 24, image::imageops::Nearest);
        assert!(is_near(&ImageScreen::of(&bytes).picture(cells.0, cells.1), &expected, tolerance));
    }
    for (answers, tolerance) in TERMINALS {
        let mut pty = explore(answers, &folder, "render cube.obj --size 20x10 --graphics auto");
        assert_eq!(pty.finish(), 0);
        pty.written.extend(b"\x1b");
        assert!(is_near(&ImageScreen::of(&pty.written).picture(20, 10), &truth, tolerance));
    }
    let mut pty = explore(XTERM, &folder, "render cube.obj --size 20x10 --graphics auto");
    assert!(pty.finish() == 0 && pty.text().contains('▄'));
    assert_eq!(folder.render("cube.obj --graphics auto"), folder.render("cube.obj --format ansi"));
}
