//! Text files as pictures, read as a terminal would show them.

mod dos;
mod screen;
mod sgr;

use std::sync::Arc;

use self::screen::{ArtError, Screen};
use self::sgr::Attributes;
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::Source;
use crate::asset::{Art, Asset, AssetKind, Encoding, Mode, Panorama, ViewDefaults, Wrapping};

const MAX_BYTES: u64 = 32 << 20;

const DOS_COLUMNS: usize = 80;

/// Any text can be art, so this is asked only of standard input, and when all else has failed.
pub fn looks_like_art(start: &[u8]) -> bool {
    start.contains(&0x1a)
        || start.contains(&0x1b)
        || before_end_of_file(&super::source::decode(start)).is_ok()
}

/// A strip with nothing in front of it.
pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let art = Arc::new(read(source, importer)?);
    let horizon = (art.height() / 2) as f32;
    Ok(Asset {
        kind: AssetKind::Panorama,
        start: ViewDefaults { mode: Mode::Look, ..ViewDefaults::default() },
        panorama: Some(Panorama { art, wrapping: Wrapping::Cylinder, color: None, horizon }),
        ..Asset::default()
    })
}

pub fn read(source: &Source, importer: &mut Importer) -> Result<Art, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    let (bytes, sauce) = dos::split(&bytes);
    let requested = source.encoding().or(importer.encoding);
    let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
    let is_dos =
        !has_bom && requested.map_or(sauce.is_some(), |requested| requested == Encoding::Cp437);
    let (text, has_invalid_bytes) = if is_dos {
        (dos::decode(bytes).into(), false)
    } else {
        let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(bytes);
        (text, has_invalid_bytes)
    };
    let text = before_end_of_file(&text).map_err(|error| source.diagnostic(error))?;
    if has_invalid_bytes && let Some(line) = text.lines().position(|line| line.contains('\u{fffd}'))
    {
        let cause = "not UTF-8; for art from DOS, add --encoding cp437";
        return Err(source.diagnostic(cause).on_line(line + 1));
    }

    let sauce = sauce.unwrap_or_default();
    let is_dos_ansi = is_dos && text.contains("\x1b[");
    let mut screen = Screen::default();
    screen.attributes = Attributes::new(is_dos, sauce.has_ice_colors);
    screen.margin = match sauce.width {
        None if is_dos_ansi => Some(DOS_COLUMNS),
        width => width,
    };
    screen.wraps_early = is_dos_ansi;
    screen.render(text).map_err(|error| source.diagnostic(error))
}

/// The picture in `text`, without the blanks to its right and below it.
pub fn parse(text: &str) -> Result<Art, ArtError> {
    Screen::default().render(before_end_of_file(text)?)
}

/// Art from DOS ends at Ctrl-Z.
fn before_end_of_file(text: &str) -> Result<&str, ArtError> {
    let text = text.split_once('\x1a').map_or(text, |(art, _)| art);
    if text.contains('\0') { Err(ArtError::Binary) } else { Ok(text) }
}

#[cfg(test)]
mod tests;
