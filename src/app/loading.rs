//! Loads a file in a job, so that the interface stays alive and can show progress.

use std::sync::Arc;
use std::time::Duration;

use crate::asset::Asset;
use crate::import::{Diagnostic, FileStamp, ImportOptions, Importer, Progress};
use crate::job::{Job, JobRunner};
use crate::view::{Stage, build_stand_ins};

pub struct Loaded {
    pub stage: Stage,
    pub warnings: Vec<Diagnostic>,
}

pub type LoadResult = Result<Loaded, Diagnostic>;

impl Loaded {
    /// Stages the asset that `read` gives.
    pub fn import(
        import_options: ImportOptions,
        read: impl FnOnce(&mut Importer) -> Result<Asset, Diagnostic>,
    ) -> LoadResult {
        let mut importer = Importer::default();
        importer.options = import_options;
        let tell = |diagnostic| import_options.audience.tell(diagnostic);
        let stage = Stage::new(read(&mut importer).map_err(tell)?);
        Ok(Self { stage, warnings: importer.warnings.into_iter().map(tell).collect() })
    }
}

/// A load that is under way. Dropping it cancels the load.
pub struct PendingLoad {
    progress: Arc<Progress>,
    job: Job<LoadResult>,
}

impl PendingLoad {
    pub fn start(jobs: &JobRunner, load: impl FnOnce() -> LoadResult + Send + 'static) -> Self {
        let progress = Arc::new(Progress::with_previews());
        let tracker = Arc::clone(&progress);
        let job = jobs.spawn(move |cancellation| {
            tracker
                .track(cancellation, load)
                .inspect(|loaded| build_stand_ins(&loaded.stage, cancellation))
        });
        Self { progress, job }
    }

    /// Lists the files that the load has read or looked for.
    pub fn files(&self) -> Vec<FileStamp> {
        self.progress.files()
    }

    /// Takes what the load has so far, if there is more to show than when this was last asked.
    pub fn take_preview(&self) -> Option<Stage> {
        self.progress.take_preview().map(Stage::new)
    }

    pub fn percent(&self) -> u64 {
        self.progress.percent()
    }

    /// Takes the result if it comes within `timeout`. It is given only once.
    pub fn wait(&self, timeout: Duration) -> Option<LoadResult> {
        self.job.wait(timeout)
    }
}
