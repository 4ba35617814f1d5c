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

use crate::geometry::{Mesh, UnionFind};

/// How much a change of normal, of colour and of texture coordinates counts beside one of position.
/// The weights are set by hand.
const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.04, 0.04, 0.04, 0.3, 0.3, 0.3, 6.0, 6.0];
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

/// Merges meshes and keeps about `share` of their triangles. Returns the mesh and its error.
pub fn simplify(meshes: &[&Mesh], share: f32, borders: Borders) -> (Mesh, f32) {
    let welded = WeldedMesh::of(meshes);
    let mesh = &welded.mesh;
    let positions: Vec<[f32; 3]> = mesh.positions.iter().map(Vec3::to_array).collect();
    let components = if !mesh.uvs.is_empty() {
        8
    } else if !mesh.colors.is_empty() {
        6
    } else {
        3
    };
    let attributes: Vec<f32> = (0..positions.len())
        .flat_map(|vertex| welded.attributes(vertex).into_iter().take(components))
        .collect();

    // A mesh of V vertices and T triangles has about 2V - T on its borders. Each that is fixed needs
    // a triangle or two, which would otherwise be taken from the shape within.
    let is_locked = borders == Borders::Locked;
    let locked =
        (2 * positions.len()).saturating_sub(mesh.triangles.len()) * usize::from(is_locked);
    let wanted = ((mesh.triangles.len().saturating_sub(locked) as f32 * share) as usize + locked)
        .min(mesh.triangles.len());
    let options = SimplifyOptions::ERROR_ABSOLUTE
        | if is_locked { SimplifyOptions::LOCK_BORDER } else { SimplifyOptions::EMPTY };
    let settings =
        SimplifySettings { target_index_count: 3 * wanted, target_error: f32::MAX.sqrt(), options };

    let simplified =
        Attributes::from_interleaved(&attributes, positions.len(), components, components, 0)
            .and_then(|attributes| {
                simplify_with_attributes(
                    mesh.triangles.as_flattened(),
                    Positions::from_packed(&positions),
                    attributes,
                    &ATTRIBUTE_WEIGHTS[..components],
                    None,
                    settings,
                    &mut Workspace::default(),
                )
            });
    match simplified {
        Ok(simplified) if !simplified.indices.is_empty() => {
            let kept = simplified.indices.as_chunks().0;
            (welded.split_normals(kept), simplified.error.max(dropped_component_error(mesh, kept)))
        }
        // If simplification fails, a huge error keeps the cluster from being chosen over its
        // children.
        _ => (welded.split_normals(&mesh.triangles), f32::MAX.sqrt()),
    }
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

    fn attributes(&self, vertex: usize) -> [f32; ATTRIBUTE_WEIGHTS.len()] {
        let Vec3 { x, y, z } = self.sides[vertex].iter().sum::<Vec3>().normalize_or_zero();
        let [red, green, blue, _] = self
            .mesh
            .colors
            .get(vertex)
            .copied()
            .unwrap_or_default()
            .map(|level| f32::from(level) / 255.0);
        let uv = self.mesh.uvs.get(vertex).copied().unwrap_or_default();
        [x, y, z, red, green, blue, uv.x, uv.y]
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
