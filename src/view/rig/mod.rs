//! Rigs in motion.
//!
//! Time passes in equal steps. In each, whatever is held drags the rest into place by [`fabrik`],
//! which gives them no speed; then [`pbd`] applies gravity, the links and the [`ground`].

mod fabrik;
mod ground;
mod pbd;
mod runner;

use glam::Vec3;

use self::runner::Runner;
use crate::asset::Asset;

const STEPS_A_SECOND: u32 = 240;
/// The share of a step that a sum of rounded seconds may fall short by.
const ROUNDING: f64 = 1e-3;

/// One of a scene's rig points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointId {
    pub rig: usize,
    pub point: usize,
}

/// The point that leads, and where it is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub point: PointId,
    pub target: Vec3,
}

#[derive(Debug, Default)]
pub struct Simulation {
    /// One for each of the scene's rigs.
    runners: Vec<Runner>,
    /// Time that has passed and is still to be simulated, in steps.
    owed: f64,
}

impl Simulation {
    pub fn new(scene: &Asset) -> Self {
        let ground = scene.ground.map(|ground| ground.height);
        Self { runners: scene.rigs.iter().map(|rig| Runner::new(rig, ground)).collect(), owed: 0.0 }
    }

    /// Moves the scene's rigs and the nodes that show them. Returns whether anything moved.
    pub fn advance(&mut self, scene: &mut Asset, hold: Option<Hold>, seconds: f32) -> bool {
        self.owed += f64::from(seconds.clamp(0.0, f32::MAX)) * f64::from(STEPS_A_SECOND);
        let steps = (self.owed + ROUNDING).floor();
        self.owed -= steps;

        let mut has_moved = false;
        for (index, (runner, rig)) in self.runners.iter_mut().zip(&mut scene.rigs).enumerate() {
            runner.hold(hold.filter(|hold| hold.point.rig == index && hold.target.is_finite()));
            runner.run(steps as u64);
            if runner.report(rig) {
                rig.place(&mut scene.nodes);
                has_moved = true;
            }
        }
        has_moved
    }

    /// Whether nothing will move until the hold changes.
    pub fn is_at_rest(&self) -> bool {
        self.runners.iter().all(Runner::is_at_rest)
    }
}

#[cfg(test)]
mod tests;
