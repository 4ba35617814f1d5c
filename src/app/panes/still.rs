//! Paints the still frame in a job, so that a key never waits for it.

use std::time::{Duration, Instant};

use crate::job::{Job, JobRunner};
use crate::output::{Painter, Quality, Style};
use crate::view::DrawList;

/// A still frame that takes no longer than this is shown without a moving one before it.
const PATIENCE: Duration = Duration::from_millis(30);

#[derive(Default)]
pub struct StillPainter {
    /// What has been painted, or is being painted.
    subject: Option<(DrawList, Style)>,
    job: Option<Job<Still>>,
    /// The last job's painter is kept for its buffers, even when its frame is out of date.
    latest: Option<Still>,
}

pub struct Still {
    pub painter: Painter,
    pub time_taken: Duration,
}

impl StillPainter {
    /// Returns the frame if it is ready, and otherwise starts it.
    pub fn paint(&mut self, list: DrawList, style: Style, jobs: &JobRunner) -> Option<&Still> {
        if !self.subject.as_ref().is_some_and(|it| it.0.shows_the_same_as(&list) && it.1 == style) {
            self.subject = Some((list.clone(), style));
            let was_slow = self.latest.as_ref().is_some_and(|it| it.time_taken > PATIENCE);
            let mut painter = self.latest.take().map(|it| it.painter).unwrap_or_default();
            self.job = Some(jobs.spawn(move |cancellation| {
                let start = Instant::now();
                painter.stop_on(cancellation);
                painter.paint(&list, None, &style, Quality::Still);
                Still { painter, time_taken: start.elapsed() }
            }));
            if !was_slow {
                self.collect(PATIENCE);
            }
        }
        self.collect(Duration::ZERO);
        self.latest.as_ref()
    }

    /// Returns whether a frame has arrived since it was last asked for.
    pub fn collect(&mut self, timeout: Duration) -> bool {
        let Some(still) = self.job.as_ref().and_then(|job| job.wait(timeout)) else { return false };
        self.latest = Some(still);
        self.job = None;
        true
    }

    /// Interrupts the job, and lets go of the scene.
    pub fn cancel(&mut self) {
        self.job = None;
        self.subject = None;
    }
}
