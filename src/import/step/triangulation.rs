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

/// An outline that crosses itself is untangled if it has at most this many points.
const MAX_TANGLED: usize = 2000;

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
        let is_tangled =
            rings.len() == 1 && points.len() <= MAX_TANGLED && is_folded(&points, &corners);
        if is_tangled {
            corners = clip_sharpest_corners(&points);
        }
        let mut unpaired = FxHashMap::default();
        let mut twins = vec![None; corners.len()];
        for edge in 0..corners.len() {
            match unpaired.remove(&[corners[next(edge)], corners[edge]]) {
                Some(twin) => (twins[edge], twins[twin]) = (Some(twin as u32), Some(edge as u32)),
                None => drop(unpaired.insert([corners[edge], corners[next(edge)]], edge)),
            }
        }
        let flips_left = if is_tangled { 0 } else { points.len() * FLIPS_PER_POINT };
        let mut triangulation = Self { flips_left, points, corners, twins };
        triangulation.legalize((0..triangulation.corners.len()).collect());
        triangulation
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.corners.as_chunks().0
    }

    /// Halves the inner edges that `is_due` chooses by their ends and length, and adds their middles.
    ///
    /// An edge to a new point has to wait for the next call. Returns whether any edge was halved.
    pub fn refine(&mut self, is_due: impl Fn([usize; 2], f64) -> bool) -> bool {
        let before = self.points.len();
        let mut edges: Vec<(usize, f64)> =
            (0..self.corners.len()).map(|edge| (edge, self.length(edge))).collect();
        edges.retain(|&(edge, _)| self.twins[edge].is_some_and(|twin| twin as usize > edge));
        edges.sort_by(|one, other| other.1.total_cmp(&one.1));
        let outline = (0..self.corners.len()).filter(|&edge| self.twins[edge].is_none());
        let mut outline: Vec<_> = outline
            .map(|edge| (self.length(edge), self.ends(edge).map(|end| self.points[end])))
            .collect();
        outline.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (edge, _) in edges.into_iter().take(self.flips_left) {
            let Some(twin) = self.twins[edge].map(|it| it as usize) else { continue };
            let ([from, to], length) = (self.ends(edge), self.length(edge));
            let middle = self.points[from].midpoint(self.points[to]);
            // The outline cannot be split, so points would crowd towards a long edge of it for ever.
            let mut long_edges = outline.iter().take_while(|(other, _)| *other > length * 0.7);
            let encroaches = |&(_, [a, b]): &(f64, [DVec2; 2])| {
                (a - middle).dot(b - middle) < -0.5 * a.distance(middle) * b.distance(middle)
            };
            let is_crowded = |half: usize| {
                self.points[self.corners[next(next(half))] as usize].distance(middle) < length * 0.1
            };
            if from.max(to) < before
                && is_due([from, to], length)
                && !is_crowded(edge)
                && !is_crowded(twin)
                && !long_edges.any(encroaches)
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

    /// Flips inner edges wherever that lowers the greater `cost` of their two triangles.
    pub fn minimize(&mut self, cost: impl Fn([u32; 3]) -> f64) {
        self.flip_while((0..self.corners.len()).collect(), |_, [a, b, c, d]| {
            let before = cost([a, b, c]).max(cost([b, a, d]));
            before > 0.0 && cost([d, b, c]).max(cost([c, a, d])) < before
        });
    }

    /// Flips these edges, and those near them, until no point lies in a neighbour's circumcircle.
    fn legalize(&mut self, edges: Vec<usize>) {
        self.flip_while(edges, |[a, b, c, d], _| {
            // The angles at `c` and `d` add up to more than half a turn where the sine of their sum is negative.
            let [at_c, at_d] = [[a - c, b - c], [b - d, a - d]]
                .map(|[one, other]| DVec2::new(one.dot(other), one.perp_dot(other)));
            let is_folded = at_c.y <= 0.0 || at_d.y <= 0.0;
            is_folded
                || at_c.rotate(at_d).y < -1e-9 * at_c.length() * at_d.length()
                || at_c.x.max(at_d.x) < 0.0
        });
    }

    /// `is_due` takes the points, and their indices, at an edge's ends and then to its left and right.
    fn flip_while(
        &mut self,
        mut pending: Vec<usize>,
        is_due: impl Fn([DVec2; 4], [u32; 4]) -> bool,
    ) {
        while let Some(edge) = pending.pop().filter(|_| self.flips_left > 0) {
            let Some(twin) = self.twins[edge].map(|it| it as usize) else { continue };
            let [before_edge, before_twin] = [edge, twin].map(|it| next(next(it)));
            let corners = [edge, twin, before_edge, before_twin].map(|it| self.corners[it]);
            let [a, b, c, d] = corners.map(|corner| self.points[corner as usize]);
            let is_convex = (d - a).perp_dot(c - a) > 0.0 && (c - b).perp_dot(d - b) > 0.0;
            if !is_convex || !is_due([a, b, c, d], corners) {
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

/// Tests whether more than a few slivers of the triangles lie on their backs.
fn is_folded(points: &[DVec2], corners: &[u32]) -> bool {
    let triangles =
        corners.as_chunks::<3>().0.iter().map(|it| it.map(|corner| points[corner as usize]));
    let areas = triangles.map(|[a, b, c]| (b - a).perp_dot(c - a));
    areas.clone().map(f64::abs).sum::<f64>() > areas.sum::<f64>() * 1.02
}

/// Covers any ring with one sheet, by cutting off its sharpest corner again and again.
fn clip_sharpest_corners(points: &[DVec2]) -> Vec<u32> {
    let (mut ring, mut corners): (Vec<usize>, Vec<u32>) = ((0..points.len()).collect(), Vec::new());
    while ring.len() >= 3 {
        let ear = |at: usize| [ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()]);
        let cosine = |&at: &usize| {
            let [before, tip, after] = ear(at).map(|corner| points[corner]);
            (before - tip).normalize_or_zero().dot((after - tip).normalize_or_zero())
        };
        let sharpest =
            (0..ring.len()).max_by(|one, other| cosine(one).total_cmp(&cosine(other))).unwrap_or(0);
        corners.extend(ear(sharpest).map(|corner| corner as u32));
        ring.remove(sharpest);
    }
    corners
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
