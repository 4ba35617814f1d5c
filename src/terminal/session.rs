//! The loop: wait, take all the input there is, let time pass, and draw if anything changed.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::capabilities::{Capabilities, Environment, cell_aspect};
use super::events::{self, Event, Reply};
use super::link::Link;
use super::modes::Takeover;
use super::multiplexer::Route;
use super::pacer::{self, Caps};
use super::probe::{LAST_QUESTION, Probe};
#[cfg(unix)]
use super::signals;
use crate::camera::Viewport;
use crate::explorer::{Explorer, Input, Phase, Request};
use crate::glyph::Quality;
use crate::place::Errands;
use crate::ui::{Layout, LinkReading, Meter, Screen};

const FRAME: Duration = Duration::from_micros((pacer::FRAME * 1e6) as u64);
/// How long the first picture waits for the terminal to describe itself.
const PROBE_WAIT: Duration = Duration::from_millis(250);
/// A terminal that has said nothing for this long is taken to say nothing ever.
const SILENCE: Duration = Duration::from_secs(1);
/// How long leaving waits for replies that are on their way.
const LAST_REPLIES: Duration = Duration::from_secs(3);
/// Bytes a second over ssh, where no reply tells the link's rate.
const MODEST_RATE: f64 = 30_000.0;

/// What the user has settled, so that it is not measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes {
    /// Bytes a second.
    pub bandwidth: Option<f64>,
    pub cell_aspect: Option<f32>,
}

/// Where events wait. It exists before the terminal is taken, so that errands can start sooner.
pub struct Inbox(Sender<Event>, Receiver<Event>);

impl Inbox {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self(sender, receiver)
    }

    pub fn errands(&self) -> Errands {
        let waker = self.0.clone();
        Errands::Background(Arc::new(move || drop(waker.send(Event::Woken))))
    }
}

pub struct Session {
    takeover: Option<Takeover>,
    environment: Environment,
    wishes: Wishes,
    probe: Probe,
    opened: Instant,
    link: Link,
    events: Receiver<Event>,
    /// Those that came while the terminal was being asked about itself.
    early_events: VecDeque<Event>,

    screen: Screen,
    buffer: Buffer,
    /// Whether the buffer has to be drawn again.
    is_stale: bool,
}

struct Stopwatch(Instant, LinkReading);

impl Meter for Stopwatch {
    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    fn link(&self) -> LinkReading {
        self.1
    }
}

impl Session {
    pub fn open(Inbox(waker, events): Inbox, wishes: Wishes) -> io::Result<Self> {
        #[cfg(unix)]
        signals::listen(waker.clone())?;
        let takeover = Takeover::begin()?;
        events::listen(waker)?;

        let environment = Environment::read();
        let (mut probe, questions) = Probe::new(&environment);
        let caps = Caps {
            always: wishes.bandwidth,
            unmeasured: environment.is_over_ssh.then_some(MODEST_RATE),
        };
        let mut link = Link::new(Route::find(&environment), caps);
        if let Route::Tmux(pane) = &link.route {
            pane.describe(&mut probe.medium, &environment);
        }
        if cfg!(unix) {
            link.ping(&questions, LAST_QUESTION)?;
        }
        let mut session = Self {
            takeover: Some(takeover),
            environment,
            wishes,
            probe,
            opened: Instant::now(),
            link,
            events,
            early_events: VecDeque::new(),
            screen: Screen::default(),
            buffer: Buffer::default(),
            is_stale: true,
        };
        session.await_replies(PROBE_WAIT, |session| session.probe.is_answered);
        Ok(session)
    }

    /// The part of the terminal that is used.
    pub fn size() -> Size {
        let (cols, rows) = crossterm::terminal::size().unwrap_or_default();
        Size::new(cols.min(Viewport::MOST_COLS), rows.min(Viewport::MOST_ROWS))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            medium: self.probe.medium,
            cell_aspect: self.wishes.cell_aspect.unwrap_or_else(cell_aspect),
        }
    }

    pub fn run(mut self, explorer: &mut Explorer) -> io::Result<()> {
        let ending = self.start_afresh(explorer).and_then(|()| self.explore(explorer));
        self.leave();
        #[cfg(unix)]
        if let Ok(Some(signal)) = ending {
            signals::obey(signal);
        }
        ending.map(drop)
    }

    /// Returns the signal that ended it, if one did.
    fn explore(&mut self, explorer: &mut Explorer) -> io::Result<Option<i32>> {
        let (mut last_tick, mut next_frame) = (Instant::now(), Instant::now());
        loop {
            let was_busy = explorer.is_busy();
            let mut waiting = self.early_events.pop_front().or_else(|| {
                let now = Instant::now();
                if was_busy || self.has_more_to_show() {
                    self.events.recv_timeout((next_frame - now).max(self.link.wait(now))).ok()
                } else {
                    self.events.recv().ok()
                }
            });
            let now = Instant::now();
            explorer.advance((now - last_tick).as_secs_f32());
            last_tick = last_tick.max(now);

            while let Some(event) = waiting {
                if let ControlFlow::Break(signal) = self.handle(event, explorer)? {
                    return Ok(signal);
                }
                waiting = self.early_events.pop_front().or_else(|| self.events.try_recv().ok());
            }
            if explorer.is_stranded() {
                return Ok(None);
            }
            if !was_busy && explorer.is_busy() {
                // Borrowed from the next frame, so that a key shows in this one.
                explorer.advance(FRAME.as_secs_f32());
                last_tick = now + FRAME;
            }

            self.is_stale |= explorer.take_change();
            if now >= next_frame && self.link.wait(now).is_zero() {
                next_frame = (next_frame + FRAME).max(now + FRAME / 2);
                if self.has_more_to_show() {
                    self.show(explorer)?;
                    explorer.prepare();
                }
            }
        }
    }

    fn has_more_to_show(&self) -> bool {
        self.is_stale || !self.link.encoder.is_exact()
    }

    fn show(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        let Some(takeover) = &mut self.takeover else { return Ok(()) };
        takeover.track_pointer(explorer.place.steering.controls.follows_pointer)?;
        if cfg!(unix) {
            self.link.ping("", "")?;
        }
        let is_new = std::mem::take(&mut self.is_stale);
        if is_new {
            self.screen.draw(
                explorer,
                &mut Stopwatch(Instant::now(), self.link.reading()),
                &mut self.buffer,
            );
        }
        let picture = Layout::new(self.buffer.area.as_size(), explorer.panes()).picture;
        let is_rough = explorer.quality() == Quality::Moving
            || explorer.is_busy()
            || self.link.encoder.is_exact() && is_new;
        self.link.show(&self.buffer, is_rough.then_some(picture), &self.probe)
    }

    fn handle(
        &mut self,
        event: Event,
        explorer: &mut Explorer,
    ) -> io::Result<ControlFlow<Option<i32>>> {
        match event {
            Event::Input(input) => {
                self.link.heard_input(Instant::now());
                let input = match input {
                    Input::Key(key, Phase::Typed)
                        if self.probe.has_kitty_keyboard || cfg!(windows) =>
                    {
                        Input::Key(key, Phase::Pressed)
                    }
                    other => other,
                };
                match explorer.update(input) {
                    Some(Request::Quit) => return Ok(ControlFlow::Break(None)),
                    Some(Request::Suspend) => self.suspend()?,
                    None => {}
                }
            }
            Event::Reply(reply, at) => {
                self.hear(reply, at);
                self.adapt(explorer)?;
            }
            Event::Resized => self.start_afresh(explorer)?,
            Event::Woken => explorer.refresh(),
            Event::Stopped => self.stop(explorer)?,
            Event::Ended(signal) => return Ok(ControlFlow::Break(Some(signal))),
            Event::Failed(error) => return Err(error),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn hear(&mut self, reply: Reply, at: Instant) {
        self.probe.hear(reply);
        if let Reply::Cursor { .. } = reply {
            self.link.heard_reply(at);
        }
    }

    /// Puts what the terminal has said of itself to use.
    fn adapt(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.is_stale |=
            std::mem::replace(&mut explorer.look.medium, self.probe.medium) != self.probe.medium;
        self.takeover
            .as_ref()
            .filter(|_| self.probe.has_kitty_keyboard)
            .map_or(Ok(()), Takeover::report_releases)
    }

    fn start_afresh(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.buffer.resize(Rect::from((Position::ORIGIN, Self::size())));
        explorer.place.resize(Viewport {
            cell_aspect: self.capabilities().cell_aspect,
            ..explorer.place.viewport
        });
        self.link.encoder.forget();
        self.is_stale = true;
        self.adapt(explorer)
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
            self.await_replies(SILENCE.saturating_sub(self.opened.elapsed()), |session| {
                session.probe.is_answered
            });
            self.await_replies(LAST_REPLIES, |session| {
                !session.link.is_answering() || !session.link.awaits_replies()
            });
        }
        self.link.route = Route::Direct;
    }

    /// The job is stopped only after this, since its shell takes the terminal at once.
    fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        if signals::has_job_control() {
            self.leave();
            signals::stop_job()?;
        }
        Ok(())
    }

    fn stop(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        #[cfg(unix)]
        if signals::has_job_control() {
            self.leave();
            signals::stop();
            self.takeover = Some(Takeover::begin()?);
            self.link.route = Route::find(&self.environment);
            explorer.update(Input::FocusLost);
        }
        self.start_afresh(explorer)
    }
}
