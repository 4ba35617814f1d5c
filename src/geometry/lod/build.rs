//! Builds an LOD tree from the bottom up.

use glam::Affine3A;
use rayon::prelude::*;

use super::partition::{self, Primitive};
use super::{Borders, Cluster, LodTree, MIN_PRIMITIVES, simplify, winding};
use crate::geometry::surfels::SPACING_PER_ERROR;
use crate::geometry::{Bounds, Mesh, Paint, PaintedMesh, Surfels};
use crate::job::{Cancellation, Cancelled};

/// The most triangles in a leaf. Smaller leaves have more locked border to carry upwards.
const MAX_LEAF_SIZE: usize = 6000;
/// The share of a cluster that the next in the chain aims to keep.
const CHAIN_STEP: f32 = 0.7;
/// A parent that keeps more than this share of its children's triangles is not worth its memory.
const MAX_KEPT: f32 = 0.7;
/// No more triangles than this, or than a fiftieth of the mesh, are simplified at once. That bounds
/// the simplifier's memory, and leaves room for the locked borders near the root of a large tree.
const MAX_SIMPLIFIED: usize = 6 * MAX_LEAF_SIZE;
/// A mesh of more triangles than this gets fewer surfels than triangles, to save memory.
const MAX_FULLY_SAMPLED: f32 = 600_000.0;

#[derive(Clone, Copy)]
pub struct LodOptions<'a> {
    pub borders: Borders,
    /// How a mesh looks. Without it no surfels are made.
    pub paint: Option<&'a dyn Paint>,
}

struct Builder<'a> {
    mesh: &'a Mesh,
    paint: Option<&'a dyn Paint>,
    cancellation: &'a Cancellation,
}

impl LodTree {
    pub(in crate::geometry) fn build(
        mesh: &Mesh,
        LodOptions { borders, paint }: LodOptions,
        cancellation: &Cancellation,
    ) -> Result<Self, Cancelled> {
        let builder = Builder { mesh, paint, cancellation };
        let mut clusters = builder.subtree(&mut partition::primitives(mesh.triangles.len()))?;
        // A flaw too small to survive in the root is too small to be seen through.
        let root = clusters.last().and_then(|root| root.mesh.as_ref());
        let faces_outwards = root.is_some_and(winding::faces_outwards);
        while let Some(last) = clusters.last_mut().filter(|last| count(last) >= MIN_PRIMITIVES) {
            cancellation.check()?;
            let next = builder.coarsen(&[last], CHAIN_STEP, borders);
            if !builder.is_worth_keeping(&next, count(last) * 9 / 10) {
                builder.add_surfels(last);
                break;
            }
            clusters.push(Cluster { children: vec![1], ..next });
        }
        Ok(Self { clusters, faces_outwards })
    }
}

impl Builder<'_> {
    /// Builds the clusters for some triangles. The last one stands for them all.
    fn subtree(&self, primitives: &mut [Primitive]) -> Result<Vec<Cluster>, Cancelled> {
        self.cancellation.check()?;
        if primitives.len() <= MAX_LEAF_SIZE {
            let leaf = self.mesh.extract(&partition::in_order(primitives));
            let (bounds, mesh) = (leaf.bounds, Some(leaf));
            return Ok(vec![Cluster { mesh, surfels: None, bounds, error: 0.0, children: vec![] }]);
        }
        let is_quartered = primitives.len() > 2 * MAX_LEAF_SIZE;
        let centre = |index| {
            let [a, b, c] = self.mesh.corners(index);
            (a + b + c) * (1.0 / 3.0)
        };
        let mut groups: Vec<&mut [Primitive]> = partition::split(primitives, centre).into();
        if is_quartered {
            groups = groups
                .into_par_iter()
                .flat_map_iter(|half| partition::split(half, centre))
                .collect();
        }
        let subtrees = groups.into_par_iter().map(|group| self.subtree(group));
        let mut subtrees: Vec<Vec<Cluster>> = subtrees.collect::<Result<_, _>>()?;
        let roots: Vec<&Cluster> = subtrees.iter().filter_map(|subtree| subtree.last()).collect();
        let mut parent = self.coarsen(&roots, (roots.len() as f32).recip(), Borders::Locked);
        let most = roots.iter().map(|root| count(root)).sum::<usize>() as f32 * MAX_KEPT;
        if !self.is_worth_keeping(&parent, most as usize) {
            parent.mesh = None;
            let roots = subtrees.par_iter_mut().filter_map(|subtree| subtree.last_mut());
            roots.for_each(|root| self.add_surfels(root));
        }

        let mut distance = 1;
        for subtree in subtrees.iter().rev() {
            parent.children.push(distance);
            distance += subtree.len();
        }
        Ok(subtrees.into_iter().flatten().chain([parent]).collect())
    }

    /// Merges clusters into one, with about `share` of their triangles. It has no mesh
    /// unless they all have one.
    fn coarsen(&self, clusters: &[&Cluster], share: f32, borders: Borders) -> Cluster {
        let inherited = clusters.iter().map(|cluster| cluster.error).fold(0.0, f32::max);
        let sources: Option<Vec<&Mesh>> = clusters.iter().map(|it| it.mesh.as_ref()).collect();
        let size: usize = clusters.iter().map(|cluster| count(cluster)).sum();
        let most = MAX_SIMPLIFIED.max(self.mesh.triangles.len() / 50);
        let coarser = sources.filter(|_| size <= most).and_then(|meshes| {
            let (mesh, error) = simplify::simplify(&meshes, share, borders)?;
            // The errors of successive steps are independent, so they add as squares.
            Some((mesh, error.hypot(inherited)))
        });
        let (mesh, error) = coarser.unzip();
        let bounds = Bounds::union(clusters.iter().map(|cluster| cluster.bounds));
        Cluster { mesh, surfels: None, bounds, error: error.unwrap_or(inherited), children: vec![] }
    }

    /// Tests that it has few enough triangles, and that as many surfels would not be more exact.
    fn is_worth_keeping(&self, cluster: &Cluster, most: usize) -> bool {
        let spacing = |part: PaintedMesh| (part.area() / count(cluster) as f32).sqrt();
        (1..=most).contains(&count(cluster))
            && self
                .painted(cluster)
                .is_none_or(|it| cluster.error * SPACING_PER_ERROR < spacing(it))
    }

    /// A surfel takes about as much memory and time as a loose triangle, so there are no more of them.
    fn add_surfels(&self, cluster: &mut Cluster) {
        let share = (MAX_FULLY_SAMPLED / self.mesh.triangles.len() as f32).clamp(0.5, 1.0);
        let budget = (count(cluster) as f32 * share) as usize;
        cluster.surfels = self.painted(cluster).and_then(|it| Surfels::sample(&[it], budget));
    }

    fn painted<'a>(&'a self, cluster: &'a Cluster) -> Option<PaintedMesh<'a>> {
        let mesh = cluster.mesh.as_ref()?;
        Some(PaintedMesh { mesh, transform: Affine3A::IDENTITY, paint: self.paint? })
    }
}

fn count(cluster: &Cluster) -> usize {
    cluster.mesh.as_ref().map_or(0, |mesh| mesh.triangles.len())
}
