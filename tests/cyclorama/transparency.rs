//! Blending, cut-outs and textures, in the pixels of a PNG.

use image::{RgbImage, RgbaImage};

use crate::support::{Folder, red_light};

const QUAD: &str = "mtllib quad.mtl\nusemtl pane\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
const BLUE: [u8; 3] = [0, 0, 255];
const RED: [u8; 3] = [255, 0, 0];
const VIEW: &str = "scene.toml --size 20x10 --plain --eye 0,0,0 --fov 90";

fn pane(color: &str, z: i32, opacity: f32) -> String {
    format!(
        "[[object]]\nshape = 'plane'\nrotation = [90, 0, 0]\nsize = 20\nshading = 'glow'
        color = '{color}'\nposition = [0, 0, {z}]\nopacity = {opacity}\n"
    )
}

/// A quad of this material before a blue wall. At size 2 it spans pixels 60 to 180.
fn quad(statements: &str, size: f32, pictures: &[(&str, RgbaImage)]) -> RgbImage {
    let folder = Folder::with_scene(&format!(
        "{}[[object]]\nmodel = 'quad.obj'\nshading = 'glow'\nposition = [0, 0, -2]\nsize = {size}",
        pane("#00f", -4, 1.0)
    ));
    folder.write("quad.obj", QUAD);
    folder.write("quad.mtl", format!("newmtl pane\n{statements}\n"));
    pictures.iter().for_each(|(name, picture)| picture.save(folder.path(name)).unwrap());
    folder.png(VIEW)
}

/// Upright stripes, of which every `period`th has the first colour.
fn stripes(width: u32, period: u32, first: [u8; 4], rest: [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, width, |x, _| if x % period == 0 { first } else { rest }.into())
}

#[track_caller]
fn assert_near(picture: &RgbImage, x: u32, expected: [u8; 3]) {
    let seen = picture[(x, 120)].0;
    assert!(
        seen.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
        "{seen:?}, not {expected:?}"
    );
}

#[test]
fn panes_blend_from_the_back_in_either_file_order() {
    let (near, far) = (pane("#f00", -2, 0.25), pane("#0f0", -3, 0.5));
    let [one, other] =
        [near.clone() + &far, far + &near].map(|it| Folder::with_scene(&it).png(VIEW));
    // A quarter of the red, and three quarters of half the green.
    assert_near(&one, 100, [64, 96, 0]);
    assert!(one == other && one.pixels().all(|pixel| *pixel == one[(100, 120)]));
}

#[test]
fn an_opaque_pane_hides_a_clear_one() {
    let scene = pane("#00f", -2, 1.0) + &pane("#f00", -3, 0.5);
    assert_near(&Folder::with_scene(&scene).png(VIEW), 100, BLUE);
}

#[test]
fn opacity_is_a_share_and_only_for_surfaces() {
    for (keys, cause) in [
        ("shape = 'box'\nopacity = 50", "a number from 0 to 1"),
        ("label = 'a'\nopacity = 0.5", "`opacity` does nothing for a label"),
    ] {
        let output = Folder::with_scene(&format!("[[object]]\n{keys}")).run("render scene.toml");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{keys}");
    }
}

#[test]
fn d_and_tr_blend_but_never_hide_a_part() {
    for (statements, expected) in [
        ("d 0.25", [64, 0, 191]),
        ("d -halo 0.25", [64, 0, 191]),
        ("Tr 0.25", [191, 0, 64]),
        ("d 0.25\nTr 0.25", [64, 0, 191]),
        ("Tr 0.5\nd 1", RED),
        ("d 0.001", [26, 0, 230]),
        ("d 0", RED),
        ("d nan", RED),
        ("Tr 0", RED),
        ("Tr 1", RED),
    ] {
        assert_near(&quad(&format!("Kd 1 0 0\n{statements}"), 2.0, &[]), 100, expected);
    }
}

#[test]
fn a_cut_out_shows_what_is_behind_it() {
    let pictures = [
        ("alpha.png", stripes(2, 2, [255, 0, 0, 255], [0, 255, 0, 0])),
        ("grey.png", stripes(2, 2, [255; 4], [0, 0, 0, 255])),
        ("red.png", stripes(1, 1, [255, 0, 0, 255], [0; 4])),
    ];
    for statements in [
        "map_Kd alpha.png\nmap_d alpha.png",
        "Kd 1 0 0\nmap_d alpha.png",
        "Kd 1 0 0\nmap_d grey.png",
        "map_Kd red.png\nmap_d grey.png",
    ] {
        let picture = quad(statements, 2.0, &pictures);
        assert_near(&picture, 90, RED);
        assert_near(&picture, 150, BLUE);
        assert!(picture.pixels().all(|pixel| [RED, BLUE].contains(&pixel.0)), "{statements}");
    }
}

#[test]
fn no_picture_makes_a_part_vanish() {
    let pictures = [
        ("red.png", stripes(1, 1, [255, 0, 0, 255], [0; 4])),
        ("clear.png", stripes(1, 1, [255, 0, 0, 0], [0; 4])),
        ("fence.png", stripes(256, 4, [255; 4], [0; 4])),
    ];
    for statements in [
        "map_Kd red.png\nmap_d red.png",
        "map_Kd clear.png",
        "Kd 1 0 0\nmap_d clear.png",
        "Kd 1 0 0\nmap_d missing.png",
    ] {
        assert_near(&quad(statements, 0.2, &pictures), 120, RED);
    }
    let red = |statements| red_light(&quad(statements, 0.9, &pictures));
    let share = red("Kd 1 0 0\nmap_d fence.png") / red("Kd 1 0 0");
    assert!((0.2..0.5).contains(&share), "{share}");
}

#[test]
fn a_texture_seen_small_is_its_mean_colour() {
    for width in [256, 257] {
        let fine = stripes(width, 4, [200, 0, 0, 255], [40, 120, 0, 255]);
        let picture = quad("map_Kd fine.png", 0.1, &[("fine.png", fine)]);
        (118..122).for_each(|x| assert_near(&picture, x, [80, 90, 0]));
    }
}
