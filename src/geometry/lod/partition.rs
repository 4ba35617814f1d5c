//! Median splits along the longest axis, as in a k-d tree. They give clusters of equal size.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::{Bounds, Geometry, Mesh};

/// A triangle or a point, by its index.
#[derive(Clone, Copy)]
pub struct Primitive {
    /// The primitive's position along the axis of the latest split.
    key: f32,
    index: u32,
}

pub fn primitives(geometry: &Geometry) -> Vec<Primitive> {
    (0..geometry.primitive_count() as u32).map(|index| Primitive { key: 0.0, index }).collect()
}

pub fn split<'a>(geometry: &Geometry, primitives: &'a mut [Primitive]) -> [&'a mut [Primitive]; 2] {
    // The sum of a triangle's corners sorts as its centroid does.
    let centre = |primitive: &Primitive| match geometry {
        Geometry::Mesh(mesh) => {
            let triangle = mesh.triangles[primitive.index as usize];
            triangle.iter().map(|&vertex| mesh.positions[vertex as usize]).sum::<Vec3>()
        }
        Geometry::Points(cloud) => cloud.positions[primitive.index as usize],
    };
    let sample = primitives.iter().step_by(primitives.len() / 512 + 1);
    let axis = Bounds::of(sample.map(centre)).size().max_position();
    primitives.par_iter_mut().with_min_len(1 << 16).for_each(|it| it.key = centre(it)[axis]);
    let middle = primitives.len() / 2;
    primitives.select_nth_unstable_by(middle, |a, b| a.key.total_cmp(&b.key));
    primitives.split_at_mut(middle).into()
}

/// Copies the primitives to geometry of their own, in their original order.
pub fn extract(geometry: &Geometry, primitives: &mut [Primitive]) -> Geometry {
    primitives.sort_unstable_by_key(|primitive| primitive.index);
    let indices: Vec<u32> = primitives.iter().map(|primitive| primitive.index).collect();
    match geometry {
        Geometry::Mesh(mesh) => Geometry::Mesh(extract_triangles(mesh, &indices)),
        Geometry::Points(cloud) => Geometry::Points(cloud.subset(&indices)),
    }
}

fn extract_triangles(mesh: &Mesh, triangles: &[u32]) -> Mesh {
    let mut remap = FxHashMap::with_capacity_and_hasher(triangles.len(), Default::default());
    let mut vertices = Vec::new();
    let mut new_index = |vertex: u32| {
        *remap.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let triangles =
        triangles.iter().map(|&index| mesh.triangles[index as usize].map(&mut new_index)).collect();
    mesh.subset(&vertices, triangles)
}
