//! The pointer as a camera control: it drags, pans, steers and zooms, and it drags rigs.

use glam::Vec2;

use super::selection;
use crate::asset::Mode;
use crate::camera::Viewport;
use crate::input::{Button, Gesture};
use crate::view::{SceneView, Selection};

/// Each notch of the wheel zooms by this many doublings, so that five of them double the size.
const ZOOM_PER_NOTCH: f32 = 0.2;
/// A button held still for this many seconds steers, and no longer drags. A click is shorter.
const LONG_PRESS: f32 = 0.25;
/// A press becomes a drag once the pointer has moved this many cells.
const MIN_DRAG: f32 = 0.4;
/// Steering scrolls by a tenth of the pointer's distance from the centre, thirty times a second.
const STEERING_RATE: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Released,
    /// The primary button is down and has not moved for so many seconds.
    Pressed(f32),
    Dragging(Button),
    Steering,
    DraggingRig,
}

#[derive(Debug, Default)]
pub struct Pointer {
    /// The position in the picture's cells, once the terminal has reported one.
    at: Option<Vec2>,
    state: State,
}

impl Pointer {
    /// Returns whether the gesture ended a click.
    pub fn handle(&mut self, gesture: Gesture, at: Vec2, view: &mut SceneView) -> bool {
        let last = self.at.replace(at).unwrap_or(at);
        match gesture {
            Gesture::Press(_) if !is_inside(at, view.state.viewport) => {}
            Gesture::Press(Button::Secondary) => self.state = State::Dragging(Button::Secondary),
            Gesture::Press(Button::Primary) => {
                view.select(selection::under(view, at));
                self.state = State::Pressed(0.0);
                if let Some(Selection::RigPoint(point)) = view.state.selection {
                    view.rigs.grab(&view.state, point);
                    self.state = State::DraggingRig;
                }
            }
            // Reported in pixels, a hand that clicks seldom keeps quite still.
            Gesture::Move
                if matches!(self.state, State::Pressed(_)) && at.distance(last) < MIN_DRAG =>
            {
                self.at = Some(last)
            }
            Gesture::Move => self.drag(last, at, view),
            Gesture::Release => {
                let state = std::mem::take(&mut self.state);
                if state == State::DraggingRig {
                    view.rigs.release();
                }
                return matches!(state, State::Pressed(_));
            }
            Gesture::WheelUp => view.navigate().zoom(ZOOM_PER_NOTCH),
            Gesture::WheelDown => view.navigate().zoom(-ZOOM_PER_NOTCH),
        }
        false
    }

    pub fn advance(&mut self, view: &mut SceneView, seconds: f32) {
        if let Some(offset) = self.steering_offset(view) {
            let slopes = offset * STEERING_RATE * seconds / view.state.view().focal;
            view.navigation
                .steering
                .turn_in_picture(&mut view.state.camera, slopes.map(f32::to_degrees));
        }
        if let State::Pressed(held) = self.state
            && self.may_start_steering(view)
        {
            let held = held + seconds;
            self.state = if held < LONG_PRESS { State::Pressed(held) } else { State::Steering };
        }
    }

    pub fn is_busy(&self, view: &SceneView) -> bool {
        self.may_start_steering(view) || self.steering_offset(view).is_some()
    }

    /// Returns the offset from the picture's centre to the pointer, while the pointer steers.
    pub fn steering_offset(&self, view: &SceneView) -> Option<Vec2> {
        let at = self.at?;
        let steers = self.state == State::Steering
            || self.state == State::Released && view.navigation.steering.controls.follows_pointer;
        if !steers || !is_inside(at, view.state.viewport) {
            return None;
        }
        let offset = at - view.state.viewport.size() / 2.0;
        // The cells that touch the centre count as the centre, so that steering can come to rest.
        let offset = Vec2::select(offset.abs().cmple(Vec2::splat(0.5)), Vec2::ZERO, offset);
        (offset != Vec2::ZERO).then_some(offset)
    }

    fn drag(&mut self, from: Vec2, to: Vec2, view: &mut SceneView) {
        let SceneView { navigation, state, rigs, .. } = view;
        match self.state {
            State::DraggingRig => rigs.drag_to(&state.view(), to),
            State::Dragging(Button::Secondary) if navigation.mode() == Mode::Orbit => {
                navigation.steering.pan(&mut state.camera, state.viewport, from, to);
            }
            State::Pressed(_) | State::Dragging(_) if from != to => {
                if let State::Pressed(_) = self.state {
                    self.state = State::Dragging(Button::Primary);
                }
                navigation.steering.drag(&mut state.camera, state.viewport, from, to);
            }
            _ => {}
        }
    }

    fn may_start_steering(&self, view: &SceneView) -> bool {
        matches!(self.state, State::Pressed(_))
            && view.navigation.mode() != Mode::Orbit
            && view.state.selection.is_none()
    }
}

fn is_inside(at: Vec2, viewport: Viewport) -> bool {
    at.cmplt(viewport.size()).all()
}
