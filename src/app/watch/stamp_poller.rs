//! Finds the changes that the system does not report, by comparing the files' stamps now and then.
//!
//! Nothing is reported of a write from another machine or through a hard link in another folder, nor
//! of a link to a folder that is pointed elsewhere. The check has a thread of its own, since a
//! network file system may take long to answer.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::import::FileStamp;
use crate::job::Waker;

/// The pause between checks. A file must also stay the same for this long before it is read, so a
/// change shows within two seconds.
const PAUSE: Duration = Duration::from_secs(1);

/// A pause lasts at least this many times as long as the check before it, so that thousands of files
/// take no more than about 1% of a core.
const PAUSE_PER_CHECK: u32 = 100;

/// No pause is longer, even after a server has stalled. It is the minute for which NFS may keep a
/// file's attributes (`acregmax` in nfs(5)).
const MAX_PAUSE: Duration = Duration::from_secs(60);

/// Dropping it ends its thread.
pub struct StampPoller {
    changes: Receiver<()>,
    _keep_running: Sender<()>,
}

impl StampPoller {
    /// Calls `wake` whenever the files differ from `stamps` and have stopped changing.
    pub fn start(stamps: Vec<FileStamp>, wake: Waker) -> Self {
        let (keep_running, is_running) = mpsc::channel();
        let (report, changes) = mpsc::channel();
        thread::spawn(move || {
            let (mut stamps, mut pause) = (Stamps::new(stamps), PAUSE);
            while is_running.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let start = Instant::now();
                if stamps.have_settled_on_a_change() && report.send(()).is_ok() {
                    wake();
                }
                pause = (start.elapsed() * PAUSE_PER_CHECK).clamp(PAUSE, MAX_PAUSE);
            }
        });
        Self { changes, _keep_running: keep_running }
    }

    /// Whether a change has been found since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changes.try_iter().count() > 0
    }
}

struct Stamps {
    latest: Vec<FileStamp>,
    /// Whether the last check found a change.
    are_changing: bool,
}

impl Stamps {
    fn new(latest: Vec<FileStamp>) -> Self {
        Self { latest, are_changing: false }
    }

    /// Checks every file, and returns whether this is the first check to find no further change.
    fn have_settled_on_a_change(&mut self) -> bool {
        let were_changing = std::mem::take(&mut self.are_changing);
        for stamp in &mut self.latest {
            self.are_changing |= stamp.refresh();
        }
        were_changing && !self.are_changing
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_growing_file_is_reported_once_it_stops() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let mut stamps = Stamps::new(vec![FileStamp::of(&path)]);
        assert!(!stamps.have_settled_on_a_change());
        for contents in ["1", "12", "123"] {
            fs::write(&path, contents).unwrap();
            assert!(!stamps.have_settled_on_a_change());
        }
        assert_eq!([(); 3].map(|()| stamps.have_settled_on_a_change()), [true, false, false]);
    }
}
