//! The camera controller: turns held keys and pointer drags into orbiting, walking, flying and
//! looking around.
//!
//! Input arrives as seconds of motion on each axis, so that a tap, a held key and a slow frame all
//! move the camera by the same rule. The speeds were chosen by eye.

use std::ops::{Index, IndexMut, RangeInclusive};

use glam::{Vec2, Vec3, vec2};

use crate::asset::{Controls, Mode};
use crate::camera::{Camera, View, Viewport, direction, wrap_degrees};

/// One axis of camera motion. Positive is right, up, forward or in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Turn,
    Tilt,
    Roll,
    Advance,
    Strafe,
    Rise,
    Zoom,
}

impl Control {
    pub const ALL: [Self; 7] =
        [Self::Turn, Self::Tilt, Self::Roll, Self::Advance, Self::Strafe, Self::Rise, Self::Zoom];
}

/// The seconds of motion on each axis, negative for the opposite direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MotionInput([f32; Control::ALL.len()]);

impl Index<Control> for MotionInput {
    type Output = f32;

    fn index(&self, control: Control) -> &f32 {
        &self.0[control as usize]
    }
}

impl IndexMut<Control> for MotionInput {
    fn index_mut(&mut self, control: Control) -> &mut f32 {
        &mut self.0[control as usize]
    }
}

/// An orbit turns by this many degrees a second.
const ORBIT_SPEED: f32 = 100.0;
/// Pitch and roll change by this many degrees a second.
const TILT_SPEED: f32 = 60.0;
/// Panning moves by this many widths of the picture a second.
const PAN_SPEED: f32 = 0.5;
/// Zooming doubles the magnification this many times a second.
const ZOOM_SPEED: f32 = 2.5;
/// Motion is integrated in steps of at most this many seconds, so that a curve is the same at any
/// frame rate.
const MAX_STEP: f32 = 1.0 / 480.0;

/// The rules by which a camera moves.
#[derive(Clone, Debug)]
pub struct Steering {
    pub mode: Mode,
    pub controls: Controls,
    /// The size of what is orbited, which limits how near and far the camera goes.
    pub scene_size: f32,
}

impl Steering {
    /// Moves the camera by some seconds of motion.
    pub fn apply(&self, camera: &mut Camera, input: MotionInput) {
        let longest = input.0.iter().fold(0.0_f32, |longest, seconds| longest.max(seconds.abs()));
        let steps = (longest / MAX_STEP).ceil();
        for _ in 0..steps as u32 {
            self.step(camera, MotionInput(input.0.map(|seconds| seconds / steps)));
        }
    }

    /// First turns, then moves along the new heading.
    fn step(&self, camera: &mut Camera, input: MotionInput) {
        let looking = vec2(input[Control::Turn], input[Control::Tilt]);
        camera.roll = wrap_degrees(camera.roll + input[Control::Roll] * TILT_SPEED);
        self.zoom(camera, input[Control::Zoom] * ZOOM_SPEED);
        if self.mode == Mode::Orbit {
            self.turn(camera, looking * ORBIT_SPEED);
            let width = 2.0 * camera.distance * (camera.fov.to_radians() / 2.0).tan();
            let pan = vec2(input[Control::Strafe], input[Control::Rise]) * PAN_SPEED * width;
            camera.pivot += camera.orientation() * pan.extend(0.0);
            return;
        }
        // With a narrow field of view the same turn would sweep the picture away.
        let sensitivity = (camera.fov / 60.0).min(1.0);
        self.turn(camera, looking * vec2(self.controls.turn_speed, TILT_SPEED) * sensitivity);
        let forward = match self.mode {
            Mode::Walk => direction(camera.yaw, 0.0),
            Mode::Fly => camera.forward(),
            Mode::Orbit | Mode::Look => return,
        };
        let right = direction(camera.yaw + 90.0, 0.0);
        let displacement = forward * input[Control::Advance]
            + right * input[Control::Strafe]
            + Vec3::Y * input[Control::Rise];
        camera.pivot += displacement * self.controls.speed;
    }

    /// Turns by degrees of yaw and pitch: around the pivot in an orbit, else on the spot.
    pub fn turn(&self, camera: &mut Camera, degrees: Vec2) {
        let eye = camera.eye();
        let yaw = camera.yaw + degrees.x;
        camera.yaw = match &self.controls.yaw_limits {
            Some(limits) => clamp_angle(camera.yaw, yaw, limits),
            None => wrap_degrees(yaw),
        };
        camera.pitch =
            clamp_angle(camera.pitch, camera.pitch + degrees.y, &self.controls.pitch_limits);
        if self.mode != Mode::Orbit && camera.distance > 0.0 {
            camera.set_eye(eye);
        }
    }

    /// Dollies in when orbiting, and otherwise narrows the field of view.
    pub fn zoom(&self, camera: &mut Camera, doublings: f32) {
        if doublings == 0.0 {
            return;
        }
        let factor = (-doublings).exp2();
        if self.mode == Mode::Orbit {
            camera.distance =
                (camera.distance * factor).clamp(self.scene_size * 1e-4, self.scene_size * 1e3);
        } else {
            let fov = 2.0 * ((camera.fov.to_radians() / 2.0).tan() * factor).atan().to_degrees();
            camera.fov = clamp_angle(camera.fov, fov, &self.controls.fov_limits);
        }
    }

    /// Turns so that what the pointer holds follows it from one place in the picture to another.
    pub fn drag(&self, camera: &mut Camera, viewport: Viewport, from: Vec2, to: Vec2) {
        let view = View::new(*camera, viewport);
        let angles =
            |at: Vec2| ((at - view.centre()) / view.focal).map(|slope| slope.atan().to_degrees());
        let degrees = match self.mode {
            // A drag across the picture's width is a whole turn.
            Mode::Orbit => {
                (to - from) / view.focal * view.focal.x * 360.0 / viewport.size().x.max(1.0)
            }
            _ => angles(from) - angles(to),
        };
        self.turn_in_picture(camera, degrees);
    }

    /// Turns by degrees towards the picture's right and towards its bottom, however the camera
    /// rolls.
    pub fn turn_in_picture(&self, camera: &mut Camera, degrees: Vec2) {
        let level = Vec2::from_angle(camera.roll.to_radians()).rotate(degrees);
        self.turn(camera, vec2(level.x, -level.y));
    }

    /// Slides the camera so that what lies at the pivot's depth follows the pointer.
    pub fn pan(&self, camera: &mut Camera, viewport: Viewport, from: Vec2, to: Vec2) {
        let view = View::new(*camera, viewport);
        camera.pivot += view.ray(from).at(camera.distance) - view.ray(to).at(camera.distance);
    }
}

/// Clamps an angle to its limits. One that starts beyond them may come back within them, but does
/// not jump.
fn clamp_angle(old: f32, new: f32, limits: &RangeInclusive<f32>) -> f32 {
    new.clamp(limits.start().min(old), limits.end().max(old))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Walks at the classic 0.05 radians and 10 units a frame, at 30 frames a second.
    fn classic_walker() -> Steering {
        Steering {
            mode: Mode::Walk,
            controls: Controls { speed: 300.0, ..Controls::default() },
            scene_size: 1.0,
        }
    }

    fn right_and_forward(seconds: f32) -> MotionInput {
        let mut input = MotionInput::default();
        input[Control::Turn] = seconds;
        input[Control::Advance] = seconds;
        input
    }

    #[test]
    fn ten_classic_steps_end_where_they_should() {
        let mut camera = Camera::default();
        for _ in 0..10 {
            classic_walker().step(&mut camera, right_and_forward(1.0 / 30.0));
        }
        assert!(camera.pivot.abs_diff_eq(Vec3::new(26.8755, 0.0, -95.2530), 1e-3), "{camera:?}");
    }

    #[test]
    fn the_path_does_not_depend_on_the_frame_rate() {
        // The path is a circle of radius 300 / 1.5, followed for 1.5 radians.
        let expected = 200.0 * Vec3::new(1.0 - 1.5_f32.cos(), 0.0, -1.5_f32.sin());
        for frames in [2, 7, 30, 144] {
            let mut camera = Camera::default();
            for _ in 0..frames {
                classic_walker().apply(&mut camera, right_and_forward(1.0 / frames as f32));
            }
            assert!(camera.pivot.distance(expected) < 0.5, "{frames}: {camera:?}");
        }
    }

    #[test]
    fn walking_keeps_its_height_and_flying_follows_the_gaze() {
        let mut forward = MotionInput::default();
        forward[Control::Advance] = 1.0;
        for (mode, height) in [(Mode::Walk, 0.0), (Mode::Fly, 150.0)] {
            let mut camera = Camera { pitch: 30.0, ..Camera::default() };
            Steering { mode, ..classic_walker() }.apply(&mut camera, forward);
            assert!((camera.pivot.y - height).abs() < 0.01);
        }
    }

    #[test]
    fn pitch_stops_at_the_limits() {
        let controls = Controls { pitch_limits: 0.0..=90.0, ..Controls::default() };
        let steering = Steering { controls, ..classic_walker() };
        let mut camera = Camera::default();
        steering.turn(&mut camera, vec2(0.0, -10.0));
        assert_eq!(camera.pitch, 0.0);
        steering.turn(&mut camera, vec2(0.0, 200.0));
        assert_eq!(camera.pitch, 90.0);
    }
}
