//! The resolver for a ZIP archive, whose entries are inflated while they are read.
//!
//! The `zip` crate reads the directory and checks each entry's header. Its readers borrow the
//! archive, whereas a [`Stream`] owns its reader, so the inflating and the CRC-32 check are here.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use percent_encoding::percent_decode;
use rustc_hash::FxHashMap;
use zip::result::{ZipError, ZipResult};
use zip::{CompressionMethod, ZipArchive};

use super::resolver::{Entry, FileKind, Resolver, SharedBytes, Stream};
use crate::asset::Location;

/// The most bytes in an archive, and the most that may be inflated from it, which stops a ZIP
/// bomb. 4 GiB is the most that a ZIP file can address without its 64-bit extension.
pub const MAX_BYTES: u64 = 4 << 30;
/// The most entries in an archive: one for each object that a scene may have.
const MAX_ENTRIES: usize = 200_000;

/// An archive in memory. Its entries appear as files below the archive's own path.
#[derive(Debug)]
pub struct Archive {
    path: PathBuf,
    /// The path as text, with which the paths of the entries start.
    root: String,
    bytes: SharedBytes,
    zip: ZipArchive<Cursor<SharedBytes>>,
    /// The index of each entry, by its normalised name.
    entries: FxHashMap<String, usize>,
    /// How many more bytes may be inflated.
    budget: AtomicU64,
}

impl Archive {
    pub fn new(path: &Path, bytes: Vec<u8>) -> ZipResult<Self> {
        let bytes = SharedBytes(Arc::new(bytes));
        let zip = ZipArchive::new(Cursor::new(bytes.clone()))?;
        if zip.len() > MAX_ENTRIES {
            let cause = format!("past the limit of {MAX_ENTRIES} files");
            return Err(ZipError::InvalidArchive(cause.into()));
        }
        let entries = zip.file_names_raw().map(normalise).zip(0..).collect();
        let root = path.display().to_string();
        Ok(Self { path: path.to_owned(), root, bytes, zip, entries, budget: MAX_BYTES.into() })
    }

    /// Gives the normalised names of the entries, in any order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// Returns the path at which the entry called `name` appears.
    pub fn path_of(&self, name: &str) -> String {
        format!("{}/{}", self.root, name.trim_start_matches('/'))
    }

    /// Returns the index of the entry at `path`, which is the same however the path is spelt.
    pub fn index_of(&self, path: &Path) -> io::Result<usize> {
        let index = self.name_at(path).and_then(|name| self.entries.get(&name));
        index.copied().ok_or_else(|| io::Error::other("no such file in the archive"))
    }

    /// Returns the normalised entry name for `path`, or `None` if it lies outside the archive.
    fn name_at(&self, path: &Path) -> Option<String> {
        let name = path.to_str()?.strip_prefix(&self.root)?;
        if name.is_empty() {
            return Some(String::new());
        }
        Some(normalise(name.strip_prefix(['/', '\\'])?.as_bytes()))
    }

    /// Opens an entry, unless it inflates to more than `limit` bytes or than the budget has left.
    fn inflate(&self, path: &Path, limit: u64) -> io::Result<Stream> {
        let mut zip = self.zip.clone();
        let entry = zip.by_index(self.index_of(path)?).map_err(io::Error::other)?;
        let length = entry.size();
        let past =
            |limit: u64| io::Error::other(format!("unzips past the limit of {} MiB", limit >> 20));
        if length > limit {
            return Err(past(limit));
        }
        if self.budget.try_update(Relaxed, Relaxed, |left| left.checked_sub(length)).is_err() {
            return Err(past(MAX_BYTES));
        }

        let mut stored = Cursor::new(self.bytes.clone());
        stored.set_position(entry.data_start().ok_or(ErrorKind::InvalidData)?);
        let stored = stored.take(entry.compressed_size());
        let data: Box<dyn Read + Send> = match entry.compression() {
            CompressionMethod::Stored => Box::new(stored),
            CompressionMethod::Deflated => Box::new(DeflateDecoder::new(stored)),
            _ => return Err(ErrorKind::Unsupported.into()),
        };
        let reader = EntryReader { data: CrcReader::new(data), unread: length, crc: entry.crc32() };
        Ok(Stream { reader: Box::new(reader), length })
    }
}

impl Resolver for Archive {
    fn open(&self, path: &Path) -> io::Result<Stream> {
        self.inflate(path, MAX_BYTES)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if self.index_of(path).is_ok() {
            return Ok(FileKind::Regular);
        }
        self.list(path)?;
        Ok(FileKind::Folder)
    }

    /// An archive need not have entries for its folders, so they are inferred from the names.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut prefix = self.name_at(folder).ok_or(ErrorKind::NotFound)?;
        if !prefix.is_empty() && !prefix.ends_with('/') {
            prefix.push('/');
        }
        let mut children = BTreeMap::new();
        for name in self.entries.keys() {
            let rest = name.strip_prefix(&prefix).unwrap_or_default();
            let child = rest.split('/').next().unwrap_or_default();
            if !child.is_empty() {
                children.insert(child, child != rest);
            }
        }
        if children.is_empty() {
            return Err(ErrorKind::NotFound.into());
        }
        let entry = |(name, is_folder): (&str, bool)| Entry { name: name.into(), is_folder };
        Ok(children.into_iter().map(entry).collect())
    }

    /// An entry's stated length may be a lie, so nothing is allocated ahead of the data.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.inflate(path, limit)?.reader.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.name_at(path).map_or_else(|| path.to_owned(), |name| self.path_of(&name).into())
    }

    fn location(&self, path: &Path) -> Option<Location> {
        Some(Location::Archived { archive: self.path.clone(), path: path.to_owned() })
    }
}

/// Checks an entry's data against its stated length and, at the end, against its stated CRC-32.
struct EntryReader {
    data: CrcReader<Box<dyn Read + Send>>,
    unread: u64,
    crc: u32,
}

impl Read for EntryReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Messages show the text only of errors whose kind is `Other`.
        let count = self.data.read(buffer).map_err(io::Error::other)?;
        let Some(unread) = self.unread.checked_sub(count as u64) else {
            return Err(io::Error::other("File is larger than its declared uncompressed size"));
        };
        self.unread = unread;
        if count == 0 && !buffer.is_empty() && self.data.crc().sum() != self.crc {
            return Err(io::Error::other("Invalid checksum"));
        }
        Ok(count)
    }
}

/// Normalises an entry's name as 3MF's packaging does: it is a URI, in which case does not matter.
fn normalise(name: &[u8]) -> String {
    let name = percent_decode(name).decode_utf8_lossy().replace('\\', "/");
    name.trim_start_matches("./").trim_start_matches('/').to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;
    use crate::import::source::Source;

    fn zipped(method: CompressionMethod) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [("Models/a.obj", "model"), ("Maps/Wood.png", "picture")] {
            zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn model_in(bytes: Vec<u8>) -> Source {
        let archive = Archive::new(Path::new("a.zip"), bytes).unwrap();
        Source::new(Arc::new(archive), "a.zip/Models/a.obj")
    }

    #[test]
    fn references_resolve_inside_an_archive_and_never_leave_it() {
        for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
            let model = model_in(zipped(method));
            assert_eq!(model.sibling("..\\maps\\wood.png").read(99).unwrap(), b"picture");
            assert!(model.sibling("../Maps").is_folder());
            let outside = model.sibling("../../Cargo.toml").read(1 << 20).unwrap_err();
            assert_eq!(outside.cause(), "no such file in the archive");
        }
    }

    #[test]
    fn a_changed_entry_fails_its_checksum() {
        let mut bytes = zipped(CompressionMethod::Stored);
        let start = memchr::memmem::find(&bytes, b"model").unwrap();
        bytes[start] = b'y';
        assert_eq!(model_in(bytes).read(99).unwrap_err().cause(), "Invalid checksum");
    }
}
