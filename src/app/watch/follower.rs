//! Finds the newest file under a folder, once it has been written in full.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
    WatcherKind,
};

use crate::import::{FileStamp, NameHint, name_hint, natural_key};
use crate::job::{Waker, lock};

/// A file counts as whole once it is closed and has stayed the same for this long.
const INTERVAL: Duration = Duration::from_millis(300);

/// Training runs put each checkpoint in a folder of its own, a few levels down.
const MAX_DEPTH: usize = 3;

/// Folders beyond this many are not searched.
const MAX_FOLDERS: usize = 4000;

/// Only this many of the newest files are checked for one that is whole.
const MAX_UNFINISHED: usize = 16;

/// Searches on a thread of its own, which ends after this is dropped.
#[derive(Debug)]
pub struct Follower {
    pub folder: PathBuf,
    newest: Arc<Mutex<Option<PathBuf>>>,
}

impl Follower {
    pub fn start(folder: PathBuf, wake: Waker) -> Self {
        let newest = Arc::default();
        let (root, result) = (folder.clone(), Arc::downgrade(&newest));
        thread::spawn(move || follow(&root, &result, &wake));
        Self { folder, newest }
    }

    /// Returns the newest file, if it has not been returned as it is now.
    pub fn take_newest(&self) -> Option<PathBuf> {
        lock(&self.newest).take()
    }
}

/// Lists the files that following `root` would show, in natural order.
pub fn followed_files(root: &Path) -> Vec<PathBuf> {
    let mut files = newest_files(root, |_| {});
    files.sort_unstable_by(|((.., one), _), ((.., other), _)| one.cmp(other));
    files.into_iter().map(|(_, path)| path).collect()
}

fn follow(root: &Path, result: &Weak<Mutex<Option<PathBuf>>>, wake: &Waker) {
    let mut open_files = OpenFiles::new();
    let (mut last_seen, mut announced) = (Vec::<FileStamp>::new(), None::<(Rank, FileStamp)>);
    while let Some(result) = result.upgrade() {
        let start = Instant::now();
        let mut newest = newest_files(root, |folder| open_files.watch(folder));
        newest.truncate(MAX_UNFINISHED);
        let is_whole = |path: &Path| {
            !open_files.contains(path)
                && last_seen.iter().any(|it| it.path == path && !it.is_stale())
        };
        // A script may well have begun the next file by the time that one is whole.
        if let Some((rank, path)) = newest.iter().find(|(_, path)| is_whole(path))
            && announced.as_ref().is_none_or(|(shown, stamp)| rank > shown || !stamp.path.exists())
        {
            announced = Some((rank.clone(), FileStamp::of(path)));
            *lock(&result) = Some(path.clone());
            wake();
        }
        last_seen = newest.iter().map(|(_, path)| FileStamp::of(path)).collect();
        drop(result);
        // In a large tree the search takes at most a tenth of the time.
        thread::sleep(INTERVAL.max(start.elapsed() * 9));
    }
}

/// Models come before logs and pictures, and then the later file wins.
type Rank = (NameHint, SystemTime, Vec<u8>);

/// Lists the files of the best kind, the newest first, and visits each folder on the way.
fn newest_files(root: &Path, mut visit: impl FnMut(&Path)) -> Vec<(Rank, PathBuf)> {
    let (mut folders, mut files) = (vec![(root.to_owned(), 0)], Vec::new());
    for index in 0..MAX_FOLDERS {
        let Some((folder, depth)) = folders.get(index).cloned() else { break };
        visit(&folder);
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend((depth < MAX_DEPTH).then_some((path, depth + 1)));
            } else if let Some(hint) = name_hint(&path)
                && let Some(found) =
                    fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() > 0)
                && let Ok(modified) = found.modified()
            {
                files.push(((hint, modified, natural_key(&path.to_string_lossy())), path));
            }
        }
    }
    files.sort_unstable_by(|one, other| other.cmp(one));
    let best = files.first().map(|((hint, ..), _)| *hint);
    files.into_iter().take_while(|((hint, ..), _)| Some(*hint) == best).collect()
}

/// The files that have been written to and not yet closed, where the system reports that.
struct OpenFiles {
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    files: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl OpenFiles {
    fn new() -> Self {
        let files = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let open = Arc::clone(&files);
        let on_event = move |event: notify::Result<Event>| {
            let Ok(Event { kind, paths, .. }) = event else { return };
            match kind {
                EventKind::Modify(ModifyKind::Data(_)) => lock(&open).extend(paths),
                EventKind::Access(AccessKind::Close(AccessMode::Write))
                | EventKind::Remove(_)
                | EventKind::Modify(ModifyKind::Name(_)) => {
                    lock(&open).retain(|file| !paths.contains(file))
                }
                _ => {}
            }
        };
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let reports_closing = RecommendedWatcher::kind() == WatcherKind::Inotify;
        let watcher =
            reports_closing.then(|| RecommendedWatcher::new(on_event, config).ok()).flatten();
        Self { watcher, folders: BTreeSet::new(), files }
    }

    fn watch(&mut self, folder: &Path) {
        if let Some(watcher) = &mut self.watcher
            && self.folders.insert(folder.to_owned())
            && let Ok(folder) = folder.canonicalize()
        {
            // Without a watch, a file counts as whole when it stops changing.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
    }

    fn contains(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| lock(&self.files).contains(&file))
    }
}
