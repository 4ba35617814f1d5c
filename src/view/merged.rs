//! Hierarchical LOD: neighbouring objects are merged into one set of surfels.
//!
//! Each object costs a draw call, however small it is on the screen, and an assembly may have tens
//! of thousands.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Pose, PosedObject, Stage, ViewState};
use crate::asset::{Content, Material, Shading, Tinted, Transparency};
use crate::color::Rgb;
use crate::geometry::{Bounds, MIN_PRIMITIVES, Mesh, PaintedMesh, Surfels, median_groups};
use crate::job::{Cancellation, Cancelled};

/// The draw calls of fewer objects than this cost little beside the rest of a frame.
const MIN_OBJECTS: usize = 256;
/// A group has at most this many objects, unless there would then be more than [`MAX_GROUPS`].
const GROUP_SIZE: usize = 64;
const MAX_GROUPS: usize = 512;
/// All groups together have at most this many surfels, which take some 60 MB.
const MAX_SURFELS: usize = 2_000_000;
/// A draw call costs about as much as this many triangles.
pub const DRAW_CALL_COST: usize = 50;

#[derive(Debug, Default)]
pub struct MergedObjects {
    pub groups: Vec<ObjectGroup>,
    /// The indices of the objects that are in no group.
    pub others: Vec<u32>,
}

#[derive(Debug)]
pub struct ObjectGroup {
    /// Indices among the stage's objects.
    pub members: Vec<u32>,
    /// The box and the surfels are in the world, with the stage standing as its file has it.
    pub bounds: Bounds,
    pub surfels: Surfels,
    /// The material is white, since the surfels have the members' colours.
    pub material: Material,
}

/// An object that can be merged.
struct Member<'a> {
    index: u32,
    object: &'a PosedObject,
    mesh: &'a Mesh,
    material: &'a Material,
    bounds: Bounds,
}

impl Stage {
    pub(super) fn needs_merging(&self) -> bool {
        self.merged.get().is_none() && self.objects().nth(MIN_OBJECTS).is_some()
    }

    pub(super) fn merge(&self, cancellation: &Cancellation) {
        let pose = Pose::at_rest(self, &ViewState::default());
        if let Ok(merged) = MergedObjects::of(&pose.objects, cancellation) {
            self.merged.get_or_init(|| merged);
        }
    }
}

impl MergedObjects {
    fn of(objects: &[PosedObject], cancellation: &Cancellation) -> Result<Self, Cancelled> {
        // One large wall would use up a group's surfels, so only objects of like size are merged.
        let mut classes = BTreeMap::<_, Vec<Member>>::new();
        for member in (0..).zip(objects).filter_map(Member::of) {
            let size_class = (member.bounds.size().length().log2() / 3.0).floor() as i32;
            classes.entry((size_class, member.material.is_single_sided)).or_default().push(member);
        }
        let whole_cost: usize = classes.values().flatten().map(Member::cost).sum();
        let share = (MAX_SURFELS as f32 / whole_cost as f32).min(1.0);
        let group_size = GROUP_SIZE.max(objects.len() / MAX_GROUPS);
        let mut groups = Vec::new();
        for members in classes.values() {
            let centre = |index: usize| members[index].bounds.centre();
            let lists = median_groups(members.len(), group_size, centre);
            groups.par_extend(lists.par_iter().filter_map(|list| {
                cancellation.check().ok()?;
                let members: Vec<&Member> = list.iter().map(|&it| &members[it as usize]).collect();
                ObjectGroup::of(&members, share)
            }));
        }
        cancellation.check()?;
        let mut is_merged = vec![false; objects.len()];
        for &member in groups.iter().flat_map(|group| &group.members) {
            is_merged[member as usize] = true;
        }
        let others = (0..objects.len() as u32).filter(|&it| !is_merged[it as usize]).collect();
        Ok(Self { groups, others })
    }
}

impl ObjectGroup {
    /// The surfels cost at most `share` of what the members do when they are small on the screen.
    fn of(members: &[&Member], share: f32) -> Option<Self> {
        let paints: Vec<Tinted> = members.iter().map(|member| Tinted(member.material)).collect();
        let parts: Vec<PaintedMesh> = (members.iter().zip(&paints))
            .map(|(it, paint)| PaintedMesh { mesh: it.mesh, transform: it.object.transform, paint })
            .collect();
        let cost: usize = members.iter().map(|member| member.cost()).sum();
        let is_single_sided = members.first()?.material.is_single_sided;
        Some(Self {
            members: members.iter().map(|member| member.index).collect(),
            bounds: Bounds::union(members.iter().map(|member| member.bounds)),
            surfels: Surfels::sample(&parts, (cost as f32 * share) as usize)?,
            material: Material { is_single_sided, ..Material::colored(Rgb::WHITE) },
        })
    }
}

impl<'a> Member<'a> {
    fn of((index, object): (u32, &'a PosedObject)) -> Option<Self> {
        let Content::Geometry { geometry, material } = &object.content else { return None };
        let can_merge = object.is_static
            && material.suits_surfels()
            && material.shading == Shading::Lit
            && material.transparency != Transparency::Blend;
        let mesh = geometry.as_mesh().filter(|_| can_merge)?;
        Some(Self {
            index,
            object,
            mesh,
            material,
            bounds: mesh.bounds.transformed(object.transform),
        })
    }

    /// A mesh of more triangles has levels of detail of its own.
    fn cost(&self) -> usize {
        DRAW_CALL_COST + self.mesh.triangles.len().min(MIN_PRIMITIVES)
    }
}
