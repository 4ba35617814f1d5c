//! Reads the `vertex` element, and colours. PLY fixes neither the names of properties nor the range
//! of colours, so the common names are tried and the range is inferred from the values.

use glam::{DVec3, Vec2, Vec3, vec2};

use super::body::{Body, Record};
use super::header::{Element, Scalar};
use crate::geometry::{Bounds, Mesh};
use crate::import::diagnostic::Diagnostic;
use crate::import::origin;
use crate::import::tokenizer::check_point;

/// How many points are buffered to choose the origin. They take 1.5 MiB, and the rest are never
/// held as `f64`.
const LEADING_POINTS: usize = 1 << 16;
const NORMAL_NAMES: [[&str; 3]; 2] = [["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]];
const UV_NAMES: [[&str; 2]; 4] =
    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];

#[derive(Default)]
pub struct Vertices {
    /// The vertices, as a mesh that has no triangles yet.
    pub mesh: Mesh,
    pub origin: DVec3,
    /// How many points of a cloud have no position, as where a depth camera saw nothing.
    pub missing: usize,
}

impl Vertices {
    pub fn read(element: &Element, is_cloud: bool, body: &mut Body) -> Result<Self, Diagnostic> {
        let position = (element.columns(["x", "y", "z"]))
            .ok_or_else(|| body.diagnostic("the vertices have no x, y and z"))?;
        let normal = NORMAL_NAMES.into_iter().find_map(|names| element.columns(names));
        let uv = UV_NAMES.into_iter().find_map(|names| element.columns(names));
        let mut colors = ColorReader::of(element);
        let mut vertices = Self::default();
        let mut leading = Vec::new();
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
                // Splats have normals that are all zero, which are not stored.
                if normal != Vec3::ZERO {
                    normals.resize(positions.len() + leading.len() - 1, Vec3::ZERO);
                    normals.push(normal);
                }
            }
            if let Some(columns) = uv {
                uvs.push(to_uv(record.at(columns)));
            }
            if let Some(colors) = &mut colors {
                colors.push(record);
            }
            Ok(())
        })?;
        vertices.choose_origin(&mut leading);
        let mesh = &mut vertices.mesh;
        if !mesh.normals.is_empty() {
            mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        }
        mesh.colors = colors.map(ColorReader::finish).unwrap_or_default();
        mesh.bounds = Bounds::of(mesh.positions.iter().copied());
        Ok(vertices)
    }

    #[inline]
    fn push(&mut self, point: DVec3, leading: &mut Vec<DVec3>) {
        if self.mesh.positions.is_empty() {
            leading.push(point);
            if leading.len() == LEADING_POINTS {
                self.choose_origin(leading);
            }
        } else {
            self.mesh.positions.push((point - self.origin).as_vec3());
        }
    }

    /// Chooses the origin from the `leading` points and stores them, unless that has been done.
    fn choose_origin(&mut self, leading: &mut Vec<DVec3>) {
        if !leading.is_empty() {
            self.origin = origin::choose(leading.iter().copied());
            self.mesh.positions.extend(leading.drain(..).map(|it| (it - self.origin).as_vec3()));
        }
    }
}

/// Converts texture coordinates from PLY's origin, at the bottom left, to the top left.
pub fn to_uv([u, v]: [f64; 2]) -> Vec2 {
    let uv = vec2(u as f32, 1.0 - v as f32);
    if uv.is_finite() { uv } else { Vec2::ZERO }
}

const COLOR_NAMES: [[&str; 3]; 4] = [
    ["red", "green", "blue"],
    ["diffuse_red", "diffuse_green", "diffuse_blue"],
    ["r", "g", "b"],
    ["ambient_red", "ambient_green", "ambient_blue"],
];
/// The properties that hold a Gaussian splat's colour, as weights of the constant spherical
/// harmonic.
const HARMONIC_NAMES: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];
/// The spherical harmonic of degree 0, which is 1 / (2 sqrt(pi)).
const CONSTANT_HARMONIC: f64 = 0.282_094_791_773_878_14;

pub struct ColorReader {
    columns: [usize; 3],
    is_harmonic: bool,
    /// The value that means full brightness, judging by the colours so far: 1, 255 or 65,535.
    full_scale: f64,
    colors: Vec<[u8; 4]>,
}

impl ColorReader {
    pub fn of(element: &Element) -> Option<Self> {
        let plain = COLOR_NAMES.into_iter().find_map(|names| element.columns(names));
        let columns = plain.or_else(|| element.columns(HARMONIC_NAMES))?;
        let is_fraction =
            matches!(element.properties[columns[0]].scalar, Scalar::F32 | Scalar::F64);
        let full_scale = if is_fraction { 1.0 } else { 255.0 };
        Some(Self { columns, is_harmonic: plain.is_none(), full_scale, colors: Vec::new() })
    }

    #[inline]
    pub fn push(&mut self, record: &Record) {
        let mut channels = record.at(self.columns);
        let brightest = channels[0].max(channels[1]).max(channels[2]);
        if self.is_harmonic {
            channels = channels.map(|weight| 0.5 + CONSTANT_HARMONIC * weight);
        } else if brightest >= self.full_scale + 1.0 && self.full_scale < 65_535.0 {
            self.widen(if brightest < 256.0 { 255.0 } else { 65_535.0 });
        }
        let scale = 255.0 / self.full_scale;
        let byte = |index: usize| (channels[index] * scale + 0.5) as u8;
        self.colors.push([byte(0), byte(1), byte(2), u8::MAX]);
    }

    /// Returns the colours, or none if all are black or all white, as some programs write "no
    /// colour".
    pub fn finish(self) -> Vec<[u8; 4]> {
        let are_all = |level| self.colors.iter().all(|color| color[..3] == [level; 3]);
        if are_all(0) || are_all(u8::MAX) { Vec::new() } else { self.colors }
    }

    #[cold]
    fn widen(&mut self, full_scale: f64) {
        for channel in self.colors.iter_mut().flat_map(|color| &mut color[..3]) {
            *channel = (f64::from(*channel) * self.full_scale / full_scale).round() as u8;
        }
        self.full_scale = full_scale;
    }
}
