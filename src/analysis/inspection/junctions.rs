//! Pairs the half-edges at non-manifold edges, so that solids which touch become closed shells.
//!
//! The unit is the patch: a set of triangles that manifold edges connect. A patch that is closed by
//! itself pairs its own half-edges. The others are sorted by angle round the edge and paired with
//! their neighbours, which gives shells that touch and do not cross.

use std::f64::consts::TAU;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::half_edges::HalfEdges;
use super::shells::Shells;
use super::surface::Surface;

/// How far rounding may have moved a vertex, as a share of its distance from zero: about four
/// times the precision of an `f32`.
const ROUNDING: f64 = 5e-7;

/// Triangles that are more radians apart never coincide, however thin they are. It is half a degree.
const MAX_ANGLE_ERROR: f64 = 0.01;

/// The radians by which two triangulations of one warped polygon may differ. It is about 30 degrees,
/// which allows for the quads of a coarse sphere or torus.
const MAX_WARP: f64 = 0.5;

#[derive(Clone, Default)]
struct Patch {
    /// Whether some edge has an odd number of its triangles.
    is_open: bool,
    /// Whether it lies on a patch that faces the other way.
    is_double_sided: bool,
    faces: usize,
    rim_edges: usize,
    /// A hash of the edges of its rim, in any order.
    rim_hash: u64,
}

/// A triangle as it is seen along one of its edges.
struct Spoke {
    half_edge: u32,
    patch: u32,
    angle: f64,
    angle_error: f64,
    /// Whether its patch's back is towards greater angles, so that a solid starts here.
    starts_solid: bool,
    /// Spokes that coincide share this number, and it grows with the angle.
    rank: usize,
}

struct Junctions<'a> {
    surface: &'a Surface,
    patches: Vec<Patch>,
    /// For each triangle, its patch.
    patch_of: Vec<u32>,
    /// For each triangle, whether it is wound against most of its patch.
    is_against_patch: Vec<bool>,
}

/// Pairs what can be paired, and returns whether anything was. `patches` are the shells that the
/// manifold edges give.
pub fn pair(edges: &mut HalfEdges, patches: &Shells, surface: &Surface) -> bool {
    if edges.non_manifold.is_empty() {
        return false;
    }
    let mut junctions = Junctions::new(patches, surface);
    let mut unpaired = std::mem::take(&mut edges.unpaired);
    let is_same_edge = |a: &u32, b: &u32| surface.edge(*a) == surface.edge(*b);
    for at_edge in unpaired.chunk_by_mut(is_same_edge) {
        junctions.note_rims(at_edge);
    }
    let mut pairs = Vec::new();
    for at_edge in unpaired.chunk_by(is_same_edge) {
        junctions.pair_at_edge(at_edge, &mut pairs);
    }
    for &[a, b] in &pairs {
        edges.pair(a, b);
    }
    edges.double_sided = junctions.double_sided_faces();
    !pairs.is_empty()
}

impl<'a> Junctions<'a> {
    fn new(shells: &Shells, surface: &'a Surface) -> Self {
        let mut junctions = Self {
            surface,
            patches: vec![Patch::default(); shells.list.len()],
            patch_of: vec![0; surface.triangles.len()],
            is_against_patch: vec![false; surface.triangles.len()],
        };
        for (patch, shell) in shells.list.iter().enumerate() {
            for face in shells.faces_of(shell) {
                junctions.patches[patch].faces += 1;
                junctions.patch_of[face] = patch as u32;
                junctions.is_against_patch[face] = shells.is_against_majority(face, shell);
            }
        }
        junctions
    }

    fn patch(&self, half_edge: u32) -> usize {
        self.patch_of[half_edge as usize / 3] as usize
    }

    /// Sorts an edge's half-edges by patch, and adds the edge to the rim of each patch that ends there.
    fn note_rims(&mut self, at_edge: &mut [u32]) {
        let patch_of = |half_edge: &u32| self.patch_of[*half_edge as usize / 3];
        at_edge.sort_by_key(patch_of);
        for own in at_edge.chunk_by(|a, b| patch_of(a) == patch_of(b)) {
            if own.len() % 2 == 1 {
                let patch = &mut self.patches[patch_of(&own[0]) as usize];
                patch.is_open = true;
                patch.rim_edges += 1;
                patch.rim_hash ^= FxBuildHasher.hash_one(self.surface.edge(own[0]));
            }
        }
    }

    fn pair_at_edge(&mut self, mut at_edge: &[u32], pairs: &mut Vec<[u32; 2]>) {
        let mut of_open_patches = Vec::new();
        while let Some(&first) = at_edge.first() {
            let patch = self.patch(first);
            let (own, rest) =
                at_edge.split_at(at_edge.partition_point(|&it| self.patch(it) == patch));
            if self.patches[patch].is_open {
                of_open_patches.extend_from_slice(own);
            } else {
                self.pair_by_angle(own, pairs);
            }
            at_edge = rest;
        }
        self.pair_by_angle(&of_open_patches, pairs);
    }

    fn pair_by_angle(&mut self, half_edges: &[u32], pairs: &mut Vec<[u32; 2]>) {
        match *half_edges {
            [] => return,
            [a, b] => return pairs.push([a, b]),
            _ if half_edges.len() % 2 == 1 => return,
            _ => {}
        }
        let spokes = self.sorted_spokes(half_edges);
        for coincident in spokes.chunk_by(|a, b| a.rank == b.rank) {
            if coincident.iter().any(|spoke| spoke.starts_solid != coincident[0].starts_solid) {
                for spoke in coincident {
                    self.patches[spoke.patch as usize].is_double_sided = true;
                }
            }
        }
        // Every other wedge between neighbours is solid. The solid ones are those that have a
        // thickness or, where all have, those that the winding suggests.
        let wedges = |first: usize| {
            (first..spokes.len())
                .step_by(2)
                .map(|at| (&spokes[at], &spokes[(at + 1) % spokes.len()]))
        };
        let doubts = |first: usize| {
            let thin = wedges(first).filter(|(a, b)| a.rank == b.rank).count();
            (thin, wedges(first).filter(|(a, b)| !a.starts_solid || b.starts_solid).count())
        };
        let first = usize::from(doubts(1) < doubts(0));
        pairs.extend(wedges(first).map(|(a, b)| [a.half_edge, b.half_edge]));
    }

    fn sorted_spokes(&self, half_edges: &[u32]) -> Vec<Spoke> {
        let mut spokes: Vec<Spoke> = half_edges.iter().map(|&it| self.spoke(it)).collect();
        spokes.sort_by(|a, b| a.angle.total_cmp(&b.angle));
        // The order starts after the widest gap, so that its ends do not part spokes that coincide.
        let count = spokes.len();
        let gap_before = |at: usize| match at {
            0 => spokes[0].angle - spokes[count - 1].angle + TAU,
            _ => spokes[at].angle - spokes[at - 1].angle,
        };
        let start = (0..count).max_by(|&a, &b| gap_before(a).total_cmp(&gap_before(b)));
        spokes.rotate_left(start.unwrap_or(0));
        for at in 1..count {
            let is_apart = !self.coincide(&spokes[at - 1], &spokes[at]);
            spokes[at].rank = spokes[at - 1].rank + usize::from(is_apart);
        }
        // Patches that coincide must be stacked alike at all their edges: front to front, and
        // those that face one way by number along their normal.
        spokes.sort_by_key(|spoke| {
            let layer = if spoke.starts_solid { !spoke.patch } else { spoke.patch };
            (spoke.rank, spoke.starts_solid, layer)
        });
        spokes
    }

    fn spoke(&self, half_edge: u32) -> Spoke {
        let face = half_edge as usize / 3;
        let edge = self.surface.edge(half_edge);
        let [from, to] = edge.map(|vertex| self.surface.points[vertex as usize]);
        let apex = self.surface.corners(face)[(half_edge as usize + 2) % 3];
        let (right, up) = (to - from).normalize().any_orthonormal_pair();
        let [x, y] = [right, up].map(|axis| axis.dot(apex - from));
        let rounding = ROUNDING * from.abs().max(to.abs()).max(apex.abs()).max_element();
        let leverage = 1.0 + from.distance(apex) / from.distance(to);
        Spoke {
            half_edge,
            patch: self.patch_of[face],
            angle: y.atan2(x),
            angle_error: (rounding * leverage / x.hypot(y)).min(MAX_ANGLE_ERROR),
            starts_solid: (self.surface.endpoints(half_edge) == edge)
                == self.is_against_patch[face],
            rank: 0,
        }
    }

    fn coincide(&self, first: &Spoke, next: &Spoke) -> bool {
        let gap = (next.angle - first.angle).rem_euclid(TAU);
        let [a, b] = [first, next].map(|spoke| &self.patches[spoke.patch as usize]);
        let is_polygon = |patch: &Patch| patch.faces + 2 == patch.rim_edges;
        gap <= first.angle_error + next.angle_error
            || gap <= MAX_WARP && is_polygon(a) && is_polygon(b) && a.rim_hash == b.rim_hash
    }

    fn double_sided_faces(&self) -> Vec<bool> {
        let faces = self.patch_of.iter().zip(&self.is_against_patch);
        faces
            .map(|(&patch, is_against)| self.patches[patch as usize].is_double_sided && !is_against)
            .collect()
    }
}
