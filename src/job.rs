//! Slow work, done while the interface stays alive.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

#[derive(Clone, Default)]
pub enum JobRunner {
    /// Work is done at once, for where nobody waits at a screen.
    #[default]
    Inline,
    /// Work is done on a thread, which calls this when its result is ready.
    Background(Arc<dyn Fn() + Send + Sync>),
}

/// A result to come. Dropping it drops the result.
pub struct Job<T>(
    /// The lock only lets a viewer be shared between threads.
    Mutex<Receiver<T>>,
);

impl JobRunner {
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let deliver = move || sender.send(work()).is_ok();
        match self.clone() {
            Self::Inline => drop(deliver()),
            Self::Background(wake) => drop(thread::spawn(move || deliver().then(|| wake()))),
        }
        Job(Mutex::new(receiver))
    }
}

impl<T> Job<T> {
    /// The result, once.
    pub fn take(&self) -> Option<T> {
        self.wait(Duration::ZERO)
    }

    /// The result, once, if it comes within `patience`.
    pub fn wait(&self, patience: Duration) -> Option<T> {
        self.0.lock().ok()?.recv_timeout(patience).ok()
    }
}
