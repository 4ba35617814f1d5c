//! A stand-in: one coarse cluster, made in a single pass, that is drawn until the LOD tree is built.

use glam::Affine3A;

use super::Cluster;
use crate::geometry::{Mesh, Paint, PaintedMesh, Surfels};

impl Cluster {
    /// Makes a stand-in of about `budget` surfels.
    pub(in crate::geometry) fn stand_in(mesh: &Mesh, paint: &dyn Paint, budget: usize) -> Self {
        let part = PaintedMesh { mesh, transform: Affine3A::IDENTITY, paint };
        let surfels = Surfels::sample(&[part], budget);
        Self { mesh: None, surfels, bounds: mesh.bounds, error: 0.0, children: vec![] }
    }
}
