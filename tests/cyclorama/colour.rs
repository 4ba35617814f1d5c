//! Snapshots of pictures in colour, as the program writes them by default.
//!
//! Each snapshot holds the glyphs, and then each cell's foreground and background. A colour is
//! `rrggbb` or an index into the terminal's palette, and `-` is the terminal's own.

use std::f32::consts::TAU;
use std::fmt::Write;

use image::{Rgb, RgbImage};

use crate::support::Folder;

/// A box with a texture on its front, a red top and blue sides.
const BOX: &str = "mtllib box.mtl
v 0 0 0\nv 2 0 0\nv 2 0 1\nv 0 0 1\nv 0 1 0\nv 2 1 0\nv 2 1 1\nv 0 1 1
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl front\nf 4/1 3/2 7/3 8/4
usemtl top\nf 8 7 6 5
usemtl side\nf 1 2 3 4\nf 5 6 2 1\nf 6 7 3 2\nf 8 5 1 4\n";
const MATERIALS: &str = "newmtl front\nKd 1 1 1\nmap_Kd checks.png
newmtl top\nKd 0.9 0.2 0.2\nnewmtl side\nKd 0.2 0.4 0.9\n";

const WORLD: &str = "
sky = { color = '#2050a0', horizon = '#e0b080' }
ground = { color = '#306030', pattern = 'checker' }
fog = { start = 5, end = 40 }
light = [{ from = [-1, 2, 1] }, { intensity = 0.2 }]
object = [
    { shape = 'sphere', position = [-1.5, 1.2, -6], size = 2.4, color = 'red' },
    { shape = 'cone', position = [2, 1.5, -8], size = 3, color = 'yellow' },
    { label = 'Hi', position = [2, 3.6, -8], color = 'white' },
]";

const CAROUSEL: &str = "carousel.items = [
    { art = 'boat.txt', label = 'Boat', color = 'orange' },
    { preview = 'box.obj' },
    { art = 'boat.txt', label = 'Ship', color = 'cyan' },
]";

fn with_box(folder: Folder) -> Folder {
    folder.write("box.obj", BOX);
    folder.write("box.mtl", MATERIALS);
    let checks = RgbImage::from_fn(64, 32, |x, y| {
        if (x / 16 + y / 16) % 2 == 0 { Rgb([250, 220, 40]) } else { Rgb([20, 140, 60]) }
    });
    checks.save(folder.path("checks.png")).unwrap();
    folder
}

fn color_name(color: vt100::Color) -> String {
    match color {
        vt100::Color::Default => "-".to_owned(),
        vt100::Color::Idx(index) => index.to_string(),
        vt100::Color::Rgb(red, green, blue) => format!("{red:02x}{green:02x}{blue:02x}"),
    }
}

/// Reads the output with a terminal emulator, so that only what a user sees is compared.
fn picture(folder: &Folder, arguments: &str, cols: u16, rows: u16) -> String {
    let ansi = folder.render(&format!("{arguments} --format ansi --size {cols}x{rows}"));
    let mut emulator = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
    emulator.process(ansi.trim_end_matches('\n').replace('\n', "\r\n").as_bytes());

    let mut glyphs = String::new();
    let mut foregrounds = Vec::new();
    let mut backgrounds = Vec::new();
    for row in 0..rows {
        glyphs.push('|');
        for col in 0..cols {
            let cell = emulator.screen().cell(row, col).unwrap();
            let glyph = if cell.has_contents() { cell.contents() } else { " " };
            glyphs.push_str(glyph);
            // A space shows no foreground, whichever one is set.
            let foreground = if glyph == " " { vt100::Color::Default } else { cell.fgcolor() };
            foregrounds.push(color_name(foreground));
            backgrounds.push(color_name(cell.bgcolor()));
        }
        glyphs.push_str("|\n");
    }
    format!(
        "{glyphs}\nforeground\n{}\nbackground\n{}",
        grid(&foregrounds, cols),
        grid(&backgrounds, cols)
    )
}

fn grid(names: &[String], cols: u16) -> String {
    let width = names.iter().map(String::len).max().unwrap();
    let mut text = String::new();
    for row in names.chunks(cols.into()) {
        for name in row {
            write!(text, " {name:>width$}").unwrap();
        }
        text.push('\n');
    }
    text
}

#[test]
fn a_model_with_a_texture_and_materials() {
    insta::assert_snapshot!(picture(&with_box(Folder::with(&[])), "box.obj", 24, 9));
}

#[test]
fn a_model_in_16_colours() {
    insta::assert_snapshot!(picture(&with_box(Folder::with(&[])), "box.obj --colors 16", 24, 9));
}

#[test]
fn a_cloud_coloured_by_height() {
    let mut helix = String::new();
    for step in 0..600 {
        let height = step as f32 / 300.0;
        let (z, x) = (height * TAU).sin_cos();
        writeln!(helix, "v {x:.3} {height:.3} {z:.3}").unwrap();
    }
    insta::assert_snapshot!(picture(&Folder::with(&[("helix.obj", &helix)]), "helix.obj", 24, 9));
}

#[test]
fn a_world() {
    insta::assert_snapshot!(picture(&Folder::with_scene(WORLD), "scene.toml", 24, 9));
}

#[test]
fn a_world_in_256_colours() {
    insta::assert_snapshot!(picture(&Folder::with_scene(WORLD), "scene.toml --colors 256", 24, 9));
}

#[test]
fn a_carousel() {
    let folder = with_box(Folder::with_scene(CAROUSEL));
    folder.write("boat.txt", "  |\\\n  |_\\\n\\____/\n");
    insta::assert_snapshot!(picture(&folder, "scene.toml", 48, 11));
}

#[test]
fn a_photo() {
    let folder = Folder::with(&[]);
    let sunset = RgbImage::from_fn(256, 128, |x, y| {
        if x.abs_diff(136).pow(2) + y.abs_diff(54).pow(2) < 64 {
            Rgb([255, 220, 80])
        } else if y < 68 {
            Rgb([(3 * y) as u8, 90, 200])
        } else {
            Rgb([30, x as u8, 60])
        }
    });
    sunset.save(folder.path("sunset.png")).unwrap();
    insta::assert_snapshot!(picture(&folder, "sunset.png", 24, 9));
}
