//! From the paths on the command line to a place to be.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ratatui::layout::Size;

use super::arguments::Showing;
use crate::camera::Viewport;
use crate::explorer::{Explorer, Panes, Place};
use crate::load::{Loader, Problem, Source, gallery};
use crate::scene::Scene;
use crate::terminal::Capabilities;
use crate::ui::Layout;

/// Standard input has to be held in memory.
const LONGEST_INPUT: u64 = 4 << 30;

/// `terminal` is the size of the whole screen.
pub fn explorer(
    paths: &[PathBuf],
    showing: &Showing,
    terminal: Size,
    capabilities: Capabilities,
) -> Result<Explorer> {
    let (scene, warnings) = load(paths, showing)?;
    let picture = Layout::new(terminal, Panes::default()).picture.as_size();
    let mut explorer = Explorer::new(
        place(scene, showing, picture, capabilities),
        showing.look(capabilities.medium),
    );
    explorer.trail.adjustments = showing.adjustments();
    explorer.warn(&warnings);
    Ok(explorer)
}

pub fn load(paths: &[PathBuf], showing: &Showing) -> Result<(Scene, Vec<Problem>)> {
    let mut loader = Loader::default();
    loader.encoding = showing.adjustments().encoding;
    let mut scene = match paths {
        [] => gallery::of_built_in_scenes(),
        [path] => loader.load(&source(path)?)?,
        _ => gallery::of_paths(paths)?,
    };
    scene.adjust(showing.adjustments());
    if showing.quiet {
        loader.warnings.clear();
    }
    loader.warnings.iter().for_each(|warning| super::report("warning: ", warning));
    Ok((scene, loader.warnings))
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
