//! Quadric simplification of meshes, by meshoptimizer's edge collapses.
//!
//! Normals, colours and texture coordinates count in the error, so shading and seams survive as the
//! outline does. Vertices are welded across creases first, since a split vertex can hardly move,
//! and get their separate normals back afterwards.

use std::borrow::Cow;

use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, Workspace, simplify_with_attributes,
};
use rustc_hash::FxHashMap;

use crate::geometry::{Field, Mesh, UnionFind};

/// How much a change of normal, of colour and of texture coordinates counts beside one of position.
/// The weights are set by hand.
pub const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.04, 0.04, 0.04, 0.3, 0.3, 0.3, 6.0, 6.0];
/// The cosine of 25 degrees: normals that are nearer than this belong to one side of a vertex.
const SAME_SIDE_COSINE: f32 = 0.906;
/// The cosine of 65 degrees: a normal further than this from a triangle's own is not used for it.
const MIN_NORMAL_COSINE: f32 = 0.42;
/// The share of a mesh's area that may vanish without adding to its error.
const NEGLIGIBLE_AREA: f32 = 0.02;

/// Whether open edges may move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Borders {
    Locked,
    Free,
}

/// Several meshes as one, welded across creases too.
#[derive(Default)]
struct WeldedMesh {
    mesh: Mesh,
    /// For each vertex, the normals of the faces that meet there; zero for none.
    sides: Vec<[Vec3; 3]>,
}

/// Merges meshes and keeps about `share` of their triangles. Returns the mesh and its error, or
/// `None` if no triangle can go.
pub fn simplify(meshes: &[&Mesh], share: f32, borders: Borders) -> Option<(Mesh, f32)> {
    let welded = WeldedMesh::of(meshes);
    let mesh = &welded.mesh;
    let components = if !mesh.uvs.is_empty() {
        8
    } else if !mesh.colors.is_empty() || !mesh.fields.is_empty() {
        6
    } else {
        3
    };
    let attributes: Vec<f32> = (welded.sides.iter().enumerate())
        .map(|(vertex, sides)| (vertex, sides.iter().sum::<Vec3>().normalize_or_zero()))
        .flat_map(|(vertex, normal)| attributes(mesh, vertex, normal).into_iter().take(components))
        .collect();

    // A mesh of V vertices and T triangles has about 2V - T on its borders. Each that is fixed needs
    // a triangle or two, which would otherwise be taken from the shape within.
    let is_locked = borders == Borders::Locked;
    let locked =
        (2 * mesh.positions.len()).saturating_sub(mesh.triangles.len()) * usize::from(is_locked);
    let wanted = ((mesh.triangles.len().saturating_sub(locked) as f32 * share) as usize + locked)
        .min(mesh.triangles.len());
    let options = if is_locked { SimplifyOptions::LOCK_BORDER } else { SimplifyOptions::EMPTY };
    let weights = &ATTRIBUTE_WEIGHTS[..components];
    let (kept, error) = collapse_edges(mesh, &attributes, weights, wanted, options)?;
    Some((welded.split_normals(&kept), error))
}

/// Reduces a mesh to about `wanted` triangles of the same vertices, and returns them with their
/// error. Each vertex has as many `attributes` as there are `weights`.
pub fn collapse_edges(
    mesh: &Mesh,
    attributes: &[f32],
    weights: &[f32],
    wanted: usize,
    options: SimplifyOptions,
) -> Option<(Vec<[u32; 3]>, f32)> {
    if wanted >= mesh.triangles.len() {
        return None;
    }
    let positions: Vec<[f32; 3]> = mesh.positions.iter().map(Vec3::to_array).collect();
    let count = weights.len();
    let simplified = simplify_with_attributes(
        mesh.triangles.as_flattened(),
        Positions::from_packed(&positions),
        Attributes::from_interleaved(attributes, positions.len(), count, count, 0).ok()?,
        weights,
        None,
        SimplifySettings {
            target_index_count: 3 * wanted,
            target_error: f32::MAX.sqrt(),
            options: options | SimplifyOptions::ERROR_ABSOLUTE,
        },
        &mut Workspace::default(),
    )
    .ok()?;
    let kept = simplified.indices.as_chunks().0;
    let error = simplified.error.max(dropped_component_error(mesh, kept));
    (!kept.is_empty()).then(|| (kept.to_vec(), error))
}

/// Returns a vertex's normal, colour and texture coordinates, in the order of their weights.
pub fn attributes(mesh: &Mesh, vertex: usize, normal: Vec3) -> [f32; ATTRIBUTE_WEIGHTS.len()] {
    let color = mesh.colors.get(vertex).copied().unwrap_or_default();
    let [mut red, green, blue, _] = color.map(|level| f32::from(level) / 255.0);
    // The first field is the likeliest to be shown, so its changes count as those of a colour do.
    if let Some(Field { range: [low, high], .. }) = mesh.fields.all().first() {
        let share = ((mesh.fields.value(0, vertex) - low) / (high - low)) as f32;
        red += if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
    }
    let uv = mesh.uvs.get(vertex).copied().unwrap_or_default();
    [normal.x, normal.y, normal.z, red, green, blue, uv.x, uv.y]
}

impl WeldedMesh {
    fn of(meshes: &[&Mesh]) -> Self {
        let mut welded = Self::default();
        let count = meshes.iter().map(|mesh| mesh.positions.len()).sum();
        let mut numbers = FxHashMap::with_capacity_and_hasher(count, Default::default());
        for &mesh in meshes {
            let mesh = if mesh.normals.is_empty() {
                Cow::Owned(mesh.smoothed())
            } else {
                Cow::Borrowed(mesh)
            };
            let number = |vertex: usize| {
                let position = mesh.positions[vertex];
                let uv = mesh.uvs.get(vertex);
                let color = mesh.colors.get(vertex);
                // Adding zero makes a negative zero positive.
                let key = (
                    (position + 0.0).to_array().map(f32::to_bits),
                    uv.map(|uv| uv.to_array().map(f32::to_bits)),
                    color.copied(),
                );
                let number = *numbers.entry(key).or_insert_with(|| {
                    welded.mesh.positions.push(position);
                    welded.mesh.uvs.extend(uv);
                    welded.mesh.colors.extend(color);
                    welded.mesh.fields.push_from(&mesh.fields, vertex);
                    welded.sides.push(Default::default());
                    welded.sides.len() as u32 - 1
                });
                let normal = mesh.normals[vertex].normalize_or_zero();
                let sides = &mut welded.sides[number as usize];
                if let Some(side) = sides
                    .iter_mut()
                    .find(|side| **side == Vec3::ZERO || side.dot(normal) > SAME_SIDE_COSINE)
                {
                    *side = (*side + normal).normalize_or_zero();
                }
                number
            };
            let numbers: Vec<u32> = (0..mesh.positions.len()).map(number).collect();
            welded.mesh.triangles.extend(
                mesh.triangles
                    .iter()
                    .map(|triangle| triangle.map(|vertex| numbers[vertex as usize])),
            );
        }
        welded
    }

    /// Makes a mesh of the triangles, and gives each corner the normal of the side that it lies on.
    fn split_normals(&self, triangles: &[[u32; 3]]) -> Mesh {
        let (mut vertices, mut normals) = (Vec::new(), Vec::new());
        let mut numbers = vec![[u32::MAX; 4]; self.sides.len()];
        let renumbered = triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.mesh.positions[vertex as usize]);
            let face = (b - a).cross(c - a).normalize_or_zero();
            triangle.map(|vertex| {
                let sides = self.sides[vertex as usize];
                let fits = Vec3::from_array(sides.map(|side| side.dot(face).abs()));
                let side = if fits.max_element() > MIN_NORMAL_COSINE {
                    fits.max_position()
                } else {
                    sides.len()
                };
                let number = &mut numbers[vertex as usize][side];
                if *number == u32::MAX {
                    *number = vertices.len() as u32;
                    vertices.push(vertex);
                    normals.push(sides.get(side).copied().unwrap_or_default());
                }
                *number
            })
        });
        let triangles = renumbered.collect();
        Mesh { normals, ..self.mesh.subset(&vertices, triangles) }
    }
}

/// Returns the error of dropping whole connected components: the side of a square as large as all
/// those that have no triangle in `kept`.
///
/// The simplifier charges only for the largest, but leaves or unwelded triangles are missed
/// together.
fn dropped_component_error(mesh: &Mesh, kept: &[[u32; 3]]) -> f32 {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        (b - a).cross(c - a).length() / 2.0
    };
    let whole: f32 = mesh.triangles.iter().map(area).sum();
    let shrinkage = whole - kept.iter().map(area).sum::<f32>();
    if shrinkage <= whole * NEGLIGIBLE_AREA {
        return 0.0;
    }
    let mut sets = UnionFind::new(mesh.positions.len());
    for [a, b, c] in mesh.triangles.iter().map(|it| it.map(|vertex| vertex as usize)) {
        sets.join(a, b);
        sets.join(a, c);
    }
    let (components, count) = sets.numbered();
    let component = |triangle: &[u32; 3]| components[triangle[0] as usize] as usize;
    let mut survives = vec![false; count];
    for triangle in kept {
        survives[component(triangle)] = true;
    }
    let lost: f32 = mesh.triangles.iter().filter(|it| !survives[component(it)]).map(area).sum();
    if lost > whole * NEGLIGIBLE_AREA { lost.min(shrinkage).sqrt() } else { 0.0 }
}
