//! Half-edge adjacency: pairs each half-edge with its twin, and lists the edges that have none.
//!
//! Half-edge `3 * face + corner` leaves that corner of that triangle. Twins are found by sorting
//! the half-edges by their vertices, which needs only flat arrays and no hash map.

use super::surface::Surface;

const NO_TWIN: u32 = u32::MAX;

pub struct HalfEdges {
    /// Each half-edge's twin in the neighbouring triangle, or [`NO_TWIN`].
    twins: Vec<u32>,
    /// The boundary edges, which belong to one triangle only.
    pub open: Vec<[u32; 2]>,
    /// The edges at which more than two triangles meet, unless each part brings two.
    pub non_manifold: Vec<[u32; 2]>,
    /// The half-edges that those two kinds of edge leave without a twin, grouped by edge.
    pub unpaired: Vec<u32>,
    /// For each triangle, whether it lies on others that face the other way, as where two solids
    /// share a face. It is empty if no edge is non-manifold.
    pub double_sided: Vec<bool>,
}

impl HalfEdges {
    pub fn of(surface: &Surface) -> Self {
        let edge = |&half_edge: &u32| surface.edge(half_edge);
        let part = |&half_edge: &u32| surface.parts[half_edge as usize / 3];
        let half_edges = sorted_half_edges(surface, edge);
        let mut edges = Self {
            twins: vec![NO_TWIN; half_edges.len()],
            open: Vec::new(),
            non_manifold: Vec::new(),
            unpaired: Vec::new(),
            double_sided: Vec::new(),
        };
        let mut unpaired = Vec::new();
        for coincident in half_edges.chunk_by(|a, b| edge(a) == edge(b)) {
            if let [a, b] = *coincident {
                edges.pair(a, b);
                continue;
            }
            // Each part pairs its own half-edges first, so that closed parts may touch and stay
            // closed.
            unpaired.clear();
            for of_part in coincident.chunk_by(|a, b| part(a) == part(b)) {
                match *of_part {
                    [a, b] => edges.pair(a, b),
                    _ => unpaired.extend_from_slice(of_part),
                }
            }
            match unpaired[..] {
                [] => continue,
                [a, b] => {
                    edges.pair(a, b);
                    continue;
                }
                [_] if coincident.len() == 1 => edges.open.push(edge(&coincident[0])),
                _ => edges.non_manifold.push(edge(&coincident[0])),
            }
            edges.unpaired.extend_from_slice(&unpaired);
        }
        edges
    }

    pub fn twin(&self, half_edge: u32) -> Option<u32> {
        let twin = self.twins[half_edge as usize];
        if twin == NO_TWIN { None } else { Some(twin) }
    }

    pub fn is_double_sided(&self, face: usize) -> bool {
        self.double_sided.get(face) == Some(&true)
    }

    pub fn pair(&mut self, a: u32, b: u32) {
        self.twins[a as usize] = b;
        self.twins[b as usize] = a;
    }
}

/// Sorts all half-edges by edge, then by index. A counting sort on the lower vertex leaves only
/// each vertex's few half-edges to compare.
fn sorted_half_edges(surface: &Surface, edge: impl Fn(&u32) -> [u32; 2]) -> Vec<u32> {
    let half_edges = 0..3 * surface.triangles.len() as u32;
    let mut starts = vec![0_u32; surface.points.len() + 1];
    for half_edge in half_edges.clone() {
        starts[edge(&half_edge)[0] as usize] += 1;
    }
    for vertex in 1..starts.len() {
        starts[vertex] += starts[vertex - 1];
    }
    let mut sorted = vec![0; half_edges.len()];
    for half_edge in half_edges {
        let start = &mut starts[edge(&half_edge)[0] as usize];
        *start -= 1;
        sorted[*start as usize] = half_edge;
    }
    for &[start, end] in starts.array_windows() {
        sorted[start as usize..end as usize]
            .sort_unstable_by_key(|half_edge| (edge(half_edge)[1], *half_edge));
    }
    sorted
}
