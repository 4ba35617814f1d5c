//! The flaws that keep a mesh from being a solid, in world coordinates.

use glam::Vec3;

use crate::choice::choices;
use crate::color::Rgb;
use crate::geometry::{Bounds, Geometry};

choices! {
    pub enum FlawKind {
        /// An edge of one triangle only.
        Open = "open",
        /// An edge of more than two triangles.
        NonManifold = "non-manifold",
        /// A triangle that faces into a solid, or against most of an open shell.
        Flipped = "flipped",
    }
}

impl FlawKind {
    /// Returns the letter that marks this kind of flaw, also where there is no colour.
    pub fn sign(self) -> char {
        ['O', 'N', 'F'][self as usize]
    }

    pub const fn color(self) -> Rgb {
        Rgb::hex([0xff4040, 0xffd700, 0x5fafff][self as usize])
    }
}

/// Flaws of one kind that touch, such as the rim of a hole.
#[derive(Clone, Copy, Debug)]
pub struct FlawRegion {
    pub kind: FlawKind,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Flaws {
    pub open_edges: Vec<[Vec3; 2]>,
    pub non_manifold_edges: Vec<[Vec3; 2]>,
    pub flipped_faces: Geometry,
    /// Regions are sorted by kind, and then the largest first.
    pub regions: Vec<FlawRegion>,
}

impl Flaws {
    /// Counts the edges or the faces that have this kind of flaw.
    pub fn count(&self, kind: FlawKind) -> usize {
        match kind {
            FlawKind::Open => self.open_edges.len(),
            FlawKind::NonManifold => self.non_manifold_edges.len(),
            FlawKind::Flipped => self.flipped_faces.triangles().len(),
        }
    }
}
