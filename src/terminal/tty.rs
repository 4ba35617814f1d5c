//! Owns the terminal from setup and probing, through suspension, to its restoration.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::capabilities::Environment;
use super::events::{self, Event, EventQueue, ExpectedReplies, Reply};
use super::graphics::{GraphicsChoice, Protocol};
use super::link::Link;
use super::modes::{ModeGuard, send};
use super::multiplexer::{Multiplexer, Passthrough};
use super::pacer::{RateLimits, UNMEASURED_SSH_RATE};
use super::probe::{FINAL_QUERY, Probe, SILENCE_TIMEOUT};
use super::rate_cap::RateCap;
#[cfg(unix)]
use super::{abort, job_control, signals};

/// How long the first frame waits for the probe's replies. It is set by hand: a longer wait delays
/// the start on a silent terminal, and a shorter one redraws when late replies arrive.
const PROBE_TIMEOUT: Duration = Duration::from_millis(250);
/// How long the rest of the probe's replies may take once one has come. It matches the pacer's timeout.
const SLOW_PROBE_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Tty {
    /// Holds the terminal's modes; `None` while suspended and after closing.
    pub modes: Option<ModeGuard>,
    pub probe: Probe,
    pub link: Link,
    /// Lets images through tmux.
    passthrough: Option<Passthrough>,
    expected_replies: ExpectedReplies,
    has_replied: bool,
    opened: Instant,
    events: Receiver<Event>,
    /// Events that arrived while replies were awaited, to be delivered first.
    deferred_events: VecDeque<Event>,
}

impl Tty {
    /// Sets the terminal up and probes it. `bandwidth` limits output, in bytes a second.
    pub fn open(
        EventQueue(waker, events): EventQueue,
        bandwidth: Option<f64>,
        graphics: GraphicsChoice,
    ) -> io::Result<Self> {
        #[cfg(unix)]
        signals::listen(waker.clone())?;
        #[cfg(unix)]
        abort::listen()?;
        let modes = ModeGuard::begin()?;
        let expected_replies = ExpectedReplies::default();
        events::listen(waker, expected_replies.clone())?;

        let environment = Environment::read();
        let (mut probe, queries) = Probe::new(&environment, graphics);
        let limits = RateLimits {
            always: bandwidth,
            unmeasured: environment.is_over_ssh.then_some(UNMEASURED_SSH_RATE),
        };
        let multiplexer = Multiplexer::find(&environment);
        let rate_cap = multiplexer.map(|it| RateCap::new(it, environment.is_over_ssh));
        let mut link = Link::new(limits, rate_cap);
        let mut passthrough = None;
        if cfg!(unix) {
            if let Some(multiplexer) = multiplexer {
                multiplexer.refine_profile(&mut probe.display, &environment);
                passthrough = multiplexer.open_passthrough();
                if passthrough.is_some() {
                    link.calibrate(multiplexer)?;
                }
            }
            link.ping(&queries, FINAL_QUERY)?;
        }
        let mut tty = Self {
            modes: Some(modes),
            passthrough: None,
            expected_replies,
            has_replied: false,
            probe,
            opened: Instant::now(),
            link,
            events,
            deferred_events: VecDeque::new(),
        };
        tty.await_replies(PROBE_TIMEOUT, |tty| tty.probe.is_complete);
        // The multiplexer has answered the probe, so it has passed on all that came before it.
        drop(passthrough);
        Ok(tty)
    }

    /// Measures the terminal again and forgets what it shows, after it was resized, left or replaced.
    pub fn reset(&mut self) -> io::Result<()> {
        self.link.invalidate();
        let query = self.probe.graphics.measure();
        if self.modes.is_some() { send(query.as_bytes()) } else { Ok(()) }
    }

    /// Turns on the modes that the terminal has said it has.
    pub fn use_capabilities(&mut self) -> io::Result<()> {
        let Some(modes) = &self.modes else { return Ok(()) };
        if self.probe.has_kitty_keyboard {
            modes.report_releases()?;
        }
        if self.probe.graphics.mouse_cell_size().is_some() {
            modes.report_pixels()?;
        }
        if let Some(graphics) = self.probe.graphics.graphics() {
            modes.expect_images(graphics.protocol);
            if graphics.protocol == Protocol::KittyPlaceholders {
                self.passthrough.get_or_insert_with(Passthrough::in_tmux);
            }
        }
        Ok(())
    }

    /// Blocks for the next event, or returns `None` after `timeout`.
    pub fn wait(&mut self, timeout: Option<Duration>) -> Option<Event> {
        if let Some(event) = self.deferred_events.pop_front() {
            return Some(event);
        }
        self.expected_replies.set_deadline(self.reply_deadline());
        match timeout {
            Some(timeout) => self.events.recv_timeout(timeout).ok(),
            None => self.events.recv().ok(),
        }
    }

    /// Returns the next event if one is waiting, without blocking.
    pub fn poll(&mut self) -> Option<Event> {
        self.deferred_events.pop_front().or_else(|| self.events.try_recv().ok())
    }

    pub fn on_reply(&mut self, reply: Reply, at: Instant) {
        self.has_replied = true;
        self.probe.on_reply(reply);
        if let Reply::Cursor { .. } = reply {
            self.link.on_ack(at);
        }
    }

    /// Until when a reply may come, if one is outstanding.
    fn reply_deadline(&self) -> Option<Instant> {
        if !self.has_replied {
            Some(self.opened + SILENCE_TIMEOUT)
        } else if !self.probe.is_complete {
            Some(self.opened + SLOW_PROBE_TIMEOUT)
        } else {
            self.link.reply_deadline()
        }
    }

    /// Handles replies until `is_done` holds or time is up, and keeps other events for later.
    fn await_replies(&mut self, timeout: Duration, is_done: fn(&Self) -> bool) {
        let deadline = Instant::now() + timeout;
        while cfg!(unix) && !is_done(self) {
            self.expected_replies.set_deadline(self.reply_deadline());
            match self.events.recv_timeout(deadline - Instant::now()) {
                Ok(Event::Reply(reply, at)) => self.on_reply(reply, at),
                Ok(failure @ Event::Failed(_)) => return self.deferred_events.push_back(failure),
                Ok(other) => self.deferred_events.push_back(other),
                Err(_) => return,
            }
        }
    }

    /// Restores the terminal, and drains outstanding replies so that none lands in the shell.
    fn leave(&mut self) {
        let Some(modes) = self.modes.take() else { return };
        // A terminal that has gone away holds no images.
        let _ = self.link.delete_images();
        modes.leave_screen();
        if let Some(_passthrough) = self.passthrough.take()
            && send(FINAL_QUERY.as_bytes()).is_ok()
        {
            // Once tmux answers, it has passed the deletions on.
            self.probe.is_complete = false;
            self.await_replies(PROBE_TIMEOUT, |tty| tty.probe.is_complete);
        }
        if self.link.send_final_query().is_ok() {
            self.await_replies(SILENCE_TIMEOUT.saturating_sub(self.opened.elapsed()), |tty| {
                tty.probe.is_complete
            });
            if let Some(deadline) = self.link.reply_deadline() {
                self.await_replies(deadline - Instant::now(), |tty| {
                    tty.link.reply_deadline().is_none()
                });
            }
        }
    }

    /// Handles Ctrl-Z. It restores the terminal before stopping the job, since the shell takes the
    /// terminal at once.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        if job_control::is_available() {
            self.leave();
            job_control::stop_job()?;
        }
        Ok(())
    }

    /// Handles SIGTSTP. It returns once the process is continued, and says whether it had stopped.
    pub fn stop(&mut self) -> io::Result<bool> {
        #[cfg(unix)]
        if job_control::is_available() {
            self.leave();
            job_control::stop()?;
            self.modes = Some(ModeGuard::begin()?);
            return Ok(true);
        }
        Ok(false)
    }

    /// Restores the terminal for good, then takes the default action of `signal`, if there is one.
    pub fn close(&mut self, signal: Option<i32>) {
        self.leave();
        if let Some(_signal) = signal {
            #[cfg(unix)]
            signals::raise_default(_signal);
        }
    }
}
