//! Cutting a mesh into parts that lie close together.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::{Bounds, Mesh};

/// A triangle or a point.
#[derive(Clone, Copy)]
pub struct Item {
    /// Where it lies along the axis that was last cut across.
    place: f32,
    index: u32,
}

pub fn items(mesh: &Mesh) -> Vec<Item> {
    (0..mesh.element_count() as u32).map(|index| Item { place: 0.0, index }).collect()
}

/// Cut across their longest side.
pub fn halves<'a>(mesh: &Mesh, items: &'a mut [Item]) -> [&'a mut [Item]; 2] {
    let centre = |item: &Item| match mesh.triangles.get(item.index as usize) {
        Some(triangle) => {
            triangle.iter().map(|&vertex| mesh.positions[vertex as usize]).sum::<Vec3>()
        }
        None => mesh.positions[item.index as usize],
    };
    let axis =
        Bounds::of(items.iter().step_by(items.len() / 512 + 1).map(centre)).size().max_position();
    items.par_iter_mut().with_min_len(1 << 16).for_each(|item| item.place = centre(item)[axis]);
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.place.total_cmp(&b.place));
    items.split_at_mut(middle).into()
}

/// The items as a mesh of their own.
pub fn extract(mesh: &Mesh, items: &mut [Item]) -> Mesh {
    items.sort_unstable_by_key(|item| item.index);
    if mesh.is_cloud() {
        return mesh
            .with_vertices(&items.iter().map(|item| item.index).collect::<Vec<_>>(), Vec::new());
    }
    let (mut numbers, mut vertices) =
        (FxHashMap::with_capacity_and_hasher(items.len(), Default::default()), Vec::new());
    let mut number = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let triangles =
        items.iter().map(|item| mesh.triangles[item.index as usize].map(&mut number)).collect();
    mesh.with_vertices(&vertices, triangles)
}
