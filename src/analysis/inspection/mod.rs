//! Measures a scene's meshes as they stand at a moment, and finds what keeps them from being
//! solids.
//!
//! [`surface`] welds them into one; [`half_edges`] finds each triangle's neighbours; [`shells`]
//! groups and winds the triangles; [`junctions`] closes the shells of solids that touch;
//! [`cavities`] finds the shells that are hollows in others.

mod box_tree;
mod cavities;
mod extent;
mod half_edges;
mod junctions;
mod regions;
mod shells;
mod surface;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::extent::{Extent, PlacedGeometry};
use self::half_edges::HalfEdges;
use self::regions::regions;
use self::shells::Shells;
use self::surface::Surface;
use super::{FlawKind, Flaws};
use crate::geometry::{Geometry, Mesh, Up};
use crate::job::{Cancellation, Cancelled};

#[derive(Debug)]
pub struct Inspection {
    /// How many points the clouds have.
    pub points: usize,
    /// The bounding box along the file's axes, from the scene's origin.
    pub extent: Option<Extent>,
    pub area: f64,
    /// The enclosed volume, if the surface is closed and has an inside.
    pub volume: Option<f64>,
    /// Whether there are triangles, and every edge joins two.
    pub is_watertight: bool,
    /// How many components the triangles form. A non-manifold edge connects nothing.
    pub shells: usize,
    pub flaws: Arc<Flaws>,
}

impl Inspection {
    /// Inspects the parts as one surface. `up` turns the flaws into world coordinates, where they
    /// are drawn.
    pub fn of(
        parts: &[PlacedGeometry],
        up: Up,
        cancellation: &Cancellation,
    ) -> Result<Self, Cancelled> {
        let surface = Surface::weld(parts);
        cancellation.check()?;
        let mut edges = HalfEdges::of(&surface);
        cancellation.check()?;
        let mut shells = Shells::of(&surface, &edges);
        cancellation.check()?;
        let components = shells.list.len();
        if junctions::pair(&mut edges, &shells, &surface) {
            shells = Shells::of(&surface, &edges);
            cancellation.check()?;
        }
        cavities::mark(&mut shells, &surface);

        let clouds = parts.iter().filter_map(|part| part.geometry.as_points());
        let is_watertight =
            !surface.triangles.is_empty() && edges.open.is_empty() && edges.non_manifold.is_empty();
        Ok(Self {
            points: clouds.map(|cloud| cloud.positions.len()).sum(),
            extent: Extent::of_parts(parts),
            area: shells.area(),
            volume: if is_watertight || shells.enclose_anything() { shells.volume() } else { None },
            is_watertight,
            shells: components,
            flaws: flaws(up, &surface, &edges, &shells).into(),
        })
    }
}

fn flaws(up: Up, surface: &Surface, edges: &HalfEdges, shells: &Shells) -> Flaws {
    let upright = up.upright();
    let in_world = |vertex: u32| upright * surface.points[vertex as usize].as_vec3();
    let lines = |edges: &[[u32; 2]]| edges.iter().map(|edge| edge.map(in_world)).collect();
    let flipped: Vec<[u32; 3]> =
        shells.flipped(edges).map(|face| surface.triangles[face]).collect();
    Flaws {
        open_edges: lines(&edges.open),
        non_manifold_edges: lines(&edges.non_manifold),
        flipped_faces: Geometry::Mesh(Mesh::new(
            flipped.as_flattened().iter().copied().map(in_world).collect(),
            (0..flipped.len() as u32)
                .map(|face| [0, 1, 2].map(|corner| face * 3 + corner))
                .collect(),
        )),
        regions: [
            regions(FlawKind::Open, &edges.open, in_world),
            regions(FlawKind::NonManifold, &edges.non_manifold, in_world),
            regions(FlawKind::Flipped, &flipped, in_world),
        ]
        .concat(),
    }
}
