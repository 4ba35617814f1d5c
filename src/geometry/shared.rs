//! Geometry that many objects, views and threads use at once.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::{Borders, Geometry, LodTree, Mesh};
use crate::job::Cancellation;

/// A handle to geometry and its levels of detail. Two handles are equal if one is the other's clone.
#[derive(Clone, Debug)]
pub struct SharedGeometry(Arc<Shared>);

#[derive(Clone, Debug)]
struct Shared {
    geometry: Geometry,
    /// A job derives the tree from the geometry, and every user of the geometry then finds it here.
    lod: OnceLock<LodTree>,
    /// The geometry that this one is drawn in place of, if there is one.
    original: Option<SharedGeometry>,
}

impl SharedGeometry {
    /// Marks it as the same surface as `original`, with more triangles or vertices for drawing.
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

    /// Whether it is large enough to gain from levels of detail, and has none yet.
    pub fn needs_lod(&self) -> bool {
        LodTree::is_worthwhile(self) && self.lod().is_none()
    }

    pub fn build_lod(&self, borders: Borders, cancellation: &Cancellation) {
        if let Ok(tree) = LodTree::build(self, borders, cancellation) {
            self.0.lod.get_or_init(|| tree);
        }
    }

    /// Copies the geometry first if it has another user. Its levels of detail are dropped.
    pub fn make_mut(&mut self) -> &mut Geometry {
        let shared = Arc::make_mut(&mut self.0);
        shared.lod.take();
        shared.original = None;
        &mut shared.geometry
    }
}

impl From<Geometry> for SharedGeometry {
    fn from(geometry: Geometry) -> Self {
        Self(Arc::new(Shared { geometry, lod: OnceLock::new(), original: None }))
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
