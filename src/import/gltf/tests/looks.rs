//! Tests colours, textures and alpha.

use std::io::Cursor;

use glam::{Vec2, Vec4};

use super::*;
use crate::asset::{Material, Shading, Transparency, Wrap};
use crate::color::Rgb;
use crate::geometry::Mesh;

fn surface(file: &File) -> (Mesh, Material) {
    let asset = file.load();
    let (mesh, material) = testing::meshes(&asset).next().unwrap();
    (mesh.clone(), material.clone())
}

/// Makes a triangle with `material`, and with one nearly clear red pixel as texture 0.
pub fn with_material(material: Value) -> File {
    let mut png = Cursor::new(Vec::new());
    let pixel = image::RgbaImage::from_pixel(1, 1, [200, 0, 0, 10].into());
    pixel.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut file = File::of(&TRIANGLE).with_attribute("TEXCOORD_0", 2, &[0.0; 6]);
    let view = file.view(png.get_ref());
    (file.with("", "images", json!([{"bufferView": view}])))
        .with("", "samplers", json!([{"wrapS": 33648, "wrapT": 33071}]))
        .with("", "textures", json!([{"source": 0, "sampler": 0}]))
        .with("", "materials", json!([material]))
        .with(PRIMITIVE, "material", 0)
}

pub fn textured() -> File {
    with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
}

#[test]
fn factors_and_vertex_colours_are_linear() {
    let file =
        with_material(json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.2159, 0, 0.1]}}));
    let (mesh, material) = surface(&file.with_attribute("COLOR_0", 3, &[0.5; 9]));
    assert_eq!((material.color, material.opacity), (Rgb([188, 128, 0]), 1.0));
    assert_eq!(mesh.colors, [[188, 188, 188, 255]; 3]);
}

#[test]
fn only_a_material_that_is_not_opaque_has_alpha() {
    for (mode, transparency, alpha) in [
        ("OPAQUE", Transparency::None, 255.0),
        ("MASK", Transparency::Cutout(0.5), 10.0),
        ("BLEND", Transparency::Blend, 10.0),
    ] {
        let (_, material) = surface(&textured().with("/materials/0", "alphaMode", mode));
        let texture = material.texture.unwrap();
        assert_eq!(
            (material.transparency, texture.wrap),
            (transparency, [Wrap::Mirror, Wrap::Clamp])
        );
        assert_eq!(texture.sample(Vec2::ZERO, 1.0).round(), Vec4::new(200.0, 0.0, 0.0, alpha));
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves_its_own_set() {
    let turn = std::f32::consts::FRAC_PI_2;
    let transform = json!({"scale": [2, 3], "rotation": turn, "offset": [10, 20], "texCoord": 1});
    let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let diffuse = json!({"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": texture}});
    let file =
        with_material(json!({"extensions": diffuse})).with_attribute("TEXCOORD_1", 2, &[1.0; 6]);
    assert!(surface(&file).0.uvs[0].abs_diff_eq(Vec2::new(13.0, 18.0), 1e-5));
}

#[test]
fn lamps_and_unlit_surfaces_glow() {
    for (material, color) in [
        (json!({"extensions": {"KHR_materials_unlit": {}}}), Rgb::WHITE),
        (json!({"emissiveFactor": [1, 0, 0]}), Rgb([255, 0, 0])),
    ] {
        let (_, material) = surface(&with_material(material));
        assert_eq!((material.shading, material.color), (Shading::Glow, color));
    }
}
