//! First-person walking with collision.
//!
//! [`controller`] moves a [`collider`] among the triangles that [`solids`] supplies. To choose
//! where a walk starts, [`spawn_point`] finds a model's floors in a [`heightfield`], and
//! [`spawn_search`] picks the best of them.

mod body_size;
mod collider;
mod controller;
mod heightfield;
mod solids;
mod spawn_point;
mod spawn_search;
mod triangle;

pub use body_size::BodySize;
pub use controller::{Base, WalkController};
pub use solids::Solids;
pub use spawn_point::{SpawnPoint, walker_in_world};

#[cfg(test)]
mod tests;
