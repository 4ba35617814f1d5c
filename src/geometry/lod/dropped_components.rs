//! What is lost when loose scraps of a surface vanish whole.
//!
//! The simplifier charges for the largest alone, but leaves or unwelded triangles are missed together.

use crate::geometry::{Mesh, UnionFind};

/// The share of a mesh's area that may go unnoticed.
const NEGLIGIBLE: f32 = 0.02;

/// The side of a square as large as all the scraps that have no triangle in `kept`.
pub fn error(mesh: &Mesh, kept: &[[u32; 3]]) -> f32 {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        (b - a).cross(c - a).length() / 2.0
    };
    let whole: f32 = mesh.triangles.iter().map(area).sum();
    let shrinkage = whole - kept.iter().map(area).sum::<f32>();
    if shrinkage <= whole * NEGLIGIBLE {
        return 0.0;
    }
    let mut sets = UnionFind::new(mesh.positions.len());
    for [a, b, c] in mesh.triangles.iter().map(|it| it.map(|vertex| vertex as usize)) {
        sets.join(a, b);
        sets.join(a, c);
    }
    let (scraps, count) = sets.numbered();
    let scrap = |triangle: &[u32; 3]| scraps[triangle[0] as usize] as usize;
    let mut survives = vec![false; count];
    kept.iter().for_each(|triangle| survives[scrap(triangle)] = true);
    let lost: f32 = mesh.triangles.iter().filter(|it| !survives[scrap(it)]).map(area).sum();
    if lost > whole * NEGLIGIBLE { lost.min(shrinkage).sqrt() } else { 0.0 }
}
