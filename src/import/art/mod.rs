//! Imports text files and ANSI art by playing them onto a virtual [`screen`], since escapes can
//! move the cursor and overwrite cells. [`sgr`] tracks the colours, and [`dos`] decodes art from
//! DOS and the Amiga.

mod dos;
mod screen;
mod sgr;

use std::sync::Arc;

use self::dos::Platform;
use self::screen::{ArtError, Screen};
use self::sgr::Attributes;
use super::diagnostic::Diagnostic;
use super::importer::{Importer, PanoramaLayout};
use super::source::Source;
use crate::asset::{
    Art, Asset, AssetKind, Encoding, Environment, Mode, Panorama, ViewDefaults, Wrapping,
};

/// The largest art file: about eight bytes for each cell of the largest piece of art.
const MAX_BYTES: u64 = 32 << 20;

/// The width of DOS's text screen, at which its ANSI art expects lines to wrap.
const DOS_COLUMNS: usize = 80;

/// Guesses whether a file's start is text. Any text can be art, so this is asked only of piped
/// input that no other format recognises.
pub fn looks_like_art(start: &[u8]) -> bool {
    let text = super::source::decode(start);
    let has_nul_and_invalid_bytes = text.contains('\0') && text.contains('\u{fffd}');
    text.contains(['\x1a', '\x1b']) || !has_nul_and_invalid_bytes && !is_binary(&text)
}

/// Imports a file of art as a panorama with nothing in front of it.
pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let is_flat = match importer.options.layout {
        Some(PanoramaLayout::Cube) => {
            return Err(source.diagnostic("art cannot be a cube; --panorama cube is for images"));
        }
        layout => layout == Some(PanoramaLayout::Flat),
    };
    let art = Arc::new(read(source, importer)?);
    let horizon = (art.height() / 2) as f32;
    Ok(Asset {
        kind: AssetKind::Panorama,
        start: ViewDefaults { mode: Mode::Look, ..ViewDefaults::default() },
        environment: Environment {
            panorama: Some(Panorama {
                art,
                wrapping: Wrapping::Cylinder,
                color: None,
                horizon,
                is_flat,
            }),
            ..Environment::default()
        },
        ..Asset::default()
    })
}

pub fn read(source: &Source, importer: &mut Importer) -> Result<Art, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    let (bytes, sauce) = dos::split(&bytes);
    let requested = source.encoding().or(importer.options.encoding);
    let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
    let is_dos =
        !has_bom && requested.map_or(sauce.is_some(), |requested| requested == Encoding::Cp437);
    let (text, has_invalid_bytes) = if is_dos {
        let stated = sauce.filter(|_| requested.is_none());
        (dos::decode(bytes, stated.map_or(Platform::Dos, |sauce| sauce.platform)).into(), false)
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

/// Renders `text` as art, without the blanks to its right and below it.
pub fn parse(text: &str) -> Result<Art, ArtError> {
    Screen::default().render(before_end_of_file(text)?)
}

/// Returns the text before the first Ctrl-Z, which ends a file in DOS.
fn before_end_of_file(text: &str) -> Result<&str, ArtError> {
    let text = text.split_once('\x1a').map_or(text, |(art, _)| art);
    if is_binary(text) { Err(ArtError::Binary) } else { Ok(text) }
}

/// Editors of art write NUL for an empty cell, so NUL marks a binary file only where there is no
/// escape sequence, and there are other control codes or the pattern of UTF-16.
fn is_binary(text: &str) -> bool {
    if !text.contains('\0') || text.contains("\x1b[") {
        return false;
    }
    let is_stray = |byte: u8| matches!(byte, 0x01..=0x06 | 0x0e..=0x1f);
    let is_all_nul = |start| text.bytes().skip(start).step_by(2).all(|byte| byte == 0);
    let is_utf16 = text.len().is_multiple_of(2) && (is_all_nul(0) || is_all_nul(1));
    is_utf16 || text.bytes().any(is_stray)
}

#[cfg(test)]
mod tests;
