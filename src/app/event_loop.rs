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
use super::layout::Layout;
use super::panes::{FrameTimer, Screen};
use crate::camera::Viewport;
use crate::input::Input;
use crate::output::Quality;
use crate::render::CellSize;
use crate::terminal::{
    self, Event, EventQueue, GraphicsChoice, LinkReading, Picture, Tty, cell_aspect,
};

const FRAME: Duration = Duration::from_micros((terminal::FRAME * 1e6) as u64);

/// Values from the command line, which replace the measured ones.
#[derive(Clone, Copy, Debug)]
pub struct TerminalOverrides {
    /// The cap on output, in bytes a second.
    pub bandwidth: Option<f64>,
    pub cell_aspect: Option<f32>,
    pub graphics: GraphicsChoice,
}

pub struct EventLoop {
    tty: Tty,
    /// The cell aspect from the command line, which wins over the measured one.
    given_cell_aspect: Option<f32>,
    /// The cell aspect that the window's size gives.
    window_cell_aspect: f32,
    cell_aspect: f32,
    screen: Screen,
    buffer: Buffer,
    /// Whether the buffer has to be drawn again.
    is_stale: bool,
}

/// What has been measured for the frame being drawn.
struct Stopwatch {
    start: Instant,
    link: LinkReading,
    moving_cell_size: Option<CellSize>,
}

impl FrameTimer for Stopwatch {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn link(&self) -> LinkReading {
        self.link
    }

    fn moving_cell_size(&self) -> Option<CellSize> {
        self.moving_cell_size
    }
}

impl EventLoop {
    pub fn open(
        queue: EventQueue,
        TerminalOverrides { bandwidth, cell_aspect, graphics }: TerminalOverrides,
    ) -> io::Result<Self> {
        let tty = Tty::open(queue, bandwidth, graphics)?;
        Ok(Self {
            tty,
            given_cell_aspect: cell_aspect,
            window_cell_aspect: Viewport::DEFAULT_CELL_ASPECT,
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
        self.is_stale || !self.tty.link.is_exact()
    }

    fn show(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        if self.tty.link.take_new_client() {
            self.reset_screen(explorer)?;
        }
        let Some(modes) = &mut self.tty.modes else { return Ok(()) };
        modes.track_pointer(explorer.view().navigation.steering.controls.follows_pointer)?;
        if cfg!(unix) {
            self.tty.link.ping("", "")?;
        }
        let (start, is_new) = (Instant::now(), std::mem::take(&mut self.is_stale));
        let Tty { link, probe, .. } = &mut self.tty;
        if is_new {
            explorer.prepare_frame(self.buffer.area.as_size(), self.cell_aspect);
            let size = explorer.layout().picture.as_size();
            let moving_cell_size =
                explorer.style().pixels.and_then(|_| link.moving_cell_size(size, probe));
            let stopwatch = &mut Stopwatch { start, link: link.reading(), moving_cell_size };
            self.screen.draw(explorer, stopwatch, &mut self.buffer);
        }
        let area = explorer.layout().picture;
        let may_be_lossy = explorer.quality() == Quality::Moving
            || explorer.is_busy()
            || link.is_exact() && is_new
            || explorer.style().pixels.is_some();
        let picture = match self.screen.image() {
            Some(frame) => Picture::Image(frame, start),
            None => Picture::Cells(may_be_lossy.then_some(area)),
        };
        link.show(&self.buffer, picture, probe)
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
        let mut display = self.tty.probe.profile();
        // An image on the last row would scroll the screen.
        display.pixels.take_if(|_| !Layout::has_hints(self.buffer.area.height));
        self.is_stale |= explorer.preferences.display != display;
        explorer.preferences.display = display;
        explorer.pointer_cell_size = self.tty.probe.graphics.mouse_cell_size();
        explorer.keeps_few_images =
            self.tty.probe.graphics.graphics().is_some_and(|it| it.keeps_few_images());
        let of_pixels = display.pixels.map(|cell| cell.width as f32 / cell.height as f32);
        self.cell_aspect = self.given_cell_aspect.or(of_pixels).unwrap_or(self.window_cell_aspect);
        self.tty.use_capabilities()
    }

    fn reset_screen(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.buffer.resize(Rect::from((Position::ORIGIN, Self::size())));
        self.window_cell_aspect = cell_aspect();
        self.tty.reset()?;
        self.is_stale = true;
        self.apply_capabilities(explorer)
    }
}
