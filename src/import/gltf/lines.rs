//! Line primitives as few unbroken lines: one for each set of segments that touch.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::geometry::Mode;
use crate::color::Rgb;
use crate::geometry::Mesh;

/// Each line, with the colour of its first vertex.
pub fn trace(vertices: &Mesh, mut corners: Vec<u32>, mode: Mode) -> Vec<(Arc<[Vec3]>, Rgb)> {
    if mode == Mode::LineLoop && corners.len() > 2 {
        corners.push(corners[0]);
    }
    let walks = if mode == Mode::Lines { walks(vertices, &corners) } else { vec![corners] };
    let line = |walk: &Vec<u32>| {
        let color = vertices.colors.get(walk[0] as usize);
        let color = color.map_or(Rgb::WHITE, |&[red, green, blue, _]| Rgb([red, green, blue]));
        (walk.iter().map(|&vertex| vertices.positions[vertex as usize]).collect(), color)
    };
    walks.iter().filter(|walk| walk.len() > 1).map(line).collect()
}

/// Walks that cover every pair of `ends`, going back over a segment only to leave a dead end.
fn walks(vertices: &Mesh, ends: &[u32]) -> Vec<Vec<u32>> {
    let ends = &ends[..ends.len() / 2 * 2];
    let place = |vertex: u32| {
        let position = vertices.positions[vertex as usize].to_array().map(f32::to_bits);
        (position, vertices.colors.get(vertex as usize))
    };
    let mut ends_at: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (end, &vertex) in ends.iter().enumerate().rev() {
        ends_at.entry(place(vertex)).or_default().push(end);
    }
    let mut is_walked = vec![false; ends.len() / 2];
    let mut step_from = |vertex: u32| {
        let ways = ends_at.get_mut(&place(vertex))?;
        let end = std::iter::from_fn(|| ways.pop()).find(|end| !is_walked[end / 2])?;
        is_walked[end / 2] = true;
        Some(ends[end ^ 1])
    };
    let walk_from = |&start: &u32| {
        let (mut walk, mut way_back, mut needed) = (Vec::new(), vec![start], 0);
        while let Some(&vertex) = way_back.last() {
            walk.push(vertex);
            if let Some(next) = step_from(vertex) {
                way_back.push(next);
                needed = walk.len() + 1;
            } else {
                way_back.pop();
            }
        }
        walk.truncate(needed);
        (needed > 0).then_some(walk)
    };
    ends.iter().step_by(2).filter_map(walk_from).collect()
}
