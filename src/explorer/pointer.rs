//! What the mouse does to the camera.

use glam::Vec2;

use super::input::{Button, Gesture};
use super::place::Place;
use crate::scene::Mode;

/// Doublings of size for each notch of the wheel.
const NOTCH: f32 = 0.2;

#[derive(Debug, Default)]
pub struct Pointer {
    /// The button that is down, and where the pointer last was.
    held: Option<(Button, Vec2)>,
}

impl Pointer {
    /// `at` is in the picture's cells.
    pub fn handle(&mut self, gesture: Gesture, at: Vec2, place: &mut Place) {
        let Place { camera, steering, viewport, .. } = place;
        match (gesture, &mut self.held) {
            (Gesture::Press(button), _) => {
                self.held = at.cmplt(viewport.size()).all().then_some((button, at))
            }
            (Gesture::Release, _) => self.held = None,
            (Gesture::Move, Some((Button::Secondary, last))) if steering.mode == Mode::Orbit => {
                steering.pan(camera, *viewport, std::mem::replace(last, at), at);
            }
            (Gesture::Move, Some((_, last))) => {
                steering.drag(camera, *viewport, std::mem::replace(last, at), at)
            }
            (Gesture::Move, None) => {}
            (Gesture::WheelUp, _) => steering.zoom(camera, NOTCH),
            (Gesture::WheelDown, _) => steering.zoom(camera, -NOTCH),
        }
    }
}
