//! From the paths on the command line to a loaded scene.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ratatui::layout::Size;

use super::arguments::{ViewFlags, refuse};
use super::output::report;
use crate::app::explorer::{Explorer, Startup};
use crate::app::layout::{Layout, Panes};
use crate::app::loading::{LoadResult, Loaded, Loader, PendingLoad};
use crate::app::watch::Follower;
use crate::import::{Diagnostic, ImportOptions, Importer, Source, TextureSize, folder};
use crate::job::{Cancellation, JobRunner};
use crate::terminal::Capabilities;
use crate::text::printable;

/// Standard input is limited to this many bytes, since it has to be held in memory.
const MAX_STDIN_BYTES: u64 = 4 << 30;

/// A load that ends within this time needs no progress shown, and fails without taking the terminal.
const QUICK_LOAD: Duration = Duration::from_millis(150);

/// Makes an explorer that may still be loading its scene. `terminal` is the size of the whole screen.
pub fn explorer(
    paths: &[PathBuf],
    follows: bool,
    flags: &ViewFlags,
    terminal: Size,
    capabilities: Capabilities,
    jobs: JobRunner,
) -> Result<Explorer> {
    if flags.camera.view.len() > 1 {
        refuse("several views make a sheet, which only render writes");
    }
    let loader = loader(paths, flags, TextureSize::default())?;
    let title = paths.first().and_then(|path| path.file_name()).unwrap_or_default();
    let picture = Layout::new(terminal, Panes::default()).picture.as_size();
    let mut explorer = Explorer::new(
        printable(&title.to_string_lossy()),
        Startup { loader: loader.clone(), ..flags.startup(picture, capabilities.cell_aspect) },
        flags.preferences(capabilities.display),
        jobs.clone(),
    );
    explorer.is_quiet = flags.is_quiet();
    if let Some(waker) = jobs.waker().filter(|_| follows) {
        let [folder] = paths else { refuse("--follow takes one folder") };
        ensure!(
            folder.is_dir(),
            "{}: --follow needs a folder",
            printable(&folder.to_string_lossy())
        );
        explorer.follower = Some(Follower::start(folder.clone(), waker.clone()));
        return Ok(explorer);
    }
    let load = PendingLoad::start(&jobs, first_load(paths, flags, loader)?);
    let result = load.wait(QUICK_LOAD);
    explorer.loading = Some(load);
    if let Some(result) = result {
        explorer.finish_load(Ok(result?));
    }
    Ok(explorer)
}

/// Loads at once, and reports the warnings.
pub fn load(paths: &[PathBuf], flags: &ViewFlags, loader: Loader) -> Result<Loaded> {
    let loaded = first_load(paths, flags, loader)?(&Cancellation::default())?;
    report_warnings(&loaded.warnings, flags);
    Ok(loaded)
}

pub fn report_warnings(warnings: &[Diagnostic], flags: &ViewFlags) {
    if !flags.is_quiet() {
        for warning in warnings {
            report("warning: ", warning);
        }
    }
}

pub fn loader(paths: &[PathBuf], flags: &ViewFlags, textures: TextureSize) -> Result<Loader> {
    if flags.together && paths.is_empty() {
        refuse("--together needs files or a folder");
    }
    if flags.against.as_ref().is_some_and(|path| path == "-")
        && paths.iter().any(|path| path == "-")
    {
        refuse("standard input can be only one of the files");
    }
    let together =
        paths.iter().filter(|_| flags.together).map(|path| source(path)).collect::<Result<_>>()?;
    let reference = flags.against.as_deref().map(source).transpose()?;
    Ok(Loader {
        options: ImportOptions { textures, ..flags.import_options() },
        together,
        reference,
    })
}

/// Returns the work of loading. Standard input is read at once, since what feeds it may need the terminal.
fn first_load(
    paths: &[PathBuf],
    flags: &ViewFlags,
    loader: Loader,
) -> Result<impl FnOnce(&Cancellation) -> LoadResult + Send + use<>> {
    let single =
        if let ([path], false) = (paths, flags.together) { Some(source(path)?) } else { None };
    let paths = paths.to_vec();
    let read = move |importer: &mut Importer| match single {
        Some(source) => importer.load(&source),
        None if paths.is_empty() => Ok(folder::built_in_gallery()),
        None => folder::gallery_of_paths(&paths),
    };

    let (parts, coloring) = (flags.parts.clone(), flags.coloring.clone());
    Ok(move |cancellation: &Cancellation| {
        let loaded = if loader.together.is_empty() {
            loader.load(cancellation, read)
        } else {
            loader.load_together(cancellation)
        }?;
        if loader.reference.is_some()
            && !loaded.stage.has_reference()
            && loaded.stage.main().carousel.is_none()
        {
            return Err(Diagnostic::new(
                &loaded.stage.main().title,
                "only a mesh or a cloud can be compared",
            ));
        }
        parts.check(&loaded.stage)?;
        coloring.check(&loaded.stage)?;
        Ok(loaded)
    })
}

fn source(path: &Path) -> Result<Source> {
    if path != "-" {
        return Ok(Source::find(path));
    }
    let mut bytes = Vec::new();
    io::stdin().take(MAX_STDIN_BYTES).read_to_end(&mut bytes).context("stdin")?;
    ensure!(
        (bytes.len() as u64) < MAX_STDIN_BYTES,
        "stdin: larger than the limit of {} GiB",
        MAX_STDIN_BYTES >> 30
    );
    Ok(Source::memory("stdin", bytes))
}
