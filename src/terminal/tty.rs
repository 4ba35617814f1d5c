//! The terminal from when it is taken and asked about itself until it is given back.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::capabilities::Environment;
use super::events::{self, Event, EventQueue, Reply};
use super::link::Link;
use super::modes::Takeover;
use super::multiplexer::Route;
use super::pacer::Caps;
use super::probe::{LAST_QUESTION, Probe};
#[cfg(unix)]
use super::signals;

/// How long the first picture waits for the terminal to describe itself.
const PROBE_WAIT: Duration = Duration::from_millis(250);
/// A terminal that has said nothing for this long is taken to say nothing ever.
const SILENCE: Duration = Duration::from_secs(1);
/// How long leaving waits for replies that are on their way.
const LAST_REPLIES: Duration = Duration::from_secs(3);
/// Bytes a second over ssh, where no reply tells the link's rate.
const MODEST_RATE: f64 = 30_000.0;

pub struct Tty {
    /// `None` while the terminal is given back.
    pub takeover: Option<Takeover>,
    pub probe: Probe,
    pub link: Link,
    environment: Environment,
    opened: Instant,
    events: Receiver<Event>,
    /// Those that came while the terminal was being asked about itself.
    early_events: VecDeque<Event>,
}

impl Tty {
    /// `bandwidth` is in bytes a second.
    pub fn open(EventQueue(waker, events): EventQueue, bandwidth: Option<f64>) -> io::Result<Self> {
        #[cfg(unix)]
        signals::listen(waker.clone())?;
        let takeover = Takeover::begin()?;
        events::listen(waker)?;

        let environment = Environment::read();
        let (mut probe, questions) = Probe::new(&environment);
        let caps =
            Caps { always: bandwidth, unmeasured: environment.is_over_ssh.then_some(MODEST_RATE) };
        let mut link = Link::new(Route::find(&environment), caps);
        if let Route::Tmux(pane) = &link.route {
            pane.describe(&mut probe.display, &environment);
        }
        if cfg!(unix) {
            link.ping(&questions, LAST_QUESTION)?;
        }
        let mut tty = Self {
            takeover: Some(takeover),
            environment,
            probe,
            opened: Instant::now(),
            link,
            events,
            early_events: VecDeque::new(),
        };
        tty.await_replies(PROBE_WAIT, |tty| tty.probe.is_answered);
        Ok(tty)
    }

    /// The next event, unless `patience` runs out first.
    pub fn wait(&mut self, patience: Option<Duration>) -> Option<Event> {
        self.early_events.pop_front().or_else(|| match patience {
            Some(patience) => self.events.recv_timeout(patience).ok(),
            None => self.events.recv().ok(),
        })
    }

    /// The next event, if it is there already.
    pub fn poll(&mut self) -> Option<Event> {
        self.early_events.pop_front().or_else(|| self.events.try_recv().ok())
    }

    pub fn hear(&mut self, reply: Reply, at: Instant) {
        self.probe.hear(reply);
        if let Reply::Cursor { .. } = reply {
            self.link.heard_reply(at);
        }
    }

    /// Takes in replies until `is_enough` or time is up, and keeps other events for later.
    fn await_replies(&mut self, patience: Duration, is_enough: fn(&Self) -> bool) {
        let deadline = Instant::now() + patience;
        while cfg!(unix) && !is_enough(self) {
            match self.events.recv_timeout(deadline - Instant::now()) {
                Ok(Event::Reply(reply, at)) => self.hear(reply, at),
                Ok(failure @ Event::Failed(_)) => return self.early_events.push_back(failure),
                Ok(other) => self.early_events.push_back(other),
                Err(_) => return,
            }
        }
    }

    /// Gives the terminal back, with no reply still to come that would land in the shell.
    fn leave(&mut self) {
        let Some(takeover) = self.takeover.take() else { return };
        takeover.leave_screen();
        if self.link.ask_last().is_ok() {
            self.await_replies(SILENCE.saturating_sub(self.opened.elapsed()), |tty| {
                tty.probe.is_answered
            });
            self.await_replies(LAST_REPLIES, |tty| {
                !tty.link.is_answering() || !tty.link.awaits_replies()
            });
        }
        self.link.route = Route::Direct;
    }

    /// The job is stopped only after this, since its shell takes the terminal at once.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        if signals::has_job_control() {
            self.leave();
            signals::stop_job()?;
        }
        Ok(())
    }

    /// Returns when the process is continued, and tells whether it had stopped at all.
    pub fn stop(&mut self) -> io::Result<bool> {
        #[cfg(unix)]
        if signals::has_job_control() {
            self.leave();
            signals::stop();
            self.takeover = Some(Takeover::begin()?);
            self.link.route = Route::find(&self.environment);
            return Ok(true);
        }
        Ok(false)
    }

    /// Gives the terminal back for good, and then obeys the signal that asked for that, if one did.
    pub fn close(&mut self, signal: Option<i32>) {
        self.leave();
        if let Some(_signal) = signal {
            #[cfg(unix)]
            signals::obey(_signal);
        }
    }
}
