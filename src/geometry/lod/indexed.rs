//! Simplification that keeps the vertices' numbers, for meshes whose vertices move.

use glam::Vec3;
use meshoptimizer_rs::SimplifyOptions;
use rayon::prelude::*;

use super::{partition, simplify};
use crate::geometry::{Mesh, renumber};

/// Triangles are simplified in groups of at most this many, which bounds the simplifier's memory.
const MAX_GROUP_SIZE: usize = 24_000;

/// Keeps about `share` of a mesh's triangles, and returns them with their error.
///
/// `motions` says how each vertex moves, in any terms. Triangles are kept where it changes unevenly,
/// so that a straight limb can still bend.
pub fn simplify_indexed(mesh: &Mesh, motions: &[Vec3], share: f32) -> (Vec<[u32; 3]>, f32) {
    let triangles = &mesh.triangles;
    let centre = |index: usize| triangles[index].map(|it| mesh.positions[it as usize]).iter().sum();
    let groups = partition::median_groups(triangles.len(), MAX_GROUP_SIZE, centre);
    let simplify_group = |group: &Vec<u32>| {
        let (vertices, local) = renumber(group.iter().map(|&it| triangles[it as usize]));
        let part = mesh.subset(&vertices, local);
        let attributes: Vec<f32> = (vertices.iter().enumerate())
            .flat_map(|(at, &vertex)| {
                let normal = part.normals.get(at).copied().unwrap_or_default();
                let appearance = simplify::attributes(&part, at, normal);
                appearance.into_iter().chain(motions[vertex as usize].to_array())
            })
            .collect();
        let weights = [&simplify::ATTRIBUTE_WEIGHTS[..], &[1.0; 3]].concat();
        let wanted = (part.triangles.len() as f32 * share) as usize;
        // Creases and seams may collapse, at the price of their error.
        let options = SimplifyOptions::LOCK_BORDER | SimplifyOptions::PERMISSIVE;
        let (kept, error) = simplify::collapse_edges(&part, &attributes, &weights, wanted, options)
            .unwrap_or((part.triangles, 0.0));
        let kept: Vec<_> = kept.iter().map(|it| it.map(|at| vertices[at as usize])).collect();
        (kept, error)
    };
    let (kept, errors): (Vec<_>, Vec<f32>) = groups.par_iter().map(simplify_group).unzip();
    (kept.concat(), errors.into_iter().fold(0.0, f32::max))
}
