//! Caps the rate of output under tmux and screen, where frames cannot be acknowledged.
//!
//! Both take the real terminal's replies for typed keys: a reply ends a pending prefix key, and is
//! typed into popups and prompts. tmux 3.6 routes palette replies (OSC 4) by itself, but joins one
//! to an Escape that was pressed before it, and then types the rest.
//!
//! So the link is measured once, as the program starts, and output keeps to a share of that rate.
//! The ssh socket's send queue shows if the link slows later. It cannot show that a link is fast,
//! because a jump host or a tunnel acknowledges bytes that it has yet to pass on.
//!
//! Times are seconds from any fixed moment, and rates are bytes a second.

mod calibration;
mod ssh_socket;

pub use calibration::Calibration;
use ssh_socket::SshSocket;

use super::multiplexer::Multiplexer;
use super::pacer::{ACK_TIMEOUT, UNMEASURED_SSH_RATE};

/// The share of the measured rate that frames may have, which allows for an error in one
/// measurement. tmux and screen encode frames again, but in about as many bytes.
const SHARE: f64 = 0.8;
/// Without ssh, a terminal that measures this fast is local, if it also answers within
/// [`LOCAL_DELAY`]. The rate is that of replies 5 ms apart.
const LOCAL_RATE: f64 = 400e3;
/// It is set by hand, to the round trip through a multiplexer on a busy machine.
const LOCAL_DELAY: f64 = 0.05;
/// The rate while the send queue drains, which is about seven of the smallest frames a second.
const MIN_RATE: f64 = 4e3;
/// The seconds of output that may wait in the send queue beyond a round trip. It is set by hand.
const MAX_QUEUE_DELAY: f64 = 0.15;
/// The factor by which a lowered rate grows at each check, so that it doubles in about four seconds.
const RECOVERY: f64 = 1.035;
/// The interval between readings of the send queue, each of which has the kernel list its sockets.
const QUEUE_CHECK_INTERVAL: f64 = 0.2;
/// The interval between asking tmux who is attached, which starts a process.
const CLIENT_CHECK_INTERVAL: f64 = 1.0;

pub struct RateCap {
    pub calibration: Calibration,
    /// Whether another terminal has attached, and nobody has yet taken notice.
    pub has_new_client: bool,
    multiplexer: Multiplexer,
    clients: Option<String>,
    is_over_ssh: bool,
    socket: Option<SshSocket>,
    backoff: Backoff,
    clients_checked_at: f64,
    queue_checked_at: f64,
}

impl RateCap {
    pub fn new(multiplexer: Multiplexer, is_over_ssh: bool) -> Self {
        let connection = multiplexer.ssh_connection();
        Self {
            calibration: Calibration::Unmeasured,
            has_new_client: false,
            multiplexer,
            clients: multiplexer.clients(),
            is_over_ssh: is_over_ssh || connection.is_some(),
            socket: connection.as_deref().and_then(SshSocket::parse),
            backoff: Backoff::default(),
            clients_checked_at: 0.0,
            queue_checked_at: 0.0,
        }
    }

    /// Makes the checks that are due, and returns the rate allowed now; `None` if there is no limit.
    pub fn update(&mut self, now: f64) -> Option<f64> {
        if self.calibration.deadline().is_some_and(|deadline| now > deadline + ACK_TIMEOUT) {
            self.calibration = Calibration::Unmeasured;
        }
        if now > self.clients_checked_at + CLIENT_CHECK_INTERVAL {
            let clients = self.multiplexer.clients().filter(|clients| !clients.is_empty());
            if clients.is_some() && clients != self.clients {
                // Another terminal has attached, over a link that was never measured.
                *self = Self { has_new_client: true, ..Self::new(self.multiplexer, false) };
            }
            self.clients_checked_at = now;
        }
        let ceiling = self.ceiling()?;
        if now > self.queue_checked_at + QUEUE_CHECK_INTERVAL {
            self.queue_checked_at = now;
            // A socket that is not listed is not looked for again.
            let backlog = self.socket.and_then(SshSocket::backlog);
            self.socket = self.socket.filter(|_| backlog.is_some());
            let delay = self.calibration.estimate().map_or(0.0, |estimate| estimate.delay);
            self.backoff.on_backlog(backlog.unwrap_or(0).into(), ceiling, delay);
        }
        Some(self.backoff.rate(ceiling))
    }

    fn ceiling(&self) -> Option<f64> {
        match self.calibration {
            Calibration::Measured(link)
                if !self.is_over_ssh && link.rate >= LOCAL_RATE && link.delay <= LOCAL_DELAY =>
            {
                None
            }
            Calibration::Measured(link) => Some(link.rate * SHARE),
            Calibration::Unmeasured if !self.is_over_ssh => None,
            _ => Some(UNMEASURED_SSH_RATE),
        }
    }
}

/// Lowers the rate by halves while the send queue is long, and raises it slowly afterwards.
#[derive(Debug)]
struct Backoff {
    /// The fraction of the ceiling that is allowed.
    fraction: f64,
    is_congested: bool,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { fraction: 1.0, is_congested: false }
    }
}

impl Backoff {
    fn on_backlog(&mut self, bytes: f64, ceiling: f64, delay: f64) {
        let link_rate = ceiling * self.fraction / SHARE;
        self.is_congested = bytes > link_rate * (delay + MAX_QUEUE_DELAY);
        let factor = if self.is_congested { 0.5 } else { RECOVERY };
        self.fraction = (self.fraction * factor).max(MIN_RATE / ceiling).min(1.0);
    }

    fn rate(&self, ceiling: f64) -> f64 {
        if self.is_congested { MIN_RATE.min(ceiling) } else { ceiling * self.fraction }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_queue_stays_short_after_a_tenfold_drop_and_the_rate_recovers() {
        let (mut backoff, mut backlog, ceiling) = (Backoff::default(), 0.0_f64, 320e3 * SHARE);
        for check in 0..500 {
            let now = f64::from(check) * QUEUE_CHECK_INTERVAL;
            let link_rate = if (5.0..60.0).contains(&now) { 32e3 } else { 320e3 };
            let rate = backoff.rate(ceiling);
            backlog = (backlog + (rate - link_rate) * QUEUE_CHECK_INTERVAL).max(0.0);
            backoff.on_backlog(backlog, ceiling, 0.1);
            assert!(now < 12.0 || backlog / link_rate < 1.0, "{backlog} bytes at {now} s");
            assert!((5.0..85.0).contains(&now) || rate == ceiling, "{rate} at {now} s");
        }
    }
}
