//! Finds the file that a path means, though it was written on another system.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::Dir;
use unicode_normalization::UnicodeNormalization;

/// Somewhere that files are kept.
pub trait Store {
    fn is_regular_file(&self, path: &Path) -> bool;
    fn names_in(&self, directory: &Path) -> Vec<OsString>;
    /// Where `..` leads from `directory`.
    fn parent(&self, directory: &Path) -> PathBuf;
}

pub struct Disk;

impl Store for Disk {
    fn is_regular_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn names_in(&self, directory: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(Path::new(".").join(directory)).into_iter().flatten();
        entries.flatten().map(|entry| entry.file_name()).collect()
    }

    /// Left to the system, which knows where links lead.
    fn parent(&self, directory: &Path) -> PathBuf {
        directory.join("..")
    }
}

impl Store for Dir<'_> {
    fn is_regular_file(&self, path: &Path) -> bool {
        self.get_file(path).is_some()
    }

    fn names_in(&self, directory: &Path) -> Vec<OsString> {
        let directory = if directory == self.path() { Some(self) } else { self.get_dir(directory) };
        let entries = directory.into_iter().flat_map(Dir::entries);
        entries.filter_map(|entry| Some(entry.path().file_name()?.to_owned())).collect()
    }

    fn parent(&self, directory: &Path) -> PathBuf {
        directory.parent().unwrap_or(directory).to_owned()
    }
}

/// The regular file that `reference` means in `directory`; failing that, the path as written.
pub fn resolve(store: &impl Store, directory: &Path, reference: &str) -> PathBuf {
    let reference = reference.replace('\\', "/");
    let steps: Vec<&str> = reference.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let is_absolute = matches!(reference.as_bytes(), [b'/', ..] | [_, b':', ..]);
    // Two slashes start a path to another machine, which is never asked.
    let as_written = if is_absolute && !reference.starts_with("//") {
        PathBuf::from(&reference)
    } else {
        steps.iter().fold(directory.to_owned(), |path, step| enter(store, &path, step))
    };
    if store.is_regular_file(&as_written) {
        return as_written;
    }
    // Of a path on its author's disk, the last few steps may have come along with the model.
    let starts = if is_absolute { steps.len().saturating_sub(4)..steps.len() } else { 0..1 };
    starts
        .into_iter()
        .find_map(|start| follow(store, directory, &steps[start..]))
        .unwrap_or(as_written)
}

fn follow(store: &impl Store, directory: &Path, steps: &[&str]) -> Option<PathBuf> {
    let mut path = directory.to_owned();
    for &step in steps {
        if step == ".." {
            path = store.parent(&path);
            continue;
        }
        let wanted = folded(step);
        let alike = store.names_in(&path).into_iter();
        let alike = alike.filter(|name| folded(&name.to_string_lossy()) == wanted);
        path.push(alike.min_by_key(|name| (name != step, name.clone()))?);
    }
    store.is_regular_file(&path).then_some(path)
}

fn enter(store: &impl Store, directory: &Path, step: &str) -> PathBuf {
    if step == ".." { store.parent(directory) } else { directory.join(step) }
}

/// The same for names that Windows or macOS takes to be the same.
fn folded(name: &str) -> String {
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
        let model = Source::Disk(directory.path().join("model.obj"));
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
        let scene = Source::BuiltIn("some/scene.toml".into());
        assert_eq!(scene.sibling(".\\..\\Avenue.toml"), Source::BuiltIn("avenue.toml".into()));
    }
}
