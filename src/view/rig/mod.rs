//! Rigs in motion.
//!
//! Time passes in equal steps. In each, whatever is held drags the rest into place by [`fabrik`],
//! which gives them no speed; then [`pbd`] applies gravity, the links and the [`ground`].

mod controller;
mod fabrik;
mod ground;
mod pbd;
mod simulation;
mod stepper;

pub use controller::RigController;

#[cfg(test)]
mod tests;
