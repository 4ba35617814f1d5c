//! Sends frames to the terminal, joining the encoder to the pacer.
//!
//! Each frame is encoded within the pacer's budget and followed by a cursor position query, whose
//! reply acknowledges it.

use std::io;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::encoder::{Encoder, FrameBudget};
use super::modes::send;
use super::multiplexer::Route;
use super::pacer::{Pacer, RateLimits};
use super::probe::Probe;

/// For this long after input, our tmux pane is assumed to have the focus still. It is set by hand:
/// longer than the gap between key repeats, and shorter than a switch of panes.
const FOCUS_ASSUMED_FOR: Duration = Duration::from_millis(150);
/// The shortest interval between asking tmux which pane has the focus, since each check starts a
/// process. It is set by hand.
const FOCUS_CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// The link's rate and delay, for display.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkReading {
    /// The rate that frames are fitted to, in bytes a second; `None` if there is no limit.
    pub rate: Option<f64>,
    /// The round-trip time in seconds; `None` without replies.
    pub delay: Option<f64>,
}

pub struct Link {
    pub route: Route,
    pub encoder: Encoder,
    pacer: Pacer,
    epoch: Instant,
    bytes: Vec<u8>,
    last_input: Option<Instant>,
    last_focus_check: Option<Instant>,
}

impl Link {
    pub fn new(route: Route, limits: RateLimits) -> Self {
        Self {
            route,
            encoder: Encoder::default(),
            pacer: Pacer::new(limits),
            epoch: Instant::now(),
            bytes: Vec::new(),
            last_input: None,
            last_focus_check: None,
        }
    }

    pub fn reading(&self) -> LinkReading {
        LinkReading {
            rate: self.pacer.rate(),
            delay: self.pacer.estimate().map(|estimate| estimate.delay),
        }
    }

    /// How long the next frame has to wait, unless a reply comes first.
    pub fn wait(&mut self, now: Instant) -> Duration {
        let now = self.seconds(now);
        Duration::from_secs_f64((self.pacer.ready_at(now) - now).max(0.0))
    }

    pub fn on_input(&mut self, at: Instant) {
        self.last_input = Some(at);
    }

    pub fn on_ack(&mut self, at: Instant) {
        self.pacer.on_ack(self.seconds(at));
    }

    /// Whether the terminal is known to answer cursor position queries.
    pub fn is_answering(&self) -> bool {
        self.pacer.estimate().is_some()
    }

    pub fn awaits_replies(&self) -> bool {
        self.pacer.pending_acks() > 0
    }

    /// Sends `before`, then a query to measure the round trip if one is due, then `after`.
    pub fn ping(&mut self, before: &str, after: &str) -> io::Result<()> {
        let now = Instant::now();
        let sends_query = self.pacer.wants_ping(self.seconds(now)) && self.can_query(now);
        if sends_query {
            self.pacer.on_ping(self.seconds(Instant::now()));
        }
        self.bytes.clear();
        self.bytes.extend(before.as_bytes());
        if sends_query {
            self.bytes.extend(self.route.query());
        }
        self.bytes.extend(after.as_bytes());
        send(&self.bytes)
    }

    /// Sends as much of `buffer` as the link has room for. Cells in `lossy_area` may be
    /// approximated.
    pub fn show(
        &mut self,
        buffer: &Buffer,
        lossy_area: Option<Rect>,
        probe: &Probe,
    ) -> io::Result<()> {
        let [begin, end] =
            if probe.has_synchronized_output { ["\x1b[?2026h", "\x1b[?2026l"] } else { ["", ""] };
        self.bytes.clear();
        self.bytes.extend(begin.as_bytes());
        let budget = FrameBudget {
            max_bytes: self.pacer.budget(),
            lossy_area,
            background: probe.display.background,
        };
        self.encoder.encode(buffer, budget, &mut self.bytes);
        if self.bytes.len() == begin.len() {
            return Ok(());
        }
        self.bytes.extend(end.as_bytes());
        self.send_with_query()
    }

    /// Sends a last query. Replies come in order, so none is outstanding once this one is answered.
    pub fn send_final_query(&mut self) -> io::Result<()> {
        self.bytes.clear();
        self.last_focus_check = None;
        self.send_with_query()
    }

    fn send_with_query(&mut self) -> io::Result<()> {
        let has_query = self.is_answering() && self.can_query(Instant::now());
        if has_query {
            self.bytes.extend(self.route.query());
        }
        self.pacer.on_send(self.seconds(Instant::now()), self.bytes.len(), has_query);
        send(&self.bytes)
    }

    /// Whether a query's reply would reach this process, and not be typed into another tmux pane.
    fn can_query(&mut self, now: Instant) -> bool {
        let Route::Tmux(pane) = &self.route else { return true };
        let is_within =
            |moment: Option<Instant>, span| moment.is_some_and(|moment| now - moment < span);
        if is_within(self.last_input, FOCUS_ASSUMED_FOR) {
            return true;
        }
        if is_within(self.last_focus_check, FOCUS_CHECK_INTERVAL) {
            return false;
        }
        self.last_focus_check = Some(now);
        pane.has_focus()
    }

    fn seconds(&self, at: Instant) -> f64 {
        (at - self.epoch).as_secs_f64()
    }
}
