//! The carousel table.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::files;
use super::schema::Key;
use super::values::Color;
use crate::load::{Loader, Problem};
use crate::scene::{Carousel, Face, Item, Scene};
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
        scene: &mut Scene,
        document: Document,
        loader: &mut Loader,
    ) -> Result<(), Problem> {
        let items = self.items.get_ref().iter().map(|table| build(table, document, loader));
        let carousel = Carousel::new(items.collect::<Result<_, _>>()?);
        let empty = || document.problem(self.items.span(), "a carousel needs at least one item");
        scene.carousel = Some(carousel.ok_or_else(empty)?);
        Ok(())
    }
}

fn build(
    table: &Spanned<ItemTable>,
    document: Document,
    loader: &mut Loader,
) -> Result<Item, Problem> {
    let ItemTable { art, preview, label, note, color, opens } = table.get_ref();
    let (face, shown) = match (art, preview) {
        (Some(path), None) => {
            (Face::Art(files::art(document, path.span(), path.get_ref(), loader)?), path)
        }
        (None, Some(path)) => (Face::Blank, path),
        _ => return Err(document.problem(table.span(), "an item has either `art` or `preview`")),
    };
    let address = |path| document.address(path);
    let stem = Path::new(shown.get_ref()).file_stem().unwrap_or_default().to_string_lossy();
    let preview = preview.as_ref().map(address).transpose()?;
    Ok(Item {
        label: printable(label.as_deref().unwrap_or(&stem)),
        note: printable(note),
        face,
        color: color.as_ref().map(|color| color.0),
        opens: opens.as_ref().map(address).transpose()?.or_else(|| preview.clone()),
        preview,
    })
}
