//! Loads a file in a job, so that the interface stays alive and can show progress.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::asset::{Asset, AssetKind};
use crate::import::{
    Audience, Diagnostic, FileStamp, ImportOptions, Importer, Progress, Source, TextureSize,
    distinct_names,
};
use crate::job::{Cancellation, Job, JobRunner};
use crate::view::{Stage, build_stand_ins};

pub struct Loaded {
    pub stage: Stage,
    pub warnings: Vec<Diagnostic>,
}

pub type LoadResult = Result<Loaded, Diagnostic>;

/// How files are read, and what is read with them.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    pub options: ImportOptions,
    /// The files of `--together`.
    pub together: Vec<Source>,
    /// What every model is compared with.
    pub reference: Option<Source>,
}

impl Loader {
    /// Loads the file that `read` reads.
    pub fn load(
        &self,
        cancellation: &Cancellation,
        read: impl FnOnce(&mut Importer) -> Result<Asset, Diagnostic>,
    ) -> LoadResult {
        self.load_stage(cancellation, |importer| {
            let asset = read(importer)?;
            if self.reference.is_none() || asset.kind != AssetKind::Model {
                return Ok(Stage::new(asset));
            }
            let source = match &asset.location {
                Some(location) => Source::at(location)?,
                None => Source::disk(&asset.title),
            };
            self.assemble(vec![(source, asset)], importer)
        })
    }

    pub fn load_together(&self, cancellation: &Cancellation) -> LoadResult {
        self.load_stage(cancellation, |importer| {
            self.assemble(importer.load_each(&self.together)?, importer)
        })
    }

    fn load_stage(
        &self,
        cancellation: &Cancellation,
        read: impl FnOnce(&mut Importer) -> Result<Stage, Diagnostic>,
    ) -> LoadResult {
        let mut importer = Importer::default();
        importer.options = self.options;
        let tell = |diagnostic| self.options.audience.tell(diagnostic);
        let mut stage = read(&mut importer).map_err(tell)?;
        // Textures go unread where nothing is drawn, and then no map is needed either.
        if stage.has_reference() && self.options.textures != TextureSize::Unread {
            stage = stage
                .with_distances(cancellation)
                .map_err(|_| Diagnostic::new("--against", "cancelled"))?;
        }
        Ok(Loaded { stage, warnings: importer.warnings.into_iter().map(tell).collect() })
    }

    fn assemble(
        &self,
        mut files: Vec<(Source, Asset)>,
        importer: &mut Importer,
    ) -> Result<Stage, Diagnostic> {
        if let Some(reference) = &self.reference {
            let has_geometry =
                |asset: &Asset| asset.objects.iter().any(|it| it.content.geometry().is_some());
            if !files.iter().any(|(_, asset)| has_geometry(asset)) {
                return Err(files[0].0.diagnostic("it has no surface or points to compare"));
            }
            let asset = importer.load(reference)?;
            if !has_geometry(&asset) {
                return Err(reference.diagnostic("a reference must be a mesh or a cloud"));
            }
            files.push((reference.clone(), asset));
        }
        let shown_path = |source: &Source| match self.options.audience {
            Audience::Owner => source.path().to_owned(),
            Audience::Guest => source.path().file_name().unwrap_or_default().into(),
        };
        let paths: Vec<_> = files.iter().map(|(source, _)| shown_path(source)).collect();
        let names = distinct_names(&paths.iter().map(|path| path.as_path()).collect::<Vec<_>>());
        let mut taken = FxHashSet::default();
        let named = files.into_iter().zip(names).enumerate().map(|(index, ((_, asset), name))| {
            let title =
                if taken.insert(name.clone()) { name } else { format!("{name} ({})", index + 1) };
            Asset { title, ..asset }
        });
        let mut assets: Vec<Asset> = named.collect();
        let reference = assets.pop_if(|_| self.reference.is_some());
        Ok(Stage::together(assets, reference))
    }
}

/// A load on another thread.
pub struct PendingLoad {
    progress: Arc<Progress>,
    job: Job<LoadResult>,
}

impl PendingLoad {
    pub fn start(
        jobs: &JobRunner,
        load: impl FnOnce(&Cancellation) -> LoadResult + Send + 'static,
    ) -> Self {
        let progress = Arc::new(Progress::with_previews());
        let tracker = Arc::clone(&progress);
        let job = jobs.spawn(move |cancellation| {
            tracker
                .track(cancellation, || load(cancellation))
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
