//! `cyclorama render`: a picture or a recording, to a file or to standard output.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use ratatui::layout::Size;

use super::arguments::{OutputFlags, OutputFormat, ViewFlags};
use super::destination::Destination;
use super::open;
use super::output::write;
use super::render_plan::Plan;
use super::values::Background;
use crate::asset::Location;
use crate::color::ColorDepth;
use crate::import::{Progress, TextureSize};
use crate::job::{Cancellation, JobRunner};
use crate::output::export::{self, Cast, Effort};
use crate::output::{Frame, Painter, Preferences, Quality, Style};
use crate::presentation::Presentation;
use crate::render::Renderer;
use crate::view::{MotionInput, SceneView, Turntable};

pub fn render(paths: &[PathBuf], flags: &ViewFlags, output: &OutputFlags) -> Result<()> {
    let Plan { file, format, display, viewport, figure, graphics } = Plan::new(flags, output)?;
    let destination = file.map(Destination::new).transpose()?;

    let progress = Arc::<Progress>::default();
    let textures = if flags.camera.is_placed() || flags.parts.hides_any() {
        TextureSize::default()
    } else {
        TextureSize::for_picture(figure.size().max_element())
    };
    let stage =
        progress.track(&Cancellation::default(), || open::load(paths, flags, textures))?.stage;
    let startup = flags.startup(Size::new(viewport.cols, viewport.rows), viewport.cell_aspect);
    let mut scene = startup.present(stage, &JobRunner::default());
    let mut preferences = flags.preferences(display);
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
    let style = preferences.style(&scene.view);
    let image = |scene: &Presentation| {
        scene.paint_figure(&mut Renderer::default(), figure, &style, Quality::Still)
    };
    let content = |out: &mut dyn Write| match format {
        OutputFormat::Ansi if let (Some((graphics, cells)), Some(_)) = (graphics, style.pixels) => {
            out.write_all(&graphics.print(&image(&scene), cells)?)
        }
        OutputFormat::Png if flags.background == Some(Background::Transparent) => {
            let pixels = scene.draw(&style, Quality::Still, |list, cards| {
                figure.paint_transparent(list, cards, &style)
            });
            export::png(&pixels, figure.size().x as usize, Effort::Small, out)
        }
        OutputFormat::Text => {
            out.write_all(export::text(still(&scene, painter, &preferences)).as_bytes())
        }
        OutputFormat::Ansi => out.write_all(&export::ansi(still(&scene, painter, &preferences))),
        OutputFormat::Svg => {
            export::svg(still(&scene, painter, &preferences), scene.view.state.viewport, out)
        }
        OutputFormat::Png => {
            export::png(&image(&scene).pixels, figure.size().x as usize, Effort::Small, out)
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
    scene.paint(
        painter,
        &Style { pixels: None, ..preferences.style(&scene.view) },
        Quality::Still,
        &mut |_| (),
    )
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
