//! From the segments in which a plane meets triangles to the area that they enclose.

use glam::Vec3;
use lyon_tessellation::geometry_builder::{BuffersBuilder, Positions, VertexBuffers};
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::path::{Path, Polygon};
use lyon_tessellation::{FillOptions, FillRule, FillTessellator};

use crate::geometry::{Bounds, Mesh, Welder};

/// Ends closer than this share of the outlines' size meet.
const TOLERANCE: f64 = 1e-5;

/// The cap in the plane at `offset` along `normal`, and the segments that are part of no loop.
pub fn fill(segments: &[[Vec3; 2]], normal: Vec3, offset: f32) -> (Mesh, Vec<[Vec3; 2]>) {
    let bounds = Bounds::of(segments.as_flattened().iter().copied());
    let mut welder = Welder::new(bounds.min.as_dvec3(), bounds.max.as_dvec3(), TOLERANCE);
    let ends = segments.iter().map(|ends| ends.map(|end| welder.vertex(end.as_dvec3()) as usize));
    let edges: Vec<[usize; 2]> = ends.filter(|[from, to]| from != to).collect();
    let place = |vertex: usize| welder.points[vertex].as_vec3();

    let mut outlines = Outlines::new(edges, welder.points.len());
    let loose_ends = outlines.prune().into_iter().map(|edge| edge.map(place)).collect();
    // Only a sound winding tells solids that overlap from a solid with a hole.
    let rule = if outlines.are_wound_alike() { FillRule::NonZero } else { FillRule::EvenOdd };

    // The tessellator's tolerances suit coordinates of about a screen's size. A power of two loses nothing.
    let scale = (1e3 / bounds.size().max_element()).log2().round().exp2();
    let (right, up) = normal.any_orthonormal_pair();
    let flat = |vertex| point(place(vertex).dot(right), place(vertex).dot(up)) * scale;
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
    let raised = |flat: &Point| (right * flat.x + up * flat.y) / scale + normal * offset;
    let positions = filled.vertices.iter().map(raised).collect();
    (Mesh::new(positions, filled.indices.as_chunks().0.to_vec()), loose_ends)
}

struct Outlines {
    edges: Vec<[usize; 2]>,
    /// For each vertex, the edges there that have not been taken.
    meeting: Vec<Vec<usize>>,
}

impl Outlines {
    fn new(edges: Vec<[usize; 2]>, vertices: usize) -> Self {
        let mut meeting = vec![Vec::new(); vertices];
        for (edge, ends) in edges.iter().enumerate() {
            ends.iter().for_each(|&end| meeting[end].push(edge));
        }
        Self { edges, meeting }
    }

    /// Returns the edge's other end.
    fn take(&mut self, edge: usize, from: usize) -> usize {
        let [first, last] = self.edges[edge];
        for end in [first, last] {
            self.meeting[end].retain(|&other| other != edge);
        }
        if from == first { last } else { first }
    }

    /// Takes the edges that lead nowhere.
    fn prune(&mut self) -> Vec<[usize; 2]> {
        let mut pruned = Vec::new();
        for mut vertex in 0..self.meeting.len() {
            while let [edge] = self.meeting[vertex][..] {
                pruned.push(self.edges[edge]);
                vertex = self.take(edge, vertex);
            }
        }
        pruned
    }

    /// Whether as many edges leave each vertex as arrive there.
    fn are_wound_alike(&self) -> bool {
        self.meeting.iter().enumerate().all(|(vertex, edges)| {
            edges.iter().filter(|&&edge| self.edges[edge][0] == vertex).count() * 2 == edges.len()
        })
    }

    fn loops(mut self, rule: FillRule) -> Vec<Vec<usize>> {
        let mut loops = Vec::new();
        for start in 0..self.meeting.len() {
            let (mut vertex, mut passed) = (start, Vec::new());
            while let Some(&edge) = self.meeting[vertex]
                .iter()
                .find(|&&edge| rule == FillRule::EvenOdd || self.edges[edge][0] == vertex)
            {
                passed.push(vertex);
                vertex = self.take(edge, vertex);
                if vertex == start {
                    loops.push(std::mem::take(&mut passed));
                }
            }
        }
        loops
    }
}
