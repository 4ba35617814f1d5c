//! `cyclorama render`: a picture or a recording, to a file or to standard output.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::error::ErrorKind;
use ratatui::layout::Size;

use super::arguments::{Format, Output, Showing};
use super::open;
use super::output::write;
use crate::analysis::Inspection;
use crate::app::event_loop::Session;
use crate::asset::GlyphSet;
use crate::color::ColorDepth;
use crate::job::JobRunner;
use crate::output::export::{self, Cast};
use crate::output::{Painter, Preferences, Quality};
use crate::place::Place;
use crate::terminal::Capabilities;
use crate::text::printable;
use crate::view::{MotionInput, Turntable};

pub fn render(paths: &[PathBuf], showing: &Showing, output: &Output) -> Result<()> {
    let file = output.file.as_deref().filter(|&file| file != "-");
    if let Some(existing) = file.and_then(|file| file.canonicalize().ok()) {
        let is_input = paths.iter().any(|path| path.canonicalize().is_ok_and(|it| it == existing));
        let name = printable(&existing.to_string_lossy());
        ensure!(!is_input, "{name}: the picture would overwrite the file that it shows");
    }
    let is_terminal = file.is_none() && io::stdout().is_terminal();
    let format = output.format.map_or_else(|| usual_format(file, is_terminal), Ok)?;
    if output.frames.is_some() && format != Format::Cast {
        let cause = "--frames is the length of a cast; add --format cast or -o FILE.cast\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, cause).exit();
    }
    let is_text = matches!(format, Format::Text | Format::Ansi);
    let size = output.size.unwrap_or_else(|| usual_size(is_terminal));
    let capabilities =
        if is_terminal && is_text { Capabilities::of_terminal() } else { Capabilities::of_file() };
    ensure!(
        format != Format::Png || !is_terminal,
        "a PNG cannot be shown in a terminal; write it with -o FILE"
    );
    ensure!(is_text || size.width > 0 && size.height > 0, "a picture needs at least one cell");

    let mut place = open::place(open::load(paths, showing)?.0, showing, size, capabilities);
    let mut look = showing.look(capabilities.display);
    if format == Format::Text {
        (look.glyphs, look.colors) =
            (look.glyphs.or(Some(GlyphSet::Ascii)), Some(ColorDepth::None));
    }
    if format == Format::Cast && !has_own_motion(&place) && !showing.spin {
        place.start_spinning();
    }
    advance(&mut place, &look, output.time.unwrap_or(0.0));

    let (style, mut painter) = (look.style(&place.scene), Painter::default());
    write(file, |out| {
        let list = place.list();
        let mut frame = || painter.paint(&list, &style, Quality::Still).clone();
        match format {
            Format::Text => out.write_all(export::text(&frame()).as_bytes()),
            Format::Ansi => out.write_all(&export::ansi(&frame())),
            Format::Svg => export::svg(&frame(), place.viewport, out),
            Format::Png => out.write_all(&export::png(&list, &style).map_err(io::Error::other)?),
            Format::Cast => {
                record(place, &look, output.frames.unwrap_or(Output::USUAL_FRAMES), out)
            }
        }
    })
}

/// A scene's own motion runs at its own pace. A turntable stops one step short of a whole turn,
/// so that it loops.
fn record(
    mut place: Place,
    look: &Preferences,
    frames: u32,
    out: &mut dyn Write,
) -> io::Result<()> {
    let step = if has_own_motion(&place) {
        1.0 / Cast::FRAMES_A_SECOND as f32
    } else {
        Turntable::PERIOD / frames as f32
    };
    let (style, mut painter) = (look.style(&place.scene), Painter::default());
    let mut cast = Cast::start(place.viewport, frames, out)?;
    for _ in 0..frames {
        cast.record(painter.paint(&place.list(), &style, Quality::Still))?;
        advance(&mut place, look, step);
    }
    Ok(())
}

fn has_own_motion(place: &Place) -> bool {
    place.scene.is_animated() || !place.scene.rigs.is_empty()
}

fn advance(place: &mut Place, look: &Preferences, seconds: f32) {
    place.advance(MotionInput::default(), seconds);
    let time = place.time();
    place.scene.renew_cut(time);
    if look.shows_flaws() && (place.scene.flaws.is_none() || place.scene.is_animated()) {
        place.scene.flaws = Some(Inspection::of(&place.scene, time).flaws);
    }
    place.tend_gallery(look, &JobRunner::Inline, 0.0);
}

fn usual_format(file: Option<&Path>, is_terminal: bool) -> Result<Format> {
    Ok(match file.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Format::Png,
        Some("svg") => Format::Svg,
        Some("cast") => Format::Cast,
        Some("ans" | "ansi") => Format::Ansi,
        Some(other @ ("jpg" | "jpeg" | "gif" | "webp" | "bmp" | "pdf")) => {
            bail!("cannot write .{other} files; see --format for what can be written")
        }
        _ if is_terminal => Format::Ansi,
        _ => Format::Text,
    })
}

fn usual_size(is_terminal: bool) -> Size {
    let variable = |name| env::var(name).ok();
    let preview = variable("FZF_PREVIEW_COLUMNS").zip(variable("FZF_PREVIEW_LINES"));
    let preview =
        preview.and_then(|(cols, rows)| super::values::size(&format!("{cols}x{rows}")).ok());
    let terminal =
        || is_terminal.then(Session::size).filter(|size| size.width > 0 && size.height > 0);
    preview.or_else(terminal).unwrap_or(Size::new(80, 24))
}
