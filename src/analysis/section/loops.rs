//! Welds a section's segments into loops, and decides which of the areas that they wind around are
//! solid.

use glam::Vec3;

use crate::geometry::Welder;

/// Ends that are closer than this share of the outlines' size are welded.
const TOLERANCE: f64 = 1e-5;

/// Which winding numbers lie inside a solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillRule {
    NonZero,
    EvenOdd,
}

impl FillRule {
    #[inline]
    pub fn fills(self, winding_number: i32) -> bool {
        match self {
            Self::NonZero => winding_number != 0,
            Self::EvenOdd => winding_number % 2 != 0,
        }
    }
}

pub struct Loops {
    /// The segments of the loops, each in the direction of its loop.
    pub closed: Vec<[Vec3; 2]>,
    /// The segments that are part of no loop.
    pub open: Vec<[Vec3; 2]>,
    pub rule: FillRule,
}

impl Loops {
    pub fn of(segments: &[[Vec3; 2]]) -> Self {
        let segments = segments.iter().map(|ends| ends.map(Vec3::as_dvec3));
        let mut welder = Welder::new(segments.clone().flatten(), segments.clone(), TOLERANCE);
        let ends = segments.map(|ends| ends.map(|end| welder.vertex(end) as usize));
        let edges: Vec<[usize; 2]> = ends.filter(|[from, to]| from != to).collect();
        let placed = |edge: [usize; 2]| edge.map(|vertex| welder.points[vertex].as_vec3());

        let mut outlines = OutlineGraph::new(edges, welder.points.len());
        let open = outlines.prune().into_iter().map(placed).collect();
        // Only a consistent winding tells solids that overlap from a solid with a hole.
        let rule =
            if outlines.has_consistent_winding() { FillRule::NonZero } else { FillRule::EvenOdd };
        Self { closed: outlines.loops(rule).into_iter().map(placed).collect(), open, rule }
    }
}

struct OutlineGraph {
    edges: Vec<[usize; 2]>,
    /// For each vertex, the edges there that have not been removed.
    incident: Vec<Vec<usize>>,
}

impl OutlineGraph {
    fn new(edges: Vec<[usize; 2]>, vertices: usize) -> Self {
        let mut incident = vec![Vec::new(); vertices];
        for (edge, ends) in edges.iter().enumerate() {
            for &end in ends {
                incident[end].push(edge);
            }
        }
        Self { edges, incident }
    }

    /// Removes an edge, and returns its end other than `from`.
    fn remove(&mut self, edge: usize, from: usize) -> usize {
        let [first, last] = self.edges[edge];
        for end in [first, last] {
            self.incident[end].retain(|&other| other != edge);
        }
        if from == first { last } else { first }
    }

    /// Removes and returns the dangling edges.
    fn prune(&mut self) -> Vec<[usize; 2]> {
        let mut pruned = Vec::new();
        for mut vertex in 0..self.incident.len() {
            while let [edge] = self.incident[vertex][..] {
                pruned.push(self.edges[edge]);
                vertex = self.remove(edge, vertex);
            }
        }
        pruned
    }

    /// Whether as many edges leave each vertex as arrive there.
    fn has_consistent_winding(&self) -> bool {
        self.incident.iter().enumerate().all(|(vertex, edges)| {
            edges.iter().filter(|&&edge| self.edges[edge][0] == vertex).count() * 2 == edges.len()
        })
    }

    /// Follows the edges round, and returns those of the paths that close.
    fn loops(mut self, rule: FillRule) -> Vec<[usize; 2]> {
        let (mut closed, mut passed) = (Vec::new(), Vec::new());
        for start in 0..self.incident.len() {
            let mut vertex = start;
            passed.clear();
            while let Some(&edge) = self.incident[vertex]
                .iter()
                .find(|&&edge| rule == FillRule::EvenOdd || self.edges[edge][0] == vertex)
            {
                let next = self.remove(edge, vertex);
                passed.push([vertex, next]);
                vertex = next;
                if vertex == start {
                    closed.append(&mut passed);
                }
            }
        }
        closed
    }
}
