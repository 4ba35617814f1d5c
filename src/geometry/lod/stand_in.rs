//! A stand-in: one coarse cluster, made in a single pass, that is drawn until the LOD tree is built.

use glam::Affine3A;

use super::{Cluster, voxel_grid};
use crate::geometry::{Geometry, Paint, PaintedMesh, PointCloud, Surfels};

impl Cluster {
    /// Makes a stand-in of about `budget` surfels or points.
    pub(in crate::geometry) fn stand_in(
        whole: &Geometry,
        paint: Option<&dyn Paint>,
        budget: usize,
    ) -> Self {
        let bounds = whole.bounds();
        let mut cluster =
            Self { geometry: None, surfels: None, bounds, error: 0.0, children: vec![] };
        match (whole, paint) {
            (Geometry::Mesh(mesh), Some(paint)) => {
                let part = PaintedMesh { mesh, transform: Affine3A::IDENTITY, paint };
                cluster.surfels = Surfels::sample(&[part], budget);
            }
            (Geometry::Mesh(_), None) => {}
            (Geometry::Points(cloud), _) => {
                let subset = scattered_subset(cloud, budget);
                cluster.error = subset.spacing / voxel_grid::GAP_PER_ERROR;
                cluster.geometry = Some(Geometry::Points(subset));
            }
        }
        cluster
    }
}

/// Takes one point from each run of the file, at a scattered place in it, since every nth point
/// would follow the scan lines.
fn scattered_subset(cloud: &PointCloud, budget: usize) -> PointCloud {
    /// Random points leave wider gaps than even ones, so they are drawn this much larger.
    const OVERLAP: f32 = 1.3;
    let run = cloud.positions.len().div_ceil(budget) as u32;
    let runs = 0..cloud.positions.len() as u32 / run;
    let points: Vec<u32> =
        runs.map(|at| at * run + (at.wrapping_mul(2_654_435_761) >> 8) % run).collect();
    PointCloud { spacing: cloud.spacing * (run as f32).sqrt() * OVERLAP, ..cloud.subset(&points) }
}
