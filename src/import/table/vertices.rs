//! Gathers rows into vertices.

use glam::{DVec3, Vec2, Vec3, vec2};

use super::{ColorReader, Column, find};
use crate::geometry::{Bounds, Field, Fields, Mesh, Values};
use crate::import::diagnostic::Cause;
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::tokenizer::finite_point;
use crate::import::{limits, origin};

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

pub struct VertexReader {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    colors: Option<ColorReader>,
    /// Each field's column, name and values.
    fields: Vec<(usize, String, Values)>,
    has_indices: bool,
    /// The first points, until they have decided the origin.
    leading: Vec<DVec3>,
    vertices: Vertices,
}

impl VertexReader {
    /// Reads the vertices of faces or edges, which refer to them by index.
    pub fn indexed(columns: &[Column]) -> Result<Self, Cause> {
        Self::new(columns, true)
    }

    pub(super) fn new(columns: &[Column], has_indices: bool) -> Result<Self, Cause> {
        super::check_width(columns.len())?;
        let position = find(columns, ["x", "y", "z"]).ok_or("the vertices have no x, y and z")?;
        let normal = NORMAL_NAMES.into_iter().find_map(|names| find(columns, names));
        let uv =
            UV_NAMES.into_iter().find_map(|names| find(columns, names)).filter(|_| has_indices);
        let colors = ColorReader::of(columns);
        let mut taken = position.to_vec();
        taken.extend(normal.into_iter().flatten().chain(uv.into_iter().flatten()));
        if let Some(colors) = &colors {
            taken.extend(
                colors.columns.into_iter().chain(find(columns, ["alpha"]).into_iter().flatten()),
            );
        }
        let is_field = |&(index, column): &(usize, &Column)| {
            !taken.contains(&index)
                && !column.name.is_empty()
                && find(columns, [&column.name]) == Some([index])
        };
        let fields = columns.iter().enumerate().filter(is_field);
        let fields =
            fields.map(|(index, it)| (index, it.name.clone(), Values::default())).collect();
        let (leading, vertices) = Default::default();
        Ok(Self { position, normal, uv, colors, fields, has_indices, leading, vertices })
    }

    #[inline]
    pub fn push(&mut self, row: &[f64], non_finite: &mut NonFinite) -> Result<(), Cause> {
        let vector = |[x, y, z]: [usize; 3]| DVec3::new(row[x], row[y], row[z]);
        let count = self.len();
        let Vertices { mesh, origin, gaps } = &mut self.vertices;
        let Some(point) = finite_point(vector(self.position))? else {
            if self.has_indices {
                gaps.0.push((count + gaps.0.len()) as u32);
            }
            non_finite.add(Omitted::Vertex, 1);
            return Ok(());
        };
        if let Some(written) = self.normal.map(|columns| vector(columns).as_vec3()) {
            // Normals that are all zero are not stored.
            match written.try_normalize() {
                Some(normal) => {
                    mesh.normals.resize(count, Vec3::ZERO);
                    mesh.normals.push(normal);
                }
                None => non_finite.add(Omitted::Normal, usize::from(!written.is_finite())),
            }
        }
        if let Some(columns) = self.uv {
            mesh.uvs.push(to_uv(columns.map(|column| row[column]), non_finite));
        }
        if let Some(colors) = &mut self.colors {
            let color = colors.read(row, non_finite);
            colors.push(color);
        }
        for (column, _, values) in &mut self.fields {
            values.push(row[*column]);
        }
        if mesh.positions.is_empty() {
            self.leading.push(point);
            if self.leading.len() == LEADING_POINTS {
                self.choose_origin();
            }
        } else {
            mesh.positions.push((point - *origin).as_vec3());
        }
        limits::check_model(0, count + 1)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.vertices.mesh.positions.len() + self.leading.len()
    }

    pub fn finish(mut self) -> Vertices {
        self.choose_origin();
        let mesh = &mut self.vertices.mesh;
        if !mesh.normals.is_empty() {
            mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        }
        mesh.colors = self.colors.map(ColorReader::finish).unwrap_or_default();
        let fields =
            self.fields.into_iter().filter_map(|(_, name, values)| Field::new(&name, values));
        mesh.fields = Fields::new(fields.collect());
        mesh.bounds = Bounds::of(mesh.positions.iter().copied());
        self.vertices
    }

    /// Copies about `count` of the vertices so far, one from each run of them.
    pub(super) fn sample(&self, count: usize) -> Vertices {
        let Vertices { mesh, origin, .. } = &self.vertices;
        let run = mesh.positions.len() / count + 1;
        let rows = || {
            (0..mesh.positions.len() / run)
                .map(|at| at * run + crate::geometry::scattered(at, 1 << 31) / 256 % run)
        };
        let mut sample = Mesh::new(rows().map(|row| mesh.positions[row]).collect(), Vec::new());
        if let Some(ColorReader { colors, .. }) = &self.colors {
            sample.colors = rows().map(|row| colors[row]).collect();
        }
        let field = |(_, name, values): &(usize, String, Values)| {
            Field::new(name, rows().map(|row| values.get(row)).collect())
        };
        sample.fields = Fields::new(self.fields.iter().filter_map(field).collect());
        Vertices { mesh: sample, origin: *origin, gaps: Gaps::default() }
    }

    /// Chooses the origin from the leading points and stores them, unless that has been done.
    fn choose_origin(&mut self) {
        let Vertices { mesh, origin, .. } = &mut self.vertices;
        if !self.leading.is_empty() {
            *origin = origin::choose(self.leading.iter().copied());
            mesh.positions.extend(self.leading.drain(..).map(|it| (it - *origin).as_vec3()));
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
