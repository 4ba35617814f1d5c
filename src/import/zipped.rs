//! Imports the scene or the model that a ZIP archive holds, without unpacking it. Its references
//! are looked up in the archive alone.

use std::path::Path;
use std::sync::Arc;

use super::archive::{self, Archive};
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::Source;
use crate::asset::{Asset, Location};

/// The extensions of what an archive can open. A scene is preferred to the models that it uses, and
/// those to a tour.
const KINDS: [&[&str]; 3] = [&["toml"], &["stl", "obj", "gltf", "glb", "ply", "3mf"], &["json"]];
/// An error names at most this many candidates.
const MAX_NAMED: usize = 3;

/// 3MF starts in the same way, so an archive is known only by its extension.
pub fn recognises(_start: &[u8], _length: u64) -> bool {
    false
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    // Each archive has a limit of its own on what it unpacks to, which nesting would multiply.
    if let Some(Location::Archived { .. }) = source.location() {
        return Err(source.diagnostic("an archive within an archive is not opened"));
    }
    let archive = read(source)?;
    let name = main_file(archive.names()).map_err(|cause| source.diagnostic(cause))?;
    let path = archive.path_of(name);
    importer.load(&Source::new(archive, path))
}

/// Names a file in an archive on the disk.
pub fn entry(archive: &Path, path: &Path) -> Result<Source, Diagnostic> {
    Ok(Source::new(read(&Source::disk(archive))?, path))
}

fn read(source: &Source) -> Result<Arc<Archive>, Diagnostic> {
    Archive::new(source.path(), source.read(archive::MAX_BYTES)?)
        .map(Arc::new)
        .map_err(|error| source.diagnostic(format_args!("cut off, or not a ZIP file: {error}")))
}

/// Chooses `scene.toml`, or else the only scene or model. Of each kind, those in the fewest folders
/// count.
fn main_file<'a>(names: impl Iterator<Item = &'a str>) -> Result<&'a str, String> {
    // macOS adds a shadow of each file, under `__MACOSX` and with a leading dot.
    let is_hidden = |name: &str| name.split('/').any(|it| it.starts_with('.') || it == "__macosx");
    let names: Vec<&str> = names.filter(|name| !is_hidden(name)).collect();
    let depth = |name: &str| name.matches('/').count();
    for extensions in KINDS {
        let is_of_kind =
            |name: &&str| name.rsplit_once('.').is_some_and(|it| extensions.contains(&it.1));
        let mut found: Vec<&str> = names.iter().copied().filter(is_of_kind).collect();
        let Some(least) = found.iter().map(|name| depth(name)).min() else { continue };
        found.retain(|name| depth(name) == least);
        let is_main = |name: &&str| name.rsplit('/').next() == Some("scene.toml");
        if found.iter().any(is_main) {
            found.retain(is_main);
        }
        if let [only] = found[..] {
            return Ok(only);
        }
        found.sort_unstable();
        let more = if found.len() > MAX_NAMED { ", ..." } else { "" };
        let named = found[..found.len().min(MAX_NAMED)].join(", ");
        return Err(format!(
            "it holds several files to open ({named}{more}); add a scene.toml that says which"
        ));
    }
    Err("it holds no scene and no model".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(names: &str) -> Result<&str, String> {
        main_file(names.split(' '))
    }

    #[test]
    fn the_main_file_is_scene_toml_or_the_only_one_of_its_kind() {
        assert_eq!(chosen("a.toml scene.toml b.stl"), Ok("scene.toml"));
        assert_eq!(
            chosen("w/ w/a.toml w/b.stl w/rooms/c.toml __macosx/w/._a.toml"),
            Ok("w/a.toml")
        );
        assert_eq!(chosen("source/a.obj source/a.mtl textures/a.png ._b.obj"), Ok("source/a.obj"));
        assert!(chosen("b.stl a.stl").unwrap_err().contains("(a.stl, b.stl)"));
        assert!(chosen("a.png").unwrap_err().contains("no scene"));
    }
}
