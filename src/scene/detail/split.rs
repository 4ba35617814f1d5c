//! Cutting a mesh into parts that lie close together.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::scene::{Bounds, Mesh};

/// A triangle or a point.
#[derive(Clone, Copy)]
pub struct Item {
    centre: Vec3,
    index: u32,
}

pub fn items(mesh: &Mesh) -> Vec<Item> {
    let centre = |index: usize| match mesh.triangles.get(index) {
        Some(triangle) => {
            triangle.iter().map(|&vertex| mesh.positions[vertex as usize]).sum::<Vec3>() / 3.0
        }
        None => mesh.positions[index],
    };
    (0..mesh.element_count())
        .into_par_iter()
        .map(|index| Item { centre: centre(index), index: index as u32 })
        .collect()
}

/// Cut across their longest side.
pub fn halves(items: &mut [Item]) -> [&mut [Item]; 2] {
    let some = items.iter().step_by(items.len() / 512 + 1);
    let axis = Bounds::of(some.map(|item| item.centre)).size().max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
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
