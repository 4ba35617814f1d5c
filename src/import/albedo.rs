//! Measures how dark a model's objects are, since many exporters' default material is black.
//!
//! Albedo is the strongest channel in linear light, and is sampled over the area of each surface.

use glam::{Affine3A, Vec2, Vec4};

use crate::asset::{Asset, Content, Darkness, Material, Shading, Texture};
use crate::color::Rgb;
use crate::geometry::{Geometry, Mesh};

/// About this many triangles and points are sampled, and at least one of each object.
const SAMPLE_SIZE: usize = 1024;

pub fn measure_darkness(asset: &mut Asset) {
    let geometries = asset.objects.iter().filter_map(|object| object.content.geometry());
    let stride = geometries.map(|it| it.primitive_count()).sum::<usize>() / SAMPLE_SIZE + 1;
    let transforms = asset.node_transforms();
    asset.darkness = (asset.objects.iter())
        .map(|object| darkness(&object.content, transforms[object.node.0], stride))
        .collect();

    // Unlit black has no detail to show, so there the light has to show the shape.
    if asset.darkness.iter().copied().sum::<Darkness>().is_black() {
        for object in &mut asset.objects {
            if let Content::Geometry { material, .. } = &mut object.content {
                material.shading = Shading::Lit;
            }
        }
    }
}

/// Samples every `stride`th triangle or point.
fn darkness(content: &Content, transform: Affine3A, stride: usize) -> Darkness {
    let Content::Geometry { geometry, material } = content else { return Darkness::default() };
    let count = geometry.primitive_count();
    let sample = |index: usize| {
        let (albedo, area) = match &**geometry {
            Geometry::Mesh(mesh) => triangle(mesh, index, material, transform),
            // Splats are not lit, and a cloud that shows its height has no black in it.
            Geometry::Splats(_) => (1.0, 0.0),
            Geometry::Points(cloud) if material.shows_height => {
                (1.0, f64::from(cloud.spacing).powi(2))
            }
            Geometry::Points(cloud) => {
                let albedo =
                    material.color.linear().extend(0.0) * vertex_color(&cloud.colors, index);
                (albedo.truncate().max_element(), f64::from(cloud.spacing).powi(2))
            }
        };
        Darkness::of(albedo, area * stride.min(count - index) as f64)
    };
    (0..count).step_by(stride).map(sample).sum()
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
