//! Frames out and replies in: the one seam between the program and the wire.

use std::io;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::encoder::{Encoder, Plan};
use super::modes::send;
use super::multiplexer::Route;
use super::pacer::{Caps, Pacer};
use super::probe::Probe;

/// For this long after a key, a tmux pane surely still takes the keys.
const ATTENDED: Duration = Duration::from_millis(150);
/// Otherwise tmux is asked, but no more often than this.
const ASK_TMUX_EVERY: Duration = Duration::from_millis(500);

/// What is known of the way to the terminal.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkReading {
    /// Bytes a second.
    pub rate: Option<f64>,
    /// Seconds there and back.
    pub delay: Option<f64>,
}

pub struct Link {
    pub route: Route,
    pub encoder: Encoder,
    pacer: Pacer,
    epoch: Instant,
    bytes: Vec<u8>,
    last_input: Option<Instant>,
    last_asked_tmux: Option<Instant>,
}

impl Link {
    pub fn new(route: Route, caps: Caps) -> Self {
        let (encoder, pacer) = (Encoder::default(), Pacer::new(caps));
        Self {
            route,
            encoder,
            pacer,
            epoch: Instant::now(),
            bytes: Vec::new(),
            last_input: None,
            last_asked_tmux: None,
        }
    }

    pub fn reading(&self) -> LinkReading {
        LinkReading {
            rate: self.pacer.rate(),
            delay: self.pacer.measure().map(|measure| measure.delay),
        }
    }

    /// How long the next frame has to wait, unless a reply comes first.
    pub fn wait(&mut self, now: Instant) -> Duration {
        let now = self.seconds(now);
        Duration::from_secs_f64((self.pacer.ready_at(now) - now).max(0.0))
    }

    pub fn heard_input(&mut self, at: Instant) {
        self.last_input = Some(at);
    }

    pub fn heard_reply(&mut self, at: Instant) {
        self.pacer.answered(self.seconds(at));
    }

    /// Whether the far end is known to answer.
    pub fn is_answering(&self) -> bool {
        self.pacer.measure().is_some()
    }

    pub fn awaits_replies(&self) -> bool {
        self.pacer.awaited() > 0
    }

    /// Sends `before`, a query that measures the delay if one is wanted, and `after`.
    pub fn ping(&mut self, before: &str, after: &str) -> io::Result<()> {
        let now = Instant::now();
        let asks = self.pacer.wants_ping(self.seconds(now)) && self.may_ask(now);
        if asks {
            self.pacer.pinged(self.seconds(Instant::now()));
        }
        self.bytes.clear();
        self.bytes.extend(
            [before.as_bytes(), if asks { self.route.query() } else { b"" }, after.as_bytes()]
                .into_iter()
                .flatten(),
        );
        send(&self.bytes)
    }

    /// Sends as much of the buffer as the link has room for. `moving` may be sent roughly.
    pub fn show(&mut self, buffer: &Buffer, moving: Option<Rect>, probe: &Probe) -> io::Result<()> {
        let [begin, end] =
            if probe.has_synchronized_output { ["\x1b[?2026h", "\x1b[?2026l"] } else { ["", ""] };
        self.bytes.clear();
        self.bytes.extend(begin.as_bytes());
        let plan =
            Plan { budget: self.pacer.budget(), moving, background: probe.display.background };
        self.encoder.encode(buffer, plan, &mut self.bytes);
        if self.bytes.len() == begin.len() {
            return Ok(());
        }
        self.bytes.extend(end.as_bytes());
        self.send_tracked()
    }

    /// Sends a query whose reply will be the terminal's last word.
    pub fn ask_last(&mut self) -> io::Result<()> {
        self.bytes.clear();
        self.last_asked_tmux = None;
        self.send_tracked()
    }

    fn send_tracked(&mut self) -> io::Result<()> {
        let is_tracked = self.is_answering() && self.may_ask(Instant::now());
        if is_tracked {
            self.bytes.extend(self.route.query());
        }
        self.pacer.sent(self.seconds(Instant::now()), self.bytes.len(), is_tracked);
        send(&self.bytes)
    }

    /// Whether the reply to a query would come to us, and not be typed into another pane.
    fn may_ask(&mut self, now: Instant) -> bool {
        let Route::Tmux(pane) = &self.route else { return true };
        let is_within =
            |moment: Option<Instant>, span| moment.is_some_and(|moment| now - moment < span);
        if is_within(self.last_input, ATTENDED) {
            return true;
        }
        if is_within(self.last_asked_tmux, ASK_TMUX_EVERY) {
            return false;
        }
        self.last_asked_tmux = Some(now);
        pane.takes_the_keys()
    }

    fn seconds(&self, at: Instant) -> f64 {
        (at - self.epoch).as_secs_f64()
    }
}
