//! Tests that bad files are refused with their cause, or open with a warning.

use super::animation::skinned;
use super::looks::textured;
use super::*;
use crate::import::testing::{error, load, meshes, quirk, survives_damage, try_load};

#[test]
fn a_fault_is_named() {
    let file = || File::of(&TRIANGLE);
    let nodes = |nodes: Value| file().with("", "nodes", nodes);
    let mut indexed = file();
    let indices = indexed.bytes(1, &[0, 1, 3]);
    let zeros = |count: u32| {
        file().with("/accessors/0", "bufferView", Value::Null).with("/accessors/0", "count", count)
    };
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}});
    let mut swarm = file().with("/nodes/0", "extensions", instancing);
    swarm.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 1e9}));
    let meshopt = json!({"EXT_meshopt_compression":
        {"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 5e7, "mode": "ATTRIBUTES"}});
    let draco = json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}});
    for (file, cause) in [
        (nodes(json!([{"children": [1]}, {"children": [0], "mesh": 0}])), "cycle of nodes"),
        (nodes(json!([{"children": [2]}, {"children": [2]}, {"mesh": 0}])), "two parents"),
        (nodes(json!([{"mesh": 7}])), "mesh 7 is out of range"),
        (nodes(json!([{"mesh": -1}])), "-1.0 is out of range"),
        (nodes(json!([{"mesh": 0, "scale": [1e30, 1, 1]}])), "past the limit of 1e18"),
        (nodes(json!([{}])), "no meshes"),
        (indexed.with(PRIMITIVE, "indices", indices), "index 3 is out of range"),
        (File::of(&[f32::NAN; 9]), "its positions are NaN or infinite"),
        (file().with("/accessors/0", "count", 4e9), "a count of 4000000000 does not fit"),
        (zeros(200_000_000), "past the limit for a file of this size"),
        (swarm, "parts and instances"),
        (file().with("/bufferViews/0", "extensions", meshopt), "a count of 50000000"),
        (file().with(PRIMITIVE, "extensions", draco), "Draco data is damaged"),
        (file().with("/bufferViews/0", "byteLength", 40), "buffer 0 is cut off"),
        (file().with("/buffers/0", "uri", "gone.bin"), "gone.bin: no such file"),
        (file().with("", "extensionsRequired", json!(["EXT_new"])), "extension EXT_new"),
        (file().with("/asset", "version", "1.0"), "version 1.0"),
        (skinned().with("/skins/0", "joints", json!([1])), "joint 1 is out of range"),
    ] {
        let message = error(&file.source());
        assert!(message.contains(cause), "{message}");
    }
    assert!(error(&memory("a.gltf", r#"{"nodes": [{"scale": [NaN"#)).contains("[NaN"));
}

#[test]
fn a_repeated_key_and_nan_bounds_are_harmless() {
    let source = quirk("duplicate_key.gltf");
    let text = String::from_utf8(source.read(1 << 20).unwrap()).unwrap();
    let odd = text.replace("[0.0, 0.0, 0.0]", "[NaN, -Infinity, Infinity]");
    assert_ne!(odd, text);
    for text in [text, odd] {
        let asset = load(&memory("a.gltf", text));
        assert_eq!((&*asset.objects[0].name, asset.triangle_count()), ("b", 12));
    }
}

#[test]
fn a_colour_that_is_nan_is_left_out_with_a_warning() {
    let base = json!({"pbrMetallicRoughness": {"baseColorFactor": ["?", 0, 0, 1]}});
    for material in [base, json!({"emissiveFactor": [1, "?", 0]})] {
        let file = textured().with("", "materials", json!([material])).source();
        let mut bytes = file.read(1 << 20).unwrap();
        let at = memchr::memmem::find(&bytes, b"\"?\"").unwrap();
        bytes[at..at + 3].copy_from_slice(b"NaN");
        assert!(error(&file).contains("not a number"));
        let (asset, warnings) = try_load(&memory("a.gltf", bytes)).unwrap();
        assert_eq!(warnings, ["a.gltf: material 0: a colour is left out as NaN or infinite"]);
        assert_eq!(meshes(&asset).next().unwrap().1.color.0, [255; 3]);
    }
}

#[test]
fn what_touches_a_nan_position_is_left_out_and_counted() {
    let positions = [&[f32::NAN, 0.0, f32::INFINITY][..], &TRIANGLE].concat();
    let colors = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.];
    let file = File::of(&positions).with_attribute("COLOR_0", 3, &colors);
    // The modes are points, lines, a loop, a strip of lines and a strip of triangles.
    for (mode, left_out, vertices) in [(0, 1, 3), (1, 1, 2), (2, 2, 3), (3, 1, 3), (5, 1, 3)] {
        let (asset, warnings) =
            try_load(&file.clone().with(PRIMITIVE, "mode", mode).source()).unwrap();
        assert!(warnings[0].contains(&format!("left out {left_out} of")), "{warnings:?}");
        assert_eq!(asset.vertices().filter(|it| it.is_finite()).count(), vertices, "{mode}");
        for (mesh, _) in meshes(&asset) {
            let origin = mesh.positions.iter().position(|it| it.length() == 0.0).unwrap();
            assert_eq!(mesh.colors[origin], [255, 0, 0, 255]);
        }
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let bytes = File::of(&TRIANGLE).glb();
    for length in 4..bytes.len() {
        assert!(error(&memory("a.glb", &bytes[..length])).contains("cut off"), "{length}");
    }
}

#[test]
fn a_model_opens_without_what_only_adorns_it() {
    let image = |uri: &str| textured().with("", "images", json!([{"uri": uri}]));
    for (file, cause) in [
        (image("gone.png"), "gone.png: no such file"),
        (image("https:///a.png"), "is not fetched"),
        (image("data:image/webp;base64,AAAA"), "image 0: not a PNG, JPEG"),
        (textured().with("", "textures", json!([{}])), "no PNG, JPEG or WebP"),
        (textured().with("", "extensionsRequired", json!(["KHR_texture_basisu"])), "basisu"),
        (textured().with(PRIMITIVE, "material", 4), "material 4 is missing"),
        (textured().with_attribute("NORMAL", 3, &[f32::NAN; 9]), "NORMAL holds NaN"),
        (skinned().with("/animations/0/samplers/0", "output", 0), "animation is not played"),
    ] {
        let (asset, warnings) = try_load(&file.source()).unwrap();
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{warnings:?}");
        assert_eq!(asset.triangle_count(), 1);
    }
}

#[test]
fn damaged_bytes_are_refused_or_load_soundly() {
    survives_damage("a.glb", &skinned().glb());
}

/// Damaged bytes seldom leave JSON that parses, so here only its numbers change.
#[test]
fn wrong_numbers_are_refused_or_load_soundly() {
    fn numbers(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Number(_) => vec![value],
            Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
            Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
            _ => Vec::new(),
        }
    }
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(6), 0);
    let files = [skinned(), textured()].map(|file| file.with(PRIMITIVE, "mode", 4));
    for mut file in files.into_iter().cycle().take(4000) {
        for _ in 0..random.usize(1..3) {
            let wrong = random.choice([0., 1., 2., 3., 5., 5120., 5123., 4e9, 1e300]).unwrap();
            *random.choice(numbers(&mut file.json)).unwrap() = wrong.into();
        }
        if let Ok((asset, _)) = try_load(&file.source()) {
            assert!(corners_at(&asset, 2.0).iter().all(|corner| corner.is_finite()));
            accepted += 1;
        }
    }
    assert!((400..3600).contains(&accepted), "{accepted} accepted: one side is hardly tried");
}
