//! What keeps a mesh from being a solid, in the world.

use glam::Vec3;

use crate::choice::choices;
use crate::color::Rgb;
use crate::geometry::{Bounds, Geometry};

choices! {
    pub enum FlawKind {
        /// An edge of one triangle only.
        Open = "open",
        /// An edge of more than two.
        NonManifold = "non-manifold",
        /// A triangle that faces into a solid, or against most of an open shell.
        Flipped = "flipped",
    }
}

impl FlawKind {
    /// What marks it, also where there is no colour.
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
    /// By kind, and then the largest first.
    pub regions: Vec<FlawRegion>,
}

impl Flaws {
    /// Of edges or faces.
    pub fn count(&self, kind: FlawKind) -> usize {
        match kind {
            FlawKind::Open => self.open_edges.len(),
            FlawKind::NonManifold => self.non_manifold_edges.len(),
            FlawKind::Flipped => self.flipped_faces.triangles().len(),
        }
    }
}
