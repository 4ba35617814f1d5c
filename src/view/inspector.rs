//! Measures what is shown in a job, since inspecting a large model takes seconds.

use std::sync::Arc;

use super::pose::PlacedParts;
use super::{PartFilter, Stage};
use crate::analysis::{Extent, Inspection};
use crate::geometry::Up;
use crate::job::{Cancelled, Job, JobRunner};

/// How much is wanted. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thoroughness {
    /// The size alone, which takes one pass over the vertices.
    Extent,
    /// Area, volume and flaws too, which take half as much memory again as the model.
    Inspection,
}

/// The latest results. While a job is pending they may be those of an earlier state.
#[derive(Clone, Debug, Default)]
pub struct Measurements {
    /// How many parts were shown, and so were measured.
    pub parts: usize,
    pub extent: Option<Extent>,
    pub inspection: Option<Arc<Inspection>>,
    pub is_pending: bool,
    /// Counts the results that have arrived, so that a caller can tell a new one.
    pub revision: u64,
}

/// What a measurement depends on.
pub(super) struct Query {
    pub up: Up,
    pub parts: Arc<PartFilter>,
    /// `None` accepts a result from any moment of an animation.
    pub time: Option<f64>,
    pub thoroughness: Thoroughness,
}

#[derive(Default)]
pub(super) struct Inspector {
    asked: Option<Query>,
    job: Option<Job<Result<Measurements, Cancelled>>>,
    latest: Measurements,
}

impl Inspector {
    /// `geometry` is called only if a job has to start.
    pub fn measure(
        &mut self,
        query: Query,
        stage: &Stage,
        geometry: impl FnOnce() -> PlacedParts,
        jobs: &JobRunner,
    ) -> Measurements {
        self.collect();
        if self.needs_job_for(&query) {
            let placed = geometry();
            let parts = stage.parts(&query.parts).iter().filter(|part| !part.is_hidden).count();
            let Query { up, thoroughness, .. } = query;
            self.asked = Some(query);
            self.job = Some(jobs.spawn(move |cancellation| {
                let mut measured = Measurements { parts, ..Measurements::default() };
                if thoroughness == Thoroughness::Inspection {
                    let mut inspection = Inspection::of(&placed.geometry, up, cancellation)?;
                    inspection.extent = placed.extent_with_lines(inspection.extent);
                    measured.extent = inspection.extent;
                    measured.inspection = Some(Arc::new(inspection));
                } else {
                    measured.extent = placed.extent_with_lines(Extent::of_parts(&placed.geometry));
                }
                Ok(measured)
            }));
            self.collect();
        }
        Measurements { is_pending: self.job.is_some(), ..self.latest.clone() }
    }

    pub fn cancel(&mut self) {
        if self.job.take().is_some() {
            self.asked = None;
        }
    }

    fn needs_job_for(&self, query: &Query) -> bool {
        let Some(asked) = &self.asked else { return true };
        if asked.up != query.up
            || asked.parts != query.parts
            || asked.thoroughness < query.thoroughness
        {
            return true;
        }
        // A job is not cancelled for the time alone, or none would end while an animation plays.
        self.job.is_none() && query.time.is_some() && query.time != asked.time
    }

    fn collect(&mut self) {
        if let Some(Ok(measured)) = self.job.as_ref().and_then(Job::poll) {
            self.latest = Measurements { revision: self.latest.revision + 1, ..measured };
            self.job = None;
        }
    }
}
