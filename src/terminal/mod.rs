//! The terminal: its modes, its capabilities, its input, and the encoding and pacing of frames.
//!
//! [`Tty`] is the entry point. Nothing else touches the terminal, and nothing here knows what the
//! frames show. `docs/terminals.md` describes the behaviour and its measurements.

// Replies, signals and suspending exist only on Unix.
#![cfg_attr(not(unix), allow(dead_code))]

mod capabilities;
mod encoder;
mod events;
mod link;
mod modes;
mod multiplexer;
mod pacer;
mod probe;

#[cfg(unix)]
mod signals;
mod tty;

pub use capabilities::{Capabilities, cell_aspect};
pub use encoder::{Encoder, FrameBudget};
pub use events::{Event, EventQueue};
pub use link::LinkReading;
pub use pacer::FRAME;
pub use tty::Tty;
