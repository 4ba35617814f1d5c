//! The one camera, and the conventions that everything else follows.
//!
//! Space is right-handed with Y up. Angles are degrees and give the direction of looking: at yaw 0
//! the camera looks along -Z, positive yaw turns right, positive pitch looks up, and positive roll
//! leans the head to the right. They apply in that order.

mod framing;
mod pinhole;
#[cfg(test)]
mod tests;
mod view;

pub use pinhole::{Camera, Projection, direction, wrap_degrees, yaw_and_pitch};
pub use view::{Ray, View, Viewport};
