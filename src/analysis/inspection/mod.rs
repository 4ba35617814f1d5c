//! Measures a scene's meshes as they stand at a moment, and finds what keeps them from being
//! solids.
//!
//! [`surface`] welds them into one; [`half_edges`] finds each triangle's neighbours; [`shells`]
//! groups and
//! winds the triangles; [`cavities`] finds the shells that are hollows in others.

mod cavities;
mod half_edges;
mod kd_tree;
mod regions;
mod shells;
mod surface;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use self::half_edges::HalfEdges;
use self::regions::regions;
use self::shells::Shells;
use self::surface::Surface;
use super::{FlawKind, Flaws};
use crate::asset::{Asset, NodeId};
use crate::geometry::Mesh;

#[derive(Debug)]
pub struct Inspection {
    /// Those that are shown, which are all that is measured.
    pub parts: usize,
    /// Of clouds.
    pub points: usize,
    /// Along the file's axes, from the scene's origin.
    pub extent: Option<Extent>,
    pub area: f64,
    /// Of a watertight surface that has an inside.
    pub volume: Option<f64>,
    /// Whether there are triangles, and every edge joins two.
    pub is_watertight: bool,
    /// How many sets of triangles hang together by their edges.
    pub shells: usize,
    pub flaws: Arc<Flaws>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: DVec3,
    pub max: DVec3,
}

/// A mesh, and its transform to the file's axes.
struct Part<'a> {
    mesh: &'a Mesh,
    pose: DAffine3,
}

impl Inspection {
    pub fn of(scene: &Asset, time: f64) -> Self {
        let parts = parts(scene, time);
        let clouds = parts.iter().filter(|part| part.mesh.is_cloud());
        let surface = Surface::weld(&parts);
        let edges = HalfEdges::of(&surface);
        let mut shells = Shells::of(&surface, &edges);
        cavities::mark(&mut shells, &surface);

        let is_watertight =
            !surface.triangles.is_empty() && edges.open.is_empty() && edges.non_manifold.is_empty();
        Self {
            parts: scene.parts().iter().filter(|part| !part.is_hidden).count(),
            points: clouds.map(|part| part.mesh.positions.len()).sum(),
            extent: Extent::of(parts.iter().flat_map(Part::points)),
            area: surface.area,
            volume: shells.volume().filter(|_| is_watertight),
            is_watertight,
            shells: shells.list.len(),
            flaws: flaws(scene, &surface, &edges, &shells).into(),
        }
    }
}

fn flaws(scene: &Asset, surface: &Surface, edges: &HalfEdges, shells: &Shells) -> Flaws {
    let upright = scene.axes.up.upright();
    let in_world = |vertex: u32| upright * surface.points[vertex as usize].as_vec3();
    let lines = |edges: &[[u32; 2]]| edges.iter().map(|edge| edge.map(in_world)).collect();
    let flipped: Vec<[u32; 3]> = shells.flipped().map(|face| surface.triangles[face]).collect();
    Flaws {
        open_edges: lines(&edges.open),
        non_manifold_edges: lines(&edges.non_manifold),
        flipped_faces: Mesh::new(
            flipped.as_flattened().iter().copied().map(in_world).collect(),
            (0..flipped.len() as u32)
                .map(|face| [0, 1, 2].map(|corner| face * 3 + corner))
                .collect(),
        ),
        spots: [
            regions(FlawKind::Open, &edges.open, in_world),
            regions(FlawKind::NonManifold, &edges.non_manifold, in_world),
            regions(FlawKind::Flipped, &flipped, in_world),
        ]
        .concat(),
    }
}

impl Extent {
    /// Without the rest of an inspection, which costs far more.
    pub fn of_scene(scene: &Asset, time: f64) -> Option<Self> {
        Self::of(parts(scene, time).iter().flat_map(Part::points))
    }

    fn of(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let extents = points.into_iter().map(|point| Self { min: point, max: point });
        extents.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    fn holds(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}

impl Part<'_> {
    fn points(&self) -> impl Iterator<Item = DVec3> {
        self.mesh.positions.iter().map(|point| self.pose.transform_point3(point.as_dvec3()))
    }
}

/// Posed afresh, since turning the scene upright and back would cost precision.
fn parts(scene: &Asset, time: f64) -> Vec<Part<'_>> {
    let mut poses = Vec::<DAffine3>::new();
    for node in &scene.nodes {
        let parent = node.parent.map_or(DAffine3::IDENTITY, |NodeId(index)| poses[index]);
        poses.push(parent * node.transform_at(time).as_daffine3());
    }
    let pose = |object: usize| poses[scene.objects[object].node.0];
    scene.shown_meshes().map(|(object, mesh)| Part { mesh, pose: pose(object) }).collect()
}
