//! Where a file's bytes come from, and how one file finds another.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::Diagnostic;
use super::progress::{Followed, Progress};
use super::reference::{Disk, resolve};
use crate::asset::Location;
use crate::text::printable;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// A file that can be read, whether or not it is on a disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Disk(PathBuf),
    /// A path below `scenes/`, embedded in the program.
    BuiltIn(PathBuf),
    /// Bytes that were read already, such as standard input's.
    Memory {
        name: String,
        bytes: Arc<[u8]>,
    },
}

impl From<Location> for Source {
    fn from(location: Location) -> Self {
        match location {
            Location::Disk(path) => Self::Disk(path),
            Location::BuiltIn(path) => Self::BuiltIn(path),
            Location::Stop(stop) => Self::Disk(stop.file.clone()),
        }
    }
}

impl Source {
    /// The file at `path` or, where there is none, the built-in scene of that name.
    pub fn find(path: &Path) -> Self {
        Self::built_in(path)
            .filter(|_| !path.exists())
            .unwrap_or_else(|| Self::Disk(path.to_owned()))
    }

    /// The file that this one means by `reference`, whichever system that was written on.
    pub fn sibling(&self, reference: &str) -> Self {
        let directory = self.path().parent().unwrap_or(Path::new(""));
        match self {
            Self::BuiltIn(_) => Self::BuiltIn(resolve(&BUILT_IN, directory, reference)),
            Self::Disk(_) | Self::Memory { .. } => Self::Disk(resolve(&Disk, directory, reference)),
        }
    }

    /// What to call a part to which this file gives that name, or an empty one.
    pub fn name_of_part(&self, written: &[u8]) -> String {
        const LONGEST: usize = 256;
        printable(&match written {
            [] => self.path().file_stem().unwrap_or_default().to_string_lossy(),
            _ => String::from_utf8_lossy(&written[..written.len().min(LONGEST)]),
        })
    }

    /// Where the file that this one means by `reference` is, which may be a built-in scene's name.
    pub fn location_of(&self, reference: &str) -> Result<Location, Diagnostic> {
        let sibling = self.sibling(reference);
        match (sibling.open().map(drop), Self::built_in(Path::new(reference)), sibling) {
            (Ok(()), _, Self::BuiltIn(path)) | (Err(_), Some(Self::BuiltIn(path)), _) => {
                Ok(Location::BuiltIn(path))
            }
            (opened, _, sibling) => opened.map(|()| Location::Disk(sibling.path().to_owned())),
        }
    }

    /// Where it can be read again.
    pub fn location(&self) -> Option<Location> {
        match self {
            Self::Disk(path) => Some(Location::Disk(path.clone())),
            Self::BuiltIn(path) => Some(Location::BuiltIn(path.clone())),
            Self::Memory { .. } => None,
        }
    }

    fn built_in(name: &Path) -> Option<Self> {
        let scene = name.with_added_extension("toml");
        BUILT_IN.get_file(&scene).map(|_| Self::BuiltIn(scene))
    }

    /// The paths of the built-in scenes.
    pub fn built_in_scenes() -> impl Iterator<Item = &'static Path> {
        let paths = BUILT_IN.files().map(|file| file.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Disk(path) if path.is_dir())
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) | Self::BuiltIn(path) => path,
            Self::Memory { name, .. } => Path::new(name),
        }
    }

    /// A fault in this file.
    pub fn problem(&self, cause: impl Display) -> Diagnostic {
        Diagnostic::new(&self.path().to_string_lossy(), cause)
    }

    /// A reader at the file's start, and the file's length.
    pub fn open(&self) -> Result<(Box<dyn Read + Send + '_>, u64), Diagnostic> {
        let bytes = match self {
            Self::Disk(path) => return open_regular(path).map_err(|error| self.io_problem(&error)),
            Self::BuiltIn(path) => {
                BUILT_IN.get_file(path).ok_or_else(|| self.problem("no such file"))?.contents()
            }
            Self::Memory { bytes, .. } => bytes,
        };
        Ok((Box::new(Followed::new(Cursor::new(bytes), bytes.len() as u64)), bytes.len() as u64))
    }

    /// The whole file, unless it is longer than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let (reader, length) = self.open()?;
        if length > limit {
            return Err(self.problem(format_args!("larger than the limit of {} MiB", limit >> 20)));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        reader.take(length).read_to_end(&mut bytes).map_err(|error| self.io_problem(&error))?;
        Ok(bytes)
    }

    pub fn io_problem(&self, error: &io::Error) -> Diagnostic {
        match error.kind() {
            io::ErrorKind::NotFound => self.problem("no such file"),
            io::ErrorKind::Other => self.problem(error),
            kind => self.problem(kind),
        }
    }
}

/// UTF-8, or the UTF-16 that a byte-order mark announces; stray bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn open_regular(path: &Path) -> io::Result<(Box<dyn Read + Send>, u64)> {
    Progress::note(path);
    // Asked before opening, because opening a named pipe can block for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok((Box::new(Followed::new(File::open(path)?, metadata.len())), metadata.len()))
}
