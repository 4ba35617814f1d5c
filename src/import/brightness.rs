//! Makes a model visible that is black all over, as many exporters' default material is.
//!
//! Only such a model is brightened. A floor under every albedo would turn the black tyres and
//! outlines of coloured models grey.

use glam::{Affine3A, Vec2, Vec4};

use crate::asset::{Asset, Content, Material, Shading, Texture};
use crate::color::Rgb;
use crate::geometry::{Geometry, Mesh};

/// A model counts as dark if its mean albedo is below this, which is about that of coal.
const DARK: f32 = 0.04;
/// A wholly black model is lit as if it had this albedo. It was chosen by eye: the three faces
/// of a cube get different characters in ASCII, and in colour it looks like graphite.
const BLACK_LEVEL: f32 = 0.2;
/// The mean albedo comes from at most about this many triangles and points.
const SAMPLE_SIZE: usize = 1024;

pub fn brighten_if_dark(asset: &mut Asset) {
    let albedo = mean_albedo(asset);
    asset.black_level = BLACK_LEVEL * (1.0 - albedo / DARK).max(0.0);
    // Unlit black has no detail to show, so there the light has to show the shape.
    if albedo < DARK / 20.0 {
        for object in &mut asset.objects {
            if let Content::Geometry { material, .. } = &mut object.content {
                material.shading = Shading::Lit;
            }
        }
    }
}

/// Averages the strongest channel, in linear light, over the area of the model's surfaces.
fn mean_albedo(asset: &Asset) -> f32 {
    let geometries = asset.objects.iter().filter_map(|object| object.content.geometry());
    let stride = geometries.map(|it| it.primitive_count()).sum::<usize>() / SAMPLE_SIZE + 1;
    let transforms = asset.node_transforms();
    let mut sum = 0.0;
    let mut total_area = 0.0;
    for object in &asset.objects {
        let Content::Geometry { geometry, material } = &object.content else { continue };
        // Every object is sampled, since a large one may have few triangles.
        let count = geometry.primitive_count();
        for index in (0..count).step_by(stride) {
            let (albedo, area) = match &**geometry {
                Geometry::Mesh(mesh) => triangle(mesh, index, material, transforms[object.node.0]),
                Geometry::Points(cloud) => {
                    let albedo =
                        material.color.linear().extend(0.0) * vertex_color(&cloud.colors, index);
                    (albedo.truncate().max_element(), f64::from(cloud.spacing).powi(2))
                }
            };
            let area = area * stride.min(count - index) as f64;
            sum += f64::from(albedo) * area;
            total_area += area;
        }
    }
    if total_area > 0.0 { (sum / total_area) as f32 } else { 1.0 }
}

/// Returns a triangle's albedo, with what it emits, and twice its area.
fn triangle(mesh: &Mesh, index: usize, material: &Material, transform: Affine3A) -> (f32, f64) {
    let vertices = mesh.triangles[index].map(|vertex| vertex as usize);
    let [a, b, c] = vertices.map(|it| transform.transform_point3(mesh.positions[it]).as_dvec3());
    let uv = vertices.iter().filter_map(|&it| mesh.uvs.get(it)).sum::<Vec2>() / 3.0;
    let textured = |color: Rgb, texture: Option<&Texture>| match texture {
        Some(texture) if !mesh.uvs.is_empty() => {
            // One texel would say little of a large triangle, so its whole footprint is averaged.
            let span = (mesh.uvs[vertices[0]] - uv) * texture.size() * 2.0;
            let texel = texture.sample(uv, span.length()).truncate();
            color.linear() * Rgb::from_channels(texel.into()).linear()
        }
        _ => color.linear(),
    };
    let tint: Vec4 = vertices.iter().map(|&it| vertex_color(&mesh.colors, it)).sum();
    let mut color = textured(material.color, material.texture.as_deref()).extend(0.0) * tint / 3.0;
    if let Some(emission) = &material.emission {
        color += textured(emission.color, emission.texture.as_deref()).extend(0.0);
    }
    (color.max_element(), (b - a).cross(c - a).length())
}

fn vertex_color(colors: &[[u8; 4]], vertex: usize) -> Vec4 {
    colors
        .get(vertex)
        .map_or(Vec4::ONE, |&[red, green, blue, _]| Rgb([red, green, blue]).linear().extend(0.0))
}
