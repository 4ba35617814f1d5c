//! Following a scene's files as they are saved.

mod file_watcher;

use std::time::Duration;

use super::opening::{Entrance, Loaded, Opening};
use crate::asset::{Adjustments, Asset, AssetKind};
use crate::import::{Diagnostic, FileStamp};
use crate::job::JobRunner;
use crate::place::Place;
use file_watcher::FileWatcher;

/// Seconds without news before loading, since one save may be several steps or several files.
const QUIET: f32 = 0.1;

#[derive(Default)]
pub struct Watch {
    /// Why the picture is not that of the files as they are now.
    pub trouble: Option<String>,
    /// Those that the last load read or looked for.
    files: Vec<FileStamp>,
    /// How many warnings are known not to come from a half-written file.
    warnings: usize,
    file_watcher: Option<FileWatcher>,
    is_armed: bool,
    countdown: Option<f32>,
    reloading: Option<Opening>,
}

impl Watch {
    pub fn new(files: Vec<FileStamp>, warnings: usize) -> Self {
        Self { files, warnings, ..Self::default() }
    }

    /// Stops listening. What is saved meanwhile is found when it is next armed.
    pub fn rest(&mut self) {
        (self.file_watcher, self.is_armed) = (None, false);
    }

    pub fn arm(&mut self, jobs: &JobRunner) {
        let JobRunner::Background(wake) = jobs else { return };
        if std::mem::replace(&mut self.is_armed, true) || self.files.is_empty() {
            return;
        }
        let file_watcher = self.file_watcher.get_or_insert_default();
        if let Err(error) = file_watcher.watch(&self.files, wake.clone()) {
            self.trouble =
                Some(format!("changes are not followed: {}", notify::Error::new(error.kind)));
        }
        if self.files.iter().any(FileStamp::is_stale) && !file_watcher.is_being_written() {
            self.countdown = Some(QUIET);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.countdown.is_some()
    }

    pub fn is_reloading(&self) -> bool {
        self.reloading.is_some()
    }

    /// Returns whether it started to load.
    pub fn advance(&mut self, seconds: f32, place: &Place, jobs: &JobRunner) -> bool {
        self.countdown = self.countdown.map(|left| left - seconds);
        let is_due =
            self.countdown.take_if(|left| *left <= 0.0).is_some() && !self.is_being_written();
        let Some(location) = place.scene.location.as_ref().filter(|_| is_due).cloned() else {
            return false;
        };
        // The cut is carried over as it is now, not as it was first asked for.
        let adjustments = Adjustments { section: None, ..place.scene.adjustments };
        let load = move || Loaded::adjusted(adjustments, |importer| importer.reload(location));
        self.reloading = Some(Opening::start(Entrance::default(), jobs, load));
        true
    }

    /// Takes in what has happened, and returns a sound new version of `shown` if one has come.
    pub fn refresh(&mut self, shown: &Asset, jobs: &JobRunner) -> Option<Loaded> {
        if self.file_watcher.as_mut().is_some_and(FileWatcher::take_change) {
            self.countdown = Some(QUIET);
        }
        let result = self.reloading.as_ref()?.take(Duration::ZERO)?;
        (self.files, self.is_armed) = (self.reloading.take()?.files(), false);
        self.arm(jobs);
        if self.countdown.is_some() || self.is_being_written() {
            return None;
        }
        let judged = result.map_err(|problem| problem.brief()).and_then(|it| self.judge(it, shown));
        self.trouble = judged.as_ref().err().cloned();
        judged.ok()
    }

    fn is_being_written(&self) -> bool {
        self.file_watcher.as_ref().is_some_and(FileWatcher::is_being_written)
    }

    /// Formats show what they can of a file that is cut short, which here would be a step back.
    fn judge(&mut self, loaded: Loaded, shown: &Asset) -> Result<Loaded, String> {
        let has_lost_faces = shown.triangle_count() > 0
            && loaded.scene.triangle_count() == 0
            && loaded.scene.kind == AssetKind::Model;
        let warnings = loaded.warnings.len() + usize::from(has_lost_faces);
        let doubt = loaded.warnings.last().map(Diagnostic::brief);
        if warnings > std::mem::replace(&mut self.warnings, warnings) {
            let doubt = doubt.unwrap_or_else(|| format!("{}: it has no faces", shown.title));
            return Err(format!("{doubt} (save again to show it anyway)"));
        }
        self.warnings = loaded.warnings.len();
        Ok(loaded)
    }
}
