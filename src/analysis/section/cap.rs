//! Caps a section: welds its segments into loops, and triangulates them.
//!
//! Lyon's sweep-line tessellator is used because loops may nest, touch and cross.

use glam::Vec3;
use lyon_tessellation::geometry_builder::{BuffersBuilder, Positions, VertexBuffers};
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::path::{Path, Polygon};
use lyon_tessellation::{FillOptions, FillRule, FillTessellator};

use crate::geometry::{Bounds, Mesh, Welder};

/// Ends that are closer than this share of the outlines' size are welded.
const TOLERANCE: f64 = 1e-5;

/// Returns the cap in the plane at `offset` along `normal`, and the segments that are part of no
/// loop.
pub fn fill(segments: &[[Vec3; 2]], normal: Vec3, offset: f32) -> (Mesh, Vec<[Vec3; 2]>) {
    let bounds = Bounds::of(segments.as_flattened().iter().copied());
    let mut welder = Welder::new(bounds.min.as_dvec3(), bounds.max.as_dvec3(), TOLERANCE);
    let ends = segments.iter().map(|ends| ends.map(|end| welder.vertex(end.as_dvec3()) as usize));
    let edges: Vec<[usize; 2]> = ends.filter(|[from, to]| from != to).collect();
    let position = |vertex: usize| welder.points[vertex].as_vec3();

    let mut outlines = OutlineGraph::new(edges, welder.points.len());
    let open_outline = outlines.prune().into_iter().map(|edge| edge.map(position)).collect();
    // Only a consistent winding tells solids that overlap from a solid with a hole.
    let rule =
        if outlines.has_consistent_winding() { FillRule::NonZero } else { FillRule::EvenOdd };

    // The tessellator's tolerances suit coordinates of about a screen's size. A power of two loses nothing.
    let scale = (1e3 / bounds.size().max_element()).log2().round().exp2();
    let (right, up) = normal.any_orthonormal_pair();
    let flat = |vertex| point(position(vertex).dot(right), position(vertex).dot(up)) * scale;
    let mut path = Path::builder();
    for vertices in outlines.loops(rule) {
        let points: Vec<Point> = vertices.into_iter().map(flat).collect();
        if points.iter().all(|point| point.is_finite()) {
            path.add_polygon(Polygon { points: &points, closed: true });
        }
    }
    let mut filled = VertexBuffers::<Point, u32>::new();
    let options = FillOptions::tolerance(1e-3).with_fill_rule(rule);
    let output = &mut BuffersBuilder::new(&mut filled, Positions);
    if FillTessellator::new().tessellate_path(&path.build(), &options, output).is_err() {
        return (Mesh::default(), segments.to_vec());
    }
    let unflatten = |flat: &Point| (right * flat.x + up * flat.y) / scale + normal * offset;
    let positions = filled.vertices.iter().map(unflatten).collect();
    (Mesh::new(positions, filled.indices.as_chunks().0.to_vec()), open_outline)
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

    fn loops(mut self, rule: FillRule) -> Vec<Vec<usize>> {
        let mut loops = Vec::new();
        for start in 0..self.incident.len() {
            let (mut vertex, mut passed) = (start, Vec::new());
            while let Some(&edge) = self.incident[vertex]
                .iter()
                .find(|&&edge| rule == FillRule::EvenOdd || self.edges[edge][0] == vertex)
            {
                passed.push(vertex);
                vertex = self.remove(edge, vertex);
                if vertex == start {
                    loops.push(std::mem::take(&mut passed));
                }
            }
        }
        loops
    }
}
