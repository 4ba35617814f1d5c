//! Tracks how far an import has come and which files it has opened, and lets it be cancelled.
//!
//! All three happen where a file is opened and read, so the formats need no code for them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::asset::Asset;
use crate::job::{Cancellation, lock};

/// The progress of one import, shared between the thread that runs it and the one that waits.
#[derive(Debug, Default)]
pub struct Progress {
    /// The length of the largest file opened so far, whose progress stands for the whole import's.
    length: AtomicU64,
    read: AtomicU64,
    files: Mutex<BTreeMap<PathBuf, FileStamp>>,
    /// Whether anyone looks at previews.
    takes_previews: bool,
    preview: Mutex<Option<Asset>>,
}

/// Takes what an import has so far, for showing while the rest is read.
pub struct Previews(Arc<Progress>);

impl Previews {
    /// Returns those of the import on this thread, if they are wanted.
    pub fn current() -> Option<Self> {
        let progress = CURRENT.with_borrow(|it| Some(Arc::clone(&it.as_ref()?.progress)))?;
        progress.takes_previews.then_some(Self(progress))
    }

    pub fn publish(&self, asset: Asset) {
        *lock(&self.0.preview) = Some(asset);
    }
}

/// What a load reports to, and what can stop it.
#[derive(Clone)]
struct Watcher {
    progress: Arc<Progress>,
    cancellation: Cancellation,
}

thread_local! {
    /// The watcher of the import on this thread. It is not passed down, so that no format can
    /// forget to report.
    static CURRENT: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

impl Progress {
    pub fn with_previews() -> Self {
        Self { takes_previews: true, ..Self::default() }
    }

    /// Takes the latest preview, if a new one has come.
    pub fn take_preview(&self) -> Option<Asset> {
        lock(&self.preview).take()
    }

    /// Tracks every file that `load` opens. Once it is cancelled, every further read fails.
    ///
    /// The files count for an import that is under way on this thread too, as a gallery's does
    /// while its thumbnails are made.
    pub fn track<T>(self: &Arc<Self>, cancellation: &Cancellation, load: impl FnOnce() -> T) -> T {
        let watcher = Watcher { progress: Arc::clone(self), cancellation: cancellation.clone() };
        let outer = CURRENT.replace(Some(watcher));
        let result = load();
        if let Some(outer) = &outer {
            let files = lock(&self.files).clone();
            let mut all = lock(&outer.progress.files);
            for (path, stamp) in files {
                all.entry(path).or_insert(stamp);
            }
        }
        CURRENT.set(outer);
        result
    }

    /// Records that the import on this thread is about to open a file, which can then be watched.
    pub(super) fn record_file(path: &Path) {
        CURRENT.with_borrow(|progress| {
            if let Some(Ok(mut files)) = progress.as_ref().map(|it| it.progress.files.lock()) {
                files.entry(path.to_owned()).or_insert_with(|| FileStamp::of(path));
            }
        });
    }

    /// Reports on work that follows the reading of a whole file. Fails once the import is cancelled.
    #[cfg(feature = "scans")]
    pub(super) fn report(done: usize, all: usize) -> Result<(), &'static str> {
        CURRENT.with_borrow(|watcher| {
            if let Some(Watcher { progress, .. }) = watcher {
                let share = done as f64 / all.max(1) as f64;
                progress.read.store((progress.length.load(Relaxed) as f64 * share) as u64, Relaxed);
            }
        });
        if Self::is_cancelled() { Err("cancelled") } else { Ok(()) }
    }

    /// Whether the import on this thread has been cancelled.
    pub(super) fn is_cancelled() -> bool {
        CURRENT.with_borrow(|watcher| {
            watcher.as_ref().is_some_and(|it| it.cancellation.is_cancelled())
        })
    }

    pub fn files(&self) -> Vec<FileStamp> {
        self.files.lock().map(|files| files.values().cloned().collect()).unwrap_or_default()
    }

    pub fn percent(&self) -> u64 {
        (self.read.load(Relaxed) * 100).checked_div(self.length.load(Relaxed)).unwrap_or(0).min(100)
    }
}

/// A reader that reports to the current [`Progress`], and fails once that is cancelled.
pub struct ProgressReader<R> {
    reader: R,
    length: u64,
    read: u64,
    watcher: Option<Watcher>,
}

impl<R> ProgressReader<R> {
    pub fn new(reader: R, length: u64) -> Self {
        Self { reader, length, read: 0, watcher: CURRENT.with_borrow(Clone::clone) }
    }
}

impl<R: Read> Read for ProgressReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// The cap on one read, so that reading a whole file at once still shows progress. A file
        /// of 800 MiB advances by 1% at a time.
        const LONGEST_READ: usize = 8 << 20;
        let Some(Watcher { progress, cancellation }) = &self.watcher else {
            return self.reader.read(buffer);
        };
        if cancellation.is_cancelled() {
            return Err(io::Error::other("cancelled"));
        }
        let wanted = buffer.len().min(LONGEST_READ);
        let count = self.reader.read(&mut buffer[..wanted])?;
        self.read += count as u64;
        match progress.length.fetch_max(self.length, Relaxed).cmp(&self.length) {
            std::cmp::Ordering::Less => progress.read.store(self.read, Relaxed),
            std::cmp::Ordering::Equal => _ = progress.read.fetch_max(self.read, Relaxed),
            std::cmp::Ordering::Greater => {}
        }
        Ok(count)
    }
}

/// The state of a file when it was read, by which a later change is detected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileStamp {
    pub path: PathBuf,
    /// It is `None` if the file was missing.
    state: Option<FileState>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct FileState {
    length: u64,
    modified: Option<SystemTime>,
    /// The device and the inode, which tell another file that has taken the same path.
    #[cfg(unix)]
    identity: [u64; 2],
    /// The inode's change time, which moves even where a copy keeps the modification time.
    #[cfg(unix)]
    changed: [i64; 2],
}

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), state: fs::metadata(path).ok().map(FileState::from) }
    }

    pub fn is_stale(&self) -> bool {
        *self != Self::of(&self.path)
    }

    /// Brings the stamp up to date, and returns whether it has changed.
    ///
    /// The file is opened, since only then must an NFS client ask its server rather than its cache
    /// ("close-to-open cache consistency" in nfs(5)).
    pub fn refresh(&mut self) -> bool {
        let state = fs::metadata(&self.path).ok().map(|cached| {
            // Opening a named pipe can block for ever.
            let opened = if cached.is_file() { File::open(&self.path).ok() } else { None };
            FileState::from(opened.and_then(|file| file.metadata().ok()).unwrap_or(cached))
        });
        std::mem::replace(&mut self.state, state) != self.state
    }
}

impl From<Metadata> for FileState {
    fn from(metadata: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            identity: [metadata.dev(), metadata.ino()],
            #[cfg(unix)]
            changed: [metadata.ctime(), metadata.ctime_nsec()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_shows_as_progress_until_it_is_cancelled() {
        let progress = Arc::<Progress>::default();
        let cancellation = Cancellation::default();
        let mut file = progress.track(&cancellation, || ProgressReader::new(&[0_u8; 40][..], 40));
        file.read_exact(&mut [0; 10]).unwrap();
        assert_eq!(progress.percent(), 25);
        cancellation.cancel();
        assert!(file.read_exact(&mut [0; 10]).is_err());
    }
}
