//! Metalness, roughness and the maps of glTF, in the pixels of a PNG.

use image::RgbImage;
use serde_json::{Value, json};

use crate::support::Folder;

/// Draws a square of this material from the front. Its one texture is of a single colour.
fn square(material: Value, texel: [u8; 3]) -> RgbImage {
    let corners = [[0_f32, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 0.0]];
    let numbers = corners.iter().flat_map(|&[x, y]| [x, y, 0.0, x, 1.0 - y]);
    let accessor = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": shape});
    let document = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2")],
        "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
        "buffers": [{"uri": "square.bin"}],
        "materials": [material], "textures": [{"source": 0}], "images": [{"uri": "map.png"}],
    });
    let folder = Folder::with(&[("square.gltf", &document.to_string())]);
    folder.write("square.bin", numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    RgbImage::from_pixel(2, 2, texel.into()).save(folder.path("map.png")).unwrap();
    folder.png("square.gltf --plain --view front --pixels 100x100")
}

fn paint(metalness: f32, roughness: f32) -> Value {
    json!({"baseColorFactor": [0.8, 0.1, 0.1, 1], "metallicFactor": metalness, "roughnessFactor": roughness})
}

#[test]
fn smooth_metal_mirrors_a_sky_above_a_floor_and_paint_is_even() {
    let contrast = |metalness, roughness| {
        let picture = square(json!({"pbrMetallicRoughness": paint(metalness, roughness)}), [0; 3]);
        i32::from(picture[(50, 25)][0]) - i32::from(picture[(50, 75)][0])
    };
    let contrasts =
        [contrast(1.0, 0.1), contrast(1.0, 0.6), contrast(0.0, 0.1), contrast(1.0, 1.0)];
    assert!(matches!(contrasts, [60..256, 1..30, 1..15, 0]), "{contrasts:?}");
}

#[test]
fn a_map_gives_roughness_in_green_and_metalness_in_blue() {
    let mut mapped = paint(1.0, 1.0);
    mapped["metallicRoughnessTexture"] = json!({"index": 0});
    let picture = square(json!({"pbrMetallicRoughness": mapped}), [9, 51, 255]);
    assert!(picture == square(json!({"pbrMetallicRoughness": paint(1.0, 0.2)}), [0; 3]));
}

#[test]
fn a_normal_map_tilts_red_to_the_right_and_green_upwards() {
    let material = json!({"pbrMetallicRoughness": paint(0.0, 1.0), "normalTexture": {"index": 0}});
    let level = |texel| square(material.clone(), texel)[(50, 50)][0];
    let [flat, left, right, up, down] =
        [[128, 128, 255], [70, 128, 240], [186, 128, 240], [128, 186, 240], [128, 70, 240]]
            .map(level);
    // The key light is at the upper left.
    assert!(
        left > flat && flat > right && up > flat && flat > down,
        "{flat} {left} {right} {up} {down}"
    );
}

#[test]
fn an_occlusion_map_dims_by_its_strength_but_not_what_is_emitted() {
    let picture = |strength: f32| {
        let occlusion = json!({"index": 0, "strength": strength});
        square(
            json!({"pbrMetallicRoughness": paint(0.0, 1.0), "occlusionTexture": occlusion}),
            [0; 3],
        )
    };
    let [open, half, closed] = [0.0, 0.5, 1.0].map(|it| f32::from(picture(it)[(50, 50)][0]));
    // Half the light is about 73% of the level in sRGB.
    assert!(closed == 0.0 && (half / open - 0.73).abs() < 0.02, "{open} {half} {closed}");
    let glowing = json!({
        "occlusionTexture": {"index": 0}, "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1],
    });
    assert_eq!(square(glowing, [0, 200, 0])[(50, 50)].0, [0, 200, 0]);
}
