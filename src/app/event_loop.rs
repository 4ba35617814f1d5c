//! The event loop: wait, take all the input there is, let time pass, and draw if anything changed.
//!
//! With nothing moving and the screen exact, it blocks without a timeout, so an idle viewer costs
//! nothing.

use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::explorer::{Explorer, Request};
use super::panes::{FrameTimer, Screen};
use crate::camera::Viewport;
use crate::input::Input;
use crate::output::Quality;
use crate::terminal::{self, Event, EventQueue, LinkReading, Tty, cell_aspect};

const FRAME: Duration = Duration::from_micros((terminal::FRAME * 1e6) as u64);

/// Values from the command line, which replace the measured ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct TerminalOverrides {
    /// The cap on output, in bytes a second.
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

/// The figures that the sidebar shows for the frame being drawn.
struct Stopwatch {
    start: Instant,
    link: LinkReading,
}

impl FrameTimer for Stopwatch {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn link(&self) -> LinkReading {
        self.link
    }
}

impl EventLoop {
    pub fn open(
        queue: EventQueue,
        TerminalOverrides { bandwidth, cell_aspect }: TerminalOverrides,
    ) -> io::Result<Self> {
        let tty = Tty::open(queue, bandwidth)?;
        Ok(Self {
            tty,
            given_cell_aspect: cell_aspect,
            cell_aspect: Viewport::DEFAULT_CELL_ASPECT,
            screen: Screen::default(),
            buffer: Buffer::default(),
            is_stale: true,
        })
    }

    /// Returns the size of the part of the terminal that is used.
    pub fn size() -> Size {
        let Size { width, height } = terminal::size();
        Size::new(width.min(Viewport::MAX_COLS), height.min(Viewport::MAX_ROWS))
    }

    pub fn run(mut self, explorer: &mut Explorer) -> io::Result<()> {
        // Frames get a rayon pool of their own, or they would queue behind the jobs' parallel work.
        let _frame_pool = rayon::ThreadPoolBuilder::new().use_current_thread().build();
        let result = self.reset_screen(explorer).and_then(|()| self.explore(explorer));
        self.tty.close(*result.as_ref().unwrap_or(&None));
        result.map(drop)
    }

    /// Runs until the end, and returns the signal that caused it, if one did.
    fn explore(&mut self, explorer: &mut Explorer) -> io::Result<Option<i32>> {
        let mut last_tick = Instant::now();
        let mut next_frame = Instant::now();
        loop {
            let was_busy = explorer.is_busy();
            let timeout = if was_busy || self.has_more_to_show() {
                let now = Instant::now();
                Some((next_frame - now).max(self.tty.link.wait(now)))
            } else {
                None
            };
            let mut next_event = self.tty.wait(timeout);
            let now = Instant::now();
            explorer.advance((now - last_tick).as_secs_f32());
            last_tick = last_tick.max(now);

            while let Some(event) = next_event {
                if let ControlFlow::Break(signal) = self.handle(event, explorer)? {
                    return Ok(signal);
                }
                next_event = self.tty.poll();
            }
            if explorer.has_nothing_to_show() {
                return Ok(None);
            }
            if !was_busy && explorer.is_busy() {
                // One frame's time is borrowed from the next, so that a key has an effect in this
                // one.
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
                &mut Stopwatch { start: Instant::now(), link: self.tty.link.reading() },
                &mut self.buffer,
            );
        }
        let picture = explorer.layout().picture;
        let may_be_lossy = explorer.quality() == Quality::Moving
            || explorer.is_busy()
            || self.tty.link.encoder.is_exact() && is_new;
        self.tty.link.show(&self.buffer, may_be_lossy.then_some(picture), &self.tty.probe)
    }

    fn handle(
        &mut self,
        event: Event,
        explorer: &mut Explorer,
    ) -> io::Result<ControlFlow<Option<i32>>> {
        match event {
            Event::Input(input) => match explorer.handle(input) {
                Some(Request::Quit) => return Ok(ControlFlow::Break(None)),
                Some(Request::Suspend) => self.tty.suspend()?,
                None => {}
            },
            Event::Reply(reply, at) => {
                self.tty.on_reply(reply, at);
                self.apply_capabilities(explorer)?;
            }
            Event::Resized => self.reset_screen(explorer)?,
            Event::Woken => {
                explorer.collect_results();
                self.is_stale |= self.screen.collect_still();
            }
            Event::Stopped => {
                if self.tty.stop()? {
                    explorer.handle(Input::FocusLost);
                }
                self.reset_screen(explorer)?;
            }
            Event::Ended(signal) => return Ok(ControlFlow::Break(Some(signal))),
            Event::Failed(error) => return Err(error),
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Applies the capabilities that the terminal has reported so far.
    fn apply_capabilities(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.is_stale |= explorer.preferences.display != self.tty.probe.display;
        explorer.preferences.display = self.tty.probe.display;
        if let Some(modes) = &self.tty.modes
            && self.tty.probe.has_kitty_keyboard
        {
            modes.report_releases()?;
        }
        Ok(())
    }

    fn reset_screen(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.buffer.resize(Rect::from((Position::ORIGIN, Self::size())));
        self.cell_aspect = self.given_cell_aspect.unwrap_or_else(cell_aspect);
        self.tty.link.encoder.invalidate();
        self.is_stale = true;
        self.apply_capabilities(explorer)
    }
}
