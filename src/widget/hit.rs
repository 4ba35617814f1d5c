//! The answer to a pick.

use std::sync::Arc;

/// A spot on a mesh or a point cloud, found by [`Viewer::pick`](crate::Viewer::pick).
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub(super) position: [f64; 3],
    pub(super) part: Arc<str>,
}

impl Hit {
    /// The point's position, in the scene's own axes and units.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The name of the part or [`Object`](crate::Object) that it lies on.
    pub fn part(&self) -> &str {
        &self.part
    }
}
