//! A file as the formats see it: a [`Resolver`] and a path within it.
//!
//! Formats reach other files only through [`Source::sibling`] and [`Source::resource`], so a
//! reference is looked up wherever the referring file is kept.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::progress::Progress;
use super::reference;
use super::resolver::{BuiltIn, Disk, Entry, FileKind, Memory, Resolver, Stream};
use crate::asset::{Encoding, Location};
use crate::text::printable;

/// How many bytes of a file's start are examined to recognise its format: one page.
pub const SNIFFED_BYTES: usize = 4096;

/// A file or folder that can be read, whether or not it is on a disk.
#[derive(Clone, Debug)]
pub struct Source {
    resolver: Arc<dyn Resolver>,
    path: PathBuf,
    /// What a compressed file unpacks to, which is read in its place.
    unpacked: Option<Arc<Memory>>,
}

impl Source {
    pub(super) fn new(resolver: Arc<dyn Resolver>, path: impl Into<PathBuf>) -> Self {
        Self { resolver, path: path.into(), unpacked: None }
    }

    pub fn disk(path: impl Into<PathBuf>) -> Self {
        Self::new(Arc::new(Disk), path)
    }

    /// Names a file that is embedded in the program, by its path below `scenes/`.
    pub fn built_in(path: impl Into<PathBuf>) -> Self {
        Self::new(Arc::new(BuiltIn), path)
    }

    /// Wraps bytes that have been read already. `name` serves as their path: it appears in
    /// messages, its extension picks the format, and references are relative to it.
    pub fn memory(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Arc::new(Memory::new(bytes.into())), name)
    }

    /// Returns this file as it is once it has been unpacked to `bytes`.
    pub(super) fn unpacked(&self, bytes: Vec<u8>) -> Self {
        Self { unpacked: Some(Arc::new(Memory::new(bytes))), ..self.clone() }
    }

    pub(super) fn is_unpacked(&self) -> bool {
        self.unpacked.is_some()
    }

    /// Returns the path whose extension tells the format of what is read.
    pub(super) fn content_path(&self) -> &Path {
        if self.is_unpacked() { without_compression(&self.path) } else { &self.path }
    }

    pub(super) fn title(&self) -> String {
        printable(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    fn contents(&self) -> &dyn Resolver {
        self.unpacked.as_deref().map_or(&*self.resolver, |bytes| bytes)
    }

    /// Finds the file at `path` or, where there is none, the built-in scene of that name.
    pub fn find(path: &Path) -> Self {
        match BuiltIn::scene(path) {
            Some(scene) if !path.exists() => Self::built_in(scene),
            _ => Self::disk(path),
        }
    }

    /// Finds the file that this one means by `reference`, whichever system that was written on.
    pub fn sibling(&self, reference: &str) -> Self {
        self.resolve_with(reference::resolve, reference)
    }

    /// Finds a texture or another resource of this model, even if its path has gone stale.
    pub(super) fn resource(&self, reference: &str) -> Self {
        self.resolve_with(reference::resolve_resource, reference)
    }

    fn resolve_with(
        &self,
        resolve: fn(&dyn Resolver, &Path, &str) -> PathBuf,
        reference: &str,
    ) -> Self {
        let resolver =
            self.resolver.reference_resolver().unwrap_or_else(|| Arc::clone(&self.resolver));
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = resolve(&*resolver, folder, reference);
        // The file may be opened on another thread, which does not know the import's progress.
        if let Some(Location::Disk(path)) = resolver.location(&path) {
            Progress::record_file(&path);
        }
        Self::new(resolver, path)
    }

    /// Names an entry of this folder.
    pub(super) fn child(&self, entry: &Entry) -> Self {
        self.at_path(self.path.join(&entry.name))
    }

    /// Names another file that is kept where this one is.
    pub(super) fn at_path(&self, path: PathBuf) -> Self {
        Self::new(Arc::clone(&self.resolver), path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Counts it among the files whose change calls for a reload, although it is not read.
    pub(super) fn watch(&self) {
        if let Some(Location::Disk(path)) = self.location() {
            Progress::record_file(&path);
        }
    }

    /// Returns one spelling for all the paths that lead to this file.
    pub(super) fn canonical_path(&self) -> PathBuf {
        self.resolver.canonical(&self.path)
    }

    /// Returns the location from which a later import can read this file, if it has one.
    pub fn location(&self) -> Option<Location> {
        self.resolver.location(&self.path)
    }

    /// Locates the file that this one means by `reference`, which may name a built-in scene.
    pub(super) fn locate(&self, reference: &str) -> Result<Location, Diagnostic> {
        let sibling = self.sibling(reference);
        if let Err(missing) = sibling.open() {
            return BuiltIn::scene(Path::new(reference)).map(Location::BuiltIn).ok_or(missing);
        }
        sibling.require_location()
    }

    /// Returns the location of a file that is to be opened later, and so must have one.
    pub(super) fn require_location(&self) -> Result<Location, Diagnostic> {
        self.location().ok_or_else(|| self.diagnostic("it cannot be opened on its own"))
    }

    /// Returns the file's text encoding, if its resolver knows it.
    pub(super) fn encoding(&self) -> Option<Encoding> {
        self.resolver.encoding()
    }

    pub(super) fn kind(&self) -> Result<FileKind, Diagnostic> {
        self.resolver.kind(&self.path).map_err(|error| self.io_diagnostic(&error))
    }

    pub fn is_folder(&self) -> bool {
        self.kind() == Ok(FileKind::Folder)
    }

    pub(super) fn list(&self) -> Result<Vec<Entry>, Diagnostic> {
        self.resolver.list(&self.path).map_err(|error| self.io_diagnostic(&error))
    }

    pub(super) fn open(&self) -> Result<Stream, Diagnostic> {
        self.contents().open(&self.path).map_err(|error| self.io_diagnostic(&error))
    }

    /// Reads the whole file, unless it is longer than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        self.contents().read(&self.path, limit).map_err(|error| self.io_diagnostic(&error))
    }

    /// Reads up to `count` bytes from the file's start, and returns them with the file's length.
    pub(super) fn peek(&self, count: usize) -> Result<(Vec<u8>, u64), Diagnostic> {
        let Stream { reader, length } = self.open()?;
        let mut start = Vec::new();
        reader
            .take(count as u64)
            .read_to_end(&mut start)
            .map_err(|error| self.io_diagnostic(&error))?;
        Ok((start, length))
    }

    /// Makes a printable name for an object in this file. An unnamed one takes the file's stem.
    pub(super) fn object_name(&self, written: &[u8]) -> String {
        /// A longer name would not fit on a line of the screen.
        const MAX_BYTES: usize = 256;
        printable(&match written {
            [] => self.content_path().file_stem().unwrap_or_default().to_string_lossy(),
            _ => String::from_utf8_lossy(&written[..written.len().min(MAX_BYTES)]),
        })
    }

    /// Makes an error or warning about this file.
    pub fn diagnostic(&self, cause: impl Display) -> Diagnostic {
        Diagnostic::new(&self.path.to_string_lossy(), cause)
    }

    /// Describes a failed read of this file, without the operating system's error number.
    pub fn io_diagnostic(&self, error: &io::Error) -> Diagnostic {
        match error.kind() {
            io::ErrorKind::NotFound => self.diagnostic("no such file"),
            io::ErrorKind::Other => self.diagnostic(error),
            kind => self.diagnostic(kind),
        }
    }
}

/// Returns the file's name without a `.gz` or `.zst` at its end, or else the path as it is.
pub(super) fn without_compression(path: &Path) -> &Path {
    let is_compressed = path
        .extension()
        .is_some_and(|it| ["gz", "zst"].iter().any(|end| it.eq_ignore_ascii_case(end)));
    path.file_stem().filter(|_| is_compressed).map_or(path, Path::new)
}

/// Decodes UTF-8, or the UTF-16 that a byte-order mark announces. Stray bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
