//! The `vertex` element.

use glam::{DVec3, Vec2, Vec3, vec2};

use super::body::Body;
use super::colors::Colors;
use super::header::Element;
use crate::geometry::{Bounds, Mesh};
use crate::import::words::check_point;
use crate::import::{Diagnostic, origin};

/// The origin is chosen by so many points, so that the rest need never be held as `f64`.
const LEADING_POINTS: usize = 1 << 16;
const NORMAL_NAMES: [[&str; 3]; 2] = [["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]];
const UV_NAMES: [[&str; 2]; 4] =
    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];

#[derive(Default)]
pub struct Vertices {
    /// Without triangles.
    pub mesh: Mesh,
    pub origin: DVec3,
    /// How many points of a cloud have no position, as where a depth camera saw nothing.
    pub missing: usize,
}

impl Vertices {
    pub fn read(element: &Element, is_cloud: bool, body: &mut Body) -> Result<Self, Diagnostic> {
        let position = (element.columns(["x", "y", "z"]))
            .ok_or_else(|| body.problem("the vertices have no x, y and z"))?;
        let normal = NORMAL_NAMES.into_iter().find_map(|names| element.columns(names));
        let uv = UV_NAMES.into_iter().find_map(|names| element.columns(names));
        let mut colors = Colors::of(element);
        let (mut vertices, mut leading) = (Self::default(), Vec::new());
        body.read(element, |record| {
            let point = DVec3::from(record.at(position));
            if is_cloud && !point.is_finite() {
                vertices.missing += 1;
                return Ok(());
            }
            vertices.push(check_point(point)?, &mut leading);
            let Mesh { positions, normals, uvs, .. } = &mut vertices.mesh;
            if let Some(columns) = normal {
                let normal = DVec3::from(record.at(columns)).as_vec3().normalize_or_zero();
                // Splats have normals that are all zero, and those take no memory.
                if normal != Vec3::ZERO {
                    normals.resize(positions.len() + leading.len() - 1, Vec3::ZERO);
                    normals.push(normal);
                }
            }
            if let Some(columns) = uv {
                uvs.push(texture_point(record.at(columns)));
            }
            if let Some(colors) = &mut colors {
                colors.push(record);
            }
            Ok(())
        })?;
        vertices.settle(&mut leading);
        let mesh = &mut vertices.mesh;
        if !mesh.normals.is_empty() {
            mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        }
        mesh.colors = colors.map(Colors::finish).unwrap_or_default();
        mesh.bounds = Bounds::of(mesh.positions.iter().copied());
        Ok(vertices)
    }

    #[inline]
    fn push(&mut self, point: DVec3, leading: &mut Vec<DVec3>) {
        if self.mesh.positions.is_empty() {
            leading.push(point);
            if leading.len() == LEADING_POINTS {
                self.settle(leading);
            }
        } else {
            self.mesh.positions.push((point - self.origin).as_vec3());
        }
    }

    /// Chooses the origin, unless that is done.
    fn settle(&mut self, leading: &mut Vec<DVec3>) {
        if !leading.is_empty() {
            self.origin = origin::choose(leading.iter().copied());
            self.mesh.positions.extend(leading.drain(..).map(|it| (it - self.origin).as_vec3()));
        }
    }
}

/// PLY counts from a picture's bottom left corner.
pub fn texture_point([u, v]: [f64; 2]) -> Vec2 {
    Some(vec2(u as f32, 1.0 - v as f32)).filter(|point| point.is_finite()).unwrap_or_default()
}
