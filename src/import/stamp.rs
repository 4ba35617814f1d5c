//! A file as it was when it was read.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileStamp {
    pub path: PathBuf,
    /// Its length and when it was written; `None` if it was missing.
    state: Option<(u64, SystemTime)>,
}

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        let state = fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)));
        Self { path: path.to_owned(), state: state.ok() }
    }

    pub fn is_stale(&self) -> bool {
        *self != Self::of(&self.path)
    }
}
