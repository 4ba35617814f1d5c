//! From the paths on the command line to a place to be.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ratatui::layout::Size;

use super::arguments::Showing;
use crate::app::explorer::{Entrance, Explorer, Loaded, Opening, Panes};
use crate::app::panes::Layout;
use crate::asset::Asset;
use crate::camera::Viewport;
use crate::import::{Diagnostic, Importer, Source, folder};
use crate::job::JobRunner;
use crate::place::Place;
use crate::terminal::Capabilities;
use crate::text::printable;

/// Standard input has to be held in memory.
const LONGEST_INPUT: u64 = 4 << 30;

/// A load that ends within this time needs no progress shown, and fails without taking the terminal.
const MOMENT: Duration = Duration::from_millis(150);

/// An explorer that may still be opening its scene. `terminal` is the size of the whole screen.
pub fn explorer(
    paths: &[PathBuf],
    showing: &Showing,
    terminal: Size,
    capabilities: Capabilities,
    jobs: JobRunner,
) -> Result<Explorer> {
    let entrance =
        Entrance { overrides: showing.camera.overrides(), spins: showing.spin, is_first: true };
    let opening = Opening::start(entrance, &jobs, loading(paths, showing)?);

    let picture = Layout::new(terminal, Panes::default()).picture.as_size();
    let title = paths.first().and_then(|path| path.file_name()).unwrap_or_default();
    let nowhere = Asset { title: printable(&title.to_string_lossy()), ..Asset::default() };
    let mut explorer = Explorer::new(
        place(nowhere, showing, picture, capabilities),
        showing.look(capabilities.display),
    );
    (explorer.jobs, explorer.trail.adjustments) = (jobs, showing.adjustments());
    explorer.is_quiet = showing.quiet;
    match opening.take(MOMENT) {
        Some(result) => explorer.arrive(&opening, Ok(result?)),
        None => explorer.trail.opening = Some(opening),
    }
    Ok(explorer)
}

/// Reports the warnings.
pub fn load(paths: &[PathBuf], showing: &Showing) -> Result<(Asset, Vec<Diagnostic>)> {
    let Loaded { scene, warnings } = loading(paths, showing)?()?;
    report_warnings(&warnings, showing);
    Ok((scene, warnings))
}

pub fn report_warnings(warnings: &[Diagnostic], showing: &Showing) {
    if !showing.quiet {
        warnings.iter().for_each(|warning| super::report("warning: ", warning));
    }
}

/// Reads standard input at once, since what feeds it may need the terminal; the rest is left to do.
fn loading(
    paths: &[PathBuf],
    showing: &Showing,
) -> Result<impl FnOnce() -> Result<Loaded, Diagnostic> + Send + use<>> {
    let single = if let [path] = paths { Some(source(path)?) } else { None };
    let (paths, adjustments) = (paths.to_vec(), showing.adjustments());
    let parts = showing.parts.clone();
    let read = move |importer: &mut Importer| {
        let mut scene = match single {
            Some(source) => importer.load(&source)?,
            None if paths.is_empty() => folder::built_in_gallery(),
            None => folder::gallery_of_paths(&paths)?,
        };
        parts.apply(&mut scene)?;
        Ok(scene)
    };
    Ok(move || Loaded::adjusted(adjustments, read))
}

pub fn place(scene: Asset, showing: &Showing, size: Size, capabilities: Capabilities) -> Place {
    let cell_aspect = showing.cell_aspect.unwrap_or(capabilities.cell_aspect);
    let viewport = Viewport { cell_aspect, ..Viewport::new(size.width, size.height) };
    let mut place = Place::new(scene, showing.camera.overrides(), viewport);
    if showing.spin {
        place.start_spinning();
    }
    place
}

fn source(path: &Path) -> Result<Source> {
    if path != "-" {
        return Ok(Source::find(path));
    }
    let mut bytes = Vec::new();
    io::stdin().take(LONGEST_INPUT).read_to_end(&mut bytes).context("stdin")?;
    ensure!(
        (bytes.len() as u64) < LONGEST_INPUT,
        "stdin: larger than the limit of {} GiB",
        LONGEST_INPUT >> 30
    );
    Ok(Source::memory("stdin", bytes))
}
