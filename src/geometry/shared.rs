//! Geometry that many objects, views and threads use at once.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::points::PointTree;
use super::{Bounds, Bvh, Cluster, Geometry, LodOptions, LodTree, MIN_PRIMITIVES, Mesh, Paint};
use crate::job::Cancellation;

/// So few triangles or points are searched one by one, with no BVH.
const MAX_SCANNED: usize = 256;

/// A handle to geometry and what is derived from it. Two handles are equal if one is the other's clone.
#[derive(Clone, Debug)]
pub struct SharedGeometry(Arc<Shared>);

#[derive(Clone, Debug)]
struct Shared {
    geometry: Geometry,
    /// A job derives the tree from the geometry, and every user of the geometry then finds it here.
    lod: OnceLock<LodTree>,
    stand_in: OnceLock<Box<Cluster>>,
    bvh: OnceLock<Bvh>,
    /// Whether it has been changed in place, as a skinned mesh is in every frame.
    is_deformed: bool,
    /// The geometry that this one is drawn in place of, if there is one.
    original: Option<SharedGeometry>,
}

impl SharedGeometry {
    /// Marks it as drawn in place of `original`, which is still what gets measured.
    pub fn drawn_for(mut self, original: &Self) -> Self {
        Arc::make_mut(&mut self.0).original = Some(original.clone());
        self
    }

    /// Returns the geometry that this one is drawn in place of, if there is one.
    pub fn original(&self) -> Option<&Self> {
        self.0.original.as_ref()
    }

    /// Returns the geometry as its file has it, which is the one to count and measure.
    pub fn as_modelled(&self) -> &Self {
        self.original().unwrap_or(self)
    }

    /// Returns `None` until the levels of detail have been built.
    #[inline]
    pub fn lod(&self) -> Option<&LodTree> {
        self.0.lod.get()
    }

    /// Whether it is a mesh that is large enough to gain from levels of detail, and has none yet.
    pub fn needs_lod(&self) -> bool {
        self.triangles().len() >= MIN_PRIMITIVES && self.lod().is_none()
    }

    pub fn build_lod(&self, options: LodOptions, cancellation: &Cancellation) {
        if let Some(Ok(tree)) = self.as_mesh().map(|it| LodTree::build(it, options, cancellation)) {
            self.0.lod.get_or_init(|| tree);
        }
    }

    pub(super) fn stand_in(&self) -> Option<&Cluster> {
        self.0.stand_in.get().map(Box::as_ref)
    }

    /// Makes about `budget` surfels to draw until the levels of detail are built.
    pub fn build_stand_in(&self, paint: Option<&dyn Paint>, budget: usize) {
        if let (Some(mesh), Some(paint)) = (self.as_mesh(), paint) {
            self.0.stand_in.get_or_init(|| Cluster::stand_in(mesh, paint, budget).into());
        }
    }

    #[inline]
    pub(super) fn point_tree(&self) -> Option<&PointTree> {
        self.as_points()?.tree.as_ref()
    }

    /// Visits the indices of triangles or points as [`Bvh::search`] does.
    pub fn search(&self, rank: &impl Fn(Bounds) -> Option<f32>, visit: &mut impl FnMut(usize)) {
        match (self.point_tree(), self.bvh()) {
            (Some(tree), _) => tree.search(rank, visit),
            (None, Some(bvh)) => bvh.search(rank, visit),
            (None, None) => (0..self.primitive_count()).for_each(visit),
        }
    }

    /// Returns the BVH, which is built the first time. Deformed geometry gets one only from
    /// [`Self::build_bvh`], since it may not last for a second query.
    pub fn bvh(&self) -> Option<&Bvh> {
        if !self.0.is_deformed {
            self.build_bvh();
        }
        self.0.bvh.get()
    }

    pub fn build_bvh(&self) {
        let count = self.primitive_count();
        if count > MAX_SCANNED && self.point_tree().is_none() {
            self.0.bvh.get_or_init(|| Bvh::new(count, |index| self.bounds_of(index)));
        }
    }

    /// Copies the geometry first if it has another user. What was derived from it is dropped.
    pub fn make_mut(&mut self) -> &mut Geometry {
        let shared = Arc::make_mut(&mut self.0);
        shared.lod.take();
        shared.stand_in.take();
        shared.bvh.take();
        shared.is_deformed = true;
        shared.original = None;
        &mut shared.geometry
    }
}

impl From<Geometry> for SharedGeometry {
    fn from(geometry: Geometry) -> Self {
        Self(Arc::new(Shared {
            geometry,
            lod: OnceLock::new(),
            stand_in: OnceLock::new(),
            bvh: OnceLock::new(),
            is_deformed: false,
            original: None,
        }))
    }
}

impl From<Mesh> for SharedGeometry {
    fn from(mesh: Mesh) -> Self {
        Geometry::Mesh(mesh).into()
    }
}

impl Deref for SharedGeometry {
    type Target = Geometry;

    #[inline]
    fn deref(&self) -> &Geometry {
        &self.0.geometry
    }
}

impl PartialEq for SharedGeometry {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedGeometry {}

impl Hash for SharedGeometry {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
