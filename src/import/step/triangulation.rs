//! A constrained Delaunay triangulation of a polygon with holes, whose inner edges can be split.
//!
//! It starts from clipped ears, because those come out even for a polygon that crosses itself, as the
//! outline of a thin face may. Every edge of the polygon then has exactly one triangle.

use std::collections::BTreeMap;
use std::ops::Range;

use earcut::Earcut;
use glam::DVec2;
use rustc_hash::FxHashMap;

/// This many flips are allowed for each point, so that rounding cannot make them go on for ever.
const FLIPS_PER_POINT: usize = 200;

pub struct Triangulation {
    pub points: Vec<DVec2>,
    /// Each three make an anticlockwise triangle. A half-edge runs from one to the next.
    corners: Vec<u32>,
    /// The half-edge that runs the other way, for each that is not on the outline.
    twins: Vec<Option<u32>>,
    flips_left: usize,
}

impl Triangulation {
    /// The first ring runs anticlockwise, and the others clockwise.
    pub fn new(points: Vec<DVec2>, rings: &[Range<u32>]) -> Self {
        let (mut corners, holes) =
            (Vec::<u32>::new(), rings[1..].iter().map(|ring| ring.start).collect::<Vec<_>>());
        Earcut::new().earcut(points.iter().map(DVec2::to_array), &holes, &mut corners);
        close_gaps(&mut corners, rings);
        let mut unpaired = FxHashMap::default();
        let mut twins = vec![None; corners.len()];
        for edge in 0..corners.len() {
            match unpaired.remove(&[corners[next(edge)], corners[edge]]) {
                Some(twin) => (twins[edge], twins[twin]) = (Some(twin as u32), Some(edge as u32)),
                None => drop(unpaired.insert([corners[edge], corners[next(edge)]], edge)),
            }
        }
        let mut triangulation =
            Self { flips_left: points.len() * FLIPS_PER_POINT, points, corners, twins };
        triangulation.legalize((0..triangulation.corners.len()).collect());
        triangulation
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.corners.as_chunks().0
    }

    /// Offers `split` the ends of each inner edge, and halves the edge where it returns true.
    ///
    /// Returns whether any edge was halved.
    pub fn refine(&mut self, mut split: impl FnMut([usize; 2], f64) -> bool) -> bool {
        let before = self.points.len();
        let mut edges: Vec<(usize, f64)> =
            (0..self.corners.len()).map(|edge| (edge, self.length(edge))).collect();
        edges.retain(|&(edge, _)| self.twins[edge].is_some_and(|twin| twin as usize > edge));
        edges.sort_by(|one, other| other.1.total_cmp(&one.1));
        for (edge, _) in edges {
            let Some(twin) = self.twins[edge].map(|it| it as usize) else { continue };
            // The outline cannot be split, so points would only crowd towards a long edge of it.
            let length = self.length(edge);
            let mut sides =
                [next(edge), next(next(edge)), next(twin), next(next(twin))].into_iter();
            if !sides.any(|side| self.twins[side].is_none() && self.length(side) > length)
                && split(self.ends(edge), length)
            {
                self.halve(edge, twin);
            }
        }
        self.points.len() > before
    }

    fn ends(&self, edge: usize) -> [usize; 2] {
        [edge, next(edge)].map(|it| self.corners[it] as usize)
    }

    fn length(&self, edge: usize) -> f64 {
        let [from, to] = self.ends(edge);
        self.points[from].distance(self.points[to])
    }

    fn link(&mut self, edge: usize, twin: Option<u32>) {
        self.twins[edge] = twin;
        if let Some(twin) = twin {
            self.twins[twin as usize] = Some(edge as u32);
        }
    }

    fn halve(&mut self, edge: usize, twin: usize) {
        let ([from, to], middle) = (self.ends(edge), self.points.len() as u32);
        self.points.push(self.points[from].midpoint(self.points[to]));
        self.flips_left += FLIPS_PER_POINT;
        // Each triangle keeps the half at its edge's start, and a new one takes the other half.
        let [after_edge, after_twin] = [edge, twin].map(|half| {
            let added = self.corners.len();
            self.corners.extend([middle, self.corners[next(half)], self.corners[next(next(half))]]);
            self.twins.extend([None; 3]);
            self.corners[next(half)] = middle;
            self.link(added + 1, self.twins[next(half)]);
            self.link(added + 2, Some(next(half) as u32));
            added
        });
        self.link(edge, Some(after_twin as u32));
        self.link(twin, Some(after_edge as u32));
        self.legalize(vec![next(next(edge)), next(next(twin)), after_edge + 1, after_twin + 1]);
    }

    /// Flips these edges, and those near them, until no point lies in a neighbour's circumcircle.
    fn legalize(&mut self, mut pending: Vec<usize>) {
        while let Some(edge) = pending.pop().filter(|_| self.flips_left > 0) {
            let Some(twin) = self.twins[edge].map(|it| it as usize) else { continue };
            let [before_edge, before_twin] = [edge, twin].map(|it| next(next(it)));
            let [a, b, c, d] = [edge, twin, before_edge, before_twin]
                .map(|it| self.points[self.corners[it] as usize]);
            // The angles at `c` and `d` add up to more than half a turn where the sine of their sum is negative.
            let [at_c, at_d] = [[a - c, b - c], [b - d, a - d]]
                .map(|[one, other]| DVec2::new(one.dot(other), one.perp_dot(other)));
            let is_convex = (d - a).perp_dot(c - a) > 0.0 && (c - b).perp_dot(d - b) > 0.0;
            let is_folded = at_c.y <= 0.0 || at_d.y <= 0.0;
            if !is_convex
                || !is_folded
                    && at_c.rotate(at_d).y >= -1e-9 * at_c.length() * at_d.length()
                    && at_c.x.max(at_d.x) >= 0.0
            {
                continue;
            }
            self.flips_left -= 1;
            (self.corners[edge], self.corners[twin]) =
                (self.corners[before_twin], self.corners[before_edge]);
            let (outside_edge, outside_twin) = (self.twins[before_edge], self.twins[before_twin]);
            self.link(edge, outside_twin);
            self.link(twin, outside_edge);
            self.link(before_edge, Some(before_twin as u32));
            pending.extend([edge, next(edge), twin, next(twin)]);
        }
    }
}

fn next(edge: usize) -> usize {
    edge - edge % 3 + (edge + 1) % 3
}

/// Adds triangles wherever those of `corners` fall short of the rings.
fn close_gaps(corners: &mut Vec<u32>, rings: &[Range<u32>]) {
    let outline = rings.iter().flat_map(|ring| ring.clone().zip(ring.clone().cycle().skip(1)));
    let mut balance = FxHashMap::<(u32, u32), i32>::default();
    for (from, to) in
        outline.chain((0..corners.len()).map(|edge| (corners[next(edge)], corners[edge])))
    {
        *balance.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
    }
    let mut missing = BTreeMap::<u32, Vec<u32>>::new();
    for ((low, high), count) in balance.into_iter().filter(|&(_, count)| count != 0) {
        let (from, to) = if count > 0 { (low, high) } else { (high, low) };
        missing.entry(from).or_default().extend((0..count.abs()).map(|_| to));
    }
    for first in missing.keys().copied().collect::<Vec<_>>() {
        let mut follow = |from: u32| missing.get_mut(&from)?.pop();
        while let Some(mut last) = follow(first) {
            while let Some(further) = follow(last).filter(|&it| it != first) {
                corners.extend([first, last, further]);
                last = further;
            }
        }
    }
}
