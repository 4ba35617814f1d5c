//! Background work: whatever could keep a key waiting, from a load to the still frame.
//!
//! Jobs run on a few threads of their own. Rayon's pool is not used, because a quick job would
//! queue there behind one that takes seconds. Dropping a [`Job`] cancels it.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// Each kind of job runs at most once, and thumbnails twice. This leaves a thread for every kind,
/// so that a pick or a still frame never waits for a load.
const MAX_THREADS: usize = 12;

/// A key waits this long for a job's result, so that a quick one shows in the key's own frame.
pub const BRIEF_WAIT: Duration = Duration::from_millis(15);

/// Wakes the event loop from another thread.
pub type Waker = Arc<dyn Fn() + Send + Sync + RefUnwindSafe>;

/// Starts jobs. The default runs each at once, which suits commands and tests.
#[derive(Clone, Default)]
pub struct JobRunner {
    pool: Option<Arc<Pool>>,
}

/// A result to come. Dropping it cancels the work.
pub struct Job<T> {
    /// The lock only lets a viewer be shared between threads.
    result: Mutex<Receiver<T>>,
    cancellation: Cancellation,
}

/// Tells running work that its result is no longer wanted.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// The error of work that stopped because it was cancelled.
#[derive(Clone, Copy, Debug)]
pub struct Cancelled;

struct Pool {
    queue: Mutex<Queue>,
    waker: Waker,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Task>,
    threads: usize,
}

struct Task {
    run: Box<dyn FnOnce() + Send>,
    cancellation: Cancellation,
}

impl JobRunner {
    /// Runs jobs on other threads, and calls `waker` as each one ends.
    pub fn background(waker: Waker) -> Self {
        Self { pool: Some(Arc::new(Pool { queue: Mutex::default(), waker })) }
    }

    /// Returns `None` if jobs run inline, since nothing then waits to be woken.
    pub fn waker(&self) -> Option<&Waker> {
        self.pool.as_ref().map(|pool| &pool.waker)
    }

    pub fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Cancellation) -> T + Send + 'static,
    ) -> Job<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let job = Job { result: Mutex::new(receiver), cancellation: Cancellation::default() };
        let cancellation = job.cancellation.clone();
        // Sending fails only if the job was dropped, and then nobody wants the result.
        let run = move || drop(sender.send(work(&cancellation)));
        match &self.pool {
            Some(pool) => {
                pool.push(Task { run: Box::new(run), cancellation: job.cancellation.clone() })
            }
            None => run(),
        }
        job
    }

    /// Runs seconds of parallel work in a rayon pool of its own, so that no other job queues behind
    /// it.
    pub fn spawn_at_low_priority(
        &self,
        work: impl FnOnce(&Cancellation) + Send + 'static,
    ) -> Job<()> {
        self.spawn(move |cancellation| {
            let builder = rayon::ThreadPoolBuilder::new().start_handler(|_| lower_priority());
            if let Ok(pool) = builder.build() {
                pool.install(|| work(cancellation));
            }
        })
    }
}

/// Leaves three quarters of a shared core to the frames. Only on Linux is niceness a thread's own.
fn lower_priority() {
    #[cfg(all(target_os = "linux", feature = "app"))]
    let _ = rustix::process::nice(5);
}

impl Pool {
    fn push(self: &Arc<Self>, task: Task) {
        let mut queue = lock(&self.queue);
        queue.waiting.retain(|task| !task.cancellation.is_cancelled());
        queue.waiting.push_back(task);
        if queue.threads < MAX_THREADS {
            queue.threads += 1;
            let pool = Arc::clone(self);
            thread::spawn(move || pool.work());
        }
    }

    fn work(&self) {
        while let Some(Task { run, cancellation }) = self.next_task() {
            // In a library, a panic in one job must not keep the others from running.
            if !cancellation.is_cancelled() && catch_unwind(AssertUnwindSafe(run)).is_ok() {
                (self.waker)();
            }
        }
    }

    /// Counts the calling thread as ended if there is no task for it.
    fn next_task(&self) -> Option<Task> {
        let mut queue = lock(&self.queue);
        let task = queue.waiting.pop_front();
        if task.is_none() {
            queue.threads -= 1;
        }
        task
    }
}

impl<T> Job<T> {
    /// Takes the result if it is ready. It is given only once.
    pub fn poll(&self) -> Option<T> {
        self.wait(Duration::ZERO)
    }

    /// Takes the result if it comes within `timeout`. It is given only once.
    pub fn wait(&self, timeout: Duration) -> Option<T> {
        lock(&self.result).recv_timeout(timeout).ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Lets long work stop between its steps with `?`.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// Locks a mutex whose contents stay sound even if a thread panicked while it held them.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    /// Starts a job that runs until it is cancelled, and returns once it is running.
    fn endless(runner: &JobRunner) -> Job<()> {
        let (started, has_started) = mpsc::channel();
        let job = runner.spawn(move |cancellation| {
            started.send(()).unwrap();
            while !cancellation.is_cancelled() {
                thread::sleep(Duration::from_millis(1));
            }
        });
        has_started.recv_timeout(LONG).unwrap();
        job
    }

    #[test]
    fn a_job_waits_for_a_free_thread_and_a_dropped_one_never_starts() {
        let runner = JobRunner::background(Arc::new(|| ()));
        let mut running: Vec<_> = (0..MAX_THREADS).map(|_| endless(&runner)).collect();
        let (ran, has_run) = mpsc::channel();
        let unwanted = runner.spawn(move |_| ran.send(()));
        let wanted = runner.spawn(|_| 7);
        assert_eq!(wanted.wait(Duration::from_millis(50)), None);

        drop(unwanted);
        running.pop();
        assert_eq!(wanted.wait(LONG), Some(7));
        assert_eq!(has_run.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    }
}
