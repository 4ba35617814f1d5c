//! Reads the `face` and `tristrips` elements. They may come before the vertices that they use, so
//! polygons are stored as fans and triangulated once the positions are known.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::body::Body;
use super::header::Element;
use crate::geometry::{Bounds, Mesh};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::non_finite::NonFinite;
use crate::import::table::{ColorReader, Gaps, to_index, to_uv};
use crate::import::triangulate::Triangulator;
use crate::import::{limits, reindex};

#[derive(Default)]
pub struct Faces {
    triangles: Vec<[u32; 3]>,
    /// The range of triangles in the fan of each polygon of more than three corners.
    fans: Vec<Range<usize>>,
    // `uvs`, `colors` and `textures` have an entry for each triangle, if the file gives them.
    uvs: Vec<[Vec2; 3]>,
    colors: Vec<[u8; 4]>,
    textures: Vec<u32>,
}

impl Faces {
    pub fn read(
        &mut self,
        element: &Element,
        vertices: usize,
        body: &mut Body,
        non_finite: &mut NonFinite,
    ) -> Result<(), Diagnostic> {
        let corners = corner_list(element, body)?;
        let uvs = element.list(&["texcoord"]);
        let texture = element.columns(["texnumber"]);
        let mut colors = ColorReader::of(&element.table());
        let mut corner_uvs = Vec::new();
        body.read(element, |record| {
            let corners = &record.lists[corners];
            let first = self.triangles.len();
            if corners.len() > limits::POLYGON_CORNERS {
                return Err(format!("past the limit of {} corners", limits::POLYGON_CORNERS));
            }
            if let Some(column) = uvs {
                let pairs = record.lists[column].as_chunks().0;
                let pair = |corner: usize| pairs.get(corner).copied().unwrap_or_default();
                corner_uvs.clear();
                corner_uvs.extend((0..corners.len()).map(|it| to_uv(pair(it), non_finite)));
            }
            let color = colors.as_mut().map(|colors| colors.read(&record.values, non_finite));
            for last in 2..corners.len() {
                let fan_corners = [0, last - 1, last];
                self.push(fan_corners.map(|corner| corners[corner]), vertices)?;
                if uvs.is_some() {
                    self.uvs.push(fan_corners.map(|corner| corner_uvs[corner]));
                }
                if let Some([column]) = texture {
                    self.textures.push(record.values[column] as u32);
                }
                if let (Some(colors), Some(color)) = (&mut colors, color) {
                    colors.push(color);
                }
            }
            if corners.len() > 3 {
                self.fans.push(first..self.triangles.len());
            }
            Ok(())
        })?;
        self.colors = colors.map(ColorReader::finish).unwrap_or_default();
        Ok(())
    }

    pub fn read_strips(
        &mut self,
        element: &Element,
        vertices: usize,
        body: &mut Body,
    ) -> Result<(), Diagnostic> {
        let corners = corner_list(element, body)?;
        body.read(element, |record| {
            for strip in record.lists[corners].split(|&index| index == -1.0) {
                for (number, &[a, b, c]) in strip.array_windows().enumerate() {
                    if a != b && b != c && c != a {
                        self.push(if number % 2 == 0 { [a, b, c] } else { [b, a, c] }, vertices)?;
                    }
                }
            }
            Ok(())
        })
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Leaves out the faces that use a vertex which was left out, and returns how many there were.
    pub fn close_gaps(&mut self, gaps: &Gaps) -> usize {
        if gaps.is_empty() {
            return 0;
        }
        let mut fans = std::mem::take(&mut self.fans).into_iter().peekable();
        let mut is_kept = Vec::with_capacity(self.triangles.len());
        let (mut kept_triangles, mut omitted_faces) = (0, 0);
        while is_kept.len() < self.triangles.len() {
            let start = is_kept.len();
            let face = fans.next_if(|fan| fan.start == start).unwrap_or(start..start + 1);
            let is_whole = gaps.renumber(self.triangles[face.clone()].as_flattened_mut());
            is_kept.resize(face.end, is_whole);
            if !is_whole {
                omitted_faces += 1;
                continue;
            }
            if face.len() > 1 {
                self.fans.push(kept_triangles..kept_triangles + face.len());
            }
            kept_triangles += face.len();
        }
        reindex::retain(&mut self.triangles, &is_kept);
        reindex::retain(&mut self.uvs, &is_kept);
        reindex::retain(&mut self.colors, &is_kept);
        reindex::retain(&mut self.textures, &is_kept);
        omitted_faces
    }

    /// Returns only the vertices that the faces use, and renumbers the faces to match.
    pub fn used_vertices(&mut self, vertices: &Mesh) -> Mesh {
        let used = reindex::compact(&mut self.triangles, vertices.positions.len());
        vertices.subset(&used, Vec::new())
    }

    /// Builds a mesh for each of the file's `textures` that is used, keyed by the texture's number.
    pub fn meshes(mut self, mut vertices: Mesh, textures: usize) -> BTreeMap<usize, Mesh> {
        if textures == 0 {
            self.uvs = Vec::new();
            self.textures = Vec::new();
        }
        if !vertices.colors.is_empty() {
            self.colors = Vec::new();
        }
        self.triangulate_concave_polygons(&vertices.positions);
        if self.uvs.is_empty() && self.colors.is_empty() && self.textures.is_empty() {
            vertices.triangles = self.triangles;
            return BTreeMap::from([(0, vertices)]);
        }
        // A vertex is duplicated for each set of attributes that its faces give it.
        let mut meshes = BTreeMap::<usize, Mesh>::new();
        let mut copies = FxHashMap::default();
        for (face, triangle) in self.triangles.iter().enumerate() {
            let texture = self.textures.get(face).copied().unwrap_or(0);
            let mesh = meshes.entry(texture as usize).or_default();
            let triangle = [0, 1, 2].map(|corner| {
                let vertex = triangle[corner] as usize;
                let uv = self.uvs.get(face).map(|uvs| &uvs[corner]).or(vertices.uvs.get(vertex));
                let color = self.colors.get(face).or(vertices.colors.get(vertex));
                let attributes = (uv.map(|uv| uv.to_array().map(f32::to_bits)), color.copied());
                *copies.entry((triangle[corner], texture, attributes)).or_insert_with(|| {
                    mesh.positions.push(vertices.positions[vertex]);
                    mesh.normals.extend(vertices.normals.get(vertex));
                    mesh.uvs.extend(uv);
                    mesh.colors.extend(color);
                    mesh.fields.push_from(&vertices.fields, vertex);
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        for mesh in meshes.values_mut() {
            mesh.bounds = Bounds::of(mesh.positions.iter().copied());
        }
        meshes
    }

    #[inline]
    fn push(&mut self, corners: [f64; 3], vertices: usize) -> Result<(), Cause> {
        let [a, b, c] = corners;
        self.triangles.push([
            to_index(a, vertices)?,
            to_index(b, vertices)?,
            to_index(c, vertices)?,
        ]);
        limits::check_model(self.triangles.len(), 0)
    }

    fn triangulate_concave_polygons(&mut self, positions: &[Vec3]) {
        let mut triangulator = Triangulator::default();
        let mut points = Vec::<DVec3>::new();
        for fan in &self.fans {
            let triangles = &mut self.triangles[fan.clone()];
            points.clear();
            points.extend(outline(triangles).map(|index| positions[index as usize].as_dvec3()));
            if let Some(triangulation) = triangulator.triangulate(&points) {
                retriangulate(triangles, triangulation);
                if let Some(uvs) = self.uvs.get_mut(fan.clone()) {
                    retriangulate(uvs, triangulation);
                }
            }
        }
    }
}

fn corner_list(element: &Element, body: &Body) -> Result<usize, Diagnostic> {
    (element.list(&["vertex_indices", "vertex_index"]))
        .ok_or_else(|| body.diagnostic("the faces have no list named vertex_indices"))
}

fn outline<T: Copy>(fan: &[[T; 3]]) -> impl Iterator<Item = T> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|fan_corners| fan_corners[2]))
}

fn retriangulate<T: Copy>(fan: &mut [[T; 3]], triangulation: &[[u32; 3]]) {
    let outline: Vec<T> = outline(fan).collect();
    for (triangle, corners) in fan.iter_mut().zip(triangulation) {
        *triangle = corners.map(|corner| outline[corner as usize]);
    }
}
