//! Advances all of an asset's rigs with a fixed time step, so that motion is the same at any frame rate.

use super::runner::{Hold, Runner, STEPS_A_SECOND};
use crate::asset::Asset;
use crate::asset::rig::PointPose;

/// The share of a step that a sum of rounded seconds may fall short by.
const ROUNDING: f64 = 1e-3;

#[derive(Debug, Default)]
pub struct Simulation {
    /// There is one runner for each rig.
    runners: Vec<Runner>,
    /// Time that has passed and is still to be simulated, in steps.
    accumulator: f64,
}

impl Simulation {
    pub fn new(asset: &Asset) -> Self {
        let ground = asset.environment.ground.map(|ground| ground.height);
        let runners = asset.rigs.iter().map(|rig| Runner::new(rig, ground)).collect();
        Self { runners, accumulator: 0.0 }
    }

    /// Writes each rig's new pose, and returns whether anything moved.
    pub fn advance(
        &mut self,
        poses: &mut [Vec<PointPose>],
        hold: Option<Hold>,
        seconds: f32,
    ) -> bool {
        self.accumulator += f64::from(seconds.clamp(0.0, f32::MAX)) * f64::from(STEPS_A_SECOND);
        let steps = (self.accumulator + ROUNDING).floor();
        self.accumulator -= steps;

        let mut has_moved = false;
        for (index, (runner, pose)) in self.runners.iter_mut().zip(poses).enumerate() {
            runner.hold(hold.filter(|hold| hold.point.rig == index && hold.target.is_finite()));
            runner.run(steps as u64);
            has_moved |= runner.write_pose(pose);
        }
        has_moved
    }

    /// Whether nothing will move until the hold changes.
    pub fn is_at_rest(&self) -> bool {
        self.runners.iter().all(Runner::is_at_rest)
    }
}
