//! Hierarchical levels of detail, so that a moving frame costs what the picture needs and not what
//! the model holds.
//!
//! Geometry is split into a tree of clusters. A leaf holds its share exactly, and each cluster above
//! holds its children's with about a quarter of the triangles. Simplification never moves the edges
//! along which clusters meet, so any mix of levels fits together without cracks; one level for a
//! whole model would waste triangles on its far side in a close-up. Above the root, a chain of ever
//! coarser clusters stands for the whole.

mod partition;
mod simplify;
mod voxel_grid;
mod winding;

use rayon::prelude::*;

pub use simplify::Borders;

use super::{Bounds, Geometry};
use crate::job::{Cancellation, Cancelled};
use partition::Primitive;

/// Fewer triangles or points than this cost less to draw than the rest of a frame does.
const MIN_PRIMITIVES: usize = 400;
/// The most triangles or points in a leaf. Smaller leaves have more locked border to carry upwards.
const MAX_LEAF_SIZE: usize = 6000;
/// The share of a cluster that the next in the chain aims to keep.
const CHAIN_STEP: f32 = 0.7;

#[derive(Clone, Debug)]
pub struct LodTree {
    /// Children come before their parent, and the last cluster stands for the whole.
    pub clusters: Vec<Cluster>,
    /// Whether the mesh is closed and wound outwards, so that its back faces can be culled.
    pub faces_outwards: bool,
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub geometry: Geometry,
    /// The box around the full geometry that this cluster stands for.
    pub bounds: Bounds,
    /// About how far the cluster strays from the full geometry, in the geometry's units.
    pub error: f32,
    /// How many places before this cluster each of its children lies.
    pub children: Vec<usize>,
}

impl LodTree {
    pub(super) fn is_worthwhile(geometry: &Geometry) -> bool {
        geometry.primitive_count() >= MIN_PRIMITIVES
    }

    pub(super) fn build(
        geometry: &Geometry,
        borders: Borders,
        cancellation: &Cancellation,
    ) -> Result<Self, Cancelled> {
        let mut clusters = subtree(geometry, &mut partition::primitives(geometry), cancellation)?;
        // A flaw too small to survive in the root is too small to be seen through.
        let root = clusters.last().and_then(|root| root.geometry.as_mesh());
        let faces_outwards = root.is_some_and(winding::faces_outwards);
        while let Some(last) = clusters.last().filter(|last| Self::is_worthwhile(&last.geometry)) {
            cancellation.check()?;
            let next = coarsen(&[last], CHAIN_STEP, borders);
            if next.geometry.primitive_count() > last.geometry.primitive_count() * 9 / 10 {
                break;
            }
            clusters.push(Cluster { children: vec![1], ..next });
        }
        Ok(Self { clusters, faces_outwards })
    }
}

/// Builds the clusters for some triangles or points. The last one stands for them all.
fn subtree(
    geometry: &Geometry,
    primitives: &mut [Primitive],
    cancellation: &Cancellation,
) -> Result<Vec<Cluster>, Cancelled> {
    cancellation.check()?;
    if primitives.len() <= MAX_LEAF_SIZE {
        let geometry = partition::extract(geometry, primitives);
        let bounds = geometry.bounds();
        return Ok(vec![Cluster { geometry, bounds, error: 0.0, children: Vec::new() }]);
    }
    // A cloud costs what its points do, so its levels lie closer together than a mesh's.
    let is_quartered = primitives.len() > 2 * MAX_LEAF_SIZE && geometry.as_mesh().is_some();
    let mut groups: Vec<&mut [Primitive]> = partition::split(geometry, primitives).into();
    if is_quartered {
        groups =
            groups.into_par_iter().flat_map_iter(|half| partition::split(geometry, half)).collect();
    }
    let subtrees = groups.into_par_iter().map(|group| subtree(geometry, group, cancellation));
    let subtrees: Vec<Vec<Cluster>> = subtrees.collect::<Result<_, _>>()?;
    let roots: Vec<&Cluster> = subtrees.iter().filter_map(|subtree| subtree.last()).collect();
    let mut parent = coarsen(&roots, (roots.len() as f32).recip(), Borders::Locked);

    let mut distance = 1;
    for subtree in subtrees.iter().rev() {
        parent.children.push(distance);
        distance += subtree.len();
    }
    Ok(subtrees.into_iter().flatten().chain([parent]).collect())
}

/// Merges clusters into one, with about `share` of their triangles or points.
fn coarsen(clusters: &[&Cluster], share: f32, borders: Borders) -> Cluster {
    let inherited = clusters.iter().map(|cluster| cluster.error).fold(0.0, f32::max);
    let sources = clusters.iter().map(|cluster| &cluster.geometry);
    let (geometry, error) = match clusters[0].geometry {
        Geometry::Points(_) => {
            let clouds: Vec<_> = sources.filter_map(Geometry::as_points).collect();
            let (cloud, error) = voxel_grid::downsample(&clouds, share);
            (Geometry::Points(cloud), error)
        }
        Geometry::Mesh(_) => {
            let meshes: Vec<_> = sources.filter_map(Geometry::as_mesh).collect();
            let (mesh, error) = simplify::simplify(&meshes, share, borders);
            // The errors of successive steps are independent, so they add as squares.
            (Geometry::Mesh(mesh), error.hypot(inherited))
        }
    };
    let bounds = Bounds::union(clusters.iter().map(|cluster| cluster.bounds));
    Cluster { geometry, bounds, error: error.max(inherited), children: Vec::new() }
}
