//! A scene that is being loaded while the interface stays alive.

use std::sync::Arc;

use crate::asset::{Adjustments, Asset};
use crate::import::{Diagnostic, FileStamp, Importer, Progress};
use crate::job::{Job, JobRunner};
use crate::view::CameraOverrides;

pub struct Loaded {
    pub scene: Asset,
    pub warnings: Vec<Diagnostic>,
}

impl Loaded {
    /// The scene that `read` gives, as the user has asked to have it.
    pub fn adjusted(
        adjustments: Adjustments,
        read: impl FnOnce(&mut Importer) -> Result<Asset, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut importer = Importer::default();
        importer.encoding = adjustments.encoding;
        let mut scene = read(&mut importer)?;
        scene.adjust(adjustments);
        Ok(Self { scene, warnings: importer.warnings })
    }
}

/// How a scene is to be shown when it arrives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entrance {
    pub overrides: CameraOverrides,
    pub spins: bool,
    /// Whether it is what the program was started for, with nothing before it to go back to.
    pub is_first: bool,
}

/// Dropping it stops the load.
pub struct Opening {
    pub entrance: Entrance,
    progress: Arc<Progress>,
    job: Job<Result<Loaded, Diagnostic>>,
}

impl Opening {
    pub fn start(
        entrance: Entrance,
        jobs: &JobRunner,
        load: impl FnOnce() -> Result<Loaded, Diagnostic> + Send + 'static,
    ) -> Self {
        let progress = Arc::<Progress>::default();
        let followed = Arc::clone(&progress);
        Self { entrance, progress, job: jobs.run(move || followed.follow(load)) }
    }

    /// Those that it has read or looked for.
    pub fn files(&self) -> Vec<FileStamp> {
        self.progress.files()
    }

    pub fn percent(&self) -> u64 {
        self.progress.percent()
    }

    /// The result, once, if it comes within `patience`.
    pub fn take(&self, patience: std::time::Duration) -> Option<Result<Loaded, Diagnostic>> {
        self.job.wait(patience)
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
