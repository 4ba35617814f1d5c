//! Which triangles meet at each edge.

use super::surface::Surface;

const NO_SIDE: u32 = u32::MAX;

pub struct Edges {
    /// For each side of each triangle, its neighbour's side.
    across: Vec<u32>,
    pub open: Vec<[u32; 2]>,
    pub non_manifold: Vec<[u32; 2]>,
}

impl Edges {
    pub fn of(surface: &Surface) -> Self {
        let edge = |&side: &u32| {
            let [from, to] = surface.ends(side);
            [from.min(to), from.max(to)]
        };
        let part = |&side: &u32| surface.parts[side as usize / 3];
        let sides = sorted_sides(surface, edge);
        let mut edges =
            Self { across: vec![NO_SIDE; sides.len()], open: Vec::new(), non_manifold: Vec::new() };
        let mut unpaired = Vec::new();
        for meeting in sides.chunk_by(|a, b| edge(a) == edge(b)) {
            // Parts pair their own sides first, so that closed ones may touch and stay closed.
            unpaired.clear();
            for of_part in meeting.chunk_by(|a, b| part(a) == part(b)) {
                match *of_part {
                    [a, b] => edges.join(a, b),
                    _ => unpaired.extend_from_slice(of_part),
                }
            }
            match unpaired[..] {
                [] => {}
                [a, b] => edges.join(a, b),
                [_] if meeting.len() == 1 => edges.open.push(edge(&meeting[0])),
                _ => edges.non_manifold.push(edge(&meeting[0])),
            }
        }
        edges
    }

    pub fn across(&self, side: u32) -> Option<u32> {
        Some(self.across[side as usize]).filter(|&other| other != NO_SIDE)
    }

    fn join(&mut self, a: u32, b: u32) {
        (self.across[a as usize], self.across[b as usize]) = (b, a);
    }
}

/// By edge, and then by number. A counting sort leaves only each vertex's few sides to compare.
fn sorted_sides(surface: &Surface, edge: impl Fn(&u32) -> [u32; 2]) -> Vec<u32> {
    let sides = 0..3 * surface.triangles.len() as u32;
    let mut starts = vec![0_u32; surface.points.len() + 1];
    sides.clone().for_each(|side| starts[edge(&side)[0] as usize] += 1);
    for vertex in 1..starts.len() {
        starts[vertex] += starts[vertex - 1];
    }
    let mut sorted = vec![0; sides.len()];
    for side in sides {
        let start = &mut starts[edge(&side)[0] as usize];
        *start -= 1;
        sorted[*start as usize] = side;
    }
    for &[start, end] in starts.array_windows() {
        sorted[start as usize..end as usize].sort_unstable_by_key(|side| (edge(side)[1], *side));
    }
    sorted
}
