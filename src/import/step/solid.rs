//! Meshes a solid or a shell. Each edge is tessellated once, so the faces beside it share its points.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::curve::Curve;
use super::entity::{Attribute, Entity};
use super::face::FaceMesh;
use super::surface::{Boundary, Surface};
use crate::import::diagnostic::Cause;
use crate::import::{Progress, limits};

/// Faces are meshed in batches, between which a load can be cancelled or refused.
const BATCH: usize = 256;

#[derive(Default)]
pub struct Solid {
    /// Each mesh, with the numbers of its face and its shell.
    pub faces: Vec<(FaceMesh, [u64; 2])>,
    /// The edges between different faces, as polylines.
    pub edges: Vec<Vec<DVec3>>,
    /// Why each of the other faces is missing.
    pub failures: Vec<Cause>,
}

/// A face as the file gives it. Its loops run anticlockwise about its surface's normal.
struct Face<'a> {
    entity: Entity<'a>,
    shell: u64,
    /// Whether the surface's normal points out of the solid.
    faces_outwards: bool,
    /// The edges of each loop, and whether each is used forwards.
    loops: Vec<Vec<(Entity<'a>, bool)>>,
    /// The edges that have the face on both sides.
    seams: Vec<u64>,
    polygons: Vec<Vec<DVec3>>,
}

type Edges = FxHashMap<u64, Result<Vec<DVec3>, Cause>>;

impl Solid {
    pub fn is_one(item: Entity) -> bool {
        ["MANIFOLD_SOLID_BREP", "BREP_WITH_VOIDS", "FACETED_BREP", "SHELL_BASED_SURFACE_MODEL"]
            .iter()
            .any(|it| item.is(it))
    }

    /// `radians` is the file's unit of angle.
    pub fn new(item: Entity, radians: f64) -> Result<Self, Cause> {
        let mut solid = Self::default();
        let mut faces = Vec::new();
        for shell in item.references() {
            let (shell, is_forwards) = without_orientation(shell);
            let read = shell.at(1).items().map(|face| Face::read(face, shell.id(), is_forwards));
            faces.extend(
                read.filter_map(|face| face.map_err(|cause| solid.failures.push(cause)).ok()),
            );
        }
        let mut seen = FxHashSet::default();
        let edges: Vec<Entity> = faces
            .iter()
            .flat_map(|face| face.loops.iter().flatten())
            .map(|it| it.0)
            .filter(|it| seen.insert(it.id()))
            .collect();
        let vertices = edges.iter().filter_map(|&edge| ends(edge).ok()).flatten();
        let [min, max] =
            vertices.fold([DVec3::MAX, DVec3::MIN], |[min, max], it| [min.min(it), max.max(it)]);
        let size = (max - min).max(DVec3::ZERO).length();
        let mut polylines: Edges =
            edges.par_iter().map(|&edge| (edge.id(), tessellate(edge, size))).collect();
        let mut triangles = 0;
        for batch in faces.chunks(BATCH).take_while(|_| !Progress::is_cancelled()) {
            let meshes: Vec<_> =
                batch.par_iter().map(|face| face.mesh(&polylines, radians, size)).collect();
            triangles += meshes.iter().flatten().map(|mesh| mesh.triangles.len()).sum::<usize>();
            limits::check_model(triangles, 0)?;
            for (face, mesh) in batch.iter().zip(meshes) {
                match mesh {
                    Ok(mesh) => solid.faces.push((mesh, [face.entity.id(), face.shell])),
                    Err(cause) => {
                        solid.failures.push(format!("face #{}: {cause}", face.entity.id()))
                    }
                }
            }
        }
        for seam in faces.iter().flat_map(|face| &face.seams) {
            polylines.remove(seam);
        }
        solid.edges = polylines.into_values().flatten().collect();
        Ok(solid)
    }
}

impl<'a> Face<'a> {
    fn read(face: Attribute<'a>, shell: u64, is_shell_forwards: bool) -> Result<Self, Cause> {
        let (entity, is_forwards) = without_orientation(face.entity()?);
        let agrees = entity.at(3).flag();
        let (mut loops, mut polygons) = (Vec::new(), Vec::new());
        for bound in entity.at(1).items() {
            let bound = bound.entity()?;
            let (members, is_reversed) = (bound.at(1).entity()?, bound.at(2).flag() != agrees);
            let mut items: Vec<_> = members.at(1).items().collect();
            if is_reversed {
                items.reverse();
            }
            if members.is("POLY_LOOP") {
                polygons.push(items.into_iter().map(Attribute::point).collect::<Result<_, _>>()?);
                continue;
            }
            let used = |oriented: Entity<'a>| {
                Ok::<_, Cause>((oriented.at(3).entity()?, oriented.at(4).flag() != is_reversed))
            };
            loops.push(
                items
                    .into_iter()
                    .map(|item| used(item.entity()?))
                    .collect::<Result<Vec<_>, _>>()?,
            );
        }
        let mut seen = FxHashSet::default();
        let seams = loops
            .iter()
            .flatten()
            .map(|(edge, _)| edge.id())
            .filter(|&id| !seen.insert(id))
            .collect();
        Ok(Self {
            entity,
            shell,
            faces_outwards: agrees == (is_forwards == is_shell_forwards),
            loops,
            seams,
            polygons,
        })
    }

    fn mesh(&self, edges: &Edges, radians: f64, size: f64) -> Result<FaceMesh, Cause> {
        let boundary = Boundary { loops: self.points(edges)?, has_seam: !self.seams.is_empty() };
        let surface = match self.entity.at(2).entity() {
            Err(_) if !self.polygons.is_empty() => Surface::of_polygon(&self.polygons[0]),
            surface => Surface::read(surface?, &boundary, radians)?,
        };
        let mesh = FaceMesh::new(&surface, &boundary, size)?;
        Ok(if self.faces_outwards { mesh } else { mesh.flipped() })
    }

    fn points(&self, edges: &Edges) -> Result<Vec<Vec<DVec3>>, Cause> {
        let mut loops = self.polygons.clone();
        for uses in &self.loops {
            let mut points = Vec::new();
            for (edge, is_forwards) in uses {
                let start = points.len();
                points.extend(edges[&edge.id()].as_ref()?);
                if !is_forwards {
                    points[start..].reverse();
                }
            }
            points.dedup();
            let first = points.first().copied();
            points.pop_if(|last| Some(*last) == first);
            loops.push(points);
        }
        loops.retain(|points| points.len() >= 3);
        Ok(loops)
    }
}

/// Returns what an oriented shell or face refers to, and whether it keeps its orientation.
fn without_orientation(entity: Entity) -> (Entity, bool) {
    match entity.at(2).entity() {
        Ok(inner) if entity.keyword().starts_with("ORIENTED_") => (inner, entity.at(3).flag()),
        _ => (entity, true),
    }
}

fn ends(edge: Entity) -> Result<[DVec3; 2], Cause> {
    let vertex = |index| edge.at(index).entity()?.at(1).point();
    Ok([vertex(1)?, vertex(2)?])
}

/// Lists the points of an edge, from its start to its end.
fn tessellate(edge: Entity, size: f64) -> Result<Vec<DVec3>, Cause> {
    let [start, end] = ends(edge)?;
    let (curve, agrees) = Curve::read(edge.at(3).entity()?)?;
    let is_forwards = agrees == edge.at(4).flag();
    let mut inner = curve.points_between(
        if is_forwards { [start, end] } else { [end, start] },
        start.distance(end) <= size * 1e-9,
        size,
    );
    if !is_forwards {
        inner.reverse();
    }
    if !inner.iter().all(|point| point.is_finite()) {
        return Err(edge.fault("has no finite shape"));
    }
    Ok([start].into_iter().chain(inner).chain([end]).collect())
}
