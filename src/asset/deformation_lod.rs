//! Levels of detail for a skinned or morphing mesh.
//!
//! Deforming a vertex costs more than drawing it, so a level is chosen before the mesh is deformed.
//! Each level is therefore a whole mesh with its own skin, and not a tree of clusters.

use glam::Vec3;

use super::{Deformation, MorphDelta, SkinAndMorphs};
use crate::geometry::{MIN_PRIMITIVES, Mesh, SharedGeometry, renumber, simplify_indexed};
use crate::job::{Cancellation, Cancelled};

/// The share of its triangles that each level hands to the next.
const STEP: f32 = 0.35;
/// How far apart two joints are taken to move, as a share of the mesh's size.
const JOINT_MOTION: f32 = 0.25;

#[derive(Clone, Debug)]
pub struct DeformationLevel {
    pub bind_pose: SharedGeometry,
    pub data: SkinAndMorphs,
    /// About how far it strays from the full mesh, in the units of the bind pose.
    pub error: f32,
}

impl Deformation {
    /// Makes a deformation of about `count` of the vertices alone.
    pub fn thinned(&self, count: usize) -> Self {
        let all = self.bind_pose.positions();
        // An odd step is less likely to follow the rows of a grid.
        let sources: Vec<u32> =
            (0..all.len() as u32).step_by(all.len().div_ceil(count) | 1).collect();
        let positions = sources.iter().map(|&source| all[source as usize]).collect();
        let data = self.data.subset(&sources, all.len()).into();
        Self { bind_pose: Mesh::new(positions, Vec::new()).into(), data, ..self.clone() }
    }
}

impl SkinAndMorphs {
    /// Builds the levels of detail of the mesh that this deforms, unless that has been done.
    pub fn build_levels(&self, bind_pose: &Mesh, cancellation: &Cancellation) {
        if self.levels.get().is_none()
            && let Ok(levels) = self.simplify(bind_pose, cancellation)
        {
            self.levels.get_or_init(|| levels);
        }
    }

    fn simplify(
        &self,
        mesh: &Mesh,
        cancellation: &Cancellation,
    ) -> Result<Vec<DeformationLevel>, Cancelled> {
        let mut levels: Vec<DeformationLevel> = Vec::new();
        loop {
            cancellation.check()?;
            let last =
                levels.last().and_then(|it| Some((it.bind_pose.as_mesh()?, &it.data, it.error)));
            let (mesh, data, error) = last.unwrap_or((mesh, self, 0.0));
            let (kept, added) = simplify_indexed(mesh, &data.motions(mesh), STEP);
            if mesh.triangles.len() < MIN_PRIMITIVES || kept.len() > mesh.triangles.len() * 3 / 4 {
                return Ok(levels);
            }
            levels.push(data.level(mesh, &kept, error.hypot(added)));
        }
    }

    /// Returns how each vertex would move if every joint and every target went its own way.
    fn motions(&self, mesh: &Mesh) -> Vec<Vec3> {
        /// Multiples of these irrational numbers spread evenly through a cube.
        const SPREAD: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
        let mut motions = vec![Vec3::ZERO; mesh.positions.len()];
        if !self.influences.is_empty() {
            let by_vertex = self.influences.chunks(self.influences.len() / motions.len());
            for (motion, influences) in motions.iter_mut().zip(by_vertex) {
                let shifts =
                    influences.iter().map(|it| (SPREAD * f32::from(it.joint)).fract() * it.weight);
                *motion = shifts.sum::<Vec3>() * JOINT_MOTION;
            }
        }
        let size = mesh.bounds.size().max_element().max(f32::MIN_POSITIVE);
        for delta in self.targets.iter().flatten() {
            motions[delta.vertex as usize] += delta.position / size;
        }
        motions
    }

    fn level(&self, mesh: &Mesh, triangles: &[[u32; 3]], error: f32) -> DeformationLevel {
        let (mut sources, renumbered) = renumber(triangles.iter().copied());
        let mut coarse = mesh.subset(&sources, renumbered);
        // Facets that were too small to see would now show.
        if coarse.normals.is_empty() {
            coarse = coarse.smoothed();
            sources = vec![0; coarse.positions.len()];
            for (&new, &old) in coarse.triangles.as_flattened().iter().zip(triangles.as_flattened())
            {
                sources[new as usize] = old;
            }
        }
        let data = self.subset(&sources, mesh.positions.len());
        DeformationLevel { bind_pose: coarse.into(), data, error }
    }

    /// Copies the data of some of `count` vertices, which may be repeated.
    fn subset(&self, sources: &[u32], count: usize) -> Self {
        let width = self.influences.len() / count;
        let influences =
            sources.iter().flat_map(|&it| &self.influences[it as usize * width..][..width]);
        let mut copies: Vec<(u32, u32)> = sources.iter().copied().zip(0..).collect();
        copies.sort_unstable();
        let copied = |&delta: &MorphDelta| {
            let from = &copies[copies.partition_point(|it| it.0 < delta.vertex)..];
            let own = from.iter().take_while(move |it| it.0 == delta.vertex);
            own.map(move |&(_, vertex)| MorphDelta { vertex, ..delta })
        };
        Self {
            targets: self.targets.iter().map(|it| it.iter().flat_map(copied).collect()).collect(),
            influences: influences.copied().collect(),
            ..Self::default()
        }
    }
}
