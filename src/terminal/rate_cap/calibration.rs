//! Measures a link once, by packet dispersion: two queries with padding between them.
//!
//! The first reply gives the round trip. The second comes later by the time that the padding took
//! to cross the link, which gives the bandwidth.

use std::fmt::Write;

use crate::terminal::multiplexer::Multiplexer;
use crate::terminal::pacer::{ACK_TIMEOUT, LinkEstimate};
use crate::terminal::probe::{CURSOR_QUERY, SILENCE_TIMEOUT};

/// The padding takes a fifth of a second at 32 KB/s, and fits in TCP's initial window of 14 KB.
const PADDING_BYTES: usize = PIECES * CODES_IN_PIECE * "\x1b[10000n".len();
const PIECES: usize = 25;
/// A piece of 240 bytes is as much as screen passes through at once.
const CODES_IN_PIECE: usize = 30;
/// The seconds added to the gap between the replies, since a late first reply would overstate the
/// rate. A busy machine delayed one by 8 ms. It also limits the estimate to 600 KB/s.
const JITTER: f64 = 0.01;

/// Times are seconds from any fixed moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Calibration {
    Sent { at: f64 },
    HalfAnswered { at: f64, delay: f64 },
    Measured(LinkEstimate),
    Unmeasured,
}

impl Calibration {
    /// The queries and the padding, wrapped to reach the real terminal.
    pub fn codes(multiplexer: Multiplexer) -> String {
        let query = multiplexer.wrap(CURSOR_QUERY);
        let mut codes = query.clone();
        for piece in 0..PIECES {
            let mut padding = String::new();
            for index in piece * CODES_IN_PIECE..(piece + 1) * CODES_IN_PIECE {
                // A terminal ignores a status request that it does not know. The numbers are
                // scattered, so that ssh compresses them no better than a frame.
                let _ = write!(padding, "\x1b[{}n", 10_000 + index * index * 7 % 20_011);
            }
            codes += &multiplexer.wrap(&padding);
        }
        codes + &query
    }

    pub fn on_reply(&mut self, now: f64) {
        match *self {
            Self::Sent { at } => *self = Self::HalfAnswered { at: now, delay: now - at },
            Self::HalfAnswered { at, delay } => {
                let rate = PADDING_BYTES as f64 / (now - at + JITTER);
                *self = Self::Measured(LinkEstimate { rate, delay });
            }
            Self::Measured(_) | Self::Unmeasured => {}
        }
    }

    /// Until when a reply is expected, if one is outstanding.
    pub fn deadline(self) -> Option<f64> {
        match self {
            Self::Sent { at } => Some(at + SILENCE_TIMEOUT.as_secs_f64()),
            Self::HalfAnswered { at, .. } => Some(at + ACK_TIMEOUT),
            Self::Measured(_) | Self::Unmeasured => None,
        }
    }

    pub fn estimate(self) -> Option<LinkEstimate> {
        if let Self::Measured(estimate) = self { Some(estimate) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_between_two_replies_gives_the_rate() {
        let passed = Calibration::codes(Multiplexer::Screen).replace("\x1bP", "");
        assert_eq!(passed.replace("\x1b\\", "").split(CURSOR_QUERY).nth(1).unwrap().len(), 6000);

        let mut calibration = Calibration::Sent { at: 1.0 };
        for now in [1.125, 1.365, 9.0] {
            calibration.on_reply(now);
        }
        let LinkEstimate { rate, delay } = calibration.estimate().unwrap();
        assert_eq!((rate.round(), delay), (24_000.0, 0.125));
    }
}
