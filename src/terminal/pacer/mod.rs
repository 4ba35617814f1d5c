//! When to send the next frame, and how large it may be. Times are seconds from any fixed moment.
//!
//! ssh takes a megabyte before a write blocks, so only the terminal's replies tell how much has
//! arrived. The link is modelled as a queue that drains at a steady rate, with a fixed delay beyond
//! it. A reply, less that delay, says when its frame left the queue: that measures the rate, and
//! corrects the forecast of when the queue will be empty, which is when the next frame is due.

use std::collections::VecDeque;

/// Thirty frames a second.
pub const FRAME: f64 = 1.0 / 30.0;
/// A link that cannot carry a fair picture thirty times a second gets it this often.
const SLOW_FRAME: f64 = 1.0 / 14.0;
/// The bytes of a fair picture, and of the poorest that is worth sending.
const FAIR: f64 = 5000.0;
const POOREST: f64 = 600.0;
/// The share of the measured rate that is used, so that a queue shrinks.
const HEADROOM: f64 = 0.92;
/// A frame may go this long before the queue is empty, since making it takes time too.
const OVERLAP: f64 = 0.012;
/// The seconds of measurements that the rate is the mean of.
const MEMORY: f64 = 0.25;
/// A terminal that answers this fast is taken to be near and fast, until it is measured.
const NEARBY: f64 = 0.005;
const FIRST_RATES: [f64; 2] = [2e6, 48e3];
const RATES: std::ops::RangeInclusive<f64> = 1e3..=1e9;
/// After this long without a reply that is due, replies are taken to have stopped.
const PATIENCE: f64 = 3.0;
/// The least time between queries that only measure the delay.
const PING_EVERY: f64 = 2.0;

/// Limits in bytes a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caps {
    pub always: Option<f64>,
    /// For while the link cannot be measured.
    pub unmeasured: Option<f64>,
}

/// What is known of the link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// Bytes a second.
    pub rate: f64,
    /// There and back, with nothing queued.
    pub delay: f64,
}

/// Output that has not been acknowledged.
#[derive(Clone, Copy, Debug)]
struct Parcel {
    sent: f64,
    bytes: f64,
    /// Whether it ends in a query.
    is_tracked: bool,
}

#[derive(Debug, Default)]
pub struct Pacer {
    caps: Caps,
    in_flight: VecDeque<Parcel>,
    measure: Option<Measure>,
    /// Recent bytes and the seconds that they took, the older the fainter.
    history: (f64, f64),
    /// When the last acknowledged parcel left the queue.
    drained: f64,
    /// When the caps allow more.
    allowed: f64,
    last_ping: Option<f64>,
}

impl Pacer {
    pub fn new(caps: Caps) -> Self {
        Self { caps, in_flight: VecDeque::with_capacity(256), ..Self::default() }
    }

    pub fn measure(&self) -> Option<Measure> {
        self.measure
    }

    /// The bytes a second that frames are fitted to; `None` for any amount.
    pub fn rate(&self) -> Option<f64> {
        self.measure.map(|measure| measure.rate).into_iter().chain(self.cap()).reduce(f64::min)
    }

    /// The most bytes that the next frame should have.
    pub fn budget(&self) -> usize {
        let fitting = |rate: f64| {
            (FAIR.clamp(rate * FRAME, rate * SLOW_FRAME) * HEADROOM).max(POOREST) as usize
        };
        self.rate().map_or(usize::MAX, fitting)
    }

    /// When the next frame may go, unless a reply changes that first.
    pub fn ready_at(&mut self, now: f64) -> f64 {
        let Some(Measure { rate, delay }) = self.measure else { return self.allowed };
        let (mut empty, mut awaited) = (self.drained, None);
        for parcel in &self.in_flight {
            empty = empty.max(parcel.sent) + parcel.bytes / rate;
            if parcel.is_tracked && awaited.is_none() {
                awaited = Some(empty + delay);
                // Had it left the queue more than a delay ago, its reply would be here.
                empty = empty.max(now - delay);
            }
        }
        match awaited {
            Some(due) if now > due + PATIENCE => {
                (self.measure, self.last_ping) = (None, Some(now));
                self.in_flight.clear();
                self.allowed
            }
            // However fast the link was, it may have stopped: nothing more goes while a reply is late.
            Some(due) if now > due + 2.0 * SLOW_FRAME => due + PATIENCE + FRAME,
            _ => (empty - OVERLAP).max(self.allowed),
        }
    }

    /// Whether a query should go alone, ahead of the next frame, to measure the delay.
    pub fn wants_ping(&self, now: f64) -> bool {
        let is_empty =
            self.measure.is_none() || self.in_flight.iter().all(|parcel| !parcel.is_tracked);
        is_empty && self.last_ping.is_none_or(|last| now - last > PING_EVERY)
    }

    pub fn pinged(&mut self, now: f64) {
        self.in_flight.clear();
        self.in_flight.push_back(Parcel { sent: now, bytes: 0.0, is_tracked: true });
        self.last_ping = Some(now);
    }

    /// `is_tracked` if the bytes end in a query.
    pub fn sent(&mut self, now: f64, bytes: usize, is_tracked: bool) {
        let bytes = bytes as f64;
        self.allowed = self.cap().map_or(now, |cap| self.allowed.max(now) + bytes / cap);
        if self.measure.is_some() {
            // With no query among them, old parcels tell nothing more.
            while self
                .in_flight
                .front()
                .is_some_and(|old| !old.is_tracked && old.sent < now - PATIENCE)
            {
                self.in_flight.pop_front();
            }
            self.in_flight.push_back(Parcel { sent: now, bytes, is_tracked });
        }
    }

    pub fn answered(&mut self, now: f64) {
        let Some(index) = self.in_flight.iter().position(|parcel| parcel.is_tracked) else {
            return;
        };
        let (last, round_trip) = (self.in_flight[index], now - self.in_flight[index].sent);
        let first_rate = FIRST_RATES[usize::from(round_trip > NEARBY)];
        let measure = self.measure.get_or_insert(Measure { rate: first_rate, delay: round_trip });
        // A ping went through an empty queue, so it may also raise the delay.
        measure.delay = if last.bytes == 0.0 { round_trip } else { measure.delay.min(round_trip) };

        let left = now - measure.delay;
        let (mut start, mut bytes) = (self.drained, 0.0);
        for parcel in self.in_flight.drain(..=index) {
            // Unless it waited behind those before it, only the last one has been timed.
            if parcel.sent > start + bytes / measure.rate
                && (bytes == 0.0 || left - last.sent < 2.0 * SLOW_FRAME)
            {
                (start, bytes) = (parcel.sent, 0.0);
            }
            bytes += parcel.bytes;
        }
        let seconds = (left - start).max(1e-4);
        self.drained = left;

        // The time that a few bytes take is mostly noise, unless it is long or shows a faster link.
        if bytes > 0.0
            && (bytes > measure.rate * FRAME / 4.0
                || seconds > SLOW_FRAME
                || bytes / seconds > measure.rate)
        {
            let kept = (-seconds.max(FRAME) / MEMORY).exp();
            self.history = (self.history.0 * kept + bytes, self.history.1 * kept + seconds);
            measure.rate = (self.history.0 / self.history.1).clamp(*RATES.start(), *RATES.end());
        }
    }

    /// How many replies are still to come.
    pub fn awaited(&self) -> usize {
        self.in_flight.iter().filter(|parcel| parcel.is_tracked).count()
    }

    fn cap(&self) -> Option<f64> {
        self.caps.always.or(self.caps.unmeasured.filter(|_| self.measure.is_none()))
    }
}

#[cfg(test)]
mod tests;
