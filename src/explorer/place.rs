//! One scene, and where the user is in it.

use glam::Vec2;

use crate::camera::{Camera, Projection, View, Viewport};
use crate::motion::{Effort, StandardView, Steering, Turntable, Viewpoint};
use crate::render::Shot;
use crate::scene::{Bounds, Mode, Scene, Subject};

pub struct Place {
    pub scene: Scene,
    pub camera: Camera,
    pub steering: Steering,
    pub viewport: Viewport,
    viewpoint: Viewpoint,
    /// The camera that `viewpoint` gives in this viewport.
    home: Camera,
    turntable: Option<Turntable>,
    /// Seconds into the scene's own motion.
    time: f64,
    is_playing: bool,
}

impl Place {
    pub fn new(scene: Scene, viewpoint: Viewpoint, viewport: Viewport) -> Self {
        let home = viewpoint.camera(&scene, viewport);
        let mut controls = scene.start.controls.clone();
        let size = Bounds::of(scene.points()).size().length();
        let reach = if size > 0.0 { size } else { 1.0 };
        if scene.subject == Subject::Model {
            controls.speed = reach / 4.0;
        }
        let mut place = Self {
            camera: home,
            steering: Steering { mode: viewpoint.mode(&scene), controls, reach },
            viewport,
            viewpoint,
            home,
            turntable: None,
            time: 0.0,
            is_playing: scene.is_animated(),
            scene,
        };
        place.set_mode(place.steering.mode);
        place
    }

    pub fn shot(&self) -> Shot<'_> {
        Shot { scene: &self.scene, view: View::new(self.camera, self.viewport), time: self.time }
    }

    /// Keeps the picture as much larger or smaller than its natural size as it was.
    pub fn resize(&mut self, viewport: Viewport) {
        if std::mem::replace(&mut self.viewport, viewport) == viewport || viewport.is_empty() {
            return;
        }
        let old = std::mem::replace(&mut self.home, self.viewpoint.camera(&self.scene, viewport));
        let slope = |camera: Camera| (camera.fov.to_radians() / 2.0).tan();
        if self.camera == old {
            self.camera = self.home;
        } else if old != self.home {
            let fov =
                2.0 * (slope(self.camera) * slope(self.home) / slope(old)).atan().to_degrees();
            self.camera.fov = fov.clamp(Camera::MIN_FOV, Camera::MAX_FOV);
            if self.steering.mode == Mode::Orbit && old.distance > 0.0 {
                self.camera.distance *= self.home.distance / old.distance;
            }
        }
    }

    pub fn advance(&mut self, effort: Effort, seconds: f32) {
        self.steering.push(&mut self.camera, effort);
        if let Some(turntable) = &mut self.turntable {
            turntable.advance(&self.steering, &mut self.camera, seconds);
        }
        if self.is_playing {
            self.time += f64::from(seconds);
        }
    }

    pub fn moves_by_itself(&self) -> bool {
        self.is_playing || self.turntable.is_some()
    }

    /// Starts turning, already as far back as that needs.
    pub fn start_spinning(&mut self) {
        let mut turntable = self.new_turntable();
        turntable.arrive(&mut self.camera);
        self.turntable = Some(turntable);
    }

    pub fn spin_or_pause(&mut self) {
        if self.moves_by_itself() {
            (self.turntable, self.is_playing) = (None, false);
        } else if self.scene.is_animated() {
            self.is_playing = true;
        } else {
            self.turntable = Some(self.new_turntable());
        }
    }

    pub fn reset(&mut self) {
        (self.camera, self.turntable) = (self.home, None);
        self.set_mode(self.viewpoint.mode(&self.scene));
    }

    pub fn show_from(&mut self, view: StandardView) {
        self.turntable = None;
        self.camera.roll = 0.0;
        let (yaw, pitch) = view.angles();
        if self.steering.mode == Mode::Orbit {
            (self.camera.yaw, self.camera.pitch) = (yaw, pitch);
            self.camera.frame(self.scene.points(), self.viewport);
        } else {
            let turn = Vec2::new(yaw - self.camera.yaw, pitch - self.camera.pitch);
            self.steering.turn(&mut self.camera, turn);
        }
    }

    pub fn toggle_orthographic(&mut self) {
        self.camera.projection = match self.camera.projection {
            Projection::Perspective => Projection::Orthographic,
            Projection::Orthographic => Projection::Perspective,
        };
    }

    pub fn next_mode(&mut self) {
        self.set_mode(match self.steering.mode {
            Mode::Orbit => Mode::Walk,
            Mode::Walk => Mode::Fly,
            Mode::Fly | Mode::Look => Mode::Orbit,
        });
    }

    fn set_mode(&mut self, mode: Mode) {
        self.steering.mode = mode;
        if mode == Mode::Orbit && self.camera.distance == 0.0 {
            self.camera.set_pivot_distance(self.steering.controls.speed * 2.0);
        }
    }

    /// A camera that was zoomed in, or given an eye, is where the user wants it.
    fn new_turntable(&self) -> Turntable {
        let is_framed = self.steering.mode == Mode::Orbit
            && self.viewpoint.eye.is_none()
            && self.camera.distance > self.home.distance * 0.7;
        if is_framed {
            Turntable::around(&self.scene, self.camera, self.viewport)
        } else {
            Turntable::in_place()
        }
    }
}
