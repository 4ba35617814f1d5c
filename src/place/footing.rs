//! Getting on and off one's feet in a place.

use glam::{Affine3A, Vec3};

use super::Place;
use crate::asset::{Asset, AssetKind, Mode};
use crate::camera::{Camera, Projection};
use crate::geometry::Bounds;
use crate::view::walk::{Base, BodySize, Solids, SpawnPoint, WalkController, walker_in_world};
use crate::view::{CameraOverrides, Control, MotionInput, StandardView};

pub struct Footing {
    /// The scene's.
    bounds: Bounds,
    /// A model has none until it is first entered, and a world none unless something is solid.
    walker: Option<WalkController>,
    /// The view of a model to go back to.
    pub orbit: Option<Camera>,
    poses: Vec<Affine3A>,
}

impl Footing {
    pub fn new(scene: &Asset, bounds: Bounds) -> Self {
        let walker = (scene.kind == AssetKind::World).then(|| walker_in_world(scene)).flatten();
        Self { bounds, walker, orbit: None, poses: Vec::new() }
    }

    pub fn is_busy(&self) -> bool {
        self.walker.as_ref().is_some_and(WalkController::is_busy)
    }

    fn halt(&mut self) {
        self.walker.iter_mut().for_each(WalkController::halt);
    }
}

impl Place {
    /// The walker's, where there is something solid to meet.
    pub fn body_size(&self) -> Option<BodySize> {
        self.footing.walker.as_ref().map(|walker| walker.body_size)
    }

    /// From the eye to the nearest point of the box round the scene.
    pub fn way_to_contents(&self) -> Vec3 {
        let (eye, bounds) = (self.camera.eye(), self.footing.bounds);
        if bounds.is_empty() { Vec3::ZERO } else { eye.clamp(bounds.min, bounds.max) - eye }
    }

    pub(super) fn is_inside_model(&self) -> bool {
        self.scene.kind == AssetKind::Model && matches!(self.steering.mode, Mode::Walk | Mode::Fly)
    }

    /// Starts as the viewpoint asks, from the camera that it gave.
    pub(super) fn begin(&mut self, mode: Mode) {
        self.steering.mode = mode;
        self.footing.orbit = None;
        self.footing.halt();
        let asked = self.overrides;
        if !self.is_inside_model() {
            self.ensure_pivot();
        } else if asked.eye.is_some() {
            self.stand_in_place();
        } else if mode == Mode::Fly {
            self.stand_in_place();
            // The model is framed, and so a long way off.
            self.steering.controls.speed = self.steering.reach / 4.0;
        } else {
            let usual = self.stand_at_outset();
            let (yaw, pitch) = asked.view.map_or((usual.yaw, usual.pitch), StandardView::angles);
            let (yaw, pitch) = (asked.yaw.unwrap_or(yaw), asked.pitch.unwrap_or(pitch));
            let Camera { roll, projection, .. } = self.camera;
            let fov = asked.fov.unwrap_or(usual.fov);
            self.camera = Camera { yaw, pitch, roll, fov, projection, ..usual };
            self.camera.set_eye(usual.eye());
        }
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        let was_inside = self.is_inside_model();
        self.steering.mode = mode;
        self.footing.halt();
        match (was_inside, self.is_inside_model()) {
            (false, true) => self.enter_model(),
            (true, false) => self.leave_model(),
            _ => self.ensure_pivot(),
        }
    }

    /// Moves the camera as `input` asks, as far as what is solid allows.
    pub(super) fn travel(&mut self, input: MotionInput, seconds: f32) {
        let eye = self.camera.eye();
        self.steering.push(&mut self.camera, input);
        let is_striding = input[Control::Advance] != 0.0 || input[Control::Sidestep] != 0.0;
        self.meet_solids(eye, is_striding, seconds);
    }

    /// Moves the camera right, up and forward, as far as its mode and what is solid allow.
    pub fn shift(&mut self, offset: Vec3) {
        let (eye, camera) = (self.camera.eye(), self.camera);
        let (axes, offset) = match self.steering.mode {
            Mode::Orbit | Mode::Fly => (camera, offset),
            Mode::Walk => (Camera { pitch: 0.0, roll: 0.0, ..camera }, offset.with_y(0.0)),
            Mode::Look => return,
        };
        self.camera.pivot += axes.orientation() * offset.with_z(-offset.z);
        self.meet_solids(eye, true, 0.0);
    }

    /// Takes a walker from `eye` towards where the camera has been moved.
    fn meet_solids(&mut self, eye: Vec3, is_striding: bool, seconds: f32) {
        if let (Mode::Walk, Some(walker)) = (self.steering.mode, &mut self.footing.walker)
            && (is_striding || walker.is_busy())
        {
            let stride = if is_striding { self.camera.eye() - eye } else { Vec3::ZERO };
            let solids = Solids::of(&self.scene, self.time, &mut self.footing.poses);
            self.camera.set_eye(walker.advance(&solids, eye, stride.with_y(0.0), seconds));
        }
    }

    fn enter_model(&mut self) {
        let orbit = self.camera;
        (self.footing.orbit, self.turntable) = (Some(orbit), None);
        // One who has zoomed right in has chosen where to be.
        let is_within = orbit.projection == Projection::Perspective
            && !self.footing.bounds.is_empty()
            && self.way_to_contents() == Vec3::ZERO;
        if is_within {
            self.camera = Camera { yaw: orbit.yaw, ..self.stand_in_place() };
            self.camera.set_eye(orbit.eye());
        } else {
            self.camera = self.stand_at_outset();
        }
    }

    fn leave_model(&mut self) {
        let asked = Some(self.overrides).filter(|asked| asked.mode(&self.scene) == Mode::Orbit);
        let framed =
            || CameraOverrides::camera(&asked.unwrap_or_default(), &self.scene, self.viewport);
        self.camera = self.footing.orbit.take().unwrap_or_else(framed);
    }

    /// Makes a walker that suits the model, and returns the camera that it starts with.
    fn stand_at_outset(&mut self) -> Camera {
        let solids = Solids::of(&self.scene, self.time, &mut self.footing.poses);
        let SpawnPoint { walker, camera } = SpawnPoint::in_model(&solids, self.footing.bounds);
        self.steering.controls.speed = walker.body_size.speed();
        self.footing.walker = Some(walker);
        camera
    }

    /// The same for one who starts somewhere else, and may have no floor but the ground.
    fn stand_in_place(&mut self) -> Camera {
        let (camera, bounds) = (self.stand_at_outset(), self.footing.bounds);
        let ground = Base::Ground(bounds.centre().y - bounds.size().y / 2.0);
        self.footing.walker =
            self.body_size().map(|body_size| WalkController::new(body_size, ground));
        camera
    }

    fn ensure_pivot(&mut self) {
        if self.steering.mode == Mode::Orbit && self.camera.distance == 0.0 {
            self.camera.set_pivot_distance(self.steering.controls.speed * 2.0);
        }
    }
}
