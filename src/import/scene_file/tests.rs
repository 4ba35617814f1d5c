use std::fs;
use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::asset::{Art, Content, Wrapping};
use crate::color::Rgb;
use crate::import::mutation::mutated;

/// A model far from the origin that is 2 wide, 8 high and 4 deep when it stands upright.
const PART: &str = "solid part\nfacet normal 0 0 0\nouter loop\n\
    vertex 10 10 10\nvertex 12 10 10\nvertex 10 14 18\nendloop\nendfacet\nendsolid part\n";

/// A folder with the files that the manual's examples name.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("far.txt", "i");
        folder.write("near.txt", " o\n/ \\");
        folder.write("skyline.txt", " ^\n___");
        folder.write("part.stl", PART);
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn load(&self, text: impl AsRef<[u8]>) -> Result<Asset, Diagnostic> {
        self.write("a.toml", text);
        Importer::default().load(&Source::disk(self.0.path().join("a.toml")))
    }

    fn asset(&self, body: &str) -> Asset {
        self.load(versioned(body)).unwrap_or_else(|diagnostic| panic!("{diagnostic:#}"))
    }

    fn error(&self, text: &str) -> String {
        let folder = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
        format!("{:#}", self.load(text).expect_err(text)).replace(&folder, "")
    }
}

fn versioned(body: &str) -> String {
    format!("version = 1\n{body}")
}

fn object(keys: &str) -> String {
    format!("object = [{{ {keys} }}]")
}

fn examples() -> Vec<&'static str> {
    let blocks = include_str!("../../../docs/scenes.md").split("```toml\n").skip(1);
    blocks.map(|block| block.split_once("```").unwrap().0).collect()
}

#[track_caller]
fn assert_near(found: impl IntoIterator<Item = Vec3>, expected: &[[f32; 3]]) {
    let found: Vec<Vec3> = found.into_iter().collect();
    let near = |(a, b): (&Vec3, &[f32; 3])| a.abs_diff_eq((*b).into(), 1e-4);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(near), "{found:?}");
}

#[test]
fn the_avenue_loads_and_stands_still() {
    let mut importer = Importer::default();
    let asset = importer.load(&Source::built_in("avenue.toml")).unwrap();
    assert!(asset.environment.panorama.is_some() && !asset.is_animated());
    assert_eq!(importer.warnings, []);
}

#[test]
fn each_example_in_the_manual_loads_however_it_is_saved() {
    let folder = Folder::new();
    let load =
        |text: &str| format!("{:?}", folder.load(text).unwrap_or_else(|it| panic!("{it:#}")));
    assert!(examples().len() > 5);
    for example in examples() {
        for line_end in [" \t\r\n", "\r"] {
            let saved = format!("\u{feff}{}", example.replace('\n', line_end));
            assert!(load(example) == load(&saved), "{example}");
        }
    }
}

#[test]
fn a_scene_has_only_the_surroundings_that_it_names() {
    let asset = Folder::new().asset("[panorama]\nsource = 'skyline.txt'\nprojection = 'strips'");
    assert!(
        asset.environment.ground.is_none()
            && asset.environment.sky.is_none()
            && asset.environment.fog.is_none()
    );
    let panorama = asset.environment.panorama.unwrap();
    assert_eq!(panorama.horizon, 2.0);
    assert_eq!(panorama.wrapping, Wrapping::Strips { curvature: 70.0, strip_width: 2 });
}

#[test]
fn an_orbit_turns_round_its_target_or_the_objects() {
    for rest in ["target = [4, 0, 0]", "[[object]]\nshape = 'box'\nposition = [4, 0, 0]"] {
        let asset =
            Folder::new().asset(&format!("[camera]\nmode = 'orbit'\neye = [0, 0, 4]\n{rest}"));
        let camera = asset.start.camera;
        assert_near([camera.eye(), camera.pivot], &[[0.0, 0.0, 4.0], [4.0, 0.0, 0.0]]);
        assert!((camera.yaw - 45.0).abs() < 1e-4);
    }
}

#[test]
fn copies_stand_in_rows_rings_and_arcs() {
    let folder = Folder::new();
    let places = |keys| -> Vec<Vec3> {
        folder
            .asset(&object(&format!("label = 'x', position = [0, 0, 10], {keys}")))
            .vertices()
            .collect()
    };
    assert_near(places("row = { count = 2, step = [1, 2, 3] }"), &[[0., 0., 10.], [1., 2., 13.]]);
    let ring = [[0., 0., 12.], [2., 0., 10.], [0., 0., 8.], [-2., 0., 10.]];
    assert_near(places("ring = { count = 4, radius = 2 }"), &ring);
    let arc = [[-2., 0., 10.], [0., 2., 10.], [2., 0., 10.]];
    assert_near(places("arc = { count = 3, radius = 2 }"), &arc);
    assert_near(places("arc = { count = 1 }"), &[[0., 1., 10.]]);
    assert_near(places("arc = { count = 2, angle = 360 }"), &[[-1., 0., 10.], [1., 0., 10.]]);
}

#[test]
fn members_follow_their_group_and_colours_follow_the_copies() {
    let asset = Folder::new().asset(&object(
        "name = 'pair', rotation = [0, 90, 0], row = { count = 2 }, color = ['#f00', '#0f0'], group = [
            { label = 'a', position = [0, 0, 5] },
            { label = 'b', color = ['#00f', '#fff'] },
        ]",
    ));
    assert_near(asset.vertices(), &[[5., 0., 0.], [0., 0., 0.], [6., 0., 0.], [1., 0., 0.]]);
    for (object, hex) in asset.objects.iter().zip([0xff0000, 0x0000ff, 0x00ff00, 0xffffff]) {
        let Content::Label { color, .. } = object.content else { panic!("not a label") };
        assert_eq!((&*object.name, color), ("pair", Some(Rgb::hex(hex))));
    }
}

#[test]
fn a_long_box_keeps_its_shape_as_it_spins() {
    let asset = Folder::new().asset(&object("shape = 'box', size = [4, 1, 1], spin = [0, 90, 0]"));
    let corner = crate::import::testing::posed(&asset, 1.0).objects[0]
        .transform
        .transform_point3(Vec3::splat(0.5));
    assert_near([corner], &[[0.5, 0.5, -2.0]]);
}

#[test]
fn a_model_is_upright_centred_and_sized() {
    let asset = Folder::new().asset(&object("model = 'part.stl', position = [0, 5, 0], size = 4"));
    let bounds = asset.bounds();
    assert_near([bounds.centre(), bounds.size()], &[[0.0, 5.0, 0.0], [1.0, 4.0, 2.0]]);
}

#[test]
fn an_included_scene_is_loaded_once_and_its_sprites_grow_with_it() {
    let folder = Folder::new();
    folder.write("café.toml", versioned(&object("drawing = 'i', size = 2")));
    let asset =
        folder.asset("object = [{ model = 'café.toml', size = 6 }, { model = './café.toml' }]");
    assert_near(asset.vertices(), &[[0.0, -3.0, 0.0], [0.0, -1.0, 0.0]]);
    let [(large, 6.0), (small, 2.0)] = [0, 1].map(|index| match &asset.objects[index].content {
        Content::Sprite { sprite, height, .. } => (sprite, *height),
        _ => panic!("not a sprite"),
    }) else {
        panic!("wrong heights")
    };
    assert!(Arc::ptr_eq(large, small));
}

#[test]
fn a_drawing_loses_its_margins_and_may_be_opaque() {
    let asset = Folder::new().asset(&object(r#"drawing = "\n    o\n   | |\n", opaque = true"#));
    let Content::Sprite { sprite, .. } = &asset.objects[0].content else { panic!("not a sprite") };
    assert_eq!(*sprite.nearest(2.0, 0.0), Art::plain(" o\n|\u{a0}|"));
}

#[test]
fn errors_name_the_cause_and_show_the_spot() {
    let folder = Folder::new();
    folder.write("back.toml", versioned("[[object]]\nmodel = './a.toml'"));
    folder.write("moving.toml", versioned(&object("shape = 'box', spin = [0, 1, 0]")));
    let whole = ["title = 'x'", "version = 2\nnovelty = 1", "version = '1'"].map(String::from);
    let tables = [
        "title = 'open",
        "[camra]",
        "[camera]\nfov = 180",
        "[camera]\nfov = '60'",
        "[camera]\nyaw = nan",
        "[camera]\neye = [0, 1, 2, 3]",
        "[camera]\nmode = 'swim'",
        "[camera]\npitch = -10\npitch_limits = [0, 90]",
        "[camera]\nyaw = 10\ntarget = [0, 0, 0]",
        "[fog]\nstart = 9\nend = 3",
        "[ground]\nspacing = 0",
        "[panorama]",
        "[panorama]\nsource = 'skyline.txt'\ncurvature = 9",
        "[[light]]\nfrom = [0, 0, 0]",
        "[[door]]\nposition = [0, 0, 0]",
        "[[light]]\nfrom = [0, 1, 0]\nposition = [0, 1, 0]",
        "[object]\nshape = 'box'",
    ];
    let objects = [
        "position = [0, 0, 0]",
        "shape = 'shpere'",
        "shape = 'box'\ncolour = 'red'",
        "shape = 'box'\ncolor = 'gren'",
        "shape = 'box'\ncolor = 'e03030'",
        "shape = 'box'\ncolor = ['red', 'blue']",
        "shape = 'box'\nsize = [1, 0, 1]",
        "shape = 'box'\nposition = [0, inf, 0]",
        "shape = 'box'\nlabel = 'x'",
        "shape = 'box'\nrow = { count = 5000000000 }",
        "shape = 'box'\nrow.count = 2\nring.count = 2",
        "shape = 'cube'",
        "frames = []",
        "frames = [{}]",
        "shape = 'box'\npath = { points = [[1, 1, 1]] }",
        "line = [[0, 0, 0]]",
        "drawing = ' '",
        "sprite = []",
        "sprite = ['far.txt', 'gone.txt']",
        "model = 'far.txt'",
        "model = 'back.toml'",
        "model = 'moving.toml'\nsize = [1, 2, 3]",
        "row = { count = 99999 }\n[[object.group]]\nshape = 'box'\nring = { count = 99999 }",
        "shape = 'torus'\nrow = { count = 199999 }",
    ];
    let objects = objects.map(|keys| versioned(&format!("[[object]]\n{keys}")));
    let texts = whole.into_iter().chain(tables.map(versioned)).chain(objects);
    insta::assert_snapshot!(texts.map(|text| folder.error(&text) + "\n").collect::<String>());
}

#[test]
fn endless_nesting_and_doubling_are_refused() {
    let folder = Folder::new();
    let nested = |depth| "group = [{ ".repeat(depth) + "label = 'x'" + &" }]".repeat(depth);
    assert_eq!(folder.asset(&object(&nested(16))).objects.len(), 1);
    assert!(folder.error(&versioned(&object(&nested(17)))).contains("more than 16 deep"));
    assert!(folder.load(versioned(&object(&nested(100_000)))).is_err());

    let chain = |length: usize, copies: usize| {
        folder.write("0.toml", versioned(&object("label = 'x'")));
        for link in 0..length {
            let entry = format!("[[object]]\nmodel = '{link}.toml'\n");
            folder.write(&format!("{}.toml", link + 1), versioned(&entry.repeat(copies)));
        }
        folder.error(&versioned(&object(&format!("model = '{length}.toml'"))))
    };
    assert!(chain(40, 1).contains("more than 16 deep"));
    assert!(chain(12, 100).contains("limit of 200000 objects"));
}

#[test]
fn a_damaged_scene_is_sound_or_shows_the_spot() {
    let (folder, examples) = (Folder::new(), examples());
    let mut random = fastrand::Rng::with_seed(1);
    let mut sound = 0;
    for example in examples.iter().cycle().take(2000) {
        let text = mutated(example.as_bytes(), &mut random);
        match folder.load(&text) {
            Ok(asset) => {
                assert!(asset.vertices().chain([asset.start.camera.eye()]).all(Vec3::is_finite));
                sound += 1;
            }
            Err(diagnostic) => assert!(diagnostic.has_excerpt() || text.is_empty(), "{diagnostic}"),
        }
    }
    assert!(sound > 50);
}
