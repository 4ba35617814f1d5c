//! Builds a stage's levels of detail in jobs. Each is used as soon as it is there.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Stage;
use super::merged::DRAW_CALL_COST;
use crate::asset::{Content, Deformation, Material};
use crate::geometry::{Borders, LodOptions, MIN_PRIMITIVES, Paint, SharedGeometry};
use crate::job::{Cancellation, Job, JobRunner};

/// A moving frame draws at most about this many triangles, points and surfels, wherever levels of
/// detail allow it. So many loose triangles take some 15 ms.
pub const FRAME_BUDGET: usize = 500_000;
/// The stand-ins of a stage have up to this many surfels between them. Those of a smaller
/// stage have fewer, since their memory would count beside its own.
const STAND_IN_BUDGET: usize = 200_000;
/// A frame of fewer vertices and triangles than this answers a key in time, even while a job builds.
const MAX_WORK_WITHOUT_STAND_INS: usize = 1_600_000;

/// Dropping it cancels the builds.
#[derive(Default)]
pub struct LodBuilder {
    /// Whether all of the stage's geometry has been given to a job.
    has_started: bool,
    /// A stage may be replaced in every frame, so objects are merged only once it has lasted one.
    is_stage_new: bool,
    running: Option<(Vec<SharedGeometry>, Job<()>)>,
    merging: Option<Job<()>>,
}

/// Geometry that wants levels of detail.
struct Wanted {
    /// There is none if its objects differ in what surfels would have to keep.
    material: Option<Material>,
    instances: usize,
}

impl LodBuilder {
    /// Starts the builds, unless that has been done.
    pub fn start(&mut self, stage: &Stage, jobs: &JobRunner) {
        if !std::mem::take(&mut self.is_stage_new)
            && self.merging.is_none()
            && stage.needs_merging()
        {
            let stage = stage.clone();
            self.merging =
                Some(jobs.spawn_at_low_priority(move |cancellation| stage.merge(cancellation)));
        }
        self.running.take_if(|(_, job)| job.poll().is_some());
        if self.has_started || self.running.is_some() {
            return;
        }
        self.has_started = true;
        let wanted = wanting_lod(stage);
        let deformations: Vec<Deformation> = deformations_wanting_lod(stage).cloned().collect();
        let bind_poses = deformations.iter().map(|it| &it.bind_pose);
        let building: Vec<SharedGeometry> = wanted.keys().chain(bind_poses).cloned().collect();
        if building.is_empty() {
            return;
        }
        // Where a model is made of several meshes, an open edge of one may be where it meets another.
        let borders =
            if stage.objects().nth(1).is_some() { Borders::Locked } else { Borders::Free };
        let job = jobs.spawn_at_low_priority(move |cancellation| {
            stand_ins_for(&wanted);
            deformations.par_iter().for_each(|deformation| {
                if let Some(mesh) = deformation.bind_pose.as_mesh() {
                    deformation.data.build_levels(mesh, cancellation);
                }
            });
            wanted.par_iter().for_each(|(geometry, wanted)| {
                geometry.build_lod(LodOptions { borders, paint: wanted.paint() }, cancellation);
            });
        });
        self.running = Some((building, job));
    }

    /// Moves on to another stage. A running build goes on if that stage shares geometry with it,
    /// or an application that changes its scene in every frame would never see one end.
    pub fn carried_to(mut self, stage: &Stage) -> Self {
        self.running.take_if(|(building, _)| {
            let wanted = wanting_lod(stage);
            let is_bind_pose = |it: &SharedGeometry| {
                deformations_wanting_lod(stage).any(|own| own.bind_pose == *it)
            };
            !building.iter().any(|geometry| wanted.contains_key(geometry))
                && !building.last().is_some_and(is_bind_pose)
        });
        Self { running: self.running, is_stage_new: true, ..Self::default() }
    }
}

/// Gives a stage that is too large for one frame something to draw until its levels of detail are
/// built. It takes about as long as a few such frames would.
pub fn build_stand_ins(stage: &Stage, cancellation: &Cancellation) {
    let work = stage.triangle_count() + stage.objects().count() * DRAW_CALL_COST;
    if work > MAX_WORK_WITHOUT_STAND_INS && stage.needs_merging() {
        stage.merge(cancellation);
    }
    stand_ins_for(&wanting_lod(stage));
}

fn stand_ins_for(wanted: &FxHashMap<SharedGeometry, Wanted>) {
    let total: usize =
        wanted.iter().map(|(it, wanted)| it.primitive_count() * wanted.instances).sum();
    let work = |(geometry, wanted): (&SharedGeometry, &Wanted)| {
        (geometry.positions().len() + geometry.triangles().len()) * wanted.instances
    };
    let work: usize = wanted.iter().map(work).sum();
    if work <= MAX_WORK_WITHOUT_STAND_INS {
        return;
    }
    let whole_budget = STAND_IN_BUDGET.min(work / 20);
    wanted.par_iter().for_each(|(geometry, wanted)| {
        let budget = (geometry.primitive_count() * whole_budget).div_ceil(total);
        geometry.build_stand_in(wanted.paint(), budget);
    });
}

impl Wanted {
    fn paint(&self) -> Option<&dyn Paint> {
        Some(self.material.as_ref().filter(|material| material.suits_surfels())?)
    }
}

/// Geometry that deforms is left out, since an LOD tree would not follow it.
fn wanting_lod(stage: &Stage) -> FxHashMap<SharedGeometry, Wanted> {
    let mut wanted = FxHashMap::default();
    for asset in stage.assets() {
        for (index, object) in asset.objects.iter().enumerate() {
            if let Content::Geometry { geometry, material } = &object.content
                && geometry.needs_lod()
                && asset.deformation_of(index).is_none()
            {
                let first = || Wanted { material: Some(material.clone()), instances: 0 };
                let entry = wanted.entry(geometry.clone()).or_insert_with(first);
                entry.material.take_if(|first| !first.paints_like(material));
                entry.instances += 1;
            }
        }
    }
    wanted
}

fn deformations_wanting_lod(stage: &Stage) -> impl Iterator<Item = &Deformation> {
    let all = stage.assets().flat_map(|asset| &asset.deformations);
    all.filter(|it| {
        it.bind_pose.triangles().len() >= MIN_PRIMITIVES && it.data.levels.get().is_none()
    })
}
