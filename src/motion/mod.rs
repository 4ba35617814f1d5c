//! How things move. Nothing here reads a clock or a device: time comes in as a number of seconds.

pub mod carousel;
pub mod rig;
mod steering;
mod turntable;
mod viewpoint;
pub mod walk;

pub use steering::{Control, Effort, Steering};
pub use turntable::Turntable;
pub use viewpoint::{StandardView, Viewpoint};
