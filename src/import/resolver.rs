//! The one seam between the formats and the places where files are kept: a virtual file system.
//!
//! A [`Resolver`] hands out forward-only streams, so a format reads the disk, the built-in scenes,
//! memory and an archive alike. A format that needs a file's start twice opens the file twice.

use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::progress::{Progress, ProgressReader};
use crate::asset::{Encoding, Location};

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// A tree of files that can be read.
pub trait Resolver: Debug + Send + Sync {
    /// Opens a regular file at its start.
    fn open(&self, path: &Path) -> io::Result<Stream>;

    /// Tests what a path leads to, without opening it.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// Lists a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// Reads a whole file, unless it is longer than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let Stream { reader, length } = self.open(path)?;
        if length > limit {
            return Err(io::Error::other(format!("larger than the limit of {} MiB", limit >> 20)));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        reader.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the folder that `..` leads to from `folder`.
    fn parent(&self, folder: &Path) -> PathBuf {
        folder.parent().unwrap_or(folder).to_owned()
    }

    /// Returns one spelling for all the paths that lead to the same file.
    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// Returns the location from which a later import can read the file, if it has one.
    fn location(&self, _path: &Path) -> Option<Location> {
        None
    }

    /// Returns the resolver in which references are looked up, if that is another one.
    fn reference_resolver(&self) -> Option<Arc<dyn Resolver>> {
        None
    }

    /// Returns the text encoding, if all the files are known to share one.
    fn encoding(&self) -> Option<Encoding> {
        None
    }
}

/// An open file, which can only be read forwards.
pub struct Stream {
    pub reader: Box<dyn Read + Send>,
    /// The number of bytes that the reader yields from its start.
    pub length: u64,
}

impl Stream {
    /// Makes a stream that reports to the current import's [`Progress`], which can cancel it.
    fn with_progress(reader: impl Read + Send + 'static, length: u64) -> Self {
        Self { reader: Box::new(ProgressReader::new(reader, length)), length }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Regular,
    Folder,
    /// A pipe, a socket or a device.
    Special,
}

/// One name in a folder.
pub struct Entry {
    pub name: OsString,
    pub is_folder: bool,
}

/// The operating system's files.
#[derive(Debug)]
pub struct Disk;

impl Resolver for Disk {
    fn open(&self, path: &Path) -> io::Result<Stream> {
        Progress::record_file(path);
        // The kind is tested first, because opening a named pipe can block for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        Ok(Stream::with_progress(File::open(path)?, metadata.len()))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Ok(match fs::metadata(path)? {
            metadata if metadata.is_file() => FileKind::Regular,
            metadata if metadata.is_dir() => FileKind::Folder,
            _ => FileKind::Special,
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        // Joining turns an empty path into the current directory.
        for entry in fs::read_dir(Path::new(".").join(folder))? {
            let entry = entry?;
            let is_folder = entry
                .file_type()
                .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
            entries.push(Entry { name: entry.file_name(), is_folder });
        }
        Ok(entries)
    }

    /// Leaves `..` to the operating system, which knows where symbolic links lead.
    fn parent(&self, folder: &Path) -> PathBuf {
        folder.join("..")
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn location(&self, path: &Path) -> Option<Location> {
        Some(Location::Disk(path.to_owned()))
    }
}

/// The files below `scenes/`, which are embedded in the program.
#[derive(Debug)]
pub struct BuiltIn;

impl BuiltIn {
    /// Returns the path of the built-in scene called `name`, if there is one.
    pub fn scene(name: &Path) -> Option<PathBuf> {
        let path = name.with_added_extension("toml");
        SCENES.get_file(&path)?;
        Some(path)
    }

    /// Lists the paths of the built-in scenes.
    pub fn scenes() -> impl Iterator<Item = &'static Path> {
        let paths = SCENES.files().map(|file| file.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
    }

    fn folder(path: &Path) -> io::Result<&'static Dir<'static>> {
        if path == SCENES.path() {
            return Ok(&SCENES);
        }
        Ok(SCENES.get_dir(path).ok_or(ErrorKind::NotFound)?)
    }
}

impl Resolver for BuiltIn {
    fn open(&self, path: &Path) -> io::Result<Stream> {
        let bytes = SCENES.get_file(path).ok_or(ErrorKind::NotFound)?.contents();
        Ok(Stream::with_progress(bytes, bytes.len() as u64))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if SCENES.get_file(path).is_some() {
            return Ok(FileKind::Regular);
        }
        Self::folder(path)?;
        Ok(FileKind::Folder)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in Self::folder(folder)?.entries() {
            let name = entry.path().file_name().unwrap_or_default().to_owned();
            entries.push(Entry { name, is_folder: entry.as_dir().is_some() });
        }
        Ok(entries)
    }

    fn location(&self, path: &Path) -> Option<Location> {
        Some(Location::BuiltIn(path.to_owned()))
    }

    fn encoding(&self) -> Option<Encoding> {
        Some(Encoding::Utf8)
    }
}

/// One file whose bytes have been read already, such as standard input. Its path is only a name
/// for messages, and the files that it refers to are on the disk.
#[derive(Debug)]
pub struct Memory(SharedBytes);

impl Memory {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(SharedBytes(Arc::new(bytes)))
    }
}

/// Bytes that several readers share. `Arc<[u8]>` would copy them once more.
#[derive(Clone, Debug)]
pub struct SharedBytes(pub Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Resolver for Memory {
    fn open(&self, _path: &Path) -> io::Result<Stream> {
        Ok(Stream::with_progress(Cursor::new(self.0.clone()), self.0.as_ref().len() as u64))
    }

    fn kind(&self, _path: &Path) -> io::Result<FileKind> {
        Ok(FileKind::Regular)
    }

    fn list(&self, _folder: &Path) -> io::Result<Vec<Entry>> {
        Err(ErrorKind::NotADirectory.into())
    }

    fn reference_resolver(&self) -> Option<Arc<dyn Resolver>> {
        Some(Arc::new(Disk))
    }
}
