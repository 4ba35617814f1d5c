//! Resolves a path that one file gives for another, even if it was written on another system.
//!
//! Models travel between Windows, macOS and Linux with their authors' paths inside. So where the
//! exact path fails, the search ignores case and Unicode composition, and drops leading folders.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::resolver::{FileKind, Resolver};

/// How many trailing components of an absolute path are tried: the file and three folders, enough
/// for a layout such as `scans/maps/wood.png`.
const MAX_TRAILING_COMPONENTS: usize = 4;

/// Returns the regular file that `reference` means in `folder` or, failing that, the path as
/// written.
pub fn resolve(resolver: &dyn Resolver, folder: &Path, reference: &str) -> PathBuf {
    let reference = reference.replace('\\', "/");
    let components: Vec<&str> =
        reference.split('/').filter(|component| !matches!(*component, "" | ".")).collect();
    let is_absolute = matches!(reference.as_bytes(), [b'/', ..] | [_, b':', ..]);
    // Two slashes start a path to another machine, which is never contacted.
    let as_written = if is_absolute && !reference.starts_with("//") {
        PathBuf::from(&reference)
    } else {
        join(resolver, folder, &components)
    };
    if is_regular_file(resolver, &as_written) {
        return as_written;
    }
    // The last few components of a path on the author's disk may have come along with the model.
    let count = components.len();
    let starts =
        if is_absolute { count.saturating_sub(MAX_TRAILING_COMPONENTS)..count } else { 0..1 };
    for start in starts {
        if let Some(path) = find_ignoring_case(resolver, folder, &components[start..]) {
            return path;
        }
    }
    as_written
}

fn join(resolver: &dyn Resolver, folder: &Path, components: &[&str]) -> PathBuf {
    let mut path = folder.to_owned();
    for &component in components {
        path = if component == ".." { resolver.parent(&path) } else { path.join(component) };
    }
    path
}

/// Follows `components` to a regular file. At each step an exact name wins over a similar one.
fn find_ignoring_case(
    resolver: &dyn Resolver,
    folder: &Path,
    components: &[&str],
) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for &component in components {
        if component == ".." {
            path = resolver.parent(&path);
            continue;
        }
        let wanted = fold_case(component);
        let names = resolver.list(&path).ok()?.into_iter().map(|entry| entry.name);
        let similar = names.filter(|name| fold_case(&name.to_string_lossy()) == wanted);
        path.push(similar.min_by_key(|name| (name != component, name.clone()))?);
    }
    if is_regular_file(resolver, &path) { Some(path) } else { None }
}

fn is_regular_file(resolver: &dyn Resolver, path: &Path) -> bool {
    matches!(resolver.kind(path), Ok(FileKind::Regular))
}

/// Maps the names that Windows or macOS treats as equal to one string.
fn fold_case(name: &str) -> String {
    name.nfd().flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::import::Source;

    #[test]
    fn references_from_other_systems_find_their_file() {
        let directory = tempfile::tempdir().unwrap();
        fs::create_dir(directory.path().join("Maps")).unwrap();
        fs::write(directory.path().join("Maps/gru\u{308}n.png"), "found").unwrap();
        let model = Source::disk(directory.path().join("model.obj"));
        for reference in [
            ".\\Maps\\gru\u{308}n.png",
            "maps/../MAPS//GR\u{dc}N.PNG",
            "C:\\Users\\me\\maps\\gr\u{fc}n.png",
            "/elsewhere/Maps/gr\u{fc}n.png",
        ] {
            assert_eq!(model.sibling(reference).read(9).unwrap(), b"found", "{reference}");
        }
        assert_eq!(model.sibling("Maps").read(9).unwrap_err().cause(), "not a regular file");
        assert_eq!(model.sibling("Maps/grun.png").read(9).unwrap_err().cause(), "no such file");
    }

    #[test]
    fn built_in_files_resolve_alike() {
        let scene = Source::built_in("some/scene.toml");
        let found = scene.sibling(".\\..\\Avenue.toml");
        assert_eq!(found.location(), Source::built_in("avenue.toml").location());
    }
}
