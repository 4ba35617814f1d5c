//! Decides whether back-face culling is safe for a mesh.
//!
//! Files do not promise a consistent winding, so it is checked: every edge must be balanced, and no
//! shell may have a negative signed volume.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::geometry::Mesh;

/// Whether the mesh is closed, with every shell of it wound anticlockwise as seen from outside.
pub fn faces_outwards(mesh: &Mesh) -> bool {
    let mut numbers = FxHashMap::default();
    let mut number = |position: &Vec3| {
        let next = numbers.len();
        *numbers.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(next)
    };
    let welded: Vec<usize> = mesh.positions.iter().map(&mut number).collect();
    let triangles =
        || mesh.triangles.iter().map(|triangle| triangle.map(|vertex| welded[vertex as usize]));

    // In a closed mesh, each edge is traversed as often one way as the other.
    let mut balances = FxHashMap::default();
    let mut neighbours = vec![Vec::new(); numbers.len()];
    for (from, to) in triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balances.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        neighbours[from].push(to);
    }
    let mut volumes = vec![0.0; numbers.len()];
    for ([first, ..], triangle) in triangles().zip(&mesh.triangles) {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
        volumes[first] += a.dot(b.cross(c));
    }
    let mut shell_volume = |start: usize| {
        let mut volume = 0.0;
        let mut pending = vec![start];
        while let Some(vertex) = pending.pop() {
            volume += std::mem::take(&mut volumes[vertex]);
            pending.append(&mut neighbours[vertex]);
        }
        volume
    };
    balances.values().all(|&balance| balance == 0)
        && (0..numbers.len()).all(|vertex| shell_volume(vertex) >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_or_inverted_shell_rules_it_out() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let positions = [corners, corners.map(|corner| corner * 0.5 + 3.0)].concat();
        let outwards = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        let with = |second: &[[u32; 3]]| {
            faces_outwards(&Mesh::new(positions.clone(), [&outwards, second].concat()))
        };
        let second = outwards.map(|triangle| triangle.map(|vertex| vertex + 4));
        assert!(with(&second) && !with(&second[1..]) && !with(&second.map(|[a, b, c]| [c, b, a])));
    }
}
