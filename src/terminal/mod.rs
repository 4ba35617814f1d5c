//! The terminal: its modes, its capabilities, its input, and the encoding and pacing of frames.
//!
//! [`Tty`] is the entry point. Nothing else touches the terminal, and nothing here knows what the
//! frames show. `docs/terminals.md` describes the behaviour and its measurements.

// Replies, signals and suspending exist only on Unix.
#![cfg_attr(not(unix), allow(dead_code))]

#[cfg(unix)]
mod abort;
mod capabilities;
mod encoder;
mod events;
mod forced;
mod graphics;
#[cfg(unix)]
mod job_control;
mod link;
mod modes;
mod multiplexer;
mod pacer;
mod probe;
mod rate_cap;
#[cfg(unix)]
mod signals;
mod tty;
mod watchdog;

pub use capabilities::{Capabilities, cell_aspect, size};
pub use encoder::{Encoder, FrameBudget};
pub use events::{Event, EventQueue};
pub use graphics::{Graphics, GraphicsChoice, ImageFrame};
pub use link::{LinkReading, Picture};
pub use pacer::FRAME;
pub use probe::probe_for_printing;
pub use tty::Tty;
