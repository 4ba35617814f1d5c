//! How things move. Nothing here reads a clock or a device: time comes in as a number of seconds.

mod ground_grid;
mod overrides;
mod parts;
pub mod rig;
mod steering;
mod turntable;
pub mod walk;

pub use ground_grid::GroundGrid;
pub use overrides::{CameraOverrides, StandardView};
pub use parts::{Part, PartFilter};
pub use steering::{Control, MotionInput, Steering};
pub use turntable::Turntable;
