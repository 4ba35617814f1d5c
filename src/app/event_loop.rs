//! The loop: wait, take all the input there is, let time pass, and draw if anything changed.

use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::explorer::{Explorer, Request};
use super::panes::{Meter, Screen};
use crate::camera::Viewport;
use crate::input::{Input, Phase};
use crate::output::Quality;
use crate::terminal::{self, Event, EventQueue, LinkReading, ModeGuard, Tty, cell_aspect};

const FRAME: Duration = Duration::from_micros((terminal::FRAME * 1e6) as u64);

/// What the user has settled, so that it is not measured.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    /// Bytes a second.
    pub bandwidth: Option<f64>,
    pub cell_aspect: Option<f32>,
}

pub struct EventLoop {
    tty: Tty,
    /// The cell aspect from the command line, which wins over the measured one.
    given_cell_aspect: Option<f32>,
    cell_aspect: f32,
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

impl EventLoop {
    pub fn open(
        queue: EventQueue,
        Overrides { bandwidth, cell_aspect }: Overrides,
    ) -> io::Result<Self> {
        let tty = Tty::open(queue, bandwidth)?;
        let (screen, buffer) = Default::default();
        Ok(Self {
            tty,
            given_cell_aspect: cell_aspect,
            cell_aspect: Viewport::DEFAULT_CELL_ASPECT,
            screen,
            buffer,
            is_stale: true,
        })
    }

    /// The part of the terminal that is used.
    pub fn size() -> Size {
        let (cols, rows) = crossterm::terminal::size().unwrap_or_default();
        Size::new(cols.min(Viewport::MAX_COLS), rows.min(Viewport::MAX_ROWS))
    }

    pub fn run(mut self, explorer: &mut Explorer) -> io::Result<()> {
        let ending = self.start_afresh(explorer).and_then(|()| self.explore(explorer));
        self.tty.close(*ending.as_ref().unwrap_or(&None));
        ending.map(drop)
    }

    /// Returns the signal that ended it, if one did.
    fn explore(&mut self, explorer: &mut Explorer) -> io::Result<Option<i32>> {
        let (mut last_tick, mut next_frame) = (Instant::now(), Instant::now());
        loop {
            let was_busy = explorer.is_busy();
            let patience = (was_busy || self.has_more_to_show()).then(|| {
                let now = Instant::now();
                (next_frame - now).max(self.tty.link.wait(now))
            });
            let mut waiting = self.tty.wait(patience);
            let now = Instant::now();
            explorer.advance((now - last_tick).as_secs_f32());
            last_tick = last_tick.max(now);

            while let Some(event) = waiting {
                if let ControlFlow::Break(signal) = self.handle(event, explorer)? {
                    return Ok(signal);
                }
                waiting = self.tty.poll();
            }
            if explorer.has_nothing_to_show() {
                return Ok(None);
            }
            if !was_busy && explorer.is_busy() {
                // Borrowed from the next frame, so that a key shows in this one.
                explorer.advance(FRAME.as_secs_f32());
                last_tick = now + FRAME;
            }

            self.is_stale |= explorer.take_redraw();
            if now >= next_frame && self.tty.link.wait(now).is_zero() {
                next_frame = (next_frame + FRAME).max(now + FRAME / 2);
                if self.has_more_to_show() {
                    self.show(explorer)?;
                    explorer.start_background_work();
                }
            }
        }
    }

    fn has_more_to_show(&self) -> bool {
        self.is_stale || !self.tty.link.encoder.is_exact()
    }

    fn show(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        let Some(modes) = &mut self.tty.modes else { return Ok(()) };
        modes.track_pointer(explorer.view().navigation.steering.controls.follows_pointer)?;
        if cfg!(unix) {
            self.tty.link.ping("", "")?;
        }
        let is_new = std::mem::take(&mut self.is_stale);
        if is_new {
            explorer.prepare_frame(self.buffer.area.as_size(), self.cell_aspect);
            self.screen.draw(
                explorer,
                &mut Stopwatch(Instant::now(), self.tty.link.reading()),
                &mut self.buffer,
            );
        }
        let picture = explorer.layout().picture;
        let is_rough = explorer.quality() == Quality::Moving
            || explorer.is_busy()
            || self.tty.link.encoder.is_exact() && is_new;
        self.tty.link.show(&self.buffer, is_rough.then_some(picture), &self.tty.probe)
    }

    fn handle(
        &mut self,
        event: Event,
        explorer: &mut Explorer,
    ) -> io::Result<ControlFlow<Option<i32>>> {
        match event {
            Event::Input(input) => {
                self.tty.link.on_input(Instant::now());
                let input = match input {
                    Input::Key(key, Phase::Typed)
                        if self.tty.probe.has_kitty_keyboard || cfg!(windows) =>
                    {
                        Input::Key(key, Phase::Pressed)
                    }
                    other => other,
                };
                match explorer.handle(input) {
                    Some(Request::Quit) => return Ok(ControlFlow::Break(None)),
                    Some(Request::Suspend) => self.tty.suspend()?,
                    None => {}
                }
            }
            Event::Reply(reply, at) => {
                self.tty.on_reply(reply, at);
                self.adapt(explorer)?;
            }
            Event::Resized => self.start_afresh(explorer)?,
            Event::Woken => explorer.collect_results(),
            Event::Stopped => {
                if self.tty.stop()? {
                    explorer.handle(Input::FocusLost);
                }
                self.start_afresh(explorer)?;
            }
            Event::Ended(signal) => return Ok(ControlFlow::Break(Some(signal))),
            Event::Failed(error) => return Err(error),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Puts what the terminal has said of itself to use.
    fn adapt(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.is_stale |=
            std::mem::replace(&mut explorer.preferences.display, self.tty.probe.display)
                != self.tty.probe.display;
        self.tty
            .modes
            .as_ref()
            .filter(|_| self.tty.probe.has_kitty_keyboard)
            .map_or(Ok(()), ModeGuard::report_releases)
    }

    fn start_afresh(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.buffer.resize(Rect::from((Position::ORIGIN, Self::size())));
        self.cell_aspect = self.given_cell_aspect.unwrap_or_else(cell_aspect);
        self.tty.link.encoder.invalidate();
        self.is_stale = true;
        self.adapt(explorer)
    }
}
