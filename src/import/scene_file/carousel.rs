//! Reads the `[carousel]` table. The files that its items open are only located here, and are
//! imported when they are wanted.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::includes;
use super::values::{Color, Key};
use crate::asset::{Asset, Carousel, Item};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::text::printable;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [carousel] table")]
pub struct CarouselTable {
    items: Spanned<Vec<Spanned<ItemTable>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an item's table")]
struct ItemTable {
    art: Key<String>,
    preview: Key<String>,
    label: Option<String>,
    note: String,
    color: Option<Color>,
    opens: Key<String>,
}

impl CarouselTable {
    pub fn add_to(
        self,
        asset: &mut Asset,
        document: Document,
        importer: &mut Importer,
    ) -> Result<(), Diagnostic> {
        let items = self.items.get_ref().iter().map(|table| build(table, document, importer));
        let carousel = Carousel::new(items.collect::<Result<_, _>>()?);
        let empty = || document.diagnostic(self.items.span(), "a carousel needs at least one item");
        asset.carousel = Some(carousel.ok_or_else(empty)?);
        Ok(())
    }
}

fn build(
    table: &Spanned<ItemTable>,
    document: Document,
    importer: &mut Importer,
) -> Result<Item, Diagnostic> {
    let ItemTable { art, preview, label, note, color, opens } = table.get_ref();
    let (art, shown) = match (art, preview) {
        (Some(path), None) => {
            (Some(includes::art(document, path.span(), path.get_ref(), importer)?), path)
        }
        (None, Some(path)) => (None, path),
        _ => return Err(document.diagnostic(table.span(), "an item has either `art` or `preview`")),
    };
    let location = |path| document.location(path);
    let stem = Path::new(shown.get_ref()).file_stem().unwrap_or_default().to_string_lossy();
    let preview = preview.as_ref().map(location).transpose()?;
    Ok(Item {
        label: printable(label.as_deref().unwrap_or(&stem)),
        note: printable(note),
        art,
        color: color.as_ref().map(|color| color.0),
        opens: opens.as_ref().map(location).transpose()?.or_else(|| preview.clone()),
        preview,
    })
}
