//! Advances all of an asset's rigs with a fixed time step, so that motion is the same at any frame rate.

use super::stepper::{DragTarget, STEPS_A_SECOND, Stepper};
use crate::asset::Asset;
use crate::asset::rig::PointPose;

/// The share of a step that a sum of rounded seconds may fall short by.
const ROUNDING: f64 = 1e-3;

#[derive(Debug, Default)]
pub struct Simulation {
    /// There is one stepper for each rig.
    steppers: Vec<Stepper>,
    /// Time that has passed and is still to be simulated, in steps.
    accumulator: f64,
}

impl Simulation {
    pub fn new(asset: &Asset) -> Self {
        let ground = asset.environment.ground.map(|ground| ground.height);
        let steppers = asset.rigs.iter().map(|rig| Stepper::new(rig, ground)).collect();
        Self { steppers, accumulator: 0.0 }
    }

    /// Writes each rig's new pose, and returns whether anything moved.
    pub fn advance(
        &mut self,
        poses: &mut [Vec<PointPose>],
        drag: Option<DragTarget>,
        seconds: f32,
    ) -> bool {
        self.accumulator += f64::from(seconds.clamp(0.0, f32::MAX)) * f64::from(STEPS_A_SECOND);
        let steps = (self.accumulator + ROUNDING).floor();
        self.accumulator -= steps;

        let mut has_moved = false;
        for (index, (stepper, pose)) in self.steppers.iter_mut().zip(poses).enumerate() {
            stepper
                .set_drag(drag.filter(|drag| drag.point.rig == index && drag.target.is_finite()));
            stepper.run(steps as u64);
            has_moved |= stepper.write_pose(pose);
        }
        has_moved
    }

    /// Whether nothing will move until the drag target changes.
    pub fn is_at_rest(&self) -> bool {
        self.steppers.iter().all(Stepper::is_at_rest)
    }
}
