//! Finds the shells that are cavities, by nesting, since their winding cannot be trusted.
//!
//! A shell is a cavity if the smallest one around it is not. Containment is tested by ray casting
//! from the shell's six extreme points. A shell that is wound like the solid around it counts as
//! solid if it is a part of its own, or if it reaches that solid's surface.

use std::cell::OnceCell;
use std::cmp::Reverse;

use glam::DVec3;

use super::box_tree::BoxTree;
use super::extent::Extent;
use super::shells::{Role, Shells};
use super::surface::Surface;
use crate::geometry::{Bounds, Bvh};

/// Lengths and volumes are equal within this share of their size. It is twenty times the tolerance
/// of welding.
const TOLERANCE: f64 = 1e-5;

/// The share by which the volumes of two triangulations of the same warped polygons may differ.
const TRIANGULATION_TOLERANCE: f64 = 0.05;

/// A solid is tested against at most this many of the smallest whose boxes hold it. If it lies in
/// none of them it is taken to be free, since a heap of parts would otherwise cost time by the square.
const MAX_CANDIDATES: usize = 64;

/// A closed shell that has a volume.
struct Solid {
    shell: usize,
    part: u32,
    faces_out: bool,
    volume: f64,
    extent: Extent,
    /// The shell's extreme points along each axis. It counts as inside whatever contains all six.
    extremes: [DVec3; 6],
    /// A triangle at each extreme point.
    extreme_faces: [u32; 6],
    /// The BVH of its faces is built when another solid may lie in it.
    bvh: OnceCell<Bvh>,
}

/// Where a solid stands among the others.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// The smallest solid around it.
    parent: Option<usize>,
    is_cavity: bool,
    /// Whether it is its parent's surface over again.
    is_copy: bool,
}

/// Gives each closed shell its role.
pub fn mark(shells: &mut Shells, surface: &Surface) {
    if shells.list.len() < 2 {
        return;
    }
    let mut solids: Vec<Solid> =
        (0..shells.list.len()).filter_map(|at| Solid::new(at, shells, surface)).collect();
    // The bits of positive numbers are in the same order as their values.
    solids.sort_by_cached_key(|solid| Reverse(solid.precedence().to_bits()));
    let nestings = nest(&solids, shells, surface);

    // A shell whose cavities leave nothing of it is one side of a two-sided surface.
    let mut hollowed = vec![0.0; solids.len()];
    for (solid, nesting) in solids.iter().zip(&nestings) {
        if let Nesting { parent: Some(parent), is_cavity: true, is_copy } = *nesting {
            hollowed[parent] += if is_copy { solids[parent].volume } else { solid.volume };
        }
    }
    let is_two_sided = |at: usize| (hollowed[at] / solids[at].volume - 1.0).abs() < TOLERANCE;
    for (at, Nesting { parent, is_cavity, .. }) in nestings.into_iter().enumerate() {
        shells.list[solids[at].shell].role = match parent {
            None if is_two_sided(at) => Role::TwoSided,
            Some(_) if is_two_sided(at) => Role::Ambiguous,
            Some(parent) if is_two_sided(parent) => Role::OtherSide,
            _ if is_cavity => Role::Cavity,
            _ => Role::Solid,
        };
    }
}

/// Nests solids that are in order of precedence, so that each parent is settled before its children.
fn nest(solids: &[Solid], shells: &Shells, surface: &Surface) -> Vec<Nesting> {
    let reaches = BoxTree::new(solids.iter().map(|Solid { extent, .. }| {
        let margin = margin(*extent);
        Extent { min: extent.min - margin, max: extent.max + margin }
    }));
    let mut nestings: Vec<Nesting> = Vec::with_capacity(solids.len());
    for (at, inner) in solids.iter().enumerate() {
        let nesting_in = |parent: usize| {
            let outer = &solids[parent];
            let is_cavity = !nestings[parent].is_cavity;
            let is_overlap = is_cavity && inner.faces_out == outer.faces_out;
            if is_overlap && inner.part != outer.part {
                return None;
            }
            let is_copy = inner.is_copy_of(outer, shells, surface);
            let holds =
                |points: [DVec3; 6]| points.iter().all(|&it| outer.holds(it, shells, surface));
            let is_within = is_copy
                || if is_overlap {
                    inner.is_clear_of_box(outer) && holds(inner.extremes)
                } else {
                    holds(inner.inner_points(shells, surface))
                };
            is_within.then_some(Nesting { parent: Some(parent), is_cavity, is_copy })
        };
        let next = |&limit: &usize| reaches.last_around(inner.extent, limit);
        let mut candidates = std::iter::successors(next(&at), next).take(MAX_CANDIDATES);
        let nesting = candidates.find_map(nesting_in);
        nestings.push(nesting.unwrap_or_default());
    }
    nestings
}

/// A distance that exceeds the rounding of the coordinates in a box.
fn margin(Extent { min, max }: Extent) -> f64 {
    let precision = f64::from(f32::EPSILON) * min.abs().max(max.abs()).max_element();
    TOLERANCE * (max - min).max_element() + 2.0 * precision
}

impl Solid {
    fn new(index: usize, shells: &Shells, surface: &Surface) -> Option<Self> {
        let shell = &shells.list[index];
        let signed_volume = shell.signed_volume()?;
        let first = shells.faces_of(shell).next()?;
        let mut extremes = [(surface.corners(first)[0], first); 6];
        for face in shells.faces_of(shell) {
            for point in surface.corners(face) {
                for axis in 0..3 {
                    if point[axis] < extremes[axis].0[axis] {
                        extremes[axis] = (point, face);
                    } else if point[axis] > extremes[axis + 3].0[axis] {
                        extremes[axis + 3] = (point, face);
                    }
                }
            }
        }
        Some(Self {
            shell: index,
            part: surface.parts[first],
            faces_out: (signed_volume < 0.0) == shell.is_mostly_reversed,
            volume: signed_volume.abs(),
            extent: Extent::of(extremes.map(|(point, _)| point))?,
            extremes: extremes.map(|(point, _)| point),
            extreme_faces: extremes.map(|(_, face)| face as u32),
            bvh: OnceCell::new(),
        })
    }

    /// Returns a point just inside the shell near each extreme, which is off any surface that the
    /// shell touches.
    fn inner_points(&self, shells: &Shells, surface: &Surface) -> [DVec3; 6] {
        std::array::from_fn(|at| {
            let face = self.extreme_faces[at] as usize;
            let [a, b, c] = surface.corners(face);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let is_against = shells.is_against_majority(face, &shells.list[self.shell]);
            let inwards = if self.faces_out == is_against { normal } else { -normal };
            // A tenth of the way to the triangle's centre is clear of the others at that corner.
            self.extremes[at].lerp((a + b + c) / 3.0, 0.1) + inwards * margin(self.extent)
        })
    }

    /// Is greater for a solid than for those within it. Of two that coincide, the one that faces in
    /// is taken for the outer, as a cavity is around the insert that fills it.
    fn precedence(&self) -> f64 {
        let girth = (self.extent.max - self.extent.min).element_sum();
        let bias = if self.faces_out { 1.0 } else { 1.0 + TRIANGULATION_TOLERANCE };
        girth + TOLERANCE * (self.volume * bias).cbrt()
    }

    /// The crossing-number test: whether a ray along +Z from the point hits an odd number of faces.
    fn holds(&self, point: DVec3, shells: &Shells, surface: &Surface) -> bool {
        let faces = shells.face_list(&shells.list[self.shell]);
        let corners = |at: usize| surface.corners(faces[at] as usize);
        // Rounding to `f32` keeps the order of coordinates, so no face that the ray hits is lost.
        let bounds_of = |at: usize| Bounds::of(corners(at).map(|corner| corner.as_vec3()));
        let bvh = self.bvh.get_or_init(|| Bvh::new(faces.len(), bounds_of));
        let ray = Bounds { min: point.as_vec3(), max: point.as_vec3().with_z(f32::MAX) };
        let mut is_odd = false;
        bvh.search(&|bounds| ray.overlaps(bounds).then_some(0.0), &mut |at| {
            is_odd ^= is_above(corners(at), point);
        });
        is_odd
    }

    fn is_clear_of_box(&self, outer: &Self) -> bool {
        outer.extent.min.cmplt(self.extent.min).all()
            && self.extent.max.cmplt(outer.extent.max).all()
    }

    fn is_copy_of(&self, other: &Self, shells: &Shells, surface: &Surface) -> bool {
        let vertices = |solid: &Self| {
            let faces = shells.faces_of(&shells.list[solid.shell]);
            let mut vertices: Vec<u32> = faces.flat_map(|face| surface.triangles[face]).collect();
            vertices.sort_unstable();
            vertices.dedup();
            vertices
        };
        self.extent == other.extent
            && (self.volume / other.volume - 1.0).abs() < TRIANGULATION_TOLERANCE
            && vertices(self) == vertices(other)
    }
}

fn is_above([a, b, c]: [DVec3; 3], point: DVec3) -> bool {
    // Both faces at an edge compute the same expression for it, so a ray through the edge hits one.
    let crosses = |from: DVec3, to: DVec3| {
        let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
        (low.y..high.y).contains(&point.y) && (high - low).cross(point - low).z > 0.0
    };
    let normal = (b - a).cross(c - a);
    crosses(a, b) ^ crosses(b, c) ^ crosses(c, a) && normal.dot(a - point) * normal.z > 0.0
}
