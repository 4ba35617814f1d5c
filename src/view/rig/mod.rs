//! Rigs in motion.
//!
//! Time passes in equal steps. In each, whatever is held [`lead`]s the rest into place, which gives
//! them no speed; then gravity moves the [`body`], and its links and the [`floor`] hold it back.

mod body;
mod controller;
mod floor;
mod lead;
mod runner;
mod simulation;

pub use controller::RigController;

#[cfg(test)]
mod tests;
