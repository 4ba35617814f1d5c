//! Median splits along the longest axis, as in a k-d tree. They give groups of equal size.

use glam::Vec3;
use rayon::prelude::*;

use crate::geometry::Bounds;

/// A triangle or an object, by its index.
#[derive(Clone, Copy)]
pub struct Primitive {
    /// The primitive's position along the axis of the latest split.
    key: f32,
    index: u32,
}

pub fn primitives(count: usize) -> Vec<Primitive> {
    (0..count as u32).map(|index| Primitive { key: 0.0, index }).collect()
}

pub fn split(
    primitives: &mut [Primitive],
    centre: impl Fn(usize) -> Vec3 + Sync,
) -> [&mut [Primitive]; 2] {
    let centre = |primitive: &Primitive| centre(primitive.index as usize);
    let sample = primitives.iter().step_by(primitives.len() / 512 + 1);
    let axis = Bounds::of(sample.map(centre)).size().max_position();
    primitives.par_iter_mut().with_min_len(1 << 16).for_each(|it| it.key = centre(it)[axis]);
    let middle = primitives.len() / 2;
    primitives.select_nth_unstable_by(middle, |a, b| a.key.total_cmp(&b.key));
    primitives.split_at_mut(middle).into()
}

/// Sorts `count` things into groups of at most `max_size` neighbours, and returns their indices.
pub fn median_groups(
    count: usize,
    max_size: usize,
    centre: impl Fn(usize) -> Vec3 + Sync + Copy,
) -> Vec<Vec<u32>> {
    let mut all = primitives(count);
    let mut pending = vec![&mut all[..]];
    let mut groups = Vec::new();
    while let Some(group) = pending.pop() {
        if group.len() > max_size {
            pending.extend(split(group, centre));
        } else {
            groups.push(in_order(group));
        }
    }
    groups
}

/// Returns the indices in their original order.
pub fn in_order(primitives: &[Primitive]) -> Vec<u32> {
    let mut indices: Vec<u32> = primitives.iter().map(|primitive| primitive.index).collect();
    indices.sort_unstable();
    indices
}
