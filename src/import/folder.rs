//! Imports a folder, or a list of paths, as a gallery with a card for each file.
//!
//! Only names are listed here and no file is read, so a large folder opens at once.

use std::path::{Path, PathBuf};

use super::diagnostic::Diagnostic;
use super::formats;
use super::importer::Audience;
use super::resolver::{BuiltIn, FileKind};
use super::source::Source;
use crate::asset::{Asset, Carousel, Item, Location};
use crate::text::printable;

/// The built-in scenes that lead the gallery, in order. Any others follow.
const FEATURED: [&str; 6] = ["avenue", "museum", "arches", "skyline", "carousel", "ragdoll"];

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
    for path in paths {
        let source = Source::find(path);
        let is_folder = source.kind()? == FileKind::Folder;
        items.push(card(path, is_folder, &source)?);
    }
    Ok(gallery(format!("{} files", paths.len()), items))
}

/// Makes a gallery of a folder's files of known formats, then its subfolders. Hidden entries are
/// left out.
pub fn gallery_of_folder(source: &Source, audience: Audience) -> Result<Asset, Diagnostic> {
    let mut found = Vec::new();
    for entry in source.list()? {
        let child = source.child(&entry);
        let is_hidden = entry.name.as_encoded_bytes().starts_with(b".");
        if !is_hidden && (entry.is_folder || formats::is_known(child.path())) {
            found.push((entry.is_folder, child));
        }
    }
    // Beside a glTF file, a `.bin` is its buffer and not a LiDAR sweep.
    let is = |file: &Source, extension| {
        file.path().extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
    };
    if found.iter().any(|(_, file)| is(file, "gltf")) {
        found.retain(|(_, file)| !is(file, "bin"));
    }
    if found.is_empty() {
        let known = formats::known_extensions();
        return Err(source.diagnostic(format_args!("no file in this folder is one of {known}")));
    }
    found.sort_by_cached_key(|(is_folder, child)| {
        (*is_folder, natural_key(&name_of(child.path())), child.path().to_owned())
    });
    let mut items = Vec::new();
    for (is_folder, child) in found {
        items.push(card(child.path(), is_folder, &child)?);
    }
    let title = match audience {
        Audience::Owner => printable(&source.path().to_string_lossy()),
        Audience::Guest => String::new(),
    };
    Ok(gallery(title, items))
}

fn gallery(title: String, items: Vec<Item>) -> Asset {
    Asset { title, carousel: Carousel::new(items), ..Asset::default() }
}

/// Makes a card that is labelled with the last component of `path`, and that opens `source`.
fn card(path: &Path, is_folder: bool, source: &Source) -> Result<Item, Diagnostic> {
    let label = name_of(path) + if is_folder { "/" } else { "" };
    Ok(Item::of_file(label, source.require_location()?))
}

fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// Makes a key for natural sort order: case is ignored, and each number is prefixed with its length
/// so that numbers sort by value.
pub fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    let name = name.to_lowercase();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let zeros = run.iter().take_while(|&&byte| byte == b'0').count();
        if run[0].is_ascii_digit() {
            key.extend([b'0', (run.len() - zeros) as u8]);
        }
        key.extend(&run[zeros..]);
    }
    key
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
