//! Measures a scene's meshes as they stand at time zero, and finds what keeps them from being solids.
//!
//! [`surface`] welds them into one; [`edges`] finds each triangle's neighbours; [`shells`] groups and
//! winds the triangles; [`cavities`] finds the shells that are hollows in others.

mod cavities;
mod edges;
mod search;
mod shells;
mod surface;
#[cfg(test)]
mod tests;

use glam::{DAffine3, DVec3, Vec3};

use self::edges::Edges;
use self::shells::Shells;
use self::surface::Surface;
use crate::scene::{Content, Mesh, NodeId, Scene};

#[derive(Debug)]
pub struct Inspection {
    /// How many meshes there are, with each instance counted.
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
    /// The edges of one triangle only, in the world.
    pub open_edges: Vec<[Vec3; 2]>,
    /// The edges of more than two triangles, in the world.
    pub non_manifold_edges: Vec<[Vec3; 2]>,
    /// The triangles that face into a solid, or against most of an open shell, in the world.
    pub flipped_faces: Vec<[Vec3; 3]>,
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
    pub fn of(scene: &Scene) -> Self {
        let parts = parts(scene);
        let clouds = parts.iter().filter(|part| part.mesh.is_cloud());
        let surface = Surface::weld(&parts);
        let edges = Edges::of(&surface);
        let mut shells = Shells::of(&surface, &edges);
        cavities::mark(&mut shells, &surface);

        let is_watertight =
            !surface.triangles.is_empty() && edges.open.is_empty() && edges.non_manifold.is_empty();
        let upright = scene.axes.up.upright();
        let in_world = |vertex: u32| upright * surface.points[vertex as usize].as_vec3();
        let flipped = shells.flipped().map(|face| surface.triangles[face].map(in_world));
        Self {
            parts: parts.len(),
            points: clouds.map(|part| part.mesh.positions.len()).sum(),
            extent: Extent::of(parts.iter().flat_map(Part::points)),
            area: surface.area,
            volume: shells.volume().filter(|_| is_watertight),
            is_watertight,
            shells: shells.list.len(),
            open_edges: edges.open.iter().map(|edge| edge.map(in_world)).collect(),
            non_manifold_edges: edges.non_manifold.iter().map(|edge| edge.map(in_world)).collect(),
            flipped_faces: flipped.collect(),
        }
    }
}

impl Extent {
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
fn parts(scene: &Scene) -> Vec<Part<'_>> {
    let mut poses = Vec::<DAffine3>::new();
    for node in &scene.nodes {
        let parent = node.parent.map_or(DAffine3::IDENTITY, |NodeId(index)| poses[index]);
        poses.push(parent * node.transform_at(0.0).as_daffine3());
    }
    let parts = scene.objects.iter().filter_map(|object| match &object.content {
        Content::Mesh { mesh, .. } => Some(Part { mesh, pose: poses[object.node.0] }),
        _ => None,
    });
    parts.collect()
}
