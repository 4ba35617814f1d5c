//! Hearing from the system when files are saved.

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

#[derive(Default)]
struct News {
    has_change: bool,
    /// The files that are still open for writing, where the system tells.
    unfinished: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct FileWatcher {
    news: Arc<Mutex<News>>,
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
        self.news().unfinished.retain(|file| files.contains(file));

        let news = Arc::clone(&self.news);
        let hear = move |event: notify::Result<Event>| {
            let mut news = news.lock().unwrap_or_else(PoisonError::into_inner);
            if event.is_ok_and(|event| news.hear(&event, &files)) {
                news.has_change = true;
                wake();
            }
        };
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(hear, Config::default().with_event_kinds(kinds))?;
        let watcher = self.watcher.insert(watcher);
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
    }

    /// Whether something has been saved since this was last asked, and nothing is half-written.
    pub fn take_change(&mut self) -> bool {
        let mut news = self.news();
        news.unfinished.is_empty() && std::mem::take(&mut news.has_change)
    }

    pub fn is_being_written(&self) -> bool {
        !self.news().unfinished.is_empty()
    }

    fn news(&self) -> std::sync::MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl News {
    /// Returns whether it is worth loading again.
    fn hear(&mut self, event: &Event, files: &BTreeSet<PathBuf>) -> bool {
        let tells_of_closing = RecommendedWatcher::kind() == WatcherKind::Inotify;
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
                _ if !tells_of_closing => !event.kind.is_access(),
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

/// The path as events name it: with no link among the folders that exist.
fn resolved(file: &Path) -> Option<PathBuf> {
    let file = path::absolute(file).ok()?;
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?))
}
