//! `cyclorama render`: one picture, to a file or to standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use ratatui::layout::Size;

use super::arguments::{Format, Output, Showing};
use super::open;
use crate::color::ColorDepth;
use crate::explorer::{Errands, Place};
use crate::export;
use crate::glyph::{Painter, Quality};
use crate::motion::Effort;
use crate::scene::GlyphSet;
use crate::terminal::{Capabilities, Session};
use crate::text::printable;

pub fn render(paths: &[PathBuf], showing: &Showing, output: &Output) -> Result<()> {
    let is_terminal = output.file.is_none() && io::stdout().is_terminal();
    let format =
        output.format.map_or_else(|| usual_format(output.file.as_deref(), is_terminal), Ok)?;
    let size = output.size.unwrap_or_else(|| usual_size(is_terminal));
    let capabilities =
        if is_terminal { Capabilities::of_terminal() } else { Capabilities::of_file() };
    ensure!(
        format != Format::Png || !is_terminal,
        "a PNG cannot be shown in a terminal; write it with -o FILE"
    );

    ensure!(
        format != Format::Png || size.width > 0 && size.height > 0,
        "a PNG needs at least one cell"
    );

    let mut place = open::place(open::load(paths, showing)?.0, showing, size, capabilities);
    place.advance(Effort::default(), output.time.unwrap_or(0.0));
    let mut look = showing.look(capabilities.medium);
    if format == Format::Text {
        (look.glyphs, look.colors) =
            (look.glyphs.or(Some(GlyphSet::Ascii)), Some(ColorDepth::None));
    }

    if let Place { gallery: Some(gallery), scene, viewport, .. } = &mut place {
        gallery.advance(scene, *viewport, &look, &Errands::Inline, 0.0);
    }

    let (shot, style) = (place.shot(), look.style(&place.scene));
    let mut painter = Painter::default();
    let bytes = match format {
        Format::Text => export::text(painter.paint(&shot, &style, Quality::Still)).into_bytes(),
        Format::Ansi => export::ansi(painter.paint(&shot, &style, Quality::Still)),
        Format::Png => export::png(&shot, &style).context("cannot make the PNG")?,
    };
    write(output.file.as_deref(), &bytes)
}

fn usual_format(file: Option<&Path>, is_terminal: bool) -> Result<Format> {
    Ok(match file.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Format::Png,
        Some("ans" | "ansi") => Format::Ansi,
        Some(other @ ("jpg" | "jpeg" | "gif" | "webp" | "bmp" | "pdf" | "svg" | "cast")) => {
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

fn write(file: Option<&Path>, bytes: &[u8]) -> Result<()> {
    if let Some(file) = file {
        return fs::write(file, bytes).with_context(|| printable(&file.to_string_lossy()));
    }
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // The reader has seen all that it wanted, as `head` does.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("stdout"),
    }
}
