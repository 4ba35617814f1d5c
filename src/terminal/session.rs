//! The loop: wait, take all the input there is, let time pass, and draw if anything changed.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::encoder::Encoder;
use super::events::{self, Event};
use super::modes::{Takeover, send, track_pointer};
use crate::camera::Viewport;
use crate::explorer::{Errands, Explorer, Request};
use crate::ui::{Meter, Screen};

const FRAME: Duration = Duration::from_micros(33_333);

/// All reading from the terminal and all writing to it go through here.
pub struct Session {
    takeover: Option<Takeover>,
    events: Receiver<Event>,
    waker: Sender<Event>,
    tracks_pointer: bool,
    screen: Screen,
    buffer: Buffer,
    encoder: Encoder,
    bytes: Vec<u8>,
}

/// Times a frame from its start.
impl Meter for Instant {
    fn elapsed(&self) -> Duration {
        Instant::elapsed(self)
    }
}

impl Session {
    pub fn open() -> io::Result<Self> {
        let takeover = Some(Takeover::begin()?);
        let (waker, events) = mpsc::channel();
        events::listen(waker.clone());
        Ok(Self {
            takeover,
            events,
            waker,
            tracks_pointer: false,
            screen: Screen::default(),
            buffer: Buffer::empty(Rect::from((Default::default(), Self::size()))),
            encoder: Encoder::default(),
            bytes: Vec::new(),
        })
    }

    /// The part of the terminal that is used.
    pub fn size() -> Size {
        let (cols, rows) = crossterm::terminal::size().unwrap_or_default();
        Size::new(cols.min(Viewport::MOST_COLS), rows.min(Viewport::MOST_ROWS))
    }

    pub fn run(mut self, explorer: &mut Explorer) -> io::Result<()> {
        let (mut last_tick, mut next_frame) = (Instant::now(), Instant::now());
        let mut is_stale = true;
        let waker = self.waker.clone();
        explorer.errands = Errands::Background(Arc::new(move || drop(waker.send(Event::Woken))));
        loop {
            let was_busy = explorer.is_busy();
            let first = if was_busy || is_stale {
                self.events.recv_timeout(next_frame.saturating_duration_since(Instant::now())).ok()
            } else {
                Some(self.events.recv().map_err(io::Error::other)?)
            };
            let now = Instant::now();
            explorer.advance((now - std::mem::replace(&mut last_tick, now)).as_secs_f32());

            let mut waiting = first;
            while let Some(event) = waiting {
                match event {
                    Event::Input(input) => match explorer.update(input) {
                        Some(Request::Quit) => return Ok(()),
                        Some(Request::Suspend) => is_stale |= self.suspend()?,
                        None => {}
                    },
                    Event::Resized => is_stale |= self.start_afresh(),
                    Event::Woken => explorer.refresh(),
                    Event::Failed(error) => return Err(error),
                }
                waiting = self.events.try_recv().ok();
            }
            if !was_busy {
                // A key shows in the very next frame, and not only in the one after.
                explorer.advance(FRAME.as_secs_f32());
            }

            is_stale |= explorer.take_change();
            if now >= next_frame {
                next_frame = (next_frame + FRAME).max(now + FRAME / 2);
                if std::mem::take(&mut is_stale) {
                    self.draw(explorer)?;
                }
            }
        }
    }

    fn draw(&mut self, explorer: &mut Explorer) -> io::Result<()> {
        self.screen.draw(explorer, &mut Instant::now(), &mut self.buffer);
        self.bytes.clear();
        if explorer.place.steering.controls.follows_pointer != self.tracks_pointer {
            self.tracks_pointer ^= true;
            self.bytes.extend(track_pointer(self.tracks_pointer));
        }
        self.encoder.encode(&self.buffer, &mut self.bytes);

        send(&self.bytes)
    }

    fn start_afresh(&mut self) -> bool {
        self.buffer.resize(Rect::from((Default::default(), Self::size())));
        self.encoder.forget();
        true
    }

    fn suspend(&mut self) -> io::Result<bool> {
        (self.takeover, self.tracks_pointer) = (None, false);
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        self.takeover = Some(Takeover::begin()?);
        Ok(self.start_afresh())
    }
}
