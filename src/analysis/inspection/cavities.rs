//! Finds the shells that are cavities, by nesting, since their winding cannot be trusted.
//!
//! A shell is a cavity if it lies within an odd number of others (the even-odd rule). Containment
//! is tested by ray casting from the shell's six extreme points. A part that lies within another
//! part and is wound the same way is an insert, and counts as solid.

use glam::DVec3;

use super::extent::Extent;
use super::kd_tree::KdTree;
use super::shells::Shells;
use super::surface::Surface;

/// A closed shell.
struct Solid {
    shell: usize,
    part: u32,
    faces_out: bool,
    extent: Extent,
    /// The shell's extreme points along each axis. It counts as inside whatever contains all six.
    extremes: [DVec3; 6],
}

/// Sets `is_cavity` on each shell that is one.
pub fn mark(shells: &mut Shells, surface: &Surface) {
    if shells.list.len() < 2 {
        return;
    }
    let solids: Vec<Solid> =
        (0..shells.list.len()).filter_map(|at| Solid::new(at, shells, surface)).collect();
    let by_corner = KdTree::<3>::new(solids.iter().map(|solid| solid.extent.min));
    for outer in &solids {
        let mut inner = Vec::new();
        by_corner.visit(outer.extent, &mut |at| {
            if outer.may_enclose(&solids[at]) {
                inner.push(&solids[at]);
            }
        });
        if inner.is_empty() {
            continue;
        }
        let extremes: Vec<DVec3> = inner.iter().flat_map(|solid| solid.extremes).collect();
        let faces = shells.faces_of(&shells.list[outer.shell]).map(|face| surface.corners(face));
        for (solid, inside) in inner.iter().zip(are_inside(&extremes, faces).chunks(6)) {
            shells.list[solid.shell].is_cavity ^= inside == [true; 6];
        }
    }
}

impl Solid {
    fn new(index: usize, shells: &Shells, surface: &Surface) -> Option<Self> {
        let shell = &shells.list[index];
        let faces_out = shell.faces_out()?;
        let first = shells.faces_of(shell).next()?;
        let mut extremes = [surface.corners(first)[0]; 6];
        for point in shells.faces_of(shell).flat_map(|face| surface.corners(face)) {
            for axis in 0..3 {
                if point[axis] < extremes[axis][axis] {
                    extremes[axis] = point;
                } else if point[axis] > extremes[axis + 3][axis] {
                    extremes[axis + 3] = point;
                }
            }
        }
        Some(Self {
            shell: index,
            part: surface.parts[first],
            faces_out,
            extent: Extent::of(extremes)?,
            extremes,
        })
    }

    fn may_enclose(&self, other: &Self) -> bool {
        self.extent.min.cmplt(other.extent.min).all()
            && other.extent.max.cmplt(self.extent.max).all()
            && (self.part == other.part || self.faces_out != other.faces_out)
    }
}

/// The crossing-number test: whether a ray along +Z from each point hits an odd number of faces.
fn are_inside(points: &[DVec3], faces: impl Iterator<Item = [DVec3; 3]>) -> Vec<bool> {
    let tree = KdTree::<2>::new(points.iter().copied());
    let mut is_odd = vec![false; points.len()];
    for face @ [a, b, c] in faces {
        let beneath = Extent { min: a.min(b).min(c).with_z(f64::MIN), max: a.max(b).max(c) };
        tree.visit(beneath, &mut |at| is_odd[at] ^= is_above(face, points[at]));
    }
    is_odd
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
