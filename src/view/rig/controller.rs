//! Drags a rig by one of its points, with the pointer or with keys.

use glam::Vec2;

use super::runner::Hold;
use super::simulation::Simulation;
use crate::asset::Asset;
use crate::camera::View;
use crate::view::{Control, MotionInput, PointId, ViewState};

/// Keys drag by this many widths of the picture a second, as they pan.
const KEY_SPEED: f32 = 0.5;
/// How far keys may take the target from a point that cannot follow, in widths of the picture.
/// Without a limit, turning back would have no effect until the target had come all the way back.
const SLACK: f32 = 0.1;

pub struct RigController {
    simulation: Simulation,
    hold: Option<Hold>,
    /// Whether the hold has changed since the simulation last advanced.
    has_new_hold: bool,
}

impl RigController {
    pub fn new(asset: &Asset) -> Self {
        Self { simulation: Simulation::new(asset), hold: None, has_new_hold: false }
    }

    pub fn is_dragging(&self) -> bool {
        self.hold.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.has_new_hold || !self.simulation.is_at_rest()
    }

    pub fn grab(&mut self, state: &ViewState, point: PointId) {
        self.set_hold(Some(Hold { point, target: state.position_of(point) }));
    }

    pub fn release(&mut self) {
        self.set_hold(None);
    }

    /// Moves the target to under the pointer, keeping its depth.
    pub fn drag_to(&mut self, view: &View, at: Vec2) {
        if let Some(hold) = self.hold
            && let Some(seen) = view.project(hold.target)
        {
            self.set_hold(Some(Hold { target: view.ray(at).at(seen.depth), ..hold }));
        }
    }

    /// Moves the target across the picture and into it.
    pub fn drag_by_keys(&mut self, state: &ViewState, input: MotionInput) {
        let view = state.view();
        if input != MotionInput::default()
            && let Some(hold) = self.hold
            && let Some(seen) = view.project(hold.target)
        {
            let width = view.viewport.size().x / seen.scale.x;
            let direction = view.right * input[Control::Sidestep]
                + view.up * input[Control::Rise]
                + view.forward * input[Control::Advance];
            let point = state.position_of(hold.point);
            let lead = (hold.target - point).clamp_length_max(SLACK * width);
            self.set_hold(Some(Hold {
                target: point + lead + direction * KEY_SPEED * width,
                ..hold
            }));
        }
    }

    /// Returns whether anything moved.
    pub fn advance(&mut self, state: &mut ViewState, seconds: f32) -> bool {
        if !self.is_busy() {
            return false;
        }
        if seconds != 0.0 {
            self.has_new_hold = false;
        }
        self.simulation.advance(&mut state.rigs, self.hold, seconds)
    }

    fn set_hold(&mut self, hold: Option<Hold>) {
        self.has_new_hold |= self.hold != hold;
        self.hold = hold;
    }
}
