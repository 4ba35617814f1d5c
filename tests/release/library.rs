//! Every public item, with its signature and its traits. The compiler makes most of these checks.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cyclorama::{Camera, ColorDepth, Error, GlyphSet, Hit, Object, Quality, Scene, Shape, Viewer};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;
use serde_json::json;

use crate::support::{MODEL, assert_includes, frozen};

/// Compiles only if each of the types has all of the traits.
macro_rules! implement {
    ($($kind:ty),+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$kind>();)+
        };
    };
}

implement!(Camera, Error, Hit, Object, Scene, Viewer: Debug + Send + Sync + Unpin + 'static);
implement!(Camera, Error, Hit, Object, Scene, Viewer: UnwindSafe + RefUnwindSafe);
implement!(Camera, Error, Hit, Object, Scene: Clone);
implement!(Camera: Copy + PartialEq);
implement!(Error: Display + std::error::Error);
implement!(Hit: PartialEq);
implement!(Scene: Default);
implement!(&mut Viewer: Widget);
implement!(ColorDepth, GlyphSet, Quality, Shape: Copy + Debug + Eq + Hash);
implement!(ColorDepth, GlyphSet, Quality, Shape: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implement!(ColorDepth, GlyphSet, Quality: Default);
implement!(ColorDepth: Ord);

type Corners = [[f64; 3]; 2];

const _: fn() -> Scene = Scene::new;
const _: fn(&str, &[u8]) -> Result<Scene, Error> = Scene::from_bytes;
const _: fn(&mut Scene, Object) -> Result<(), Error> = Scene::add;
const _: fn(&Scene) -> Option<Corners> = Scene::bounds;
const _: fn(&Scene) -> &[Error] = Scene::warnings;

const _: fn(Shape) -> Object = Object::shape;
const _: fn(&str) -> Object = Object::label;
const _: fn(Object, &str) -> Object = Object::name;
const _: fn(Object, [f64; 3]) -> Object = Object::position;
const _: fn(Object, [f32; 3]) -> Object = Object::rotation;
const _: fn(Object, [f32; 3]) -> Object = Object::scale;
const _: fn(Object, [u8; 3]) -> Object = Object::color;

const _: fn(&Hit) -> [f64; 3] = Hit::position;
const _: fn(&Hit) -> &str = Hit::part;

const _: fn(Scene) -> Viewer = Viewer::new;
const _: fn(&mut Viewer, Scene) -> &mut Viewer = Viewer::set_scene;
const _: fn(&Viewer) -> bool = Viewer::is_moving;
const _: fn(&mut Viewer, Duration) -> &mut Viewer = Viewer::advance;
const _: fn(&Viewer, Position) -> Option<Hit> = Viewer::pick;
const _: fn(&mut Viewer, f32, f32) -> &mut Viewer = Viewer::turn;
const _: fn(&mut Viewer, f32) -> &mut Viewer = Viewer::zoom;
const _: fn(&mut Viewer, f32, f32, f32) -> &mut Viewer = Viewer::move_by;
const _: fn(&mut Viewer, f32, f32) -> &mut Viewer = Viewer::look_along;
const _: fn(&mut Viewer) -> &mut Viewer = Viewer::reset;
const _: fn(&Viewer) -> Camera = Viewer::camera;
const _: fn(&mut Viewer, Camera) -> &mut Viewer = Viewer::set_camera;
const _: fn(&mut Viewer, bool) -> &mut Viewer = Viewer::set_orthographic;
const _: fn(&mut Viewer, GlyphSet) -> &mut Viewer = Viewer::set_glyphs;
const _: fn(&mut Viewer, ColorDepth) -> &mut Viewer = Viewer::set_colors;
const _: fn(&mut Viewer, [u8; 3]) -> &mut Viewer = Viewer::set_background;
const _: fn(&mut Viewer, bool) -> &mut Viewer = Viewer::set_plain;
const _: fn(&mut Viewer, f32) -> &mut Viewer = Viewer::set_cell_aspect;
const _: fn(&mut Viewer, Quality) -> &mut Viewer = Viewer::set_quality;

const _: fn(Camera) -> ([f64; 3], [f32; 4]) =
    |Camera { eye, yaw, pitch, roll, fov, .. }| (eye, [yaw, pitch, roll, fov]);

// These three are generic, so they stop compiling if a bound becomes stricter.

fn open(path: impl AsRef<Path>) -> Result<Scene, Error> {
    Scene::open(path)
}

fn mesh(
    vertices: impl IntoIterator<Item = [f32; 3]>,
    triangles: impl IntoIterator<Item = [u32; 3]>,
) -> Object {
    Object::mesh(vertices, triangles)
}

fn line(points: impl IntoIterator<Item = [f32; 3]>) -> Object {
    Object::line(points)
}

#[test]
fn variants_keep_the_numbers_that_a_cast_gives() {
    use ColorDepth::{Ansi16, Ansi256, True};
    use GlyphSet::{Ascii, Blocks, Braille, Depth, Half, Lines, Octant, Sextant};
    use Shape::{Cone, Cylinder, Plane, Sphere, Torus};

    let depths = [ColorDepth::None, Ansi16, Ansi256, True];
    assert_eq!(depths.map(|depth| depth as u8), [0, 1, 2, 3]);
    assert!(depths.is_sorted());
    let sets = [Ascii, Lines, Depth, Half, Blocks, Braille, Sextant, Octant];
    assert_eq!(sets.map(|set| set as u8), [0, 1, 2, 3, 4, 5, 6, 7]);
    let shapes = [Sphere, Shape::Box, Cylinder, Cone, Torus, Plane];
    assert_eq!(shapes.map(|shape| shape as u8), [0, 1, 2, 3, 4, 5]);
    assert_eq!([Quality::Moving as u8, Quality::Still as u8], [0, 1]);
}

#[test]
fn defaults_stay() {
    assert_eq!(ColorDepth::default(), ColorDepth::True);
    assert_eq!(GlyphSet::default(), GlyphSet::Ascii);
    assert_eq!(Quality::default(), Quality::Still);
    assert_eq!(Scene::default().bounds(), None);
}

#[test]
fn a_scene_built_in_code_is_measured_drawn_and_picked() {
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    let mut scene = Scene::new();
    scene.add(mesh(corners, [[0, 1, 2]]).name("sail").position([0.0, 0.0, 2.0])).unwrap();
    scene.add(line([[0.0, 0.0, 0.0], [0.0, 0.0, 1.0]])).unwrap();
    assert_eq!(scene.bounds(), Some([[-1.0, -1.0, 0.0], [1.0, 1.0, 2.0]]));

    let mut viewer = Viewer::new(scene);
    let mut camera = viewer.camera();
    camera.eye = [0.0, 0.0, 6.0];
    camera.yaw = 0.0;
    camera.pitch = 0.0;
    let mut buffer = Buffer::empty(Rect::new(0, 0, 41, 21));
    viewer.set_camera(camera).render(buffer.area, &mut buffer);
    let hit = viewer.pick(Position::new(20, 10)).unwrap();
    assert_eq!(hit.part(), "sail");
    let [x, y, z] = hit.position();
    assert!(x.abs() + y.abs() + (z - 2.0).abs() < 1e-3, "{hit:?}");
    assert_eq!(viewer.pick(Position::new(0, 0)), None);
}

#[test]
fn files_open_by_path_or_from_bytes_and_errors_name_the_place() {
    let path: PathBuf = frozen("examples/part.stl");
    let bounds = json!(open(path).unwrap().bounds());
    assert_includes(&bounds, &json!([[0.0, 0.0, 0.0], [10.0, 20.0, 30.0]]), "bounds");
    let scene = Scene::from_bytes("model.obj", MODEL.as_bytes()).unwrap();
    assert_eq!(scene.bounds(), Some([[0.0; 3], [6.0, 4.0, 6.0]]));

    let error = Scene::from_bytes("bad.toml", b"version = 1\ntitle = 7\n").unwrap_err();
    assert!(error.to_string().starts_with("bad.toml:2:9: "), "{error}");
    assert!(format!("{error:#}").contains("title = 7"), "{error:#}");
}

#[test]
fn cargo_features_keep_their_names_and_are_on_by_default() {
    let manifest: toml::Table = include_str!("../../Cargo.toml").parse().unwrap();
    let defaults = manifest["features"]["default"].as_array().unwrap();
    for feature in ["app", "images", "gltf", "3mf"] {
        assert!(defaults.contains(&feature.into()), "{feature}");
    }
}
