//! Sends frames to the terminal, joining the encoder to the pacer.
//!
//! Each frame is encoded within the pacer's budget and followed by a cursor position query, whose
//! reply acknowledges it. Under a multiplexer no query follows, and a [`RateCap`] limits the rate.

use std::io;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::encoder::{Encoder, FrameBudget};
use super::graphics::{ImageFrame, MotionScale, Tiler};
use super::modes::send;
use super::multiplexer::Multiplexer;
use super::pacer::{ACK_TIMEOUT, Pacer, RateLimits};
use super::probe::{CURSOR_QUERY, Probe};
use super::rate_cap::{Calibration, RateCap};
use crate::output::Quality;
use crate::render::CellSize;

/// What the picture on the screen is made of.
#[derive(Clone, Copy)]
pub enum Picture<'a> {
    /// Characters. Those in this area may be approximated.
    Cells(Option<Rect>),
    /// An image, and the time at which its drawing began.
    Image(ImageFrame<'a>, Instant),
}

/// The link's rate and delay, for display.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkReading {
    /// The rate that frames are fitted to, in bytes a second; `None` if there is no limit.
    pub rate: Option<f64>,
    /// The round-trip time in seconds; `None` without replies.
    pub delay: Option<f64>,
}

pub struct Link {
    encoder: Encoder,
    tiler: Tiler,
    motion_scale: MotionScale,
    pacer: Pacer,
    /// Stands in for acknowledgements under a multiplexer.
    rate_cap: Option<RateCap>,
    epoch: Instant,
    bytes: Vec<u8>,
}

impl Link {
    pub fn new(limits: RateLimits, rate_cap: Option<RateCap>) -> Self {
        Self {
            encoder: Encoder::default(),
            tiler: Tiler::default(),
            motion_scale: MotionScale::default(),
            pacer: Pacer::new(limits),
            rate_cap,
            epoch: Instant::now(),
            bytes: Vec::new(),
        }
    }

    pub fn reading(&self) -> LinkReading {
        let estimate = match &self.rate_cap {
            Some(cap) => cap.calibration.estimate(),
            None => self.pacer.estimate(),
        };
        LinkReading { rate: self.pacer.rate(), delay: estimate.map(|estimate| estimate.delay) }
    }

    /// Whether the terminal has been sent all of the last frame, exactly.
    pub fn is_exact(&self) -> bool {
        self.encoder.is_exact() && self.tiler.is_complete()
    }

    /// Makes the next frame clear and redraw the screen, whose contents are no longer known.
    pub fn invalidate(&mut self) {
        self.encoder.invalidate();
        self.tiler.release();
    }

    /// Returns the pixels in a cell of the next moving image, or `None` if characters have to do.
    pub fn moving_cell_size(&mut self, picture: Size, probe: &Probe) -> Option<CellSize> {
        self.motion_scale.choose(probe.graphics.graphics()?, picture, self.pacer.rate())
    }

    /// Whether another terminal has attached to the multiplexer since this was last asked.
    pub fn take_new_client(&mut self) -> bool {
        self.update_rate_cap();
        self.rate_cap.as_mut().is_some_and(|cap| std::mem::take(&mut cap.has_new_client))
    }

    /// Deletes every image that the terminal holds for us.
    pub fn delete_images(&mut self) -> io::Result<()> {
        self.invalidate();
        self.bytes.clear();
        self.tiler.delete_unused(Rect::ZERO, &mut self.bytes)?;
        send(&self.bytes)
    }

    /// How long the next frame has to wait, unless a reply comes first.
    pub fn wait(&mut self, now: Instant) -> Duration {
        let now = self.seconds(now);
        Duration::from_secs_f64((self.pacer.ready_at(now) - now).max(0.0))
    }

    pub fn on_ack(&mut self, at: Instant) {
        let at = self.seconds(at);
        match &mut self.rate_cap {
            Some(cap) => cap.calibration.on_reply(at),
            None => self.pacer.on_ack(at),
        }
    }

    /// Until when a reply is expected, if one is outstanding from a terminal that may answer.
    pub fn reply_deadline(&self) -> Option<Instant> {
        let deadline = match &self.rate_cap {
            Some(cap) => cap.calibration.deadline()?,
            None if self.is_acknowledged() && self.pacer.pending_acks() > 0 => {
                self.seconds(Instant::now()) + ACK_TIMEOUT
            }
            None => return None,
        };
        Some(self.epoch + Duration::from_secs_f64(deadline))
    }

    /// Sends the only queries that go through a multiplexer to the real terminal.
    pub fn calibrate(&mut self, multiplexer: Multiplexer) -> io::Result<()> {
        let codes = Calibration::codes(multiplexer);
        let at = self.seconds(Instant::now());
        let Some(cap) = &mut self.rate_cap else { return Ok(()) };
        cap.calibration = Calibration::Sent { at };
        send(codes.as_bytes())
    }

    /// Sends `before`, then a query to measure the round trip if one is due, then `after`.
    pub fn ping(&mut self, before: &str, after: &str) -> io::Result<()> {
        let now = self.seconds(Instant::now());
        self.bytes.clear();
        self.bytes.extend(before.as_bytes());
        if self.rate_cap.is_none() && self.pacer.wants_ping(now) {
            self.pacer.on_ping(now);
            self.bytes.extend(CURSOR_QUERY.as_bytes());
        }
        self.bytes.extend(after.as_bytes());
        send(&self.bytes)
    }

    /// Brings the limit under a multiplexer up to date.
    fn update_rate_cap(&mut self) {
        let now = self.seconds(Instant::now());
        if let Some(cap) = &mut self.rate_cap {
            self.pacer.set_unmeasured_limit(cap.update(now));
        }
    }

    /// Sends as much of the screen as the link has room for.
    pub fn show(&mut self, buffer: &Buffer, picture: Picture, probe: &Probe) -> io::Result<()> {
        self.update_rate_cap();
        let [begin, end] =
            if probe.has_synchronized_output { ["\x1b[?2026h", "\x1b[?2026l"] } else { ["", ""] };
        self.bytes.clear();
        self.bytes.extend(begin.as_bytes());
        match picture {
            Picture::Image(frame, started) => self.encode_image(buffer, &frame, started, probe)?,
            Picture::Cells(lossy_area) => {
                // A frame that takes over from an image has to fill every cell at once.
                let max_bytes = self.pacer.budget().saturating_add(self.tiler.release());
                let budget =
                    FrameBudget { max_bytes, lossy_area, background: probe.display.background };
                self.encoder.encode(buffer, budget, &mut self.bytes);
            }
        }
        self.tiler.delete_unused(buffer.area, &mut self.bytes)?;
        if self.bytes.len() == begin.len() {
            return Ok(());
        }
        self.bytes.extend(end.as_bytes());
        self.send_with_query()
    }

    fn encode_image(
        &mut self,
        buffer: &Buffer,
        frame: &ImageFrame,
        started: Instant,
        probe: &Probe,
    ) -> io::Result<()> {
        let Some(graphics) = probe.graphics.graphics() else { return Ok(()) };
        let Self { encoder, tiler, motion_scale, bytes, .. } = self;
        encoder.prepare(buffer.area, bytes);
        tiler.send(graphics, frame, buffer, self.pacer.rate(), encoder, bytes)?;
        let cells = tiler.cells(frame.area, buffer, encoder.shown());
        encoder.encode(cells, FrameBudget::UNLIMITED, bytes);
        let pixels = frame.image.pixels.len();
        match frame.quality {
            Quality::Moving => {
                motion_scale.on_moving(pixels, tiler.bytes(), started.elapsed().as_secs_f64())
            }
            Quality::Still => {
                motion_scale.on_still(pixels, tiler.is_complete().then(|| tiler.bytes()))
            }
        }
        Ok(())
    }

    /// Sends a last query. Replies come in order, so none is outstanding once this one is answered.
    pub fn send_final_query(&mut self) -> io::Result<()> {
        self.bytes.clear();
        self.send_with_query()
    }

    fn send_with_query(&mut self) -> io::Result<()> {
        let has_query = self.is_acknowledged();
        if has_query {
            self.bytes.extend(CURSOR_QUERY.as_bytes());
        }
        self.pacer.on_send(self.seconds(Instant::now()), self.bytes.len(), has_query);
        send(&self.bytes)
    }

    /// Whether the terminal is known to answer the queries that follow frames.
    fn is_acknowledged(&self) -> bool {
        self.pacer.estimate().is_some()
    }

    fn seconds(&self, at: Instant) -> f64 {
        (at - self.epoch).as_secs_f64()
    }
}
