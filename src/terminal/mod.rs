//! The only owner of the terminal and the clock. `docs/terminals.md` explains the pacing.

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
pub use encoder::{Encoder, Plan};
pub use events::{Event, EventQueue};
pub use link::LinkReading;
pub use modes::Takeover;
pub use pacer::FRAME;
pub use tty::Tty;
