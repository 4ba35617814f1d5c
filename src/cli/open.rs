//! From the paths on the command line to a place to be.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ratatui::layout::Size;

use super::arguments::Showing;
use crate::camera::Viewport;
use crate::explorer::{Entrance, Explorer, Loaded, Opening, Panes};
use crate::load::{Loader, Problem, Source, gallery};
use crate::place::{Errands, Place};
use crate::scene::Scene;
use crate::terminal::Capabilities;
use crate::text::printable;
use crate::ui::Layout;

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
    errands: Errands,
) -> Result<Explorer> {
    let entrance =
        Entrance { viewpoint: showing.camera.viewpoint(), spins: showing.spin, is_first: true };
    let opening = Opening::start(entrance, &errands, loading(paths, showing)?);

    let picture = Layout::new(terminal, Panes::default()).picture.as_size();
    let title = paths.first().and_then(|path| path.file_name()).unwrap_or_default();
    let nowhere = Scene { title: printable(&title.to_string_lossy()), ..Scene::default() };
    let mut explorer = Explorer::new(
        place(nowhere, showing, picture, capabilities),
        showing.look(capabilities.medium),
    );
    (explorer.errands, explorer.trail.adjustments) = (errands, showing.adjustments());
    explorer.is_quiet = showing.quiet;
    match opening.take(MOMENT) {
        Some(result) => explorer.arrive(&opening, Ok(result?)),
        None => explorer.trail.opening = Some(opening),
    }
    Ok(explorer)
}

/// Reports the warnings.
pub fn load(paths: &[PathBuf], showing: &Showing) -> Result<(Scene, Vec<Problem>)> {
    let Loaded { scene, warnings } = loading(paths, showing)?()?;
    report_warnings(&warnings, showing);
    Ok((scene, warnings))
}

pub fn report_warnings(warnings: &[Problem], showing: &Showing) {
    if !showing.quiet {
        warnings.iter().for_each(|warning| super::report("warning: ", warning));
    }
}

/// Reads standard input at once, since what feeds it may need the terminal; the rest is left to do.
fn loading(
    paths: &[PathBuf],
    showing: &Showing,
) -> Result<impl FnOnce() -> Result<Loaded, Problem> + Send + use<>> {
    let single = if let [path] = paths { Some(source(path)?) } else { None };
    let (paths, adjustments) = (paths.to_vec(), showing.adjustments());
    let parts = showing.parts.clone();
    let read = move |loader: &mut Loader| {
        let mut scene = match single {
            Some(source) => loader.load(&source)?,
            None if paths.is_empty() => gallery::of_built_in_scenes(),
            None => gallery::of_paths(&paths)?,
        };
        parts.apply(&mut scene)?;
        Ok(scene)
    };
    Ok(move || Loaded::adjusted(adjustments, read))
}

pub fn place(scene: Scene, showing: &Showing, size: Size, capabilities: Capabilities) -> Place {
    let cell_aspect = showing.cell_aspect.unwrap_or(capabilities.cell_aspect);
    let viewport = Viewport { cell_aspect, ..Viewport::new(size.width, size.height) };
    let mut place = Place::new(scene, showing.camera.viewpoint(), viewport);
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
    Ok(Source::Memory { name: "stdin".into(), bytes: bytes.into() })
}
