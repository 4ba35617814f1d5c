//! Watches files through the system's notifications, and holds a change back while a file is
//! half-written.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
    WatcherKind,
};

use crate::import::FileStamp;
use crate::job::Waker;

/// What the watcher's thread has seen since it was last asked.
#[derive(Default)]
struct PendingChanges {
    has_change: bool,
    /// The files that are still open for writing, where the system tells.
    unfinished: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct FileWatcher {
    pending: Arc<Mutex<PendingChanges>>,
    watcher: Option<RecommendedWatcher>,
}

impl FileWatcher {
    /// Watches these files in place of any others.
    ///
    /// It is their folders that are watched, since saving by renaming replaces the file.
    pub fn watch(&mut self, stamps: &[FileStamp], wake: Waker) -> notify::Result<()> {
        let names = stamps.iter().flat_map(|it| [resolved(&it.path), it.path.canonicalize().ok()]);
        let files: BTreeSet<PathBuf> = names.flatten().collect();
        let folders = files.iter().filter_map(|file| file.ancestors().find(|it| it.is_dir()));
        let folders: BTreeSet<PathBuf> = folders.map(Path::to_owned).collect();
        self.pending().unfinished.retain(|file| files.contains(file));

        let pending = Arc::clone(&self.pending);
        let on_event = move |event: notify::Result<Event>| {
            let mut pending = pending.lock().unwrap_or_else(PoisonError::into_inner);
            if event.is_ok_and(|event| pending.record(&event, &files)) {
                pending.has_change = true;
                wake();
            }
        };
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(kinds))?;
        let watcher = self.watcher.insert(watcher);
        for folder in &folders {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(())
    }

    /// Whether something has been saved since this was last asked, and nothing is half-written.
    pub fn take_change(&mut self) -> bool {
        let mut pending = self.pending();
        pending.unfinished.is_empty() && std::mem::take(&mut pending.has_change)
    }

    pub fn is_being_written(&self) -> bool {
        !self.pending().unfinished.is_empty()
    }

    fn pending(&self) -> std::sync::MutexGuard<'_, PendingChanges> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PendingChanges {
    /// Records an event, and returns whether it calls for a reload.
    fn record(&mut self, event: &Event, files: &BTreeSet<PathBuf>) -> bool {
        let reports_closing = RecommendedWatcher::kind() == WatcherKind::Inotify;
        let mut is_change = event.need_rescan();
        for path in &event.paths {
            let is_file = files.contains(path);
            is_change |= match event.kind {
                // A folder on the way to a file has come or gone.
                EventKind::Create(_)
                | EventKind::Remove(_)
                | EventKind::Modify(ModifyKind::Name(_))
                    if !is_file =>
                {
                    files.iter().any(|file| file.starts_with(path))
                }
                _ if !is_file => false,
                _ if !reports_closing => !event.kind.is_access(),
                EventKind::Modify(ModifyKind::Data(_)) => {
                    self.unfinished.insert(path.clone());
                    false
                }
                EventKind::Access(AccessKind::Close(AccessMode::Write))
                | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => {
                    self.unfinished.remove(path);
                    true
                }
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => {
                    self.unfinished.remove(path)
                }
                EventKind::Create(_) => path.is_symlink(),
                _ => false,
            };
        }
        is_change
    }
}

/// Returns the path as events name it, with no symbolic link among the folders that exist.
fn resolved(file: &Path) -> Option<PathBuf> {
    let file = path::absolute(file).ok()?;
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?))
}
