//! The only owner of the terminal and the clock.

mod capabilities;
mod encoder;
mod events;
mod modes;
mod session;

pub use capabilities::Capabilities;
pub use encoder::Encoder;
pub use session::Session;
