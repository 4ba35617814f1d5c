//! Splits the primitives into submeshes by object, group and material, and builds their geometry.
//!
//! OBJ indexes positions, texture coordinates and normals separately, whereas a mesh has one index,
//! so each distinct triple becomes a vertex.

use std::mem;
use std::ops::Range;

use glam::{Affine2, DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::block::{Counts, Elements, Marker, MarkerKind, NO_COLOR, Primitive};
use super::indices::NO_INDEX;
use crate::color::Rgb;
use crate::geometry::{LineSet, Mesh};

#[derive(Debug, Default)]
pub struct Submesh<'a> {
    pub name: &'a [u8],
    /// Whether the name is that of a `g` statement, where each word names a group.
    pub is_group: bool,
    pub material: Option<&'a [u8]>,
    /// For each kind of primitive, the ranges of the file's that belong to the submesh. The submesh
    /// of a file that has only vertices has none.
    runs: [Vec<Range<usize>>; Primitive::ALL.len()],
}

impl Submesh<'_> {
    fn runs(&self, kind: Primitive) -> &[Range<usize>] {
        &self.runs[kind as usize]
    }
}

/// Groups the primitives into at least one submesh, in the order of each one's first primitive.
pub fn split_submeshes(markers: &[Marker], counts: Counts) -> Vec<Submesh<'_>> {
    // A name is interned as the first marker that gives it, so that it is hashed only once.
    let mut first_with_name = FxHashMap::default();
    let name_of = |marker: Option<usize>| marker.map(|index| &*markers[index].name);
    let (mut object, mut group, mut material) = (None, None, None);

    let mut submeshes = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut start = Counts::default();
    for index in 0..=markers.len() {
        let end = markers.get(index).map_or(counts, |marker| marker.start);
        if start != end {
            let number = *numbers.entry((object, group, material)).or_insert_with(|| {
                let name = name_of(group.or(object)).unwrap_or_default();
                let (is_group, material) = (group.is_some(), name_of(material));
                submeshes.push(Submesh { name, is_group, material, ..Submesh::default() });
                submeshes.len() - 1
            });
            for (kind, runs) in submeshes[number].runs.iter_mut().enumerate() {
                if start[kind] < end[kind] {
                    runs.push(start[kind]..end[kind]);
                }
            }
            start = end;
        }
        let Some(Marker { kind, name, .. }) = markers.get(index) else { break };
        let named = if name.is_empty() {
            None
        } else {
            Some(*first_with_name.entry(name).or_insert(index))
        };
        match kind {
            MarkerKind::Object => {
                object = named;
                group = None;
            }
            MarkerKind::Group => group = named,
            MarkerKind::Material => material = named,
            MarkerKind::Library => {}
        }
    }
    if submeshes.is_empty() {
        submeshes.push(Submesh::default());
    }
    submeshes
}

/// Builds the geometry of each submesh, at a cost that follows the submesh's size and not the file's.
pub struct MeshBuilder<'a> {
    geometry: &'a mut Elements,
    origin: DVec3,
    /// The factor that scales colours as written to the range 0 to 255.
    color_scale: f32,
    /// For each position, the first vertex of the current submesh that uses it.
    first_vertex: Vec<u32>,
}

impl<'a> MeshBuilder<'a> {
    pub fn new(geometry: &'a mut Elements, origin: DVec3) -> Self {
        let in_bytes = geometry.colors.iter().any(|&it| it != NO_COLOR && it.max_element() >= 2.0);
        let color_scale = if in_bytes { 1.0 } else { 255.0 };
        Self { geometry, origin, color_scale, first_vertex: Vec::new() }
    }

    /// Builds the submesh's lines, if it has any.
    pub fn lines(&mut self, submesh: &Submesh) -> Option<LineSet> {
        let runs = submesh.runs(Primitive::Segment);
        if runs.is_empty() {
            return None;
        }
        let Elements { positions, segments, .. } = &*self.geometry;
        let mut segments: Vec<[u32; 2]> =
            runs.iter().flat_map(|run| &segments.primitives[run.clone()]).copied().collect();
        self.first_vertex.resize(positions.len(), NO_INDEX);
        let mut used = Vec::new();
        for index in segments.as_flattened_mut() {
            let vertex = &mut self.first_vertex[*index as usize];
            if *vertex == NO_INDEX {
                *vertex = used.len() as u32;
                used.push(*index as usize);
            }
            *index = *vertex;
        }
        for &index in &used {
            self.first_vertex[index] = NO_INDEX;
        }
        Some(LineSet::over(self.gather_mesh(used.iter().copied(), Vec::new()), segments))
    }

    /// Builds the submesh's points, if it has any, as a mesh without triangles.
    pub fn points(&self, submesh: &Submesh) -> Option<Mesh> {
        if submesh.runs.iter().all(Vec::is_empty) {
            return Some(self.gather_mesh(0..self.geometry.positions.len(), Vec::new()));
        }
        let runs = submesh.runs(Primitive::Point);
        let points = self.geometry.corners(Primitive::Point);
        let used = runs.iter().flat_map(|run| &points[run.clone()]).map(|&index| index as usize);
        (!runs.is_empty()).then(|| self.gather_mesh(used, Vec::new()))
    }

    /// Builds the submesh's faces, if it has any. They have texture coordinates only if there is a
    /// `uv_transform` for them.
    pub fn mesh(&mut self, submesh: &Submesh, uv_transform: Option<Affine2>) -> Option<Mesh> {
        if submesh.runs(Primitive::Triangle).is_empty() {
            return None;
        }
        let uv_transform = if uv_transform.is_some() && self.has_indices(submesh, 1) {
            uv_transform
        } else {
            None
        };
        let has_normals = self.has_indices(submesh, 2);
        if uv_transform.is_none() && !has_normals && self.uses_everything(submesh) {
            let triangles = mem::take(&mut self.geometry.indices[0].primitives);
            return Some(self.gather_mesh(0..self.geometry.positions.len(), triangles));
        }

        let (vertices, triangles) = self.vertices(submesh, uv_transform.is_some(), has_normals);
        let mut mesh = self.gather_mesh(vertices.iter().map(|it| it[0] as usize), triangles);
        let Elements { uvs, normals, .. } = &*self.geometry;
        if let Some(uv_transform) = uv_transform {
            let uv = |vertex: &[u32; 3]| uvs.get(vertex[1] as usize).copied().unwrap_or_default();
            let placed = vertices.iter().map(|vertex| uv_transform.transform_point2(uv(vertex)));
            mesh.uvs = placed.map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect();
        }
        if has_normals {
            let normal = |vertex: &[u32; 3]| normals.get(vertex[2] as usize).copied();
            mesh.normals = vertices.iter().map(|it| normal(it).unwrap_or_default()).collect();
        }
        Some(mesh)
    }

    /// Tests whether any corner of the submesh has an index into the list numbered `list`.
    fn has_indices(&self, submesh: &Submesh, list: usize) -> bool {
        let indices = &self.geometry.indices[list];
        let mut triangles = submesh.runs(Primitive::Triangle).iter().cloned().flatten();
        self.geometry.lengths()[list] > 0 && triangles.any(|it| indices.get(it) != [NO_INDEX; 3])
    }

    /// Tests whether the file's own positions and indices can serve as the submesh's, unchanged.
    fn uses_everything(&self, submesh: &Submesh) -> bool {
        let count: usize = submesh.runs(Primitive::Triangle).iter().map(Range::len).sum();
        count == self.geometry.triangle_count()
            && !self.geometry.has_unused_positions(&[Primitive::Triangle])
    }

    /// Returns the distinct corners, as indices into the file's three lists, and triangles over
    /// them.
    fn vertices(
        &mut self,
        submesh: &Submesh,
        uvs: bool,
        normals: bool,
    ) -> (Vec<[u32; 3]>, Vec<[u32; 3]>) {
        self.first_vertex.resize(self.geometry.positions.len(), NO_INDEX);
        let mut vertices = Vec::new();
        // Only a position on a seam or a crease has more than one vertex.
        let mut others = FxHashMap::default();
        let mut number = |corner: [u32; 3]| {
            let first = &mut self.first_vertex[corner[0] as usize];
            let next = vertices.len() as u32;
            let number = match vertices.get(*first as usize) {
                None => {
                    *first = next;
                    next
                }
                Some(&vertex) if vertex == corner => *first,
                Some(_) => *others.entry(corner).or_insert(next),
            };
            if number == next {
                vertices.push(corner);
            }
            number
        };
        let indices = &self.geometry.indices;
        let runs = submesh.runs(Primitive::Triangle);
        let mut triangles = Vec::with_capacity(runs.iter().map(Range::len).sum());
        for triangle in runs.iter().cloned().flatten() {
            let given = |list: usize, wanted| {
                if wanted { indices[list].get(triangle) } else { [NO_INDEX; 3] }
            };
            let lists = [given(0, true), given(1, uvs), given(2, normals)];
            triangles.push([0, 1, 2].map(|corner| number(lists.map(|list| list[corner]))));
        }
        for vertex in &vertices {
            self.first_vertex[vertex[0] as usize] = NO_INDEX;
        }
        (vertices, triangles)
    }

    fn gather_mesh(
        &self,
        used: impl Iterator<Item = usize> + Clone,
        triangles: Vec<[u32; 3]>,
    ) -> Mesh {
        let Elements { positions, colors, .. } = &*self.geometry;
        let positions = used.clone().map(|index| (positions[index] - self.origin).as_vec3());
        let mut mesh = Mesh::new(positions.collect(), triangles);
        let written = used.map(|index| colors.get(index).copied().unwrap_or(NO_COLOR));
        if !colors.is_empty() && written.clone().any(|color| color != NO_COLOR) {
            let opaque = |color: Vec3| {
                let Rgb([red, green, blue]) = Rgb::from_channels((color * self.color_scale).into());
                [red, green, blue, u8::MAX]
            };
            mesh.colors = written.map(opaque).collect();
        }
        mesh
    }
}
