//! Drags a rig by one of its points, with the pointer or with keys.

use glam::Vec2;

use super::simulation::Simulation;
use super::stepper::DragTarget;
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
    drag: Option<DragTarget>,
    /// Whether the drag target has changed since the simulation last advanced.
    has_new_drag: bool,
}

impl RigController {
    pub fn new(asset: &Asset) -> Self {
        Self { simulation: Simulation::new(asset), drag: None, has_new_drag: false }
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.has_new_drag || !self.simulation.is_at_rest()
    }

    pub fn grab(&mut self, state: &ViewState, point: PointId) {
        self.set_drag(Some(DragTarget { point, target: state.position_of(point) }));
    }

    pub fn release(&mut self) {
        self.set_drag(None);
    }

    /// Moves the target to under the pointer, keeping its depth.
    pub fn drag_to(&mut self, view: &View, at: Vec2) {
        if let Some(drag) = self.drag
            && let Some(seen) = view.project(drag.target)
        {
            self.set_drag(Some(DragTarget { target: view.ray(at).at(seen.depth), ..drag }));
        }
    }

    /// Moves the target across the picture and into it.
    pub fn drag_by_keys(&mut self, state: &ViewState, input: MotionInput) {
        let view = state.view();
        if input != MotionInput::default()
            && let Some(drag) = self.drag
            && let Some(seen) = view.project(drag.target)
        {
            let width = view.viewport.size().x / seen.scale.x;
            let direction = view.right * input[Control::Strafe]
                + view.up * input[Control::Rise]
                + view.forward * input[Control::Advance];
            let point = state.position_of(drag.point);
            let lead = (drag.target - point).clamp_length_max(SLACK * width);
            self.set_drag(Some(DragTarget {
                target: point + lead + direction * KEY_SPEED * width,
                ..drag
            }));
        }
    }

    /// Returns whether anything moved.
    pub fn advance(&mut self, state: &mut ViewState, seconds: f32) -> bool {
        if !self.is_busy() {
            return false;
        }
        if seconds != 0.0 {
            self.has_new_drag = false;
        }
        self.simulation.advance(&mut state.rigs, self.drag, seconds)
    }

    fn set_drag(&mut self, drag: Option<DragTarget>) {
        self.has_new_drag |= self.drag != drag;
        self.drag = drag;
    }
}
