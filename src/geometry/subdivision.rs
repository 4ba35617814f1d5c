//! Splits large triangles, so that a value at the vertices can show detail in the middle of a face.
//!
//! Whether an edge is halved depends on its length alone, so neighbours agree and no crack opens.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Mesh;

impl Mesh {
    /// Returns the same surface with no edge longer than `length`, or than whatever greater length
    /// adds at most `budget` triangles.
    pub fn subdivided(&self, mut length: f32, budget: usize) -> Self {
        let fits = |length: f32| {
            let mut left = budget;
            (0..self.triangles.len()).all(|it| count_splits(self.corners(it), length, &mut left))
        };
        length = length.max(self.bounds.size().length() * 1e-4).max(f32::MIN_POSITIVE);
        while !fits(length) {
            length *= 1.3;
        }
        let every_vertex: Vec<u32> = (0..self.positions.len() as u32).collect();
        let mut finer = self.subset(&every_vertex, Vec::new());
        let mut midpoints = FxHashMap::default();
        let mut stack = Vec::new();
        for (index, triangle) in self.triangles.iter().enumerate() {
            // Each corner is a vertex, and its barycentric coordinates in the original triangle.
            stack.push([0, 1, 2].map(|at| (triangle[at], Vec3::AXES[at])));
            while let Some(mut corners) = stack.pop() {
                let Some(edge) =
                    edge_to_split(corners.map(|it| finer.positions[it.0 as usize]), length)
                else {
                    finer.triangles.push(corners.map(|it| it.0));
                    continue;
                };
                corners.rotate_left(edge);
                let [a, b, c] = corners;
                let weights = a.1.midpoint(b.1);
                let vertex = *midpoints.entry([a.0.min(b.0), a.0.max(b.0)]).or_insert_with(|| {
                    finer.push_between(self, index, weights);
                    // Both sides of a crease have to arrive at exactly the same point.
                    let vertex = finer.positions.len() - 1;
                    finer.positions[vertex] =
                        finer.positions[a.0 as usize].midpoint(finer.positions[b.0 as usize]);
                    vertex as u32
                });
                stack.extend([[a, (vertex, weights), c], [(vertex, weights), b, c]]);
            }
        }
        finer
    }
}

/// Returns the corner at which the longest edge starts, if that is too long and can be halved.
fn edge_to_split(corners: [Vec3; 3], length: f32) -> Option<usize> {
    let lengths = Vec3::from([0, 1, 2].map(|at| corners[at].distance(corners[(at + 1) % 3])));
    let rounding = corners[0].abs().max_element() * 16.0 * f32::EPSILON;
    (lengths.max_element() > length.max(rounding)).then(|| lengths.max_position())
}

/// Takes a triangle's splits from `left`, and returns whether that was enough.
fn count_splits(mut corners: [Vec3; 3], length: f32, left: &mut usize) -> bool {
    let Some(edge) = edge_to_split(corners, length) else { return true };
    let Some(fewer) = left.checked_sub(1) else { return false };
    *left = fewer;
    corners.rotate_left(edge);
    let [a, b, c] = corners;
    count_splits([a, a.midpoint(b), c], length, left)
        && count_splits([a.midpoint(b), b, c], length, left)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_mesh_stays_closed_and_within_its_budget() {
        let positions = vec![Vec3::ZERO, Vec3::X * 9.0, Vec3::Y, Vec3::Z * 0.1];
        let mesh = Mesh::new(positions, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
        let finer = mesh.subdivided(0.001, 3000);
        assert!((1000..=3004).contains(&finer.triangles.len()));
        let edges: rustc_hash::FxHashSet<_> =
            finer.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
    }
}
