//! Levels of detail: coarser stand-ins for a large mesh, so that a moving frame costs what its
//! cells need and not what the mesh holds.
//!
//! The mesh is cut into a tree of pieces that lie close together. A leaf holds its share exactly,
//! and each piece above holds its children's with about a quarter of the triangles. The edges along
//! which pieces meet are never moved, so any mix of levels fits together without cracks. Above the
//! root, a chain of ever coarser pieces stands for the whole.

mod dropped_components;
mod simplify;
mod split;
mod voxel_grid;
mod winding;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Bounds, Mesh};
use crate::asset::{Asset, Content};
use simplify::Borders;
use split::Item;

/// A mesh of fewer triangles or points than this is cheap as it is.
const WORTHWHILE: usize = 400;
/// The most triangles or points in a leaf.
const LEAF: usize = 6000;
/// The share of a piece that the next in the chain aims to keep.
const CHAIN_STEP: f32 = 0.7;

#[derive(Clone, Debug)]
pub struct LodTree {
    /// Children come before their parent, and the last stands for the whole mesh.
    pub clusters: Vec<Cluster>,
    /// Whether from outside only the anticlockwise sides of its triangles can be seen.
    pub faces_outwards: bool,
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub mesh: Mesh,
    /// Those of what it stands for, which may reach a little beyond its own.
    pub bounds: Bounds,
    /// About how far it strays from that, in the mesh's units.
    pub error: f32,
    /// How many places before it each of its children lies.
    pub children: Vec<usize>,
}

impl Asset {
    /// The work of building the levels of detail, to be done on another thread. Each mesh starts
    /// to use its own as soon as they are there.
    pub fn detail_work(&self) -> Option<impl FnOnce() + Send + use<>> {
        let mut seen = FxHashSet::default();
        let pliant: FxHashSet<usize> = self.deformations.all.iter().map(|it| it.object).collect();
        let meshes =
            self.objects.iter().enumerate().filter_map(|(index, object)| match &object.content {
                Content::Mesh { mesh, .. } if !pliant.contains(&index) => Some(mesh),
                _ => None,
            });
        // Where a model is made of several meshes, an open edge of one may be where it meets another.
        let borders = if self.objects.len() > 1 { Borders::Fixed } else { Borders::Free };
        let worthwhile =
            meshes.filter(|mesh| mesh.element_count() >= WORTHWHILE && mesh.lod.get().is_none());
        let meshes: Vec<Arc<Mesh>> =
            worthwhile.filter(|mesh| seen.insert(Arc::as_ptr(mesh))).cloned().collect();
        (!meshes.is_empty()).then_some(move || {
            // On threads of its own, since frames would have to queue behind it in the shared pool.
            let Ok(pool) = rayon::ThreadPoolBuilder::new().build() else { return };
            pool.install(|| {
                meshes.par_iter().for_each(|mesh| _ = mesh.lod.set(LodTree::of(mesh, borders)))
            });
        })
    }
}

impl LodTree {
    fn of(mesh: &Mesh, borders: Borders) -> Self {
        let mut clusters = tree(mesh, &mut split::items(mesh));
        // A flaw too small to survive in the root is too small to be seen through.
        let faces_outwards =
            clusters.last().is_some_and(|root| winding::faces_outwards(&root.mesh));
        while let Some(last) =
            clusters.last().filter(|last| last.mesh.element_count() >= WORTHWHILE)
        {
            let next = coarser(&[last], CHAIN_STEP, borders);
            if next.mesh.element_count() > last.mesh.element_count() * 9 / 10 {
                break;
            }
            clusters.push(Cluster { children: vec![1], ..next });
        }
        Self { clusters, faces_outwards }
    }
}

/// The pieces for some of a mesh's triangles or points; the last stands for them all.
fn tree(mesh: &Mesh, items: &mut [Item]) -> Vec<Cluster> {
    if items.len() <= LEAF {
        let mesh = split::extract(mesh, items);
        return vec![Cluster { bounds: mesh.bounds, mesh, error: 0.0, children: Vec::new() }];
    }
    // A cloud costs what its points do, so its levels lie closer together than a surface's.
    let is_quartered = items.len() > 2 * LEAF && !mesh.is_cloud();
    let mut parts: Vec<&mut [Item]> = split::halves(mesh, items).into();
    if is_quartered {
        parts = parts.into_par_iter().flat_map_iter(|part| split::halves(mesh, part)).collect();
    }
    let subtrees: Vec<Vec<Cluster>> = parts.into_par_iter().map(|part| tree(mesh, part)).collect();
    let roots: Vec<&Cluster> = subtrees.iter().filter_map(|subtree| subtree.last()).collect();
    let parent = coarser(&roots, (roots.len() as f32).recip(), Borders::Fixed);

    let distances = subtrees
        .iter()
        .rev()
        .scan(1, |distance, subtree| Some(std::mem::replace(distance, *distance + subtree.len())));
    let parent = Cluster { children: distances.collect(), ..parent };
    subtrees.into_iter().flatten().chain([parent]).collect()
}

/// One piece for several, with about `share` of their triangles or points.
fn coarser(clusters: &[&Cluster], share: f32, borders: Borders) -> Cluster {
    let meshes: Vec<&Mesh> = clusters.iter().map(|cluster| &cluster.mesh).collect();
    let inherited = clusters.iter().map(|cluster| cluster.error).fold(0.0, f32::max);
    let (mesh, error) = if meshes[0].is_cloud() {
        voxel_grid::thin(&meshes, share)
    } else {
        let (mesh, error) = simplify::simplify(&meshes, share, borders);
        // The errors of successive steps are independent, so they add as squares.
        (mesh, error.hypot(inherited))
    };
    let bounds =
        Bounds::of(clusters.iter().flat_map(|cluster| [cluster.bounds.min, cluster.bounds.max]));
    Cluster { mesh, bounds, error: error.max(inherited), children: Vec::new() }
}
