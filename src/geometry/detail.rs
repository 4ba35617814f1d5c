//! The choice of what to draw for some geometry, and the primitives that a choice stands for.

use super::{
    Bounds, Geometry, Mesh, Patch, PointRun, Representation, SharedGeometry, SplatRun, SurfelLevel,
};

/// A choice holds indices and not references, so that a list of them can be reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    StandIn(Representation),
    /// A cluster of the LOD tree.
    Cluster(usize, Representation),
    /// Some of a cloud's points or splats.
    Patch(Patch),
}

#[derive(Clone, Copy)]
pub enum Primitives<'a> {
    Mesh(&'a Mesh),
    Points(PointRun<'a>),
    Splats(SplatRun<'a>),
    Surfels(SurfelLevel<'a>),
}

impl Primitives<'_> {
    pub fn count(self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.triangles.len(),
            Self::Points(run) | Self::Splats(SplatRun { centres: run, .. }) => run.positions.len(),
            Self::Surfels(surfels) => surfels.count(),
        }
    }
}

impl Geometry {
    /// Returns all of it, or one patch of a cloud.
    #[inline]
    pub fn in_patch(&self, patch: Option<Patch>) -> Primitives<'_> {
        match self {
            Self::Mesh(mesh) => Primitives::Mesh(mesh),
            Self::Points(cloud) => Primitives::Points(cloud.run(patch)),
            Self::Splats(splats) => Primitives::Splats(splats.run(patch)),
        }
    }
}

impl SharedGeometry {
    /// Visits the cheapest choices that together show the geometry.
    ///
    /// `tolerance` returns how far what lies in a box may stray, or `None` if it is not wanted.
    pub fn choose_detail(
        &self,
        tolerance: &impl Fn(Bounds) -> Option<f32>,
        visit: &mut impl FnMut(Detail),
    ) {
        if let Some(tree) = self.point_tree() {
            return tree.select(tolerance, &mut |patch| visit(Detail::Patch(patch)));
        }
        if let Some(lod) = self.lod() {
            return lod.select(tolerance, &mut |index, representation| {
                visit(Detail::Cluster(index, representation));
            });
        }
        if let Some(allowed) = tolerance(self.bounds()) {
            let stand_in = self.stand_in().and_then(|stand_in| stand_in.within(allowed));
            visit(stand_in.map_or(Detail::Full, Detail::StandIn));
        }
    }

    /// Looks up a choice that [`Self::choose_detail`] made.
    #[inline]
    pub fn primitives(&self, detail: Detail) -> Primitives<'_> {
        let (cluster, representation) = match detail {
            Detail::Full => return self.in_patch(None),
            Detail::Patch(patch) => return self.in_patch(Some(patch)),
            Detail::StandIn(representation) => (self.stand_in(), representation),
            Detail::Cluster(at, representation) => {
                (self.lod().map(|lod| &lod.clusters[at]), representation)
            }
        };
        let primitives = cluster.and_then(|cluster| match representation {
            Representation::Geometry => cluster.mesh.as_ref().map(Primitives::Mesh),
            Representation::Surfels(level) => {
                Some(Primitives::Surfels(cluster.surfels.as_ref()?.level(level)))
            }
        });
        primitives.expect("levels of detail last as long as their geometry")
    }
}
