//! Images of any size, on any background.

use cyclorama::{Scene, Viewer};

use crate::support::{CUBE, Folder};

const SQUARE: &str = "[camera]\neye = [0, 0, 2]\nfov = 90\n[[object]]\nshape = 'plane'
    rotation = [90, 0, 0]\nsize = 2\nshading = 'glow'\ncolor = 'red'\n";

fn rgba(folder: &Folder, arguments: &str) -> image::RgbaImage {
    let bytes = folder.bytes(&format!("render --format png {arguments}"));
    image::load_from_memory(&bytes).unwrap().into_rgba8()
}

#[test]
fn a_figure_has_the_size_asked_for_and_square_pixels() {
    let folder = Folder::with_scene(SQUARE);
    for (width, height) in [(1, 1), (7, 5), (202, 333), (2600, 1402)] {
        let picture = folder.png(&format!("scene.toml --pixels {width}x{height}"));
        assert_eq!(picture.dimensions(), (width, height));
        let across = (0..width).filter(|&x| picture[(x, height / 2)][0] > 187).count() as u32;
        let down = (0..height).filter(|&y| picture[(width / 2, y)][0] > 187).count() as u32;
        // The square spans half of the field of view.
        assert!(
            across.abs_diff(width / 2) <= 1 && down.abs_diff(width / 2) <= 1,
            "{across} {down}"
        );
    }
    assert!(folder.png("scene.toml --pixels 240x120") == folder.png("scene.toml --size 20x5"));
}

#[test]
fn an_edge_that_is_nearly_level_has_every_quarter_of_the_light() {
    let picture = Folder::with_scene(SQUARE).png("scene.toml --pixels 200x200 --roll 1");
    let mut levels: Vec<u8> =
        (60..140).flat_map(|x| (45..55).map(move |y| (x, y))).map(|at| picture[at][0]).collect();
    levels.sort();
    levels.dedup();
    assert_eq!(levels, [0, 137, 188, 225, 255]);
}

#[test]
fn a_transparent_figure_looks_right_on_white_and_keeps_glass_clear() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let clear = rgba(&folder, "cube.obj --background transparent");
    let white = folder.png("cube.obj --background white");
    assert_eq!((clear[(0, 0)][3], clear[(480, 288)][3], white[(0, 0)].0), (0, 255, [255; 3]));
    for (pixel, expected) in clear.pixels().zip(white.pixels()) {
        let alpha = f32::from(pixel[3]) / 255.0;
        let shown = |channel: usize| f32::from(pixel[channel]) * alpha + 255.0 * (1.0 - alpha);
        assert!((0..3).all(|it| (shown(it) - f32::from(expected[it])).abs() < 1.5));
    }
    let glass = Folder::with_scene(&format!("{SQUARE}opacity = 0.4"));
    assert_eq!(rgba(&glass, "scene.toml --background transparent")[(480, 288)].0, [255, 0, 0, 102]);
}

#[test]
fn pale_labels_and_art_are_dark_on_white() {
    for object in
        ["label = 'HH'", "label = 'HH'\ncolor = 'yellow'", "sprite = 'art.txt'\nsize = 0.3"]
    {
        let folder = Folder::with_scene(&format!("[[object]]\n{object}\nposition = [0, 1.7, -5]"));
        folder.write("art.txt", "HH");
        let picture = folder.png("scene.toml --background white --size 20x5");
        assert!(
            picture[(0, 0)].0 == [255; 3] && picture.pixels().any(|it| it[1] < 160),
            "{object}"
        );
    }
}

#[test]
fn a_background_is_painted_behind_characters_too() {
    let ansi =
        Folder::with(&[("cube.obj", CUBE)]).render("cube.obj --format ansi --background #102030");
    assert!(ansi.starts_with("\x1b[48;2;16;32;48m"), "{ansi:?}");
}

#[test]
fn flags_that_cannot_hold_are_bad_usage() {
    for (flags, cause) in [
        ("--pixels 100x100", "--format png"),
        ("--pixels 0x9 -o a.png", "16384"),
        ("--pixels 16000x16000 -o a.png", "72000000"),
        ("--pixels 9x9 --size 9x9 -o a.png", "--size"),
        ("--background transparent -o a.svg", "only a PNG"),
        ("--background 12", "such as white"),
    ] {
        let output = Folder::with(&[]).run(&format!("render avenue {flags}"));
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{flags}");
    }
}

#[test]
fn the_widget_gives_the_pixels_that_render_writes_and_keeps_its_camera() {
    let folder = Folder::with(&[("cube.obj", CUBE)]);
    let mut viewer = Viewer::new(Scene::open(folder.path("cube.obj")).unwrap());
    let camera = viewer.camera();
    assert!(
        viewer.rgba(500, 900).unwrap() == rgba(&folder, "cube.obj --pixels 500x900").into_raw()
    );
    assert_eq!(viewer.camera(), camera);
    assert!(viewer.rgba(0, 5).is_err() && viewer.rgba(u32::MAX, u32::MAX).is_err());
}
