//! The library, through its public interface alone.

use std::time::Duration;

use cyclorama::{ColorDepth, GlyphSet, Object, Quality, Scene, Shape, Viewer};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::{Block, Widget};

use crate::support::{CUBE, Folder};

fn plain(scene: Scene) -> Viewer {
    let mut viewer = Viewer::new(scene);
    viewer.set_glyphs(GlyphSet::Ascii).set_colors(ColorDepth::None).set_plain(true);
    viewer
}

fn cube() -> Viewer {
    plain(Scene::from_bytes("cube.obj", CUBE.as_bytes()).unwrap())
}

fn draw(viewer: &mut Viewer, cols: u16, rows: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, cols, rows));
    viewer.render(buffer.area, &mut buffer);
    buffer
}

#[track_caller]
fn assert_near(actual: [f64; 3], expected: [f64; 3]) {
    assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{actual:?}");
}

#[test]
fn a_scene_built_in_code_is_drawn_in_a_pane() {
    let mut scene = Scene::new();
    for object in [
        Object::shape(Shape::Sphere).position([-1.3, 0.0, 0.0]),
        Object::shape(Shape::Box).rotation([0.0, 0.0, 45.0]).scale([0.8; 3]),
        Object::mesh([[0.9, -0.5, 0.0], [1.9, -0.5, 0.0], [1.4, 0.5, 0.0]], [[0, 1, 2]]),
        Object::line([[-1.8, -0.7, 0.0], [1.9, -0.7, 0.0]]),
        Object::label("three").position([0.0, 0.8, 0.0]),
    ] {
        scene.add(object).unwrap();
    }
    let mut viewer = plain(scene);
    let mut terminal = Terminal::new(TestBackend::new(60, 16)).unwrap();
    terminal
        .draw(|frame| {
            frame.render_widget(Block::bordered(), frame.area());
            frame.render_widget(viewer.look_along(0.0, 0.0), Block::bordered().inner(frame.area()));
        })
        .unwrap();
    insta::assert_snapshot!(terminal.backend());
}

#[test]
fn it_draws_what_render_writes() {
    let folder = Folder::with_knot();
    for path in [&folder.path("knot.obj"), "avenue", "skyline", "carousel", "ragdoll"] {
        let buffer = draw(&mut plain(Scene::open(path).unwrap()), 50, 30);
        let line = |row: &[Cell]| row.iter().map(Cell::symbol).collect::<String>();
        let written = folder.render(&format!("{path} --size 50x30 --plain --glyphs ascii"));
        for (row, written) in buffer.content.chunks(50).zip(written.lines()) {
            assert_eq!(line(row).trim_end(), written.trim_end(), "{path}");
        }
    }
}

#[test]
fn it_sets_every_cell_of_its_area_and_no_other() {
    let (mut random, untouched) = (fastrand::Rng::with_seed(9), Cell::new("§"));
    let wide = Scene::from_bytes("wide.txt", "山川".repeat(99).as_bytes()).unwrap();
    for scene in [Scene::open("avenue").unwrap(), wide, Scene::new()] {
        let mut viewer = Viewer::new(scene);
        for _ in 0..150 {
            let mut side = || [0, 1, 2, 3, 7, 12, 30, u16::MAX][random.usize(..8)];
            let area = Rect::new(side(), side(), side(), side());
            let mut buffer = Buffer::filled(Rect::new(2, 3, 20, 9), untouched.clone());
            viewer.turn(7.0, 0.0).render(area, &mut buffer);
            for at in buffer.area.positions() {
                assert_eq!(buffer[at] != untouched, area.contains(at), "{at} of {area}");
                let spills = area.contains(at) && at.x + 1 == area.right().min(22);
                assert!(!(spills && "山川".contains(buffer[at].symbol())), "{area}");
            }
        }
    }
}

#[test]
fn a_pick_gives_the_part_and_the_files_own_coordinates() {
    let mut viewer = cube();
    assert_eq!(viewer.pick(Position::ORIGIN), None);
    let mut camera = viewer.camera();
    (camera.eye, camera.yaw, camera.pitch, camera.fov) = ([5.0, 6.0, 41.0], 0.0, 0.0, 90.0);
    let mut buffer = Buffer::empty(Rect::new(0, 0, 50, 30));
    viewer.set_camera(camera).render(Rect::new(10, 5, 21, 11), &mut buffer);
    assert_near(viewer.camera().eye, camera.eye);

    // The face is 21 away, where a column spans 2 and a row 4.
    let hit = viewer.pick(Position::new(23, 9)).unwrap();
    assert_near(hit.position(), [11.0, 10.0, 20.0]);
    assert_eq!(hit.part(), "cube");
    assert_eq!([(10, 10), (9, 10), (40, 10)].map(|at| viewer.pick(at.into())), [None, None, None]);
}

#[test]
fn an_object_joins_a_far_off_model_in_that_models_axes() {
    let far = "solid\nfacet normal 0 0 0\nouter loop\nvertex 9000000 0 0\nvertex 9000009 0 0
vertex 9000000 9 0\nendloop\nendfacet\nendsolid";
    let mut scene = Scene::from_bytes("far.stl", far.as_bytes()).unwrap();
    scene.add(Object::shape(Shape::Box).name("pin").position([9_000_002.0, 3.0, 1.0])).unwrap();
    let mut viewer = plain(scene);
    let mut camera = viewer.camera();
    (camera.eye, camera.yaw, camera.pitch) = ([9_000_002.25, 3.0, 9.0], 0.0, -90.0);
    draw(viewer.set_camera(camera), 21, 11);
    let hit = viewer.pick(Position::new(10, 5)).unwrap();
    assert_near(hit.position(), [9_000_002.25, 3.0, 1.5]);
    assert_eq!(hit.part(), "pin");
}

#[test]
fn the_camera_orbits_a_model_and_walks_through_a_world() {
    let mut viewer = cube();
    let [_, _, far] = viewer.look_along(0.0, 0.0).camera().eye;
    assert_near(viewer.turn(90.0, 0.0).camera().eye, [20.0 - far, 10.0, 10.0]);
    assert_near(viewer.zoom(2.0).camera().eye, [15.0 - far / 2.0, 10.0, 10.0]);
    assert_near(viewer.move_by(1.0, 2.0, 3.0).camera().eye, [18.0 - far / 2.0, 12.0, 11.0]);
    assert_eq!(viewer.reset().camera(), cube().camera());

    let world =
        "version = 1\n[[object]]\nshape = 'box'\nsolid = true\nsize = 4\nposition = [0, 2, -9]";
    let mut viewer = plain(Scene::from_bytes("a.toml", world.as_bytes()).unwrap());
    assert_near(viewer.turn(0.0, 30.0).move_by(0.0, 5.0, 50.0).camera().eye, [0.0, 1.7, -6.575]);
}

#[test]
fn every_change_shows_and_a_still_frame_forgets_the_moving_ones() {
    let first = draw(&mut cube(), 40, 20);
    let changes: [fn(&mut Viewer) -> &mut Viewer; 9] = [
        |viewer| viewer.turn(20.0, 0.0),
        |viewer| viewer.set_glyphs(GlyphSet::Braille),
        |viewer| viewer.set_colors(ColorDepth::True),
        |viewer| viewer.set_background([255; 3]),
        |viewer| viewer.set_plain(false),
        |viewer| viewer.set_cell_aspect(1.0),
        |viewer| viewer.set_orthographic(true),
        |viewer| viewer.set_quality(Quality::Moving),
        |viewer| viewer.set_scene(Scene::new()),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut viewer = cube();
        draw(&mut viewer, 40, 20);
        assert_ne!(draw(change(&mut viewer), 40, 20), first, "{index}");
    }
    let mut viewer = cube();
    draw(viewer.set_quality(Quality::Moving).turn(1.0, 0.0), 40, 20);
    assert_eq!(draw(viewer.reset().set_quality(Quality::Still), 40, 20), first);
}

#[test]
fn time_moves_only_what_moves_by_itself() {
    for (name, moves) in [("arches", true), ("avenue", false)] {
        let mut viewer = plain(Scene::open(name).unwrap());
        assert_eq!(viewer.is_moving(), moves);
        let before = draw(&mut viewer, 80, 24);
        assert_eq!(draw(viewer.advance(Duration::from_secs(1)), 80, 24) != before, moves);
    }
}

#[test]
fn wild_numbers_do_no_harm() {
    for scene in ["avenue", "skyline", "ragdoll"].map(|name| Scene::open(name).unwrap()) {
        for mut viewer in [plain(scene), cube()] {
            let start = viewer.camera();
            for wild in [f32::NAN, f32::INFINITY] {
                let mut camera = start;
                camera.fov = wild;
                viewer.turn(wild, 0.0).zoom(wild).move_by(wild, 0.0, 0.0).look_along(0.0, wild);
                assert_eq!(viewer.set_camera(camera).set_cell_aspect(wild).camera(), start);
            }
            for huge in [f32::MAX, -1e14, 0.0] {
                viewer.turn(huge, huge).zoom(huge).move_by(0.0, 0.0, huge).set_cell_aspect(huge);
                draw(viewer.advance(Duration::MAX), 20, 10);
                assert!(viewer.camera().eye.iter().all(|value| value.is_finite()));
            }
        }
    }
}

#[test]
fn bad_objects_and_files_are_errors_that_name_the_cause() {
    let error = |object: Object| Scene::new().add(object).unwrap_err().to_string();
    let errors = [
        error(Object::mesh([[0.0; 3]; 3], [[0, 1, 3]]).name("hull\x1b")),
        error(Object::line([[0.0; 3], [f32::NAN; 3]])),
        error(Object::shape(Shape::Box).scale([1.0, -1.0, 1.0])),
        error(Object::shape(Shape::Cone).position([f64::INFINITY; 3])),
        Scene::open("nowhere.stl").unwrap_err().to_string(),
        Scene::open(".").unwrap_err().to_string(),
        Scene::from_bytes("a.obj", b"v 0 0 0\nf 1 2 3").unwrap_err().to_string(),
    ];
    insta::assert_snapshot!(errors.join("\n"));
    let scene = Scene::from_bytes("a.obj", format!("mtllib no.mtl\nusemtl a\n{CUBE}").as_bytes());
    assert!(scene.unwrap().warnings()[0].to_string().contains("no.mtl"));
}

#[test]
fn its_types_can_cross_threads() {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        std::thread::spawn(|| value).join().unwrap()
    }
    let scene = shared(Scene::open("avenue")).unwrap();
    assert_eq!(shared(Viewer::new(scene)).camera().yaw, 0.0);
}

#[test]
fn a_new_scene_keeps_the_camera_only_if_it_follows_one_of_its_kind() {
    let scene = || Scene::from_bytes("cube.obj", CUBE.as_bytes()).unwrap();
    let fresh = draw(&mut cube(), 40, 20);
    for first in [Scene::new(), Scene::open("skyline").unwrap(), Scene::open("avenue").unwrap()] {
        assert_eq!(draw(plain(first).set_scene(scene()), 40, 20), fresh);
    }
    assert_eq!(cube().turn(40.0, 0.0).set_scene(scene()).camera().yaw, 10.0);
}

#[test]
fn a_pick_is_of_the_frame_that_was_drawn() {
    let mut viewer = cube();
    draw(&mut viewer, 40, 20);
    let hit = viewer.pick(Position::new(20, 10));
    assert!(hit.is_some() && viewer.move_by(99.0, 0.0, 0.0).pick(Position::new(20, 10)) == hit);
}

#[test]
fn looking_keeps_ones_place_in_a_world_and_a_reset_keeps_the_projection() {
    let mut viewer = plain(Scene::open("avenue").unwrap());
    let eye = viewer.move_by(0.0, 0.0, 5.0).camera().eye;
    let camera = viewer.look_along(30.0, 0.0).camera();
    assert_eq!((camera.eye, camera.yaw), (eye, 30.0));
    assert_ne!(draw(cube().set_orthographic(true).reset(), 40, 20), draw(&mut cube(), 40, 20));
}

#[test]
fn objects_may_be_far_off_flat_or_blank() {
    let [near, far] = [0.0, 4e7].map(|z| {
        let mut scene = Scene::new();
        let flat = Object::shape(Shape::Box).scale([2.0, 0.0, 2.0]);
        for object in [Object::shape(Shape::Sphere), flat, Object::label("")] {
            scene.add(object.position([0.0, 0.0, z])).unwrap();
        }
        assert_eq!(scene.bounds(), Some([[-1.0, -0.5, z - 1.0], [1.0, 0.5, z + 1.0]]));
        draw(&mut plain(scene), 40, 20)
    });
    assert_eq!((near, Scene::new().bounds()), (far, None));
}
