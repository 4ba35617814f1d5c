//! `cyclorama render`: a picture or a recording, to a file or to standard output.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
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
use crate::output::{Figure, Image, Painter, Preferences, Quality, Sheet, Style};
use crate::presentation::Presentation;
use crate::render::{Overlay, Renderer};
use crate::view::{DrawList, MotionInput, SceneView, Turntable};

/// Without `--frames`, a GIF holds at most a minute of an animation.
const MAX_USUAL_FRAMES: u32 = 1200;

pub fn render(paths: &[PathBuf], flags: &ViewFlags, output: &OutputFlags) -> Result<()> {
    let Plan { file, format, display, viewport, figure, graphics } = Plan::new(flags, output)?;
    let destination = file.map(Destination::new).transpose()?;

    let progress = Arc::<Progress>::default();
    let textures = if flags.camera.is_placed() || flags.parts.hides_any() {
        TextureSize::default()
    } else {
        TextureSize::for_picture(figure.size().max_element())
    };
    let never = &Cancellation::default();
    let loader = open::loader(paths, flags, textures)?;
    let mut stage = progress.track(never, || open::load(paths, flags, loader))?.stage;
    if stage.lacks_thickness_for(&flags.coloring.coloring()) {
        stage = stage.with_thickness(never).expect("nothing cancels it");
    }
    let startup = flags.startup(Size::new(viewport.cols, viewport.rows), viewport.cell_aspect);
    let mut scene = startup.present(stage, &JobRunner::default());
    let mut preferences = flags.preferences(display);
    if format == OutputFormat::Text {
        if scene.view.asset().start.glyphs.is_some_and(|glyphs| !glyphs.is_ascii()) {
            preferences.glyphs.get_or_insert(Preferences::plain_glyphs(&scene.view));
        }
        preferences.colors = Some(ColorDepth::None);
    }
    if matches!(format, OutputFormat::Cast | OutputFormat::Gif)
        && !has_own_motion(&scene.view)
        && !flags.spin
    {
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
        if paths.iter().chain(&flags.against).any(|path| path == "-") {
            destination.check_is_not_stdin()?;
        }
    }

    let photo = scene.view.asset().environment.photo.clone();
    ensure!(
        format != OutputFormat::Strip || photo.is_some(),
        "--format strip makes art from a photo, and this is none"
    );

    let style = preferences.style(&scene.view);
    let characters = Style { pixels: None, ..style };
    let sheet = match &flags.camera.view[..] {
        [] | [_] => None,
        sides => {
            ensure!(
                scene.view.stage().is_model(),
                "several views make a sheet of a model, and this is none"
            );
            Some(
                Sheet::new(&mut scene.view, sides, &style)
                    .context("the picture is too small for that many views")?,
            )
        }
    };
    let frame = |scene: &Presentation| match &sheet {
        Some(sheet) => sheet.frame(&characters),
        None => {
            scene.paint(&mut Painter::default(), &characters, Quality::Still, &mut |_| ()).clone()
        }
    };
    let opaque = |figure: Figure, list: &DrawList, overlay: Option<&dyn Overlay>| {
        figure.paint(&mut Renderer::default(), list, overlay, &style, Quality::Still).pixels
    };
    let transparent = |figure: Figure, list: &DrawList, overlay: Option<&dyn Overlay>| {
        figure.paint_transparent(list, overlay, &style)
    };
    let [width, height] = figure.size().as_usizevec2().to_array();
    let content = |out: &mut dyn Write| match format {
        OutputFormat::Ansi if let (Some((graphics, cells)), Some(_)) = (graphics, style.pixels) => {
            let pixels = pixels(&scene, sheet.as_ref(), figure, &style, opaque);
            out.write_all(&graphics.print(&Image { width, height, pixels }, cells)?)
        }
        OutputFormat::Png if flags.background == Some(Background::Transparent) => export::png(
            &pixels(&scene, sheet.as_ref(), figure, &style, transparent),
            width,
            Effort::Small,
            out,
        ),
        OutputFormat::Png => export::png(
            &pixels(&scene, sheet.as_ref(), figure, &style, opaque),
            width,
            Effort::Small,
            out,
        ),
        OutputFormat::Text => out.write_all(export::text(&frame(&scene)).as_bytes()),
        OutputFormat::Ansi => out.write_all(&export::ansi(&frame(&scene))),
        OutputFormat::Svg => export::svg(&frame(&scene), startup.state.viewport, out),
        OutputFormat::Gif => {
            // An animation that is played once loops without a jump.
            let period =
                (scene.view.asset().period() * Cast::FRAMES_A_SECOND as f32).round() as u32;
            let frames = output.frames.unwrap_or(if period > 0 {
                period.min(MAX_USUAL_FRAMES)
            } else {
                OutputFlags::DEFAULT_FRAMES
            });
            let (step, mut renderer) = (time_step(&scene.view, frames), Renderer::default());
            let paint = |_| {
                let image = scene.paint_figure(&mut renderer, figure, &style, Quality::Still);
                scene.advance(MotionInput::default(), step);
                image
            };
            export::gif((0..frames).map(paint), out)
        }
        OutputFormat::Strip => {
            let photo = photo.as_ref().expect("a strip without a photo has been refused");
            out.write_all(export::strip(photo, output.size).as_bytes())
        }
        OutputFormat::Cast => {
            record(scene, &characters, output.frames.unwrap_or(OutputFlags::DEFAULT_FRAMES), out)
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

fn pixels<P: Copy>(
    scene: &Presentation,
    sheet: Option<&Sheet>,
    figure: Figure,
    style: &Style,
    paint: impl Fn(Figure, &DrawList, Option<&dyn Overlay>) -> Vec<P>,
) -> Vec<P> {
    match sheet {
        Some(sheet) => sheet.pixels(figure, paint),
        None => scene.draw(style, Quality::Still, |list, cards| paint(figure, list, cards)),
    }
}

/// Returns the seconds between frames. A model without a motion of its own turns once in all.
fn time_step(view: &SceneView, frames: u32) -> f32 {
    if has_own_motion(view) {
        1.0 / Cast::FRAMES_A_SECOND as f32
    } else {
        Turntable::PERIOD / frames as f32
    }
}

/// A scene's own motion runs at its own pace. A turntable stops one step short of a whole turn,
/// so that it loops.
fn record(
    mut scene: Presentation,
    style: &Style,
    frames: u32,
    out: &mut dyn Write,
) -> io::Result<()> {
    let step = time_step(&scene.view, frames);
    let mut painter = Painter::default();
    let mut cast = Cast::start(scene.view.state.viewport, frames, out)?;
    for _ in 0..frames {
        cast.record(scene.paint(&mut painter, style, Quality::Still, &mut |_| ()))?;
        scene.advance(MotionInput::default(), step);
    }
    Ok(())
}

fn has_own_motion(view: &SceneView) -> bool {
    view.evaluator.is_animated() || !view.asset().rigs.is_empty()
}
