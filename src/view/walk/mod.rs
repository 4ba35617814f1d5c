//! Walking among solid things: floors carry, steps are climbed, and walls turn aside.

mod body;
mod body_size;
mod facet;
mod site;
mod solids;
mod spawn_point;
mod survey;
mod walker;

pub use body_size::BodySize;
pub use solids::Solids;
pub use spawn_point::{SpawnPoint, walker_in_world};
pub use walker::{Base, WalkController};

#[cfg(test)]
mod tests;
