//! The application's state. Input and the passing of time go in; no clock or device is touched, so
//! tests drive the very same explorer that the event loop does.

mod actions;
mod history;
mod playlist;
mod state;
mod stepping;

pub use actions::Request;
pub use state::{Explorer, Startup};
