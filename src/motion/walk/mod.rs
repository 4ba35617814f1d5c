//! Walking among solid things: floors carry, steps are climbed, and walls turn aside.

mod body;
mod facet;
mod outset;
mod site;
mod solids;
mod stature;
mod survey;
mod walker;

pub use outset::{Outset, walker_in_world};
pub use solids::Solids;
pub use stature::Stature;
pub use walker::{Base, Walker};

#[cfg(test)]
mod tests;
