//! What the mouse does: it drags, steers, zooms and picks.

use glam::Vec2;

use super::Place;
use super::targets::Target;
use crate::asset::Mode;
use crate::camera::Viewport;
use crate::input::{Button, Gesture};

/// Doublings of size for each notch of the wheel.
const NOTCH: f32 = 0.2;
/// A button held still for this many seconds steers, and no longer drags.
const HOLD: f32 = 0.25;
/// Steering scrolls by a tenth of the pointer's distance from the centre, thirty times a second.
const STEERING_RATE: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Grip {
    #[default]
    Free,
    /// The first button is down and has not moved for so many seconds.
    Pressed(f32),
    Dragging(Button),
    Steering,
    LeadingRig,
}

#[derive(Debug, Default)]
pub struct Pointer {
    /// In the picture's cells; `None` until it has been heard from.
    at: Option<Vec2>,
    grip: Grip,
}

impl Pointer {
    /// Returns whether the gesture ended a click.
    pub fn handle(&mut self, gesture: Gesture, at: Vec2, place: &mut Place) -> bool {
        let last = self.at.replace(at).unwrap_or(at);
        match (gesture, self.grip) {
            (Gesture::Press(_), _) if !is_inside(at, place.viewport) => {}
            (Gesture::Press(Button::Secondary), _) => self.grip = Grip::Dragging(Button::Secondary),
            (Gesture::Press(Button::Primary), _) => {
                place.select(Target::under(&place.list(), at));
                self.grip = Grip::Pressed(0.0);
                if let Some(Target::Point(point)) = place.selection {
                    place.puppetry.grab(&place.scene, point);
                    self.grip = Grip::LeadingRig;
                }
            }
            (Gesture::Move, Grip::LeadingRig) => {
                let view = place.list().view;
                place.puppetry.drag(&view, at);
            }
            (Gesture::Move, Grip::Dragging(Button::Secondary))
                if place.steering.mode == Mode::Orbit =>
            {
                place.steering.pan(&mut place.camera, place.viewport, last, at);
            }
            (Gesture::Move, Grip::Pressed(_) | Grip::Dragging(_)) if at != last => {
                if let Grip::Pressed(_) = self.grip {
                    self.grip = Grip::Dragging(Button::Primary);
                }
                place.steering.drag(&mut place.camera, place.viewport, last, at);
            }
            (Gesture::Move, _) => {}
            (Gesture::Release, grip) => {
                self.grip = Grip::Free;
                if grip == Grip::LeadingRig {
                    place.puppetry.let_go();
                }
                return matches!(grip, Grip::Pressed(_));
            }
            (Gesture::WheelUp, _) => place.steering.zoom(&mut place.camera, NOTCH),
            (Gesture::WheelDown, _) => place.steering.zoom(&mut place.camera, -NOTCH),
        }
        false
    }

    pub fn advance(&mut self, place: &mut Place, seconds: f32) {
        if let Some(offset) = self.steering_offset(place) {
            let slopes = offset * STEERING_RATE * seconds / place.list().view.focal;
            place.steering.turn_in_picture(&mut place.camera, slopes.map(f32::to_degrees));
        }
        if let Grip::Pressed(held) = self.grip
            && self.may_start_steering(place)
        {
            self.grip =
                if held + seconds < HOLD { Grip::Pressed(held + seconds) } else { Grip::Steering };
        }
    }

    pub fn is_busy(&self, place: &Place) -> bool {
        self.may_start_steering(place) || self.steering_offset(place).is_some()
    }

    /// From the picture's centre to the pointer, while that steers.
    pub fn steering_offset(&self, place: &Place) -> Option<Vec2> {
        let steers = self.grip == Grip::Steering
            || self.grip == Grip::Free && place.steering.controls.follows_pointer;
        let offset = self.at.filter(|&at| steers && is_inside(at, place.viewport))?
            - place.viewport.size() / 2.0;
        // The cells that touch the centre are the centre.
        Some(Vec2::select(offset.abs().cmple(Vec2::splat(0.5)), Vec2::ZERO, offset))
            .filter(|&offset| offset != Vec2::ZERO)
    }

    fn may_start_steering(&self, place: &Place) -> bool {
        matches!(self.grip, Grip::Pressed(_))
            && place.steering.mode != Mode::Orbit
            && place.selection.is_none()
    }
}

fn is_inside(at: Vec2, viewport: Viewport) -> bool {
    at.cmplt(viewport.size()).all()
}
