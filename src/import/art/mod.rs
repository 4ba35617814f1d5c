//! Text files as pictures, read as a terminal would show them.

mod dos;
mod pen;
mod typist;

use std::sync::Arc;

use self::pen::Pen;
use self::typist::Typist;
use super::{Diagnostic, Importer, Source};
use crate::asset::{Art, Asset, AssetKind, Encoding, Mode, Panorama, ViewDefaults, Wrapping};

const MAX_BYTES: u64 = 32 << 20;
const MAX_CELLS: usize = 4_000_000;
const DOS_COLUMNS: usize = 80;

/// Why a text is no picture.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("there is nothing to see in it")]
    Blank,
    #[error("larger than the limit of {MAX_CELLS} cells")]
    TooLarge,
    #[error("not a text file")]
    Binary,
}

/// Any text can be art, so this is asked only of standard input, and when all else has failed.
pub fn could_be(start: &[u8]) -> bool {
    start.contains(&0x1a) || start.contains(&0x1b) || visible(&super::source::decode(start)).is_ok()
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
    let asked = source.encoding().or(importer.encoding);
    let is_marked = encoding_rs::Encoding::for_bom(bytes).is_some();
    let is_dos = !is_marked && asked.map_or(sauce.is_some(), |asked| asked == Encoding::Cp437);
    let (text, is_faulty) = if is_dos {
        (dos::decode(bytes).into(), false)
    } else {
        let (text, _, is_faulty) = encoding_rs::UTF_8.decode(bytes);
        (text, is_faulty)
    };
    let text = visible(&text).map_err(|unfit| source.problem(unfit))?;
    if is_faulty && let Some(line) = text.lines().position(|line| line.contains('\u{fffd}')) {
        let cause = "not UTF-8; for art from DOS, add --encoding cp437";
        return Err(source.problem(cause).on_line(line + 1));
    }

    let sauce = sauce.unwrap_or_default();
    let is_dos_ansi = is_dos && text.contains("\x1b[");
    let mut typist = Typist::default();
    typist.pen = Pen::new(is_dos, sauce.has_ice_colors);
    typist.margin = sauce.width.or(is_dos_ansi.then_some(DOS_COLUMNS));
    typist.wraps_early = is_dos_ansi;
    typist.type_text(text).map_err(|unfit| source.problem(unfit))
}

/// The picture in `text`, without the blanks to its right and below it.
pub fn parse(text: &str) -> Result<Art, Unfit> {
    Typist::default().type_text(visible(text)?)
}

/// Art from DOS ends at Ctrl-Z.
fn visible(text: &str) -> Result<&str, Unfit> {
    let text = text.split_once('\x1a').map_or(text, |(art, _)| art);
    if text.contains('\0') { Err(Unfit::Binary) } else { Ok(text) }
}

#[cfg(test)]
mod tests;
