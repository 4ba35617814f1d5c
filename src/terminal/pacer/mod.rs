//! Congestion control: when to send the next frame, and how large it may be.
//!
//! ssh buffers about a megabyte before a write blocks: without pacing, the screen fell as much as
//! 34 seconds behind on a 32 KB/s link. Only the terminal's replies tell how much has arrived, so
//! they serve as acknowledgements.
//!
//! As in TCP BBR, the link is modelled by its bottleneck bandwidth and its base round-trip time: a
//! queue that drains at a steady rate, then a fixed delay. An acknowledgement's time, less that
//! delay, is when its frame left the queue. That measures the bandwidth, and corrects the forecast
//! of when the queue will be empty, which is when the next frame is due. A fixed congestion window
//! is simpler, but a window of one frame gave only 9 frames a second on a fast link with a 100 ms
//! round trip.
//!
//! Times are seconds from any fixed moment. The constants are set by hand, and the tests check
//! them on simulated links.

use std::collections::VecDeque;

/// The interval between frames on a link that keeps up.
pub const FRAME: f64 = 1.0 / 30.0;
/// The longest interval that frames are sized for. On a still slower link, frames shrink instead.
const SLOW_FRAME: f64 = 1.0 / 14.0;
/// The frame rate is lowered before frames shrink below this size, which happens under 150 KB/s.
const TARGET_FRAME_BYTES: f64 = 5000.0;
/// The smallest budget, since a frame of fewer bytes changes too little to be worth sending.
const MIN_FRAME_BYTES: f64 = 600.0;
/// The fraction of the bandwidth that frames fill. The rest lets a standing queue drain.
const UTILIZATION: f64 = 0.92;
/// A frame is started this long before the queue is empty, since drawing it takes time too.
const LEAD_TIME: f64 = 0.012;
/// The time constant of the bandwidth's moving average. A shorter one follows jitter, and a longer
/// one overfills a link that has slowed.
const RATE_TIME_CONSTANT: f64 = 0.25;
/// A terminal whose first round trip is no longer than this is assumed to be local.
const LOCAL_ROUND_TRIP: f64 = 0.005;
/// The bytes a second assumed for a local terminal, until they are measured.
const INITIAL_LOCAL_RATE: f64 = 2e6;
/// The bytes a second assumed for a remote terminal. A low guess is corrected without causing lag.
const INITIAL_REMOTE_RATE: f64 = 48e3;
/// The limits of the bandwidth estimate, which keep one absurd sample from stalling output.
const RATE_RANGE: std::ops::RangeInclusive<f64> = 1e3..=1e9;
/// Once an acknowledgement is this much overdue, the terminal is assumed to have stopped replying.
pub const ACK_TIMEOUT: f64 = 3.0;
/// The shortest interval between pings, which are queries that only measure the round trip.
const PING_INTERVAL: f64 = 2.0;

/// The bytes a second allowed over ssh without replies: just under the 32 KB/s of the slowest link
/// in `docs/terminals.md`.
pub const UNMEASURED_SSH_RATE: f64 = 30_000.0;

/// Limits on output, in bytes a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimits {
    /// The user's limit, which holds on any link.
    pub always: Option<f64>,
    /// The limit that applies while there are no replies to measure the link by.
    pub unmeasured: Option<f64>,
}

/// The parameters of the link's model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkEstimate {
    /// The bottleneck bandwidth, in bytes a second.
    pub rate: f64,
    /// The round-trip time with an empty queue.
    pub delay: f64,
}

/// One write that has not been acknowledged yet.
#[derive(Clone, Copy, Debug)]
struct Packet {
    sent_at: f64,
    bytes: f64,
    /// Whether the write ends in a query, and so will be acknowledged.
    has_query: bool,
}

#[derive(Debug, Default)]
pub struct Pacer {
    limits: RateLimits,
    in_flight: VecDeque<Packet>,
    estimate: Option<LinkEstimate>,
    /// An exponentially decaying sum of the bytes delivered.
    recent_bytes: f64,
    /// An exponentially decaying sum of the time that those bytes took.
    recent_seconds: f64,
    /// When the last acknowledged packet left the queue.
    drained_at: f64,
    /// When the rate limits next allow a write.
    allowed_at: f64,
    last_ping: Option<f64>,
}

impl Pacer {
    pub fn new(limits: RateLimits) -> Self {
        Self { limits, in_flight: VecDeque::with_capacity(256), ..Self::default() }
    }

    pub fn set_unmeasured_limit(&mut self, limit: Option<f64>) {
        self.limits.unmeasured = limit;
    }

    pub fn estimate(&self) -> Option<LinkEstimate> {
        self.estimate
    }

    /// The bytes a second that frames are fitted to; `None` if there is no limit.
    pub fn rate(&self) -> Option<f64> {
        match (self.estimate, self.limit()) {
            (Some(estimate), Some(limit)) => Some(estimate.rate.min(limit)),
            (Some(estimate), None) => Some(estimate.rate),
            (None, limit) => limit,
        }
    }

    /// The most bytes that the next frame should have.
    pub fn budget(&self) -> usize {
        let Some(rate) = self.rate() else { return usize::MAX };
        (TARGET_FRAME_BYTES.clamp(rate * FRAME, rate * SLOW_FRAME) * UTILIZATION)
            .max(MIN_FRAME_BYTES) as usize
    }

    /// When the next frame may go, unless a reply changes that first.
    pub fn ready_at(&mut self, now: f64) -> f64 {
        let Some(LinkEstimate { rate, delay }) = self.estimate else { return self.allowed_at };
        let mut empty_at = self.drained_at;
        let mut ack_due = None;
        for packet in &self.in_flight {
            empty_at = empty_at.max(packet.sent_at) + packet.bytes / rate;
            if packet.has_query && ack_due.is_none() {
                ack_due = Some(empty_at + delay);
                // Had it been dequeued over a round trip ago, its reply would be here.
                empty_at = empty_at.max(now - delay);
            }
        }
        match ack_due {
            Some(due) if now > due + ACK_TIMEOUT => {
                self.estimate = None;
                self.last_ping = Some(now);
                self.in_flight.clear();
                self.allowed_at
            }
            // The link may have stalled, so nothing more is sent while a reply is late.
            Some(due) if now > due + 2.0 * SLOW_FRAME => due + ACK_TIMEOUT + FRAME,
            _ => (empty_at - LEAD_TIME).max(self.allowed_at),
        }
    }

    /// Whether a query should go alone, ahead of the next frame, to measure the round trip.
    pub fn wants_ping(&self, now: f64) -> bool {
        let is_empty =
            self.estimate.is_none() || self.in_flight.iter().all(|packet| !packet.has_query);
        is_empty && self.last_ping.is_none_or(|last| now - last > PING_INTERVAL)
    }

    pub fn on_ping(&mut self, now: f64) {
        self.in_flight.clear();
        self.in_flight.push_back(Packet { sent_at: now, bytes: 0.0, has_query: true });
        self.last_ping = Some(now);
    }

    /// Records a write. `has_query` says whether it ends in a query.
    pub fn on_send(&mut self, now: f64, bytes: usize, has_query: bool) {
        let bytes = bytes as f64;
        self.allowed_at =
            self.limit().map_or(now, |limit| self.allowed_at.max(now) + bytes / limit);
        if self.estimate.is_some() {
            // Old packets without a query would pile up, as nothing acknowledges them.
            while self
                .in_flight
                .front()
                .is_some_and(|old| !old.has_query && old.sent_at < now - ACK_TIMEOUT)
            {
                self.in_flight.pop_front();
            }
            self.in_flight.push_back(Packet { sent_at: now, bytes, has_query });
        }
    }

    /// Takes a reply as the acknowledgement of the oldest query, and updates the estimate.
    pub fn on_ack(&mut self, now: f64) {
        let Some(index) = self.in_flight.iter().position(|packet| packet.has_query) else {
            return;
        };
        let last = self.in_flight[index];
        let round_trip = now - last.sent_at;
        let initial_rate =
            if round_trip > LOCAL_ROUND_TRIP { INITIAL_REMOTE_RATE } else { INITIAL_LOCAL_RATE };
        let estimate =
            self.estimate.get_or_insert(LinkEstimate { rate: initial_rate, delay: round_trip });
        // A ping went through an empty queue, so it may also raise the delay.
        estimate.delay =
            if last.bytes == 0.0 { round_trip } else { estimate.delay.min(round_trip) };

        let dequeued_at = now - estimate.delay;
        let mut start = self.drained_at;
        let mut bytes = 0.0;
        for packet in self.in_flight.drain(..=index) {
            // Idle time is not delivery: the sample restarts where the queue was empty.
            if packet.sent_at > start + bytes / estimate.rate
                && (bytes == 0.0 || dequeued_at - last.sent_at < 2.0 * SLOW_FRAME)
            {
                start = packet.sent_at;
                bytes = 0.0;
            }
            bytes += packet.bytes;
        }
        let seconds = (dequeued_at - start).max(1e-4);
        self.drained_at = dequeued_at;

        // The time that a few bytes take is mostly noise, unless it is long or shows a faster link.
        if bytes > 0.0
            && (bytes > estimate.rate * FRAME / 4.0
                || seconds > SLOW_FRAME
                || bytes / seconds > estimate.rate)
        {
            let decay = (-seconds.max(FRAME) / RATE_TIME_CONSTANT).exp();
            self.recent_bytes = self.recent_bytes * decay + bytes;
            self.recent_seconds = self.recent_seconds * decay + seconds;
            estimate.rate = (self.recent_bytes / self.recent_seconds)
                .clamp(*RATE_RANGE.start(), *RATE_RANGE.end());
        }
    }

    /// How many replies are still to come.
    pub fn pending_acks(&self) -> usize {
        self.in_flight.iter().filter(|packet| packet.has_query).count()
    }

    fn limit(&self) -> Option<f64> {
        if self.estimate.is_some() {
            self.limits.always
        } else {
            self.limits.always.or(self.limits.unmeasured)
        }
    }
}

#[cfg(test)]
mod tests;
