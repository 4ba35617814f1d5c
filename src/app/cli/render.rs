//! `cyclorama render`: a picture or a recording, to a file or to standard output.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::error::ErrorKind;
use ratatui::layout::Size;

use super::arguments::{OutputFlags, OutputFormat, ViewFlags};
use super::destination::Destination;
use super::open;
use super::output::write;
use crate::app::event_loop::EventLoop;
use crate::asset::Location;
use crate::color::ColorDepth;
use crate::import::{Progress, TextureSize};
use crate::job::{Cancellation, JobRunner};
use crate::output::export::{self, Cast};
use crate::output::{Frame, Painter, Preferences, Quality};
use crate::presentation::Presentation;
use crate::render::Overlay;
use crate::terminal::Capabilities;
use crate::view::{MotionInput, SceneView, Turntable};

pub fn render(paths: &[PathBuf], flags: &ViewFlags, output: &OutputFlags) -> Result<()> {
    let file = output.file.as_deref().filter(|&file| file != "-");
    let is_terminal = file.is_none() && io::stdout().is_terminal();
    let format = output.format.unwrap_or_else(|| default_format(file, is_terminal));
    if output.frames.is_some() && format != OutputFormat::Cast {
        let cause = "--frames is the length of a cast; add --format cast or -o FILE.cast\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, cause).exit();
    }
    let is_text = matches!(format, OutputFormat::Text | OutputFormat::Ansi | OutputFormat::Strip);
    let size = output.size.unwrap_or_else(|| default_size(is_terminal));
    let capabilities =
        if is_terminal && is_text { Capabilities::of_terminal() } else { Capabilities::of_file() };
    ensure!(
        format != OutputFormat::Png || !is_terminal,
        "a PNG cannot be shown in a terminal; write it with -o FILE"
    );
    ensure!(is_text || size.width > 0 && size.height > 0, "a picture needs at least one cell");

    let destination = file.map(Destination::new).transpose()?;

    let progress = Arc::<Progress>::default();
    let textures = if flags.camera.is_placed() || flags.parts.hides_any() {
        TextureSize::default()
    } else {
        TextureSize::for_picture(size.width, size.height)
    };
    let stage =
        progress.track(&Cancellation::default(), || open::load(paths, flags, textures))?.stage;
    let mut scene =
        flags.startup(size, capabilities.cell_aspect).present(stage, &JobRunner::default());
    let mut preferences = flags.preferences(capabilities.display);
    if format == OutputFormat::Text {
        if scene.view.asset().start.glyphs.is_some_and(|glyphs| !glyphs.is_ascii()) {
            preferences.glyphs.get_or_insert(Preferences::plain_glyphs(&scene.view));
        }
        preferences.colors = Some(ColorDepth::None);
    }
    if format == OutputFormat::Cast && !has_own_motion(&scene.view) && !flags.spin {
        scene.view.start_spinning();
    }
    scene.advance(MotionInput::default(), output.time.unwrap_or(0.0));
    progress.track(&Cancellation::default(), || {
        scene.update_thumbnails(&preferences, &JobRunner::default())
    });
    if let Some(destination) = &destination {
        let read = progress.files();
        let read = read.iter().map(|file| file.path.as_path());
        destination.check_is_none_of(read.chain(files_on_cards(&scene)))?;
        if paths.iter().any(|path| path == "-") {
            destination.check_is_not_stdin()?;
        }
    }

    let photo = scene.view.asset().environment.photo.clone();
    ensure!(
        format != OutputFormat::Strip || photo.is_some(),
        "--format strip makes art from a photo, and this is none"
    );

    let painter = &mut Painter::default();
    let content = |out: &mut dyn Write| match format {
        OutputFormat::Text => {
            out.write_all(export::text(still(&scene, painter, &preferences)).as_bytes())
        }
        OutputFormat::Ansi => out.write_all(&export::ansi(still(&scene, painter, &preferences))),
        OutputFormat::Svg => {
            export::svg(still(&scene, painter, &preferences), scene.view.state.viewport, out)
        }
        OutputFormat::Png => {
            let style = preferences.style(&scene.view);
            let image = scene.paint_figure(
                &mut Default::default(),
                crate::output::Figure::of_cells(scene.view.state.viewport),
                &style,
                Quality::Still,
            );
            export::png(&image.pixels, image.width, export::Effort::Small, out)
        }
        OutputFormat::Strip => {
            let photo = photo.as_ref().expect("a strip without a photo has been refused");
            out.write_all(export::strip(photo, output.size).as_bytes())
        }
        OutputFormat::Cast => {
            record(scene, &preferences, output.frames.unwrap_or(OutputFlags::DEFAULT_FRAMES), out)
        }
    };
    match destination {
        Some(destination) => destination.write(content),
        None => write(content),
    }
}

/// Lists the files of a gallery, including those whose cards are out of view.
fn files_on_cards(scene: &Presentation) -> impl Iterator<Item = &Path> {
    let items = scene.view.asset().carousel.iter().flat_map(|carousel| carousel.items());
    items.filter_map(|item| match &item.preview {
        Some(Location::Disk(path)) => Some(path.as_path()),
        _ => None,
    })
}

fn still<'a>(
    scene: &Presentation,
    painter: &'a mut Painter,
    preferences: &Preferences,
) -> &'a Frame {
    scene.paint(painter, &preferences.style(&scene.view), Quality::Still, &mut |_| ())
}

/// A scene's own motion runs at its own pace. A turntable stops one step short of a whole turn,
/// so that it loops.
fn record(
    mut scene: Presentation,
    preferences: &Preferences,
    frames: u32,
    out: &mut dyn Write,
) -> io::Result<()> {
    let step = if has_own_motion(&scene.view) {
        1.0 / Cast::FRAMES_A_SECOND as f32
    } else {
        Turntable::PERIOD / frames as f32
    };
    let mut painter = Painter::default();
    let mut cast = Cast::start(scene.view.state.viewport, frames, out)?;
    for _ in 0..frames {
        cast.record(still(&scene, &mut painter, preferences))?;
        scene.advance(MotionInput::default(), step);
    }
    Ok(())
}

fn has_own_motion(view: &SceneView) -> bool {
    view.evaluator.is_animated() || !view.asset().rigs.is_empty()
}

fn default_format(file: Option<&Path>, is_terminal: bool) -> OutputFormat {
    match file.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => OutputFormat::Png,
        Some("svg") => OutputFormat::Svg,
        Some("cast") => OutputFormat::Cast,
        Some("ans" | "ansi") => OutputFormat::Ansi,
        _ if is_terminal => OutputFormat::Ansi,
        _ => OutputFormat::Text,
    }
}

fn default_size(is_terminal: bool) -> Size {
    let variable = |name| env::var(name).ok();
    if let Some(cols) = variable("FZF_PREVIEW_COLUMNS")
        && let Some(rows) = variable("FZF_PREVIEW_LINES")
        && let Ok(size) = super::values::size(&format!("{cols}x{rows}"))
    {
        return size;
    }
    if is_terminal { EventLoop::size() } else { Size::new(80, 24) }
}
