//! The choice of what to draw for some geometry, and the primitives that a choice stands for.

use super::{Bounds, Geometry, Representation, SharedGeometry, SurfelLevel};

/// A choice holds indices and not references, so that a list of them can be reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    StandIn(Representation),
    /// A cluster of the LOD tree.
    Cluster(usize, Representation),
}

#[derive(Clone, Copy)]
pub enum Primitives<'a> {
    Geometry(&'a Geometry),
    Surfels(SurfelLevel<'a>),
}

impl Primitives<'_> {
    pub fn count(self) -> usize {
        match self {
            Self::Geometry(geometry) => geometry.primitive_count(),
            Self::Surfels(surfels) => surfels.count(),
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
            Detail::Full => return Primitives::Geometry(self),
            Detail::StandIn(representation) => (self.stand_in(), representation),
            Detail::Cluster(at, representation) => {
                (self.lod().map(|lod| &lod.clusters[at]), representation)
            }
        };
        let primitives = cluster.and_then(|cluster| match representation {
            Representation::Geometry => cluster.geometry.as_ref().map(Primitives::Geometry),
            Representation::Surfels(level) => {
                Some(Primitives::Surfels(cluster.surfels.as_ref()?.level(level)))
            }
        });
        primitives.expect("levels of detail last as long as their geometry")
    }
}
