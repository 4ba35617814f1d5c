//! Reloads a scene when its files are saved.

mod file_watcher;
mod follower;
mod stamp_poller;

pub use follower::{Follower, followed_files};

use std::time::Duration;

use file_watcher::FileWatcher;
use stamp_poller::StampPoller;

use super::loading::{Loaded, Loader, PendingLoad};
use crate::import::{Diagnostic, FileStamp};
use crate::job::{Cancellation, JobRunner};
use crate::presentation::Presentation;
use crate::view::Stage;

/// A reload waits for this many seconds without a change, since one save may be several steps or
/// several files.
const DEBOUNCE: f32 = 0.1;

#[derive(Default)]
pub struct Watch {
    /// Why the picture is not that of the files as they are now.
    pub trouble: Option<String>,
    /// The files that the last load read or looked for.
    files: Vec<FileStamp>,
    /// How many warnings are known not to come from a half-written file.
    warnings: usize,
    /// What loaded the scene.
    pub loader: Loader,
    watcher: Option<FileWatcher>,
    /// There is none during a reload, which would be started again for the change that began it.
    poller: Option<StampPoller>,
    /// Whether the watcher has been given the present list of files.
    is_started: bool,
    /// The seconds until a reload begins.
    countdown: Option<f32>,
    reloading: Option<PendingLoad>,
}

impl Watch {
    pub fn new(files: Vec<FileStamp>, warnings: usize, loader: Loader) -> Self {
        Self { files, warnings, loader, ..Self::default() }
    }

    /// Starts to watch, unless that has been done. Inline jobs have no loop to wake, and no watch.
    pub fn start(&mut self, jobs: &JobRunner) {
        if self.is_started || self.files.is_empty() || jobs.waker().is_none() {
            return;
        }
        self.watch_files(jobs);
        if self.has_stale_files() && !self.is_being_written() {
            self.countdown = Some(DEBOUNCE);
        }
    }

    fn watch_files(&mut self, jobs: &JobRunner) {
        let Some(waker) = jobs.waker() else { return };
        self.is_started = true;
        // Where the system refuses to watch, the poller still finds every change.
        let _ = self.watcher.get_or_insert_default().watch(&self.files, waker.clone());
        self.poller = Some(StampPoller::start(self.files.clone(), waker.clone()));
    }

    fn has_stale_files(&self) -> bool {
        self.files.iter().any(FileStamp::is_stale)
    }

    /// Stops watching. What is saved meanwhile is found when the watch is started again.
    pub fn stop(&mut self) {
        self.watcher = None;
        self.poller = None;
        self.is_started = false;
        self.reloading = None;
    }

    pub fn is_busy(&self) -> bool {
        self.countdown.is_some()
    }

    pub fn is_reloading(&self) -> bool {
        self.reloading.is_some()
    }

    /// Counts down to a reload, and returns whether one has begun.
    pub fn advance(&mut self, seconds: f32, shown: &Presentation, jobs: &JobRunner) -> bool {
        self.countdown = self.countdown.map(|left| left - seconds);
        if self.countdown.take_if(|left| *left <= 0.0).is_none() || self.is_being_written() {
            return false;
        }
        let (loader, location) = (self.loader.clone(), shown.view.asset().location.clone());
        if location.is_none() && loader.together.is_empty() {
            return false;
        }
        let load = move |cancellation: &Cancellation| match location {
            Some(location) if loader.together.is_empty() => {
                loader.load(cancellation, |importer| importer.reload(location))
            }
            _ => loader.load_together(cancellation),
        };
        self.poller = None;
        self.reloading = Some(PendingLoad::start(jobs, load));
        true
    }

    /// Takes in what has happened, and returns a sound new version of `shown` if one has come.
    pub fn poll(&mut self, shown: &Stage, jobs: &JobRunner) -> Option<Loaded> {
        let is_reported = self.watcher.as_mut().is_some_and(FileWatcher::take_change);
        let is_found = self.poller.as_ref().is_some_and(StampPoller::take_change);
        if is_reported || is_found {
            self.countdown = Some(DEBOUNCE);
        }
        let result = self.reloading.as_ref()?.wait(Duration::ZERO)?;
        // The new version may refer to other files.
        self.files = self.reloading.take()?.files();
        self.watch_files(jobs);
        // A file that changed while it was read is read again once it has settled.
        if self.countdown.is_some() || self.is_being_written() || self.has_stale_files() {
            return None;
        }
        let checked =
            result.map_err(|error| error.brief()).and_then(|it| self.check_whole(it, shown));
        self.trouble = checked.as_ref().err().cloned();
        checked.ok()
    }

    fn is_being_written(&self) -> bool {
        self.watcher.as_ref().is_some_and(FileWatcher::is_being_written)
    }

    /// Refuses a version with more warnings than the last, once. Formats show what they can of a
    /// file that is cut short, which here would be a step back.
    fn check_whole(&mut self, loaded: Loaded, shown: &Stage) -> Result<Loaded, String> {
        let has_lost_faces = shown.triangle_count() > 0
            && loaded.stage.triangle_count() == 0
            && loaded.stage.is_model();
        let warnings = loaded.warnings.len() + usize::from(has_lost_faces);
        if warnings > self.warnings {
            self.warnings = warnings;
            let no_faces = || format!("{}: it has no faces", shown.main().title);
            let doubt = loaded.warnings.last().map_or_else(no_faces, Diagnostic::brief);
            return Err(format!("{doubt} (save again to show it anyway)"));
        }
        self.warnings = loaded.warnings.len();
        Ok(loaded)
    }
}
