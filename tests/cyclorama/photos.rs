//! Photo panoramas and tours, on pictures whose colours tell the direction.

use std::io::{Cursor, Write};
use std::process::Stdio;

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::{Folder, figure, screen};

const QUIRKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quirks");

/// Red grows from 0 to 255 across it, and green down it.
fn gradient(width: u32, height: u32) -> RgbImage {
    let level = |at: u32, length: u32| ((at as f32 + 0.5) / length as f32 * 255.0).round() as u8;
    RgbImage::from_fn(width, height, |x, y| Rgb([level(x, width), level(y, height), 200]))
}

fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn with_picture(picture: &RgbImage) -> Folder {
    let folder = Folder::with(&[]);
    folder.write("a.png", encoded(picture, ImageFormat::Png));
    folder
}

#[track_caller]
fn assert_sees(folder: &Folder, arguments: &str, expected: [u8; 3]) {
    let Rgb(seen) = folder.png(&format!("{arguments} --plain --size 20x10 --fov 20"))[(120, 120)];
    assert!(seen.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{arguments}: {seen:?}");
}

fn error(folder: &Folder, name: &str) -> String {
    let output = folder.run(&format!("render {name}"));
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn each_quirk_looks_like_its_twin() {
    let folder = Folder::with(&[]);
    for name in ["exif_180", "gpano_cropped", "xmp_without_gpano"] {
        for yaw in [0, 45, 90] {
            let [quirk, twin] = ["jpg", "clean.jpg"].map(|ending| {
                folder.write("a.jpg", std::fs::read(format!("{QUIRKS}/{name}.{ending}")).unwrap());
                folder.png(&format!("a.jpg --size 20x8 --fov 70 --yaw {yaw}"))
            });
            let error = quirk.iter().zip(twin.iter()).map(|(a, b)| usize::from(a.abs_diff(*b)));
            assert!(error.sum::<usize>() < 3 * quirk.len(), "{name} at {yaw}");
            assert!(quirk.iter().any(|&channel| channel > 60));
        }
    }
}

#[test]
fn a_picture_is_spread_by_its_shape_or_as_asked() {
    let sphere = with_picture(&gradient(512, 256));
    assert_sees(&sphere, "a.png", [128, 128, 200]);
    assert_sees(&sphere, "a.png --yaw 90 --pitch 45", [191, 64, 200]);
    assert_sees(&sphere, "a.png --yaw -135 --pitch -60", [32, 212, 200]);
    // The wall is pi high, so a slope of 1 is 1/pi above its middle.
    assert_sees(&sphere, "a.png --yaw 90 --pitch 45 --panorama cylinder", [191, 46, 200]);
    assert_sees(&sphere, "a.png --yaw 90 --pitch 45 --curvature 1", [191, 46, 200]);

    let wide = with_picture(&gradient(1024, 256));
    assert_sees(&wide, "a.png --yaw -90 --pitch 30", [64, 34, 200]);
    assert_sees(&wide, "a.png --pitch 60", [0, 0, 0]);
    assert_sees(&wide, "a.png --pitch 30 --panorama sphere", [128, 42, 200]);
}

#[test]
fn an_ordinary_photo_shows_whole_and_undistorted() {
    let photo = gradient(240, 144);
    let shown = with_picture(&photo).png("a.png --size 20x6");
    assert!(shown.iter().zip(photo.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn a_cube_is_six_files_or_a_cross() {
    let names = "['0.png', '1.png', '2.png', '3.png', '4.png', '5.png']";
    let folder = Folder::with_scene(&format!("[panorama]\nsource = {names}"));
    let mut cross = RgbImage::new(256, 192);
    for (index, (x, y)) in (0..).zip([(1, 1), (2, 1), (3, 1), (0, 1), (1, 0), (1, 2)]) {
        let mut face = gradient(64, 64);
        face.pixels_mut().for_each(|pixel| pixel[2] = 40 * index);
        face.save(folder.path(&format!("{index}.png"))).unwrap();
        image::imageops::replace(&mut cross, &face, 64 * x, 64 * y);
    }
    cross.save(folder.path("cross.png")).unwrap();
    for name in ["scene.toml", "cross.png"] {
        // A slope of tan 30 is at 0.789 of a face, and one of tan 30 / cos 30 at 0.167.
        for (face, yaw) in (0..).zip([30, 120, 210, 300]) {
            assert_sees(&folder, &format!("{name} --yaw {yaw} --pitch 30"), [201, 42, 40 * face]);
        }
        assert_sees(&folder, &format!("{name} --yaw 30 --pitch 60"), [164, 191, 160]);
        assert_sees(&folder, &format!("{name} --yaw 30 --pitch -60"), [164, 64, 200]);
    }
}

fn with_quirks(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    for name in names {
        folder.write(name, std::fs::read(format!("{QUIRKS}/{name}")).unwrap());
    }
    folder
}

#[test]
fn a_cube_is_also_a_strip_or_a_tall_cross() {
    // The squares of the front, right, back, left, up and down faces.
    let row = [(4, 0), (0, 0), (5, 0), (1, 0), (2, 0), (3, 0)];
    let tall = [(1, 1), (2, 1), (1, 3), (0, 1), (1, 0), (1, 2)];
    for (columns, rows, squares, flag) in [
        (6, 1, row, "--panorama cube"),
        (1, 6, row.map(|(x, y)| (y, x)), "--panorama cube"),
        (3, 4, tall, ""),
    ] {
        let mut picture = RgbImage::new(64 * columns, 64 * rows);
        for (index, (x, y)) in (0..).zip(squares) {
            let mut face = gradient(64, 64);
            face.pixels_mut().for_each(|pixel| pixel[2] = 40 * index);
            if rows == 4 && index == 2 {
                face = image::imageops::rotate180(&face);
            }
            image::imageops::replace(&mut picture, &face, 64 * x, 64 * y);
        }
        let folder = with_picture(&picture);
        for (face, yaw) in (0..).zip([30, 120, 210, 300]) {
            assert_sees(
                &folder,
                &format!("a.png --yaw {yaw} --pitch 30 {flag}"),
                [201, 42, 40 * face],
            );
        }
        assert_sees(&folder, &format!("a.png --yaw 30 --pitch 60 {flag}"), [164, 191, 160]);
        assert_sees(&folder, &format!("a.png --yaw 30 --pitch -60 {flag}"), [164, 64, 200]);
    }
    let folder = with_quirks(&["cube_strip.png", "cube_strip.clean.png"]);
    folder.write("scene.toml", "version = 1\n[panorama]\nsource = 'cube_strip.png'");
    let [strip, scene, cross] =
        ["cube_strip.png --panorama cube", "scene.toml --panorama cube", "cube_strip.clean.png"]
            .map(|name| folder.png(&format!("{name} --plain --size 20x8 --yaw 45 --fov 120")));
    assert!(strip == cross && scene == cross);
}

#[test]
fn what_cannot_be_a_cube_is_named() {
    let folder = with_picture(&gradient(64, 32));
    folder.write("a.txt", "art");
    assert!(error(&folder, "a.png --panorama cube").contains("a.png: 64x32 cannot be a cube"));
    assert!(error(&folder, "a.txt --panorama cube").contains("art cannot be a cube"));
    folder.write("tour.json", r#"{"panorama": "a.png"}"#);
    folder.write("wall.toml", "version = 1\n[panorama]\nsource = 'a.txt'");
    for name in ["tour.json", "wall.toml"] {
        let output = folder.run(&format!("render {name} --panorama cube"));
        let warning = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && warning.contains("--panorama cube is ignored"));
    }
}

#[test]
fn a_flat_panorama_shows_whole_and_has_two_ends() {
    let photo = gradient(240, 48);
    let shown = with_picture(&photo).png("a.png --size 20x2 --panorama flat");
    assert!(shown.iter().zip(photo.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));

    let folder = with_quirks(&["half_turn_sweep.jpg"]);
    assert_sees(&folder, "half_turn_sweep.jpg --panorama flat --yaw 180", [0, 0, 0]);
    folder.write("a.txt", format!("first{}last", "-".repeat(400)));
    assert!(folder.render("a.txt --size 40x3 --yaw 180").contains("lastfirst"));
    for name in ["half_turn_sweep.jpg", "a.txt"] {
        let arguments = [&*folder.path(name), "--panorama", "flat"];
        let mut headless = cyclorama::internal::Headless::start(&arguments, 100, 30).unwrap();
        headless.tap(&"→".repeat(60));
        let shown = screen(&mut headless);
        assert!((0.0..=80.0).contains(&figure(&shown, "yaw")) && !shown.contains("first"));
        headless.tap("r");
        assert!(screen(&mut headless).contains("--panorama flat"), "{name}");
    }
}

#[test]
fn gpano_places_a_cylinders_horizon() {
    let folder = with_quirks(&["gpano_cylinder_horizon.jpg"]);
    let view = folder.png("gpano_cylinder_horizon.jpg --pitch 0 --fov 20 --plain --size 20x10");
    let is_sky = |y| view[(120, y)][2] > 128;
    assert!(is_sky(108) && !is_sky(132));
}

#[test]
fn gpano_gives_the_first_view_even_from_after_the_pixels() {
    let folder = with_quirks(&["gpano_initial_view.jpg"]);
    assert_sees(&folder, "gpano_initial_view.jpg", [0, 0, 254]);
    assert_sees(&folder, "gpano_initial_view.jpg --yaw 0", [0, 255, 0]);

    let xmp = "http://ns.adobe.com/xap/1.0/\0<d g:PoseHeadingDegrees='350' \
        g:InitialViewHeadingDegrees='30' g:InitialViewPitchDegrees='-20' \
        g:InitialViewRollDegrees='10' g:InitialHorizontalFOVDegrees='62,5'/>";
    let mut jpeg = encoded(&gradient(128, 64), ImageFormat::Jpeg);
    folder.write("plain.jpg", &jpeg);
    let end = jpeg.split_off(jpeg.len() - 2);
    let length = (xmp.len() as u16 + 2).to_be_bytes();
    folder.write("late.jpg", [&jpeg[..], &[0xff, 0xe1], &length, xmp.as_bytes(), &end].concat());
    folder.write("tour.json", r#"{"panorama": "late.jpg", "pitch": 5}"#);
    for (name, view) in
        [("late.jpg", "--yaw 40 --pitch -20 --roll 10"), ("tour.json", "--yaw 30 --pitch 5")]
    {
        let expected = folder.png(&format!("plain.jpg --size 20x8 --fov 62.5 {view}"));
        assert!(folder.png(&format!("{name} --size 20x8")) == expected, "{name}");
    }
}

#[test]
fn fine_detail_averages_out_and_shows_in_ascii() {
    let folder =
        with_picture(&RgbImage::from_fn(2048, 1024, |x, y| Rgb([((x + y) % 2 * 255) as u8; 3])));
    assert!(folder.png("a.png --size 10x4 --yaw 171.3").iter().all(|&level| level == 128));
    assert!(!folder.render("a.png --size 20x6").contains(' '));
}

#[test]
fn a_backdrop_lies_behind_the_objects_and_the_ground() {
    let folder = with_picture(&gradient(512, 256));
    let tables = "version = 1\n[panorama]\nsource = 'a.png'\nprojection = 'sphere'\n\
        [ground]\npattern = 'plain'\ncolor = '#204060'\n\
        [[object]]\nshape = 'box'\nposition = [0, 1.7, -5]\ncolor = '#ff0000'\nshading = 'glow'";
    folder.write("scene.toml", tables);
    assert_sees(&folder, "scene.toml", [255, 0, 0]);
    assert_sees(&folder, "scene.toml --yaw 90 --pitch 45", [191, 64, 200]);
    assert_sees(&folder, "scene.toml --pitch -45", [0x20, 0x40, 0x60]);
}

#[test]
fn a_cut_or_lying_picture_is_named() {
    let folder = Folder::with(&[]);
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let bytes = encoded(&gradient(512, 256), format);
        folder.write("cut.jpg", &bytes[..bytes.len() * 2 / 3]);
        assert!(error(&folder, "cut.jpg").contains("cut.jpg: the picture is truncated"));
    }
    let mut bytes = encoded(&gradient(16, 8), ImageFormat::Jpeg);
    let size = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap() + 5;
    for (high, cause) in [(0x40, "too short for 16384x16384"), (0x80, "past the limit")] {
        bytes[size..size + 4].copy_from_slice(&[high, 0, high, 0]);
        folder.write("lie.jpg", &bytes);
        assert!(error(&folder, "lie.jpg").contains(cause));
    }
}

#[test]
fn enter_follows_a_link_and_escape_comes_back() {
    let folder = with_picture(&gradient(64, 32));
    let tour = r#"{"default": {"firstScene": "hall", "panorama": "a.png"}, "scenes": {
        "hall": {"hotSpots": [{"sceneId": "yard", "text": "Out", "targetYaw": 25}]},
        "yard": {"haov": 160}}}"#;
    folder.write("tour.json", tour);
    let mut headless = folder.explore("tour.json", 100, 30);
    assert!(screen(&mut headless).contains("(>) Out"));
    headless.tap("\t\n");
    assert_eq!(figure(&screen(&mut headless), "yaw"), 25.0);
    headless.tap(&"→".repeat(30));
    assert_eq!(figure(&screen(&mut headless), "yaw"), 30.0);
    headless.tap("\x1b");
    assert!(screen(&mut headless).contains("(>) Out"));
}

#[test]
fn the_encoding_reaches_art_however_it_is_opened() {
    let folder = Folder::with_scene("[[hotspot]]\nopens = 'art.ans'");
    folder.write("art.ans", b"word\x82");
    folder.write("wall.toml", "version = 1\n[panorama]\nsource = 'art.ans'");
    assert!(error(&folder, "art.ans").contains("--encoding cp437"));
    for paths in ["art.ans", "wall.toml", "art.ans art.ans"] {
        assert!(folder.render(&format!("{paths} --encoding cp437")).contains("word"), "{paths}");
    }
    let arguments = [&*folder.path("scene.toml"), "--encoding", "cp437"];
    let mut headless = cyclorama::internal::Headless::start(&arguments, 80, 24).unwrap();
    headless.tap("\t\n");
    assert!(screen(&mut headless).contains("word"));

    let mut piped = folder.command("render - --encoding cp437");
    let mut child = piped.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"word\x82").unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        folder.bytes("render art.ans --encoding cp437")
    );
}
