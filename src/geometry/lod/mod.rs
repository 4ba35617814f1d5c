//! Hierarchical levels of detail, so that a moving frame costs what the picture needs and not what
//! the model holds.
//!
//! A mesh is split into a tree of clusters. A leaf holds its share exactly, and each cluster above
//! holds its children's with about a quarter of the triangles. Simplification never moves the edges
//! along which clusters meet, so any mix of levels fits together without cracks; one level for a
//! whole model would waste triangles on its far side in a close-up. Above the root, a chain of ever
//! coarser clusters stands for the whole. Where simplification gets no further, surfels take over.

mod build;
mod indexed;
mod partition;
mod simplify;
mod stand_in;
mod winding;

pub use build::LodOptions;
pub use indexed::simplify_indexed;
pub use partition::median_groups;
pub use simplify::Borders;

use super::{Bounds, Mesh, Surfels};

/// Fewer triangles than this cost less to draw than the rest of a frame does.
pub const MIN_PRIMITIVES: usize = 400;

#[derive(Clone, Debug)]
pub struct LodTree {
    /// Children come before their parent, and the last cluster stands for the whole.
    pub clusters: Vec<Cluster>,
    /// Whether the mesh is closed and wound outwards, so that its back faces can be culled.
    pub faces_outwards: bool,
}

#[derive(Clone, Debug)]
pub struct Cluster {
    /// There is none where the children could not be simplified.
    pub mesh: Option<Mesh>,
    /// A cluster has surfels if none above it has a mesh.
    pub surfels: Option<Surfels>,
    /// The box around the full geometry that this cluster stands for.
    pub bounds: Bounds,
    /// About how far the cluster's geometry strays from the full one, in the geometry's units.
    pub error: f32,
    /// How many places before this cluster each of its children lies.
    pub children: Vec<usize>,
}

/// What is drawn for a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    Geometry,
    /// The surfels of this level.
    Surfels(usize),
}

impl Cluster {
    /// Chooses the cheapest representation that strays no further than `tolerance`.
    pub fn within(&self, tolerance: f32) -> Option<Representation> {
        let level = self.surfels.as_ref().and_then(|surfels| surfels.level_within(tolerance));
        let is_close = self.mesh.is_some() && self.error <= tolerance;
        level.map(Representation::Surfels).or(is_close.then_some(Representation::Geometry))
    }
}

impl LodTree {
    /// Descends the tree, and visits the coarsest clusters that will do.
    ///
    /// `tolerance` returns how far what lies in a box may stray, or `None` if it is not wanted.
    pub(super) fn select(
        &self,
        tolerance: &impl Fn(Bounds) -> Option<f32>,
        visit: &mut impl FnMut(usize, Representation),
    ) {
        self.descend(self.clusters.len() - 1, tolerance, visit);
    }

    fn descend(
        &self,
        index: usize,
        tolerance: &impl Fn(Bounds) -> Option<f32>,
        visit: &mut impl FnMut(usize, Representation),
    ) {
        let cluster = &self.clusters[index];
        let Some(allowed) = tolerance(cluster.bounds) else { return };
        if let Some(representation) = cluster.within(allowed.max(0.0)) {
            return visit(index, representation);
        }
        for distance in &cluster.children {
            self.descend(index - distance, tolerance, visit);
        }
    }
}
