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
mod session;
#[cfg(unix)]
mod signals;
mod tty;

pub use capabilities::Capabilities;
pub use encoder::{Encoder, Plan};
pub use events::Inbox;
pub use session::{Session, Wishes};
