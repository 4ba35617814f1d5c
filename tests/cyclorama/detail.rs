//! Levels of detail: what they save, and that they do not show.

use std::fmt::Write;

use cyclorama::internal::Headless;
use image::RgbImage;
use ratatui::style::Color;

use crate::shapes;
use crate::support::{Folder, figure, screen};

fn knot(along: u32, around: u32) -> Folder {
    let folder = Folder::with(&[]);
    crate::knot::write(folder.0.path(), along, around).unwrap();
    folder
}

/// Like a scanned part: a noisy sheet with steps, an engraving, a thin fin, holes and colours.
fn scan() -> Folder {
    const SIDE: i32 = 260;
    let (mut text, mut random) = (String::new(), fastrand::Rng::with_seed(13));
    for (x, z) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
        let features = [(x / 65 % 2 == 1, 20.0), (z % 40 < 6, -3.0), (z == 130 && x > 30, 50.0)];
        let height: f32 =
            features.iter().filter(|(is_here, _)| *is_here).map(|(_, height)| height).sum();
        let green = if (x / 20 + z / 20) % 3 == 0 { 0.2 } else { 0.9 };
        writeln!(text, "v {x} {} {z} 0.9 {green} 0.5", height + random.f32() * 0.1).unwrap();
    }
    for at in (0..SIDE * (SIDE - 1))
        .filter(|at| at % SIDE != SIDE - 1 && (at % SIDE % 50 > 8 || at / SIDE % 70 > 8))
    {
        writeln!(text, "f {} {} {} {}", at + 1, at + 2, at + SIDE + 2, at + SIDE + 1).unwrap();
    }
    Folder::with(&[("knot.obj", &text)])
}

fn spinning(folder: &Folder, flags: &str) -> Headless {
    spinning_file(&folder.path("knot.obj"), flags)
}

fn spinning_file(path: &str, flags: &str) -> Headless {
    Headless::start(
        &[path, "--spin", "--plain"]
            .into_iter()
            .chain(flags.split_whitespace())
            .collect::<Vec<_>>(),
        122,
        31,
    )
    .unwrap()
}

/// Returns the PSNR in decibels of the 100 by 30 cells of blocks against the true picture.
fn psnr(headless: &mut Headless, truth: &RgbImage) -> f64 {
    let buffer = headless.buffer();
    let squared = truth.enumerate_pixels().map(|(x, y, pixel)| {
        let (cell, x, y) = (&buffer[((x / 12) as u16, (y / 24) as u16)], x % 12, y % 24);
        let is_inked = match cell.symbol() {
            "▂" => y >= 18,
            "▆" => y >= 6,
            glyph => {
                " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█".chars().position(|it| glyph.starts_with(it)).unwrap()
                    >> (y / 12 * 2 + x / 6)
                    & 1
                    == 1
            }
        };
        let shown = if let Color::Rgb(red, green, blue) = [cell.bg, cell.fg][usize::from(is_inked)]
        {
            [red, green, blue]
        } else {
            [0; 3]
        };
        shown
            .iter()
            .zip(pixel.0)
            .map(|(&one, other)| f64::from(one.abs_diff(other)).powi(2))
            .sum::<f64>()
    });
    10.0 * (255.0 * 255.0 * truth.len() as f64 / squared.sum::<f64>()).log10()
}

#[test]
fn a_moving_frame_is_within_a_decibel_of_one_from_every_triangle() {
    for (name, folder) in [("knot", knot(1200, 60)), ("scan", scan())] {
        for view in ["", "--yaw 70 --pitch -10", "--ortho --view iso"] {
            let truth = folder.png(&format!("knot.obj --spin --plain --size 100x30 {view}"));
            let mut headless = spinning(&folder, view);
            let (whole, all) =
                (psnr(&mut headless, &truth), figure(&screen(&mut headless), "triangles"));
            let (simplified, few) =
                (psnr(headless.prepare(), &truth), figure(&screen(&mut headless), "triangles"));
            println!("{name} {view}: {whole:.2} dB from {all}, {simplified:.2} dB from {few}");
            assert!(whole > 20.0 && simplified > whole - 1.0 && few < all / 4.0);
        }
    }
}

/// Adds up the triangles and the surfels that the sidebar shows.
fn primitives(headless: &mut Headless) -> f32 {
    let screen = screen(headless);
    let shown = ["triangles", "surfels"].into_iter().filter(|label| screen.contains(label));
    shown.map(|label| figure(&screen, label)).sum()
}

#[test]
fn hard_shapes_are_within_a_decibel_too() {
    let folder = Folder::with(&[]);
    let here = folder.0.path();
    // The sizes stay within a frame's budget, so that at first every triangle is drawn.
    for path in [
        shapes::assembly(here, 700_000),
        shapes::scan(here, 400_000),
        shapes::foliage(here, 400_000),
        shapes::soup(here, 400_000),
        shapes::skin(here, 200_000),
    ] {
        let path = path.unwrap().display().to_string();
        for view in ["", "--yaw 70 --pitch -10", "--ortho --view iso"] {
            let truth = folder.png(&format!("{path} --spin --plain --size 100x30 {view}"));
            let mut headless = spinning_file(&path, view);
            let (whole, all) = (psnr(&mut headless, &truth), primitives(&mut headless));
            let (simplified, few) = (psnr(headless.prepare(), &truth), primitives(&mut headless));
            println!("{path} {view}: {whole:.2} dB from {all}, {simplified:.2} dB from {few}");
            assert!(simplified > whole - 1.0 && few < all / 4.0, "{path} {view}");
        }
    }
}

#[test]
fn a_stand_in_is_drawn_until_the_levels_of_detail_are_built() {
    let folder = Folder::with(&[]);
    let path = shapes::soup(folder.0.path(), 1_000_000).unwrap().display().to_string();
    let truth = folder.png(&format!("{path} --spin --plain --size 100x30"));
    let mut headless = spinning_file(&path, "");
    assert!(primitives(&mut headless) < 200_000.0);
    assert!(psnr(&mut headless, &truth) > psnr(headless.prepare(), &truth) - 1.0);
    assert_eq!(primitives(headless.tap(" ")), 1_000_000.0);
}

#[test]
fn a_merged_part_can_be_highlighted_and_hidden() {
    let folder = Folder::with(&[]);
    let path = shapes::assembly(folder.0.path(), 200_000).unwrap().display().to_string();
    let mut headless = spinning_file(&path, "--ortho");
    headless.tap("---");
    assert!(!screen(headless.prepare()).contains("triangles"));
    assert_eq!(figure(&screen(&mut headless), "objects"), 1000.0);
    let is_cyan =
        |color| matches!(color, Color::Rgb(red, green, _) if green > red.saturating_add(20));
    let has_cyan = |headless: &mut Headless| {
        let rows = headless.buffer().content.chunks(122).take(30);
        rows.flat_map(|row| &row[..100]).any(|cell| is_cyan(cell.fg) || is_cyan(cell.bg))
    };
    assert!(!has_cyan(&mut headless));
    // The tenth part stands at a corner of the cube that faces the camera.
    assert!(has_cyan(headless.tap(&format!("p{}", "↓".repeat(9)))));
    assert_eq!(figure(&screen(headless.tap(" p")), "objects"), 999.0);
    assert!(figure(&screen(&mut headless), "triangles") < 64.0 * 200.0);
}

#[test]
fn a_skinned_mesh_moves_with_its_levels_of_detail_and_allocates_nothing() {
    let folder = Folder::with(&[]);
    let path = shapes::skin(folder.0.path(), 100_000).unwrap().display().to_string();
    let [mut whole, mut coarse] = [(); 2].map(|()| spinning_file(&path, ""));
    let truth = folder.png(&format!("{path} --spin --plain --size 100x30 --time 1"));
    assert!(psnr(coarse.prepare().wait(1.0), &truth) > psnr(whole.wait(1.0), &truth) - 1.0);
    assert!(primitives(&mut coarse) < 25_000.0);
    let mut blink = || _ = coarse.wait(1.0 / 30.0).frame(&mut |_| ());
    blink();
    assert_eq!(allocation_counter::measure(blink).count_total, 0);
}

#[test]
fn going_through_the_colourings_does_not_stop_a_skin() {
    let folder = Folder::with(&[]);
    let path = shapes::skin(folder.0.path(), 2_000).unwrap().display().to_string();
    let mut explorer = folder.open(&path);
    let screens: String = (0..4).map(|_| crate::support::screen(explorer.tap("b"))).collect();
    assert!(screens.contains("overhang") && !screens.contains("thickness"), "{screens}");
}

#[test]
fn loose_triangles_too_small_to_see_alone_do_not_vanish_together() {
    let mut text = String::new();
    for (x, z) in (0..400 * 400).map(|at| (at % 400, at / 400)) {
        writeln!(text, "v {x} 0 {z}\nv {x}.99 0 {z}\nv {x}.99 0 {z}.99\nv {x} 0 {z}.99").unwrap();
        text += "f -1 -2 -3 -4\n";
    }
    let folder = Folder::with(&[("knot.obj", &text)]);
    let truth = folder.png("knot.obj --spin --plain --size 100x30");
    let mut headless = spinning(&folder, "");
    let (whole, simplified) = (psnr(&mut headless, &truth), psnr(headless.prepare(), &truth));
    assert!(simplified > whole - 1.0, "{simplified} and {whole}");
}

#[test]
fn the_triangles_of_a_moving_frame_follow_the_cells_and_not_the_model() {
    let [small, large] = [knot(400, 40), knot(2000, 160)]
        .map(|folder| figure(&screen(spinning(&folder, "").prepare()), "triangles"));
    assert!(large < small * 1.5 && large < 5000.0, "{small} and {large}");
}

#[test]
fn at_rest_and_from_close_by_every_triangle_in_view_is_drawn() {
    let folder = knot(1200, 60);
    let mut headless = spinning(&folder, "");
    assert_eq!(figure(&screen(headless.prepare().tap(" ")), "triangles"), 144_000.0);

    let mut inside = spinning(&folder, "--eye 3,0,0 --fov 20 --pitch 50");
    let whole = inside.buffer().clone();
    let picture = |buffer: &ratatui::buffer::Buffer| {
        buffer.content.chunks(122).map(|row| row[..100].to_vec()).collect::<Vec<_>>()
    };
    assert!(picture(inside.prepare().buffer()) == picture(&whole));
    assert!(figure(&screen(&mut inside), "triangles") < 72_000.0);
}

#[test]
fn no_crack_opens_between_pieces_of_different_levels() {
    let mut text = String::new();
    for (x, z) in (0..300 * 300).map(|at| ((at % 300) as f32, (at / 300) as f32)) {
        writeln!(text, "v {x} {} {z}", (x / 9.0).sin() * (z / 7.0).cos()).unwrap();
    }
    (1..300 * 299)
        .filter(|at| at % 300 != 0)
        .for_each(|at| writeln!(text, "f {at} {} {} {}", at + 1, at + 301, at + 300).unwrap());
    let mut headless = spinning(
        &Folder::with(&[("knot.obj", &text)]),
        "--eye 150,12,290 --pitch -14 --fov 30 --surface normals",
    );
    // Nothing but the sheet is in view, and its normals all point up: green.
    let is_sheet = |color| matches!(color, Color::Rgb(_, 235.., _));
    let cells =
        headless.prepare().buffer().content.chunks(122).take(30).flat_map(|row| &row[..100]);
    assert!(
        cells
            .into_iter()
            .all(|cell| is_sheet(cell.bg) && (cell.symbol() == " " || is_sheet(cell.fg)))
    );
}

#[test]
fn a_thinned_cloud_looks_like_the_whole() {
    let folder = knot(1500, 200);
    let text = std::fs::read_to_string(folder.path("knot.obj")).unwrap();
    folder.write("knot.obj", &text[..text.find("f ").unwrap()]);
    let truth = folder.png("knot.obj --spin --plain --size 100x30");
    let mut headless = spinning(&folder, "");
    let (whole, thinned) = (psnr(&mut headless, &truth), psnr(headless.prepare(), &truth));
    let points = figure(&screen(&mut headless), "drawn");
    println!("{whole:.2} dB, and {thinned:.2} dB from {points}");
    assert!(thinned > whole - 1.0 && points < 100_000.0);
}
