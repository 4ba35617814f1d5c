//! Merges input, replies, signals and wake-ups into one channel.
//!
//! The program blocks on that channel alone, so it needs no polling and uses no CPU while idle.

mod parser;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub use parser::{Reply, TerminalName};
#[cfg(not(unix))]
pub use portable::listen;
#[cfg(unix)]
pub use unix::{ask, listen};

use super::watchdog;
use crate::input::{Input, Key, Phase};
use crate::job::{Waker, lock};

/// Where events wait. It exists before the terminal is taken, so that jobs can start sooner.
pub struct EventQueue(
    pub(in crate::terminal) Sender<Event>,
    pub(in crate::terminal) Receiver<Event>,
);

impl EventQueue {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self(sender, receiver)
    }

    /// Returns a function that wakes whoever waits for events, from any thread.
    pub fn waker(&self) -> Waker {
        let sender = self.0.clone();
        Arc::new(move || drop(sender.send(Event::Woken)))
    }
}

#[derive(Debug)]
pub enum Event {
    Input(Input),
    /// The terminal answered a query, at this time.
    Reply(Reply, Instant),
    Resized,
    /// A job has ended, or a watched file has changed.
    Woken,
    /// SIGTSTP asked the process to stop until it is continued.
    Stopped,
    /// This signal asked the process to exit.
    Ended(i32),
    /// The terminal cannot be read any more.
    Failed(io::Error),
}

/// Tells the reader until when a reply may come, so that it waits longer for the rest of a sequence.
#[derive(Clone, Debug, Default)]
pub struct ExpectedReplies(Arc<Mutex<Option<Instant>>>);

impl ExpectedReplies {
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        *lock(&self.0) = deadline;
    }

    fn is_any_due(&self) -> bool {
        lock(&self.0).is_some_and(|deadline| Instant::now() < deadline)
    }
}

/// Makes an event of `input`. Raw mode turns Ctrl-C into a key, so it starts the watchdog here.
fn input_event(input: Input) -> Event {
    if matches!(input, Input::Key(Key::Control('c'), phase) if phase != Phase::Released) {
        watchdog::on_interrupt_key();
    }
    Event::Input(input)
}
