//! Resolves a path that one file gives for another, even if it was written on another system.
//!
//! Models travel between Windows, macOS and Linux with their authors' paths inside. So where the
//! exact path fails, the search ignores case and Unicode composition, and drops leading folders.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::resolver::{FileKind, Resolver};

/// How many trailing components of a stale path are tried: the file and three folders, enough
/// for a layout such as `scans/maps/wood.png`.
const MAX_TRAILING_COMPONENTS: usize = 4;
/// Where textures are kept when they are not beside the model. Downloads from model sites have the
/// last one, next to a folder that holds the model.
const TEXTURE_FOLDERS: [&[&str]; 5] =
    [&["textures"], &["texture"], &["maps"], &["images"], &["..", "textures"]];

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

/// Resolves a model's reference to a texture or a library. If the path leads nowhere, its file
/// name is tried in `folder`, then with the folders before it, and then in the usual ones for
/// textures.
///
/// Scenes and tours do not search so, since a namesake of a mistyped path would hide the mistake.
pub fn resolve_resource(resolver: &dyn Resolver, folder: &Path, reference: &str) -> PathBuf {
    let resolved = resolve(resolver, folder, reference);
    if is_regular_file(resolver, &resolved) {
        return resolved;
    }
    let backwards = reference.rsplit(['/', '\\']).filter(|it| !matches!(*it, "" | "."));
    let mut trailing: Vec<&str> =
        backwards.take_while(|&it| it != "..").take(MAX_TRAILING_COMPONENTS).collect();
    trailing.reverse();
    let Some(&name) = trailing.last() else { return resolved };
    let shortened = (0..trailing.len()).rev().map(|start| trailing[start..].to_vec());
    let moved = TEXTURE_FOLDERS.iter().map(|steps| [steps, &[name][..]].concat());
    let mut candidates = shortened.chain(moved);
    candidates.find_map(|steps| find_ignoring_case(resolver, folder, &steps)).unwrap_or(resolved)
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
    fn a_stale_path_is_searched_but_only_for_a_resource() {
        let directory = tempfile::tempdir().unwrap();
        for path in [
            "source/a.png",
            "source/maps/a.png",
            "source/wood/e.png",
            "source/Textures/b.png",
            "textures/c.png",
        ] {
            let file = directory.path().join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, path).unwrap();
        }
        let model = Source::disk(directory.path().join("source/model.obj"));
        for (reference, found) in [
            ("..\\..\\art\\maps\\A.png", "source/a.png"),
            ("old/wood/e.png", "source/wood/e.png"),
            ("b.png", "source/Textures/b.png"),
            ("C:\\work\\c.png", "textures/c.png"),
        ] {
            assert_eq!(model.resource(reference).read(99).unwrap(), found.as_bytes());
            assert_eq!(model.sibling(reference).read(99).unwrap_err().cause(), "no such file");
        }
        assert!(model.resource("old/d.png").path().ends_with("source/old/d.png"));
    }

    #[test]
    fn built_in_files_resolve_alike() {
        let scene = Source::built_in("some/scene.toml");
        let found = scene.sibling(".\\..\\Avenue.toml");
        assert_eq!(found.location(), Source::built_in("avenue.toml").location());
    }
}
