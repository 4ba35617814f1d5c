//! The objects that show a rig.

use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use glam::{Quat, Vec2, Vec3};

use crate::asset::{Content, Material, Shading};
use crate::color::Rgb;
use crate::geometry::{Mesh, Shape, SharedGeometry};

/// What is pared off a torus all round to make a tyre of it.
const SLIMMING: f32 = 0.065;

fn solid(shape: Shape, color: Rgb) -> Content {
    Content::Geometry { geometry: shape.geometry(), material: Material::colored(color) }
}

fn line(points: impl IntoIterator<Item = Vec3>, color: Rgb) -> Content {
    Content::Line { points: points.into_iter().collect(), color }
}

pub fn ball(color: Rgb) -> Content {
    solid(Shape::Sphere, color)
}

/// A tyre that faces along Z, and a spoke that shows it turn.
pub fn wheel(color: Rgb) -> [Content; 2] {
    static TYRE: LazyLock<SharedGeometry> = LazyLock::new(|| {
        let (torus, upright) = (Shape::Torus.geometry(), Quat::from_rotation_x(FRAC_PI_2));
        let slim = |(&position, &normal): (&Vec3, &Vec3)| {
            upright * (position - normal * SLIMMING) / (1.0 - 2.0 * SLIMMING)
        };
        let positions = torus.positions().iter().zip(torus.normals()).map(slim).collect();
        let normals = torus.normals().iter().map(|&normal| upright * normal).collect();
        Mesh { normals, ..Mesh::new(positions, torus.triangles().to_vec()) }.into()
    });
    [
        Content::Geometry { geometry: TYRE.clone(), material: Material::colored(color) },
        line([Vec3::ZERO, Vec3::X * 0.35], color),
    ]
}

pub fn link(thickness: Option<f32>, color: Rgb) -> Content {
    match thickness {
        Some(_) => solid(Shape::Cylinder, color),
        None => line([Vec3::NEG_Y / 2.0, Vec3::Y / 2.0], color),
    }
}

/// The terrain's outline, and a darker bank from there down to `base`.
pub fn terrain(corners: &[Vec2], base: f32, color: Rgb) -> [Content; 2] {
    let posts = corners.iter().flat_map(|&top| [top, top.with_y(base)]).map(|it| it.extend(0.0));
    let triangles = (0..2 * corners.len() as u32 - 2).map(|first| [first, first + 1, first + 2]);
    let geometry = Mesh::new(posts.collect(), triangles.collect()).into();
    let earth = Material::colored(color.mix(Rgb::hex(0), 0.7));
    [
        line(corners.iter().map(|corner| corner.extend(0.0)), color),
        Content::Geometry { geometry, material: Material { shading: Shading::Wash, ..earth } },
    ]
}
