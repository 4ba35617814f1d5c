//! The primitive shapes that a scene can name. The round ones are surfaces of revolution.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Bounds, Mesh, SharedGeometry};
use crate::choice::choices;

/// The number of facets round the Y axis. It is a multiple of four, so that a round shape touches
/// its bounds.
const SIDES: u32 = 24;

choices! {
    /// A simple solid, one unit wide.
    #[non_exhaustive]
    pub enum Shape {
        /// A ball.
        Sphere = "sphere",
        /// A cube.
        Box = "box",
        /// A cylinder standing on one end.
        Cylinder = "cylinder",
        /// A cone with its point up.
        Cone = "cone",
        /// A ring lying flat, a quarter as thick as it is wide.
        Torus = "torus",
        /// A level square.
        Plane = "plane",
    }
}

impl Shape {
    /// Returns the shape's mesh, which is centred on the origin and shared by every use.
    pub(crate) fn geometry(self) -> SharedGeometry {
        static ALL: LazyLock<[SharedGeometry; Shape::ALL.len()]> =
            LazyLock::new(|| Shape::ALL.map(|shape| shape.build().into()));
        ALL[self as usize].clone()
    }

    fn build(self) -> Mesh {
        let mut mesh = Mesh::default();
        let [foot, lower_rim, upper_rim, top] =
            [vec2(0.0, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(0.0, 0.5)];
        match self {
            Self::Sphere => revolve(&mut mesh, &arc(Vec2::ZERO, 0.5, PI)),
            Self::Torus => revolve(&mut mesh, &arc(vec2(0.375, 0.0), 0.125, TAU)),
            Self::Cylinder => revolve_edges(&mut mesh, &[foot, lower_rim, upper_rim, top]),
            Self::Cone => revolve_edges(&mut mesh, &[foot, lower_rim, top]),
            Self::Plane => square(&mut mesh, Vec3::Y, 0.0),
            Self::Box => {
                for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                    square(&mut mesh, normal, 0.5);
                }
            }
        }
        Mesh { bounds: Bounds::of(mesh.positions.iter().copied()), ..mesh }
    }
}

/// A point of an outline: x is the distance from the Y axis.
struct OutlinePoint {
    position: Vec2,
    normal: Vec2,
}

/// Returns an arc of a circle, from its lowest point outwards and up.
fn arc(centre: Vec2, radius: f32, angle: f32) -> Vec<OutlinePoint> {
    let steps = SIDES / 2;
    let point = |step| {
        let normal = Vec2::from_angle(angle * step as f32 / steps as f32).rotate(Vec2::NEG_Y);
        OutlinePoint { position: centre + normal * radius, normal }
    };
    (0..=steps).map(point).collect()
}

/// Revolves straight edges, keeping the corners between them sharp.
fn revolve_edges(mesh: &mut Mesh, corners: &[Vec2]) {
    for &[from, to] in corners.array_windows() {
        let normal = (from - to).perp().normalize();
        revolve(mesh, &[from, to].map(|position| OutlinePoint { position, normal }));
    }
}

/// Adds the surface that an outline sweeps round the Y axis.
fn revolve(mesh: &mut Mesh, outline: &[OutlinePoint]) {
    let on_axis = |point: &OutlinePoint| point.position.x.abs() < 1e-6;
    let first = mesh.positions.len() as u32;
    for point in outline {
        for side in 0..SIDES {
            let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
            let turned = |flat: Vec2| vec3(flat.x * sin, flat.y, flat.x * cos);
            let position = if on_axis(point) { point.position * Vec2::Y } else { point.position };
            mesh.positions.push(turned(position));
            mesh.normals.push(turned(point.normal));
        }
    }
    for (ring, [lower, upper]) in (0..).zip(outline.array_windows()) {
        for side in 0..SIDES {
            let [left, right] = [side, (side + 1) % SIDES].map(|side| first + ring * SIDES + side);
            if !on_axis(lower) {
                mesh.triangles.push([left, right, right + SIDES]);
            }
            if !on_axis(upper) {
                mesh.triangles.push([left, right + SIDES, left + SIDES]);
            }
        }
    }
}

/// Adds a unit square that faces along an axis, `offset` from the origin.
fn square(mesh: &mut Mesh, normal: Vec3, offset: f32) {
    let across = vec3(normal.y, normal.z, normal.x);
    let up = normal.cross(across);
    let first = mesh.positions.len() as u32;
    for (x, y) in [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)] {
        mesh.positions.push(normal * offset + across * x + up * y);
        mesh.normals.push(normal);
    }
    mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|it| first + it)));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners(mesh: &Mesh, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| mesh.positions[index as usize])
    }

    #[test]
    fn shapes_have_the_size_and_nearly_the_volume_of_the_true_solid() {
        let torus = 2.0 * PI * PI * 0.375 * 0.125 * 0.125;
        let volumes = [PI / 6.0, 1.0, PI / 4.0, PI / 12.0, torus, 0.0];
        let heights = [1.0, 1.0, 1.0, 1.0, 0.25, 0.0];
        for (shape, (volume, height)) in Shape::ALL.iter().zip(volumes.into_iter().zip(heights)) {
            let mesh = shape.build();
            let corners = mesh.triangles.iter().map(|triangle| corners(&mesh, triangle));
            let enclosed: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!((enclosed - volume).abs() <= 0.06 * volume, "{shape:?} holds {enclosed}");
            assert!(mesh.bounds.max.abs_diff_eq(vec3(1.0, height, 1.0) / 2.0, 1e-6), "{shape:?}");
            assert!(mesh.bounds.centre().abs_diff_eq(Vec3::ZERO, 1e-6), "{shape:?}");
        }
    }

    #[test]
    fn normals_agree_with_their_triangles() {
        for shape in Shape::ALL {
            let mesh = shape.build();
            for triangle in &mesh.triangles {
                let [a, b, c] = corners(&mesh, triangle);
                let facing = (b - a).cross(c - a).normalize();
                let agrees = |&index: &u32| mesh.normals[index as usize].dot(facing) > 0.9;
                assert!(triangle.iter().all(agrees), "{shape:?}");
            }
        }
    }
}
