//! Gaussian splats, against values worked out from their definition.

use cyclorama::{ColorDepth, GlyphSet, Quality, Scene, Viewer};
use image::RgbImage;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;

use crate::shapes;
use crate::support::Folder;

/// Round splats of radius 0.5 and opacity 0.5. Each has its z, its colour, and the weight in red of
/// the harmonic that follows z.
fn ply(splats: &[(f32, [f32; 3], f32)]) -> String {
    let names =
        "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";
    let rest = (0..9).map(|at| format!("f_rest_{at}"));
    let properties: String = names
        .split(' ')
        .map(String::from)
        .chain(rest)
        .map(|it| format!("property float {it}\n"))
        .collect();
    let row = |(z, color, weight): &(f32, [f32; 3], f32)| {
        let [red, green, blue] = color.map(|level| (level - 0.5) / 0.282_095);
        format!(
            "0 0 {z} {red} {green} {blue} 0 -0.693147 -0.693147 -0.693147 1 0 0 0 0 {weight} 0 0 0 0 0 0 0\n"
        )
    };
    let rows: String = splats.iter().map(row).collect();
    format!(
        "ply\nformat ascii 1.0\nelement vertex {}\n{properties}end_header\n{rows}",
        splats.len()
    )
}

/// The focal length is 50.5 pixels, and the middle pixel is (50, 50).
fn picture(folder: &Folder, name: &str, eye: &str) -> RgbImage {
    folder.png(&format!("{name} --up y --plain --fov 90 --pixels 101x101 --eye {eye}"))
}

#[test]
fn a_splat_falls_off_as_a_gaussian_and_its_colour_follows_the_view() {
    let folder = Folder::with(&[("a.ply", &ply(&[(0.0, [0.5, 1.0, 0.0], 0.4)]))]);
    let front = picture(&folder, "a.ply", "0,0,5");
    for x in 50..70 {
        let falloff = (-0.5 * f64::from(x - 50).powi(2) / (5.05_f64.powi(2) + 0.3)).exp();
        assert!((f64::from(front[(x, 50)][1]) - 127.5 * falloff).abs() <= 1.0, "{x}");
    }
    // The red is 0.5 (0.5 + 0.4886 * 0.4 z), where z is -1 from the front and 1 from behind.
    let behind = picture(&folder, "a.ply", "0,0,-5 --yaw 180");
    assert_eq!([front[(50, 50)][0], behind[(50, 50)][0]], [39, 89]);
}

#[test]
fn splats_are_blended_by_depth_and_meshes_and_lines_take_their_places_among_them() {
    let (red, green) = ((1.0, [1.0, 0.0, 0.0], 0.0), (-1.0, [0.0, 1.0, 0.0], 0.0));
    let scene = "version = 1\n[[object]]\nmodel = 'a.ply'\ncentered = false\n[[object]]\n";
    let wall = "shape = 'plane'\nrotation = [90, 0, 0]\nshading = 'glow'\ncolor = '#00f'";
    let folder =
        Folder::with(&[("a.ply", &ply(&[green, red])), ("wall.toml", &format!("{scene}{wall}"))]);
    let middle = |name, eye| picture(&folder, name, eye)[(50, 50)].0;
    // Half of 255 lies between two levels, and either will do.
    let is_near = |seen: [u8; 3], wanted: [f32; 3]| {
        seen.into_iter().zip(wanted).all(|(seen, wanted)| (f32::from(seen) - wanted).abs() <= 0.75)
    };
    assert!(is_near(middle("a.ply", "0,0,5"), [127.5, 63.75, 0.0]));
    assert!(is_near(middle("a.ply", "0,0,-5 --yaw 180"), [63.75, 127.5, 0.0]));
    // A scene stands the splats upright, which brings the green one to the front.
    assert!(is_near(middle("wall.toml", "0,0,5"), [0.0, 127.5, 127.5]));
    for (z, is_seen) in [(2, true), (-2, false)] {
        folder.write(
            "line.toml",
            format!("{scene}line = [[-3, 0, {z}], [3, 0, {z}]]\ncolor = '#00f'"),
        );
        assert_eq!(middle("line.toml", "0,0,5")[2] > 200, is_seen);
    }
}

#[test]
fn a_moving_frame_of_many_splats_or_points_looks_like_the_still() {
    let folder = Folder::with(&[]);
    for path in
        [shapes::splats(folder.0.path(), 200_000), shapes::terrain(folder.0.path(), 600_000)]
    {
        let mut viewer = Viewer::new(Scene::open(path.unwrap()).unwrap());
        viewer.set_glyphs(GlyphSet::Half).set_colors(ColorDepth::True).set_plain(true);
        let [moving, still] = [Quality::Moving, Quality::Still].map(|quality| {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
            viewer.set_quality(quality).render(buffer.area, &mut buffer);
            let halves = buffer.content.into_iter().flat_map(|cell| match cell.symbol() {
                "▀" => [cell.fg, cell.bg],
                "▄" => [cell.bg, cell.fg],
                _ => [cell.bg; 2],
            });
            halves
                .flat_map(|it| if let Color::Rgb(r, g, b) = it { [r, g, b] } else { [0; 3] })
                .collect::<Vec<_>>()
        });
        let squares =
            moving.iter().zip(&still).map(|(one, other)| f64::from(one.abs_diff(*other)).powi(2));
        let decibels = 10.0 * (255.0 * 255.0 * still.len() as f64 / squares.sum::<f64>()).log10();
        println!("{decibels:.1} dB");
        assert!((27.0..60.0).contains(&decibels), "{decibels}");
    }
}

#[test]
fn a_capture_is_framed_on_its_subject_and_not_on_its_floaters() {
    let near = (0..900).map(|at| (at as f32 / 300.0, [1.0; 3], 0.0));
    let far = (1..100).map(|at| (at as f32 * 9.0, [1.0; 3], 0.0));
    let folder = Folder::with(&[("a.ply", &ply(&near.chain(far).collect::<Vec<_>>()))]);
    let picture = folder.png("a.ply --plain --view right --pixels 100x100");
    assert!(picture.pixels().filter(|pixel| pixel[0] > 200).count() > 3000);
}
