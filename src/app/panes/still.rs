//! Paints the still frame in a job, so that a key never waits for it.

use std::time::{Duration, Instant};

use crate::job::{Job, JobRunner};
use crate::output::{Painter, Quality, Style};
use crate::view::{DrawList, SceneView};

/// A still frame that takes no longer than this is shown without a moving one before it.
const PATIENCE: Duration = Duration::from_millis(30);
/// An image may take seconds to arrive, so the characters before it get this long to take shape.
const PREVIEW_TIME: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct StillPainter {
    /// What has been painted, or is being painted.
    subject: Option<(DrawList, Style)>,
    job: Option<Job<Still>>,
    /// The last job's painter is kept for its buffers, even when its frame is out of date.
    latest: Option<Still>,
    /// How many jobs have been started.
    count: u64,
}

pub struct Still {
    pub painter: Painter,
    pub time_taken: Duration,
    pub serial: u64,
}

impl StillPainter {
    /// Returns the frame if it is ready, and otherwise starts it.
    pub fn paint(
        &mut self,
        list: DrawList,
        style: Style,
        is_previewed_in_characters: bool,
        jobs: &JobRunner,
    ) -> Option<&Still> {
        if !self.subject.as_ref().is_some_and(|it| it.0.shows_the_same_as(&list) && it.1 == style) {
            self.subject = Some((list.clone(), style));
            let was_slow = self.latest.as_ref().is_some_and(|it| it.time_taken > PATIENCE);
            let mut painter = self.latest.take().map(|it| it.painter).unwrap_or_default();
            self.count += 1;
            let serial = self.count;
            self.job = Some(jobs.spawn(move |cancellation| {
                let start = Instant::now();
                painter.stop_on(cancellation);
                painter.paint(&list, None, &style, Quality::Still);
                let time_taken = start.elapsed();
                if is_previewed_in_characters && !cancellation.is_cancelled() {
                    std::thread::sleep(PREVIEW_TIME.saturating_sub(time_taken));
                }
                Still { painter, time_taken, serial }
            }));
            if !was_slow && style.pixels.is_none() {
                self.collect(PATIENCE);
            }
        }
        self.collect(Duration::ZERO);
        self.latest.as_ref()
    }

    pub fn latest(&self) -> Option<&Still> {
        self.latest.as_ref()
    }

    /// Whether the frame that it has, or is painting, is of this view.
    pub fn shows(&self, view: &SceneView, style: Style) -> bool {
        self.subject.as_ref().is_some_and(|(list, its_style)| {
            *its_style == style
                && list.view.camera == view.state.camera
                && !view.is_in_motion()
                && list.shows_the_same_as(&view.draw_list())
        })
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
