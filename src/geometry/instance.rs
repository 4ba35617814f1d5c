//! Geometry placed in the world, and range queries on it.
//!
//! The LOD tree serves as the bounding volume hierarchy, so queries need no second structure.

use glam::{Affine3A, Vec3};

use super::{Bounds, Cluster, Geometry, LodTree, SharedGeometry};

#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub geometry: &'a Geometry,
    lod: Option<&'a LodTree>,
    /// Takes the geometry's own coordinates to the world's.
    pub transform: Affine3A,
}

impl<'a> Instance<'a> {
    pub fn new(geometry: &'a SharedGeometry, transform: Affine3A) -> Self {
        Self { geometry, lod: geometry.lod(), transform }
    }

    /// Returns a box in the world that holds it, without visiting its vertices.
    pub fn loose_bounds(self) -> Bounds {
        let bounds = self.geometry.bounds();
        if bounds.is_empty() { bounds } else { bounds.transformed(self.transform) }
    }

    /// Visits the clusters whose box in the world is `wanted`. With a `tolerance` these are the
    /// coarsest that lie within about that distance of the truth, and without one they are exact.
    ///
    /// A box that holds a wanted one must be wanted too. Geometry counts as one cluster until its
    /// levels of detail are built.
    pub fn query(
        self,
        wanted: impl Fn(Bounds) -> bool,
        tolerance: Option<f32>,
        mut visit: impl FnMut(Self),
    ) {
        let transform = self.transform;
        let wanted = |bounds: Bounds| !bounds.is_empty() && wanted(bounds.transformed(transform));
        let Some(lod) = self.lod else {
            if wanted(self.geometry.bounds()) {
                visit(self);
            }
            return;
        };
        let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
        let scale = axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max);
        let is_fine_enough = |cluster: &Cluster| {
            tolerance.is_some_and(|tolerance| cluster.error * scale <= tolerance)
        };
        descend(&lod.clusters, &wanted, &is_fine_enough, &mut |geometry| {
            visit(Self { geometry, lod: None, transform })
        });
    }

    /// Gives a mesh's triangles in world coordinates.
    pub fn triangles(self) -> impl Iterator<Item = [Vec3; 3]> {
        let positions = self.geometry.positions();
        let corner = move |vertex: u32| self.transform.transform_point3(positions[vertex as usize]);
        self.geometry.triangles().iter().map(move |triangle| triangle.map(corner))
    }

    /// Gives a cloud's points in world coordinates.
    pub fn points(self) -> impl Iterator<Item = Vec3> {
        let positions = self.geometry.as_points().map_or(&[][..], |cloud| &cloud.positions);
        positions.iter().map(move |&point| self.transform.transform_point3(point))
    }
}

/// Descends from the last of `clusters`, which is the root of those before it.
fn descend<'a>(
    clusters: &'a [Cluster],
    wanted: &impl Fn(Bounds) -> bool,
    is_fine_enough: &impl Fn(&Cluster) -> bool,
    visit: &mut impl FnMut(&'a Geometry),
) {
    let Some(cluster) = clusters.last().filter(|cluster| wanted(cluster.bounds)) else { return };
    if cluster.children.is_empty() || is_fine_enough(cluster) {
        return visit(&cluster.geometry);
    }
    for distance in &cluster.children {
        descend(&clusters[..clusters.len() - distance], wanted, is_fine_enough, visit);
    }
}
