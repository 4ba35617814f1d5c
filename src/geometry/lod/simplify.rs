//! A surface with fewer triangles, that keeps its outline, shading, colours and texture seams.

use std::borrow::Cow;

use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Positions, SimplifyOptions, SimplifySettings, Workspace, simplify_with_attributes,
};
use rustc_hash::FxHashMap;

use crate::geometry::Mesh;

/// How much a change of normal, of colour and of texture coordinates counts beside one of position.
const WEIGHTS: [f32; 8] = [0.04, 0.04, 0.04, 0.3, 0.3, 0.3, 6.0, 6.0];
/// The cosine of 25 degrees: normals that are nearer than this belong to one side of a vertex.
const SAME_SIDE: f32 = 0.906;
/// The cosine of 65 degrees: a normal further than this from a triangle's own does not suit it.
const ASTRAY: f32 = 0.42;

/// Whether open edges may move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Borders {
    Locked,
    Free,
}

/// Several meshes as one, joined across creases too, so that those do not hold it rigid.
#[derive(Default)]
struct Welded {
    mesh: Mesh,
    /// For each vertex, the normals of the faces that meet there; zero for none.
    sides: Vec<[Vec3; 3]>,
}

/// Also returns the error.
pub fn simplify(meshes: &[&Mesh], share: f32, borders: Borders) -> (Mesh, f32) {
    let welded = Welded::of(meshes);
    let mesh = &welded.mesh;
    let positions: Vec<[f32; 3]> = mesh.positions.iter().map(Vec3::to_array).collect();
    let components =
        if mesh.uvs.is_empty() { if mesh.colors.is_empty() { 3 } else { 6 } } else { 8 };
    let attributes: Vec<f32> = (0..positions.len())
        .flat_map(|vertex| welded.attributes(vertex).into_iter().take(components))
        .collect();

    // A mesh of V vertices and T triangles has about 2V - T on its borders. Each that is fixed needs
    // a triangle or two, which would otherwise be taken from the shape within.
    let is_fixed = borders == Borders::Locked;
    let fixed = (2 * positions.len()).saturating_sub(mesh.triangles.len()) * usize::from(is_fixed);
    let wanted = ((mesh.triangles.len().saturating_sub(fixed) as f32 * share) as usize + fixed)
        .min(mesh.triangles.len());
    let options = SimplifyOptions::ERROR_ABSOLUTE
        | if is_fixed { SimplifyOptions::LOCK_BORDER } else { SimplifyOptions::EMPTY };
    let settings =
        SimplifySettings { target_index_count: 3 * wanted, target_error: f32::MAX.sqrt(), options };

    let simplified =
        Attributes::from_interleaved(&attributes, positions.len(), components, components, 0)
            .and_then(|attributes| {
                let (indices, positions) =
                    (mesh.triangles.as_flattened(), Positions::from_packed(&positions));
                simplify_with_attributes(
                    indices,
                    positions,
                    attributes,
                    &WEIGHTS[..components],
                    None,
                    settings,
                    &mut Workspace::default(),
                )
            });
    match simplified {
        Ok(simplified) if !simplified.indices.is_empty() => {
            let kept = simplified.indices.as_chunks().0;
            (
                welded.shaded(kept),
                simplified.error.max(super::dropped_components::error(mesh, kept)),
            )
        }
        // It is then no coarser than its children, and never chosen over them.
        _ => (welded.shaded(&mesh.triangles), f32::MAX.sqrt()),
    }
}

impl Welded {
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
                let (position, uv, color) =
                    (mesh.positions[vertex], mesh.uvs.get(vertex), mesh.colors.get(vertex));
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
                    .find(|side| **side == Vec3::ZERO || side.dot(normal) > SAME_SIDE)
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

    fn attributes(&self, vertex: usize) -> [f32; WEIGHTS.len()] {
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

    /// The triangles as a mesh, each corner with the normal of the side that it lies on.
    fn shaded(&self, triangles: &[[u32; 3]]) -> Mesh {
        let (mut vertices, mut normals) = (Vec::new(), Vec::new());
        let mut numbers = vec![[u32::MAX; 4]; self.sides.len()];
        let renumbered = triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.mesh.positions[vertex as usize]);
            let face = (b - a).cross(c - a).normalize_or_zero();
            triangle.map(|vertex| {
                let sides = self.sides[vertex as usize];
                let fits = Vec3::from_array(sides.map(|side| side.dot(face).abs()));
                let side =
                    if fits.max_element() > ASTRAY { fits.max_position() } else { sides.len() };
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
