//! Cuts a pose in a job, since the first cut through a large model has to build its BVH.

use std::sync::Arc;

use super::Pose;
use crate::analysis::{Plane, Section};
use crate::geometry::Axes;
use crate::job::{BRIEF_WAIT, Job, JobRunner};

/// Everything that a section depends on.
pub(super) struct Cut {
    pub pose: Arc<Pose>,
    /// The number by which the evaluator tells this pose from others.
    pub pose_revision: u64,
    pub plane: Plane,
    pub axes: Axes,
    pub scene_size: f32,
}

#[derive(Default)]
pub(super) struct Cutter {
    /// The pose's revision and the plane that were last given to a job.
    asked: Option<(u64, Plane)>,
    job: Option<Job<(Plane, Section)>>,
    latest: Option<(Plane, Arc<Section>)>,
    /// Counts the sections that have arrived.
    revision: u64,
}

impl Cutter {
    /// Returns the section if it has been made for that pose and plane.
    pub fn finished(&mut self, pose_revision: u64, plane: Plane) -> Option<Arc<Section>> {
        self.collect(|job| job.poll());
        let is_current = self.job.is_none() && self.asked == Some((pose_revision, plane));
        self.latest_in(plane).filter(|_| is_current)
    }

    /// Starts a job, unless one is running. Until it ends, the section is the last one in that
    /// plane, or else one without an outline.
    pub fn section(&mut self, cut: Cut, jobs: &JobRunner) -> Arc<Section> {
        let Cut { pose, pose_revision, plane, axes, scene_size } = cut;
        if self.job.is_none() {
            self.asked = Some((pose_revision, plane));
            let work =
                move |_: &_| (plane, Section::new(pose.instances(), scene_size, axes, plane));
            self.job = Some(jobs.spawn(work));
            self.collect(|job| job.wait(BRIEF_WAIT));
        }
        self.latest_in(plane)
            .unwrap_or_else(|| Section::without_outline(scene_size, axes, plane).into())
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn revision(&mut self) -> u64 {
        self.collect(|job| job.poll());
        self.revision
    }

    fn latest_in(&self, plane: Plane) -> Option<Arc<Section>> {
        self.latest.as_ref().filter(|latest| latest.0 == plane).map(|latest| Arc::clone(&latest.1))
    }

    fn collect(&mut self, take: impl Fn(&Job<(Plane, Section)>) -> Option<(Plane, Section)>) {
        if let Some((plane, section)) = self.job.as_ref().and_then(take) {
            self.latest = Some((plane, section.into()));
            self.job = None;
            self.revision += 1;
        }
    }
}
