//! Imports a folder, or a list of paths, as a gallery with a card for each file.
//!
//! Only names are listed here and no file is read, so a large folder opens at once.

use std::path::{Path, PathBuf};

use super::diagnostic::Diagnostic;
use super::importer::Audience;
use super::resolver::{BuiltIn, FileKind};
use super::source::Source;
use super::{NameHint, distinct_names, formats, name_hint, natural_key};
use crate::asset::{Asset, Carousel, Item, Location};
use crate::text::printable;

/// The built-in scenes that lead the gallery, in order. Any others follow.
const FEATURED: [&str; 6] = ["avenue", "museum", "arches", "skyline", "carousel", "ragdoll"];

/// In a folder with more files than this, only their coming and going is watched.
const MAX_WATCHED: usize = 2000;

pub fn built_in_gallery() -> Asset {
    let item = |path: &Path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Item::of_file(name.into_owned(), Location::BuiltIn(path.to_owned()))
    };
    let mut items: Vec<Item> = BuiltIn::scenes().map(item).collect();
    items.sort_by_key(|item| {
        FEATURED.iter().position(|name| *name == item.label).unwrap_or(FEATURED.len())
    });
    gallery("c y c l o r a m a".into(), items)
}

/// Makes a gallery of `paths`, in the order given. Each has to exist, or name a built-in scene.
pub fn gallery_of_paths(paths: &[PathBuf]) -> Result<Asset, Diagnostic> {
    let mut items = Vec::new();
    let names = distinct_names(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    for (path, name) in paths.iter().zip(names) {
        let source = Source::find(path);
        items.push(card(name, source.kind()? == FileKind::Folder, &source)?);
    }
    Ok(gallery(format!("{} files", paths.len()), items))
}

/// Makes a gallery of a folder's files of known formats, then its subfolders. Hidden entries are
/// left out.
pub fn gallery_of_folder(source: &Source, audience: Audience) -> Result<Asset, Diagnostic> {
    let Listing { found, left_out } = Listing::of(source)?;
    if found.is_empty() {
        let known = formats::known_extensions();
        return Err(source.diagnostic(format_args!("no file in this folder is one of {known}")));
    }
    // A card is drawn again when its model changes, as one does that is still being written.
    if found.len() <= MAX_WATCHED {
        let models =
            found.iter().filter(|(_, child)| name_hint(child.path()) == Some(NameHint::Model));
        models.for_each(|(_, child)| child.watch());
    }
    let mut items = Vec::new();
    for (is_folder, child) in found {
        items.push(card(name_of(child.path()), is_folder, &child)?);
    }
    let mut title = match audience {
        Audience::Owner => printable(&source.path().to_string_lossy()),
        Audience::Guest => String::new(),
    };
    if left_out > 0 {
        title += &format!(
            "  ({left_out} file{} of other kinds left out)",
            if left_out == 1 { "" } else { "s" }
        );
    }
    Ok(Asset { location: source.location(), ..gallery(title, items) })
}

/// What a folder holds that can be opened.
pub struct Listing {
    /// Each has a flag that is set for a folder. The files come first, in natural order.
    pub found: Vec<(bool, Source)>,
    /// The number of other files that are not hidden.
    left_out: usize,
}

impl Listing {
    pub fn of(source: &Source) -> Result<Self, Diagnostic> {
        source.watch();
        let mut entries = source.list()?;
        entries.retain(|entry| !entry.name.as_encoded_bytes().starts_with(b"."));
        let mut found: Vec<_> =
            entries.iter().map(|entry| (entry.is_folder, source.child(entry))).collect();
        found.retain(|(is_folder, child)| *is_folder || formats::is_known(child.path()));
        let is = |file: &Source, extension| {
            file.path().extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
        };
        if found.iter().any(|(_, file)| is(file, "gltf")) {
            found.retain(|(_, file)| !is(file, "bin"));
        }
        found.sort_by_cached_key(|(is_folder, child)| {
            (*is_folder, natural_key(&name_of(child.path())), child.path().to_owned())
        });
        Ok(Self { left_out: entries.len() - found.len(), found })
    }

    pub fn files(self) -> impl Iterator<Item = Source> {
        self.found.into_iter().filter(|(is_folder, _)| !is_folder).map(|(_, file)| file)
    }
}

fn gallery(title: String, items: Vec<Item>) -> Asset {
    Asset { title, carousel: Carousel::new(items), ..Asset::default() }
}

/// Makes a card that is labelled with the last component of `path`, and that opens `source`.
fn card(name: String, is_folder: bool, source: &Source) -> Result<Item, Diagnostic> {
    let label = name + if is_folder { "/" } else { "" };
    Ok(Item::of_file(label, source.require_location()?))
}

fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_as_people_count() {
        let names =
            ["2.stl", "10.stl", "a.stl", "A2.stl", "a003.stl", "a10.stl", "ab.stl", "B.stl"];
        assert!(names.is_sorted_by_key(|name| natural_key(name)));
    }

    #[test]
    fn the_avenue_leads_the_built_in_scenes() {
        assert_eq!(built_in_gallery().carousel.unwrap().items()[0].label, "avenue");
    }
}
