//! Decides whether back-face culling is safe for a mesh.
//!
//! Files do not promise a consistent winding, so it is checked: every edge must be balanced, and no
//! shell may have a negative signed volume.

use rustc_hash::FxHashMap;

use crate::geometry::{Mesh, UnionFind};

/// Whether the mesh is closed, with every shell of it wound anticlockwise as seen from outside.
pub fn faces_outwards(mesh: &Mesh) -> bool {
    let welded = mesh.first_at_each_position();
    let triangles = || mesh.triangles.iter().map(|it| it.map(|vertex| welded[vertex as usize]));

    // In a closed mesh, each edge is traversed as often one way as the other.
    let mut balances = FxHashMap::default();
    let mut shells = UnionFind::new(welded.len());
    for (from, to) in triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *balances.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        shells.join(from as usize, to as usize);
    }
    let mut volumes = vec![0.0; welded.len()];
    for triangle in triangles() {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
        volumes[shells.root(triangle[0] as usize)] += a.dot(b.cross(c));
    }
    balances.values().all(|&balance| balance == 0) && volumes.iter().all(|&volume| volume >= 0.0)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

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
