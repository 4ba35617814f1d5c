//! Light, hollows, guides and clouds.

use crate::support::{Folder, find, screen};

/// A plate 10 wide with a square pit 2 wide and 1 deep, whose floor faces the same way.
const PITTED: &str = "v -5 -5 0\nv 5 -5 0\nv 5 5 0\nv -5 5 0\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0
v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 9 10 11 12\n";

#[test]
fn a_hollow_is_darker_than_the_plane_around_it_which_stays_even() {
    let picture = Folder::with(&[("pit.obj", PITTED)])
        .png("pit.obj --view front --ortho --size 40x20 --plain");
    let level = |x| picture[(x, 240)][1];
    assert!((40..190).all(|x| level(x) == level(40)));
    assert!(
        level(200) < level(40) - 30 && level(240) > level(200),
        "{} {} {}",
        level(40),
        level(200),
        level(240)
    );
}

#[test]
fn the_light_in_a_hollow_changes_without_terraces() {
    let picture = Folder::with(&[("pit.obj", PITTED)])
        .png("pit.obj --view front --ortho --size 40x20 --plain");
    let steps = (200..280).map(|x| picture[(x, 240)][1].abs_diff(picture[(x + 1, 240)][1]));
    assert!(steps.clone().max() <= Some(5) && steps.sum::<u8>() > 60);
}

#[test]
fn a_mesh_too_large_for_stored_normals_shows_no_facets_in_pixels() {
    let folder = Folder::with(&[]);
    crate::knot::write(folder.0.path(), 6000, 24).unwrap();
    let picture =
        folder.png("knot.obj --eye 3,0,8 --yaw 0 --pitch 0 --fov 8 --surface normals --plain");
    // Facets 15 degrees apart would differ by some 30 levels.
    let steps = (400..560).map(|x| picture[(x, 288)][0].abs_diff(picture[(x + 1, 288)][0]));
    assert!(steps.clone().max() <= Some(3) && steps.sum::<u8>() > 20);
}

#[test]
fn no_side_of_a_ball_is_lost_in_the_dark_or_burnt_out() {
    let picture =
        Folder::with_scene("[camera]\neye = [0, 0, 3]\n[[object]]\nshape = 'sphere'\nsize = 2")
            .png("scene.toml --size 40x20");
    let on_ball = picture
        .enumerate_pixels()
        .filter(|(x, y, _)| x.abs_diff(240).pow(2) + y.abs_diff(240).pow(2) < 140 * 140);
    let levels: Vec<u8> = on_ball.map(|(_, _, pixel)| pixel[1]).collect();
    let (darkest, brightest) = (*levels.iter().min().unwrap(), *levels.iter().max().unwrap());
    assert!(
        (55..90).contains(&darkest) && (225..255).contains(&brightest),
        "{darkest} to {brightest}"
    );
}

#[test]
fn a_model_has_a_grid_its_spacing_and_axes_unless_plain() {
    let folder = Folder::with(&[("pit.obj", PITTED)]);
    let (guided, plain) = (folder.render("pit.obj"), folder.render("pit.obj --plain"));
    assert!(
        guided.contains("grid 1 ") && find(&guided, "y").is_some() && !plain.contains("grid"),
        "{guided}"
    );
    let lit = |flags| {
        folder
            .png(&format!("pit.obj --size 40x20 {flags}"))
            .pixels()
            .filter(|pixel| pixel[0] > 0)
            .count()
    };
    assert!(lit("") > lit("--plain") * 5 / 4);
}

#[test]
fn a_framed_model_fills_most_of_the_picture_from_any_side() {
    let folder = Folder::with_knot();
    for (view, size) in
        ["front", "left", "top", "iso"].into_iter().zip(["80x24", "30x40", "200x20", "100x30"])
    {
        let picture = folder.png(&format!("knot.obj --plain --view {view} --size {size}"));
        let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > 0);
        let share = |places: Vec<u32>, side: u32| {
            (places.iter().max().unwrap() - places.iter().min().unwrap()) as f32 / side as f32
        };
        let (xs, ys) = lit.map(|(x, y, _)| (x, y)).unzip();
        assert!(
            (0.85..1.0).contains(&share(xs, picture.width()).max(share(ys, picture.height()))),
            "{view}"
        );
    }
}

#[test]
fn wireframe_and_normals_are_on_a_key() {
    let folder = Folder::with(&[("pit.obj", PITTED)]);
    let mut headless = folder.explore("pit.obj", 60, 24);
    let [shaded, wireframe] = ["1", "v"]
        .map(|keys| screen(headless.tap(keys)).split_whitespace().map(str::len).sum::<usize>());
    assert!(wireframe < shaded / 2 && wireframe > shaded / 10, "{wireframe} of {shaded}");
    assert_eq!(
        folder.png("pit.obj --view front --size 40x20 --surface normals")[(100, 240)].0,
        [128, 128, 255]
    );
}

#[test]
fn a_lone_point_and_a_far_line_never_flicker_out() {
    let folder = Folder::with_scene("[[object]]\nline = [[0, 1, -900], [0, 200, -900]]");
    folder.write("points.obj", "v 0 0 0\nv 0.0001 0 0\n");
    for step in 0..12 {
        let yaw = step as f32 * 0.09;
        for view in ["points.obj", "scene.toml"] {
            let mut headless = cyclorama::internal::Headless::start(
                &[
                    &folder.path(view),
                    "--plain",
                    "--spin",
                    "--yaw",
                    &yaw.to_string(),
                    "--eye",
                    "0,0,50",
                ],
                60,
                21,
            )
            .unwrap();
            let picture: String = screen(&mut headless).lines().take(20).collect();
            assert!(!picture.trim().is_empty(), "{view} at yaw {yaw}");
        }
    }
}
