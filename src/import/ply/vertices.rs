//! Reads the `vertex` element, and colours. PLY fixes neither the names of properties nor the range
//! of colours, so the common names are tried and the range is inferred from the values.

use glam::{DVec3, Vec2, Vec3, vec2};

use super::body::{Body, Record};
use super::header::{Element, Scalar};
use crate::geometry::{Bounds, Mesh};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::origin;
use crate::import::tokenizer::finite_point;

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
    pub gaps: Gaps,
}

/// The file's indices, in order, of the vertices that were left out for having no position, as
/// where a depth camera saw nothing. They are not listed for a cloud, which has no indices.
#[derive(Default)]
pub struct Gaps(Vec<u32>);

impl Gaps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Turns the file's indices into those of the vertices that are kept. Returns false if one of
    /// them was left out.
    pub fn renumber(&self, indices: &mut [u32]) -> bool {
        for index in indices {
            match self.0.binary_search(index) {
                Ok(_) => return false,
                Err(earlier) => *index -= earlier as u32,
            }
        }
        true
    }
}

/// Checks that a number is the index of one of so many vertices.
#[inline]
pub fn to_index(index: f64, vertices: usize) -> Result<u32, Cause> {
    if f64::from(index as u32) == index && (index as usize) < vertices {
        return Ok(index as u32);
    }
    Err(format!("index {index} is out of range: there are {vertices} vertices"))
}

impl Vertices {
    pub fn read(
        element: &Element,
        is_cloud: bool,
        body: &mut Body,
        non_finite: &mut NonFinite,
    ) -> Result<Self, Diagnostic> {
        let position = (element.columns(["x", "y", "z"]))
            .ok_or_else(|| body.diagnostic("the vertices have no x, y and z"))?;
        let normal = NORMAL_NAMES.into_iter().find_map(|names| element.columns(names));
        let uv = UV_NAMES.into_iter().find_map(|names| element.columns(names));
        let mut colors = ColorReader::of(element);
        let mut vertices = Self::default();
        let mut leading = Vec::new();
        body.read(element, |record| {
            let Some(point) = finite_point(record.at(position).into())? else {
                if !is_cloud {
                    let earlier = vertices.mesh.positions.len() + leading.len();
                    vertices.gaps.0.push((earlier + vertices.gaps.0.len()) as u32);
                }
                non_finite.add(Omitted::Vertex, 1);
                return Ok(());
            };
            vertices.push(point, &mut leading);
            let Mesh { positions, normals, uvs, .. } = &mut vertices.mesh;
            if let Some(columns) = normal {
                let written = DVec3::from(record.at(columns)).as_vec3();
                let normal = written.normalize_or_zero();
                // Splats have normals that are all zero, which are not stored.
                if normal != Vec3::ZERO {
                    normals.resize(positions.len() + leading.len() - 1, Vec3::ZERO);
                    normals.push(normal);
                } else if !written.is_finite() {
                    non_finite.add(Omitted::Normal, 1);
                }
            }
            if let Some(columns) = uv {
                uvs.push(to_uv(record.at(columns), non_finite));
            }
            if let Some(colors) = &mut colors {
                let color = colors.read(record, non_finite);
                colors.push(color);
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
pub fn to_uv([u, v]: [f64; 2], non_finite: &mut NonFinite) -> Vec2 {
    let uv = vec2(u as f32, 1.0 - v as f32);
    if uv.is_finite() {
        return uv;
    }
    non_finite.add(Omitted::Uv, 1);
    Vec2::ZERO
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

    /// Reads a record's colour. One that is NaN or infinite is white, which stands for none.
    #[inline]
    pub fn read(&mut self, record: &Record, non_finite: &mut NonFinite) -> [u8; 4] {
        let mut channels = record.at(self.columns);
        if !(channels[0] + channels[1] + channels[2]).is_finite() {
            non_finite.add(Omitted::Color, 1);
            return [u8::MAX; 4];
        }
        let brightest = channels[0].max(channels[1]).max(channels[2]);
        if self.is_harmonic {
            channels = channels.map(|weight| 0.5 + CONSTANT_HARMONIC * weight);
        } else if brightest >= self.full_scale + 1.0 && self.full_scale < 65_535.0 {
            self.widen(if brightest < 256.0 { 255.0 } else { 65_535.0 });
        }
        let scale = 255.0 / self.full_scale;
        let byte = |index: usize| (channels[index] * scale + 0.5) as u8;
        [byte(0), byte(1), byte(2), u8::MAX]
    }

    /// Stores the colour that was read last, for one more vertex or primitive.
    #[inline]
    pub fn push(&mut self, color: [u8; 4]) {
        self.colors.push(color);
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
