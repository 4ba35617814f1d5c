//! Builds a stage's levels of detail in a job. Each mesh uses its own as soon as they are there.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Stage;
use crate::geometry::{Borders, SharedGeometry};
use crate::job::{Job, JobRunner};

/// Dropping it cancels the build.
#[derive(Default)]
pub struct LodBuilder {
    /// Whether all of the stage's geometry has been given to a job.
    has_started: bool,
    running: Option<(Vec<SharedGeometry>, Job<()>)>,
}

impl LodBuilder {
    /// Starts the build, unless that has been done.
    pub fn start(&mut self, stage: &Stage, jobs: &JobRunner) {
        self.running.take_if(|(_, job)| job.poll().is_some());
        if self.has_started || self.running.is_some() {
            return;
        }
        self.has_started = true;
        let wanted: Vec<SharedGeometry> = wanting_lod(stage).into_iter().collect();
        if wanted.is_empty() {
            return;
        }
        // Where a model is made of several meshes, an open edge of one may be where it meets another.
        let borders =
            if stage.objects().nth(1).is_some() { Borders::Locked } else { Borders::Free };
        let geometries = wanted.clone();
        let job = jobs.spawn(move |cancellation| {
            // The build has its own pool, since frames would queue behind it in the shared one.
            if let Ok(pool) = rayon::ThreadPoolBuilder::new().build() {
                pool.install(|| {
                    geometries.par_iter().for_each(|it| it.build_lod(borders, cancellation))
                });
            }
        });
        self.running = Some((wanted, job));
    }

    /// Moves on to another stage. A running build goes on if that stage shares geometry with it,
    /// or an application that changes its scene in every frame would never see one end.
    pub fn carried_to(mut self, stage: &Stage) -> Self {
        self.running.take_if(|(building, _)| {
            let wanted = wanting_lod(stage);
            !building.iter().any(|geometry| wanted.contains(geometry))
        });
        Self { has_started: false, running: self.running }
    }
}

/// Geometry that deforms is left out, since its levels of detail would not follow it.
fn wanting_lod(stage: &Stage) -> FxHashSet<SharedGeometry> {
    let mut wanted = FxHashSet::default();
    for asset in stage.assets() {
        for (index, object) in asset.objects.iter().enumerate() {
            if let Some(geometry) = object.content.geometry()
                && geometry.needs_lod()
                && asset.deformation_of(index).is_none()
            {
                wanted.insert(geometry.clone());
            }
        }
    }
    wanted
}
