//! The camera controller. It switches between orbiting, walking, flying and looking, keeps a model
//! framed when the viewport changes, and runs the turntable.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::walk::{Base, BodySize, Solids, SpawnPoint, WalkController, walker_in_world};
use super::{
    CameraOverrides, Control, Evaluator, MotionInput, PartFilter, StandardView, Steering, Subject,
    Turntable, ViewState,
};
use crate::asset::{Arrival, Asset, AssetKind, Mode};
use crate::camera::{Camera, Projection, Viewport};
use crate::geometry::{Axes, Bounds};
use crate::job::Job;

/// The share of an eased turn that is left after a second. Half of it is done in 75 ms.
const TURN_EASING: f32 = 1e-4;

/// What the controller remembers from one frame to the next.
#[derive(Clone)]
pub struct Navigation {
    pub steering: Steering,
    overrides: CameraOverrides,
    /// The camera that `overrides` gives in the present viewport. A reset returns to it.
    home: Camera,
    /// The box around the scene as it was first shown.
    bounds: Bounds,
    /// Whether the user has named a spot to orbit, which the standard views then keep.
    pub has_chosen_pivot: bool,
    turntable: Option<Turntable>,
    /// The degrees of yaw and pitch that an eased turn has still to make.
    pending_turn: Vec2,
    /// A model has no walker until it is first entered, and a world none unless something is solid.
    walker: Option<WalkController>,
    /// The orbit to go back to on leaving a model.
    saved_orbit: Option<Camera>,
    /// Where a walk in a model begins, among the parts that were shown when it was found.
    spawn_point: Option<(Arc<PartFilter>, SpawnPoint)>,
}

/// The controller, joined for one operation to the scene that it reads and the state that it changes.
pub struct Navigator<'a> {
    pub(super) navigation: &'a mut Navigation,
    pub(super) evaluator: &'a Evaluator,
    pub(super) state: &'a mut ViewState,
}

impl Navigation {
    /// Also puts the state's camera where it starts.
    pub(super) fn new(
        evaluator: &Evaluator,
        state: &mut ViewState,
        overrides: CameraOverrides,
    ) -> Self {
        let asset = evaluator.stage().main();
        let subject = evaluator.subject(state);
        let bounds = subject.bounds;
        let size = bounds.size().length();
        let steering = Steering {
            mode: overrides.mode(asset),
            controls: asset.start.controls.clone(),
            scene_size: if size > 0.0 { size } else { 1.0 },
        };
        let mut navigation = Self {
            steering,
            overrides,
            home: overrides.camera(evaluator, state),
            bounds,
            has_chosen_pivot: false,
            turntable: None,
            pending_turn: Vec2::ZERO,
            walker: if asset.kind == AssetKind::World {
                walker_in_world(asset, &subject.pose)
            } else {
                None
            },
            saved_orbit: None,
            spawn_point: None,
        };
        let mut navigator = Navigator { navigation: &mut navigation, evaluator, state };
        navigator.reset();
        navigator.limit_to_strip();
        navigator.limit_to_photo();
        navigation
    }

    pub fn mode(&self) -> Mode {
        self.steering.mode
    }

    pub fn overrides(&self) -> CameraOverrides {
        self.overrides
    }

    /// Whether the camera is where the view started.
    pub fn is_at_home(&self, camera: Camera) -> bool {
        camera == self.home
    }

    /// Tests whether a flag or a key has said which way to look.
    pub fn has_chosen_direction(&self, camera: Camera) -> bool {
        let has_turned = (camera.yaw, camera.pitch) != (self.home.yaw, self.home.pitch);
        self.overrides().has_direction() || has_turned && !self.is_spinning()
    }

    /// Returns the walker's size, where there is something solid to walk among.
    pub fn body_size(&self) -> Option<BodySize> {
        self.walker.as_ref().map(|walker| walker.body_size)
    }

    /// Returns the offset from `eye` to the nearest point of the box around the scene.
    pub fn offset_to_scene(&self, eye: Vec3) -> Vec3 {
        let Bounds { min, max } = self.bounds;
        if self.bounds.is_empty() { Vec3::ZERO } else { eye.clamp(min, max) - eye }
    }

    pub(super) fn is_spinning(&self) -> bool {
        self.turntable.is_some()
    }

    pub(super) fn stop_spinning(&mut self) {
        self.turntable = None;
    }

    /// Whether the camera would move without input.
    pub(super) fn is_busy(&self) -> bool {
        self.is_spinning()
            || self.pending_turn != Vec2::ZERO
            || self.walker.as_ref().is_some_and(WalkController::is_busy)
    }
}

/// Placing and turning the camera.
impl Navigator<'_> {
    /// Moves the camera as `input` asks, as far as what is solid allows, and lets `seconds` pass.
    pub(super) fn advance(&mut self, input: MotionInput, seconds: f32) {
        self.limit_to_photo();
        let eye = self.state.camera.eye();
        self.navigation.steering.apply(&mut self.state.camera, input);
        let is_stepping = input[Control::Advance] != 0.0 || input[Control::Strafe] != 0.0;
        self.collide(eye, is_stepping, seconds);

        let pending = self.navigation.pending_turn;
        if pending != Vec2::ZERO {
            let left = pending * TURN_EASING.powf(seconds);
            self.navigation.pending_turn = if left.length() > 0.2 { left } else { Vec2::ZERO };
            self.turn(pending - self.navigation.pending_turn);
        }
        if let Some(turntable) = &mut self.navigation.turntable {
            turntable.advance(&self.navigation.steering, &mut self.state.camera, seconds);
        }
    }

    /// Turns by degrees of yaw and pitch.
    pub fn turn(&mut self, degrees: Vec2) {
        self.navigation.steering.turn(&mut self.state.camera, degrees);
    }

    /// Turns by degrees of yaw and pitch over the next few frames.
    pub fn turn_smoothly(&mut self, degrees: Vec2) {
        self.navigation.pending_turn = degrees;
    }

    pub fn zoom(&mut self, doublings: f32) {
        self.navigation.steering.zoom(&mut self.state.camera, doublings);
    }

    /// Moves the camera right, up and forward, as far as its mode and what is solid allow.
    pub fn move_by(&mut self, offset: Vec3) {
        let camera = self.state.camera;
        let (axes, offset) = match self.navigation.mode() {
            Mode::Orbit | Mode::Fly => (camera, offset),
            Mode::Walk => (Camera { pitch: 0.0, roll: 0.0, ..camera }, offset.with_y(0.0)),
            Mode::Look => return,
        };
        self.state.camera.pivot += axes.orientation() * offset.with_z(-offset.z);
        self.collide(camera.eye(), true, 0.0);
    }

    /// Moves the camera, without turning it, to where all that is shown fills the picture.
    pub fn frame_all(&mut self) {
        self.navigation.has_chosen_pivot = false;
        let mut subject = self.evaluator.subject(self.state);
        if self.evaluator.is_animated() {
            // An animation may have carried the model out of the frame that it started in.
            let pose = self.evaluator.pose(self.state);
            if !subject.still_holds(&pose) {
                subject = Arc::new(Subject::whole(pose));
            }
        }
        self.state.camera.frame(subject.points(), self.state.viewport);
    }

    pub fn look_from(&mut self, side: StandardView) {
        self.navigation.turntable = None;
        let camera = &mut self.state.camera;
        camera.roll = 0.0;
        let (yaw, pitch) = side.angles();
        if self.navigation.mode() == Mode::Orbit {
            camera.yaw = yaw;
            camera.pitch = pitch;
            if !self.navigation.has_chosen_pivot {
                self.frame_all();
            }
        } else {
            let degrees = Vec2::new(yaw - camera.yaw, pitch - camera.pitch);
            self.turn(degrees);
        }
    }

    /// Starts the turntable. With `at_once`, the camera jumps to its distance and does not ease.
    pub(super) fn start_spinning(&mut self, at_once: bool) {
        let ViewState { camera, viewport, .. } = *self.state;
        // A camera that was zoomed in, or given an eye, is where the user wants it.
        let is_framed = self.navigation.mode() == Mode::Orbit
            && self.navigation.overrides.eye.or(self.navigation.overrides.target).is_none()
            && camera.distance > self.navigation.home.distance * 0.7;
        let mut turntable = if is_framed && self.evaluator.stage().is_model() {
            Turntable::around(&self.evaluator.subject(self.state), camera, viewport)
        } else {
            Turntable::in_place()
        };
        if at_once {
            turntable.finish_easing(&mut self.state.camera);
        }
        self.navigation.turntable = Some(turntable);
    }

    /// Changes the viewport, and keeps the picture as much larger or smaller than its natural size
    /// as it was.
    pub fn resize(&mut self, viewport: Viewport) {
        if self.state.viewport == viewport {
            return;
        }
        self.state.viewport = viewport;
        if viewport.is_empty() {
            return;
        }
        let old_home = self.navigation.home;
        let home = self.navigation.overrides.camera(self.evaluator, self.state);
        self.navigation.home = home;
        self.limit_to_strip();
        if !self.is_inside_model() {
            let orbits = self.navigation.mode() == Mode::Orbit;
            rescale(&mut self.state.camera, old_home, home, orbits);
        } else if let Some(orbit) = &mut self.navigation.saved_orbit {
            rescale(orbit, old_home, home, true);
        }
    }

    /// Puts the camera where a door within the scene leads.
    pub fn arrive(&mut self, Arrival { eye, yaw }: Arrival) {
        let camera = &mut self.state.camera;
        let eye = eye.unwrap_or(camera.eye());
        camera.yaw = yaw.unwrap_or(camera.yaw);
        camera.set_eye(eye);
        self.navigation.pending_turn = Vec2::ZERO;
        self.stop_falling();
    }

    /// Starts again from other overrides.
    pub fn restart_with(&mut self, overrides: CameraOverrides) {
        self.navigation.overrides = overrides;
        self.navigation.home = overrides.camera(self.evaluator, self.state);
        self.reset();
    }

    /// Takes over the mode and the camera of a view of an older version of the file.
    pub(super) fn continue_from(&mut self, old: &Navigation, old_camera: Camera, old_axes: Axes) {
        if self.navigation.mode() != old.mode() {
            self.set_mode(old.mode());
        }
        // A file's origin follows its contents, so the camera keeps its file coordinates.
        let axes = self.evaluator.stage().axes(self.state);
        let in_new_axes =
            |it: Camera| Camera { pivot: axes.to_world(old_axes.to_file(it.pivot)), ..it };
        self.navigation.saved_orbit = old.saved_orbit.map(in_new_axes);
        self.state.camera = in_new_axes(old_camera);
        self.navigation.has_chosen_pivot = old.has_chosen_pivot;
        self.navigation.turntable = old.is_spinning().then(Turntable::in_place);
    }

    fn asset(&self) -> &Asset {
        self.evaluator.stage().main()
    }
}

/// Keeping a panorama that is shown alone in view.
impl Navigator<'_> {
    /// Stops the camera where the edge of an art strip reaches the picture's centre.
    fn limit_to_strip(&mut self) {
        let environment = self.evaluator.environment(self.state);
        if self.asset().kind == AssetKind::Panorama
            && let Some(panorama) = &environment.panorama
            && let Some(layout) = self.asset().strip_layout(self.state.viewport)
        {
            let size = Vec2::new(panorama.art.width() as f32, panorama.art.height() as f32);
            let [first, last] = [Vec2::ZERO, size].map(|corner| panorama.angles_of(corner, layout));
            self.set_limits(first.with_y(last.y), last.with_y(first.y), layout.flat.is_none());
        }
    }

    /// Stops the camera where the edge of a photo reaches the picture's edge.
    fn limit_to_photo(&mut self) {
        if self.asset().kind == AssetKind::Panorama
            && let Some(photo) = &self.evaluator.environment(self.state).photo
        {
            let aims = photo.aims(self.state.camera.fov, self.state.viewport);
            self.set_limits(aims.low, aims.high, aims.is_full_circle());
        }
    }

    /// Limits yaw and pitch to a range, within whatever pitches the asset allows.
    fn set_limits(&mut self, low: Vec2, high: Vec2, is_full_circle: bool) {
        let (lowest, highest) = self.asset().start.controls.pitch_limits.clone().into_inner();
        let controls = &mut self.navigation.steering.controls;
        controls.pitch_limits = low.y.max(lowest)..=high.y.min(highest);
        controls.yaw_limits = if is_full_circle { None } else { Some(low.x..=high.x) };
    }
}

/// Switching between orbiting, walking and flying.
impl Navigator<'_> {
    /// Goes back to the camera and the mode that the view started with.
    pub fn reset(&mut self) {
        let overrides = self.navigation.overrides;
        let mode = overrides.mode(self.asset());
        self.state.camera = self.navigation.home;
        self.navigation.has_chosen_pivot = overrides.target.is_some();
        self.navigation.turntable = None;
        self.navigation.saved_orbit = None;
        self.navigation.steering.mode = mode;
        self.stop_falling();
        if !self.is_inside_model() {
            self.ensure_pivot();
        } else if overrides.eye.is_some() {
            self.spawn_in_place();
        } else if mode == Mode::Fly {
            self.spawn_in_place();
            // The model is framed, and so a long way off.
            self.navigation.steering.controls.speed = self.navigation.steering.scene_size / 4.0;
        } else {
            let spawn = self.spawn();
            let (yaw, pitch) =
                overrides.view.map_or((spawn.yaw, spawn.pitch), StandardView::angles);
            self.state.camera = Camera {
                yaw: overrides.yaw.unwrap_or(yaw),
                pitch: overrides.pitch.unwrap_or(pitch),
                roll: self.state.camera.roll,
                fov: overrides.fov.unwrap_or(spawn.fov),
                projection: self.state.camera.projection,
                ..spawn
            };
            self.state.camera.set_eye(spawn.eye());
        }
    }

    /// Starts the search for a spawn point, if the next mode needs one.
    pub(super) fn search_spawn_point(&self) -> Option<Job<SpawnPoint>> {
        if !self.evaluator.stage().is_model() || self.navigation.mode() != Mode::Orbit {
            return None;
        }
        let (pose, bounds) = (self.evaluator.pose(self.state), self.navigation.bounds);
        Some(self.evaluator.jobs().spawn(move |_| SpawnPoint::in_model(&Solids::of(&pose), bounds)))
    }

    pub(super) fn walk_from(&mut self, spawn_point: SpawnPoint) {
        self.navigation.spawn_point = Some((Arc::clone(&self.state.parts), spawn_point));
        self.set_mode(Mode::Walk);
    }

    pub(super) fn next_mode(&mut self) {
        self.set_mode(match self.navigation.mode() {
            Mode::Orbit => Mode::Walk,
            Mode::Walk => Mode::Fly,
            Mode::Fly | Mode::Look => Mode::Orbit,
        });
    }

    fn set_mode(&mut self, mode: Mode) {
        let was_inside = self.is_inside_model();
        self.navigation.steering.mode = mode;
        self.stop_falling();
        match (was_inside, self.is_inside_model()) {
            (false, true) => self.enter_model(),
            (true, false) => self.leave_model(),
            _ => self.ensure_pivot(),
        }
    }

    fn is_inside_model(&self) -> bool {
        self.evaluator.stage().is_model()
            && matches!(self.navigation.mode(), Mode::Walk | Mode::Fly)
    }

    fn enter_model(&mut self) {
        let orbit = self.state.camera;
        self.navigation.saved_orbit = Some(orbit);
        self.navigation.turntable = None;
        // A user who has zoomed right into the model has chosen where to be.
        let is_within = orbit.projection == Projection::Perspective
            && !self.navigation.bounds.is_empty()
            && self.navigation.offset_to_scene(orbit.eye()) == Vec3::ZERO;
        if is_within {
            self.state.camera = Camera { yaw: orbit.yaw, ..self.spawn_in_place() };
            self.state.camera.set_eye(orbit.eye());
        } else {
            self.state.camera = self.spawn();
        }
    }

    fn leave_model(&mut self) {
        let mut overrides = self.navigation.overrides;
        if overrides.mode(self.asset()) != Mode::Orbit {
            overrides = CameraOverrides::default();
        }
        let saved = self.navigation.saved_orbit.take();
        self.state.camera = saved.unwrap_or_else(|| overrides.camera(self.evaluator, self.state));
    }

    /// Makes a walker that suits the model, and returns the camera at its spawn point.
    fn spawn(&mut self) -> Camera {
        let Navigation { spawn_point, bounds, .. } = &mut *self.navigation;
        spawn_point.take_if(|(parts, _)| *parts != self.state.parts);
        let (_, found) = spawn_point.get_or_insert_with(|| {
            let pose = self.evaluator.pose(self.state);
            (Arc::clone(&self.state.parts), SpawnPoint::in_model(&Solids::of(&pose), *bounds))
        });
        let SpawnPoint { walker, camera } = found.clone();
        self.navigation.steering.controls.speed = walker.body_size.speed();
        self.navigation.walker = Some(walker);
        camera
    }

    /// Like [`Self::spawn`], for a walker who starts elsewhere and may have no floor but the ground.
    fn spawn_in_place(&mut self) -> Camera {
        let camera = self.spawn();
        let bounds = self.navigation.bounds;
        let ground = Base::Ground(bounds.centre().y - bounds.size().y / 2.0);
        self.navigation.walker =
            self.navigation.body_size().map(|size| WalkController::new(size, ground));
        camera
    }

    /// Takes a walker from `eye` towards where the camera has been moved, among what is solid.
    fn collide(&mut self, eye: Vec3, is_stepping: bool, seconds: f32) {
        if self.navigation.mode() == Mode::Walk
            && let Some(walker) = &mut self.navigation.walker
            && (is_stepping || walker.is_busy())
        {
            let step = if is_stepping { self.state.camera.eye() - eye } else { Vec3::ZERO };
            let pose = self.evaluator.pose(self.state);
            let eye = walker.advance(&Solids::of(&pose), eye, step.with_y(0.0), seconds);
            self.state.camera.set_eye(eye);
        }
    }

    fn stop_falling(&mut self) {
        if let Some(walker) = &mut self.navigation.walker {
            walker.halt();
        }
    }

    /// A first-person camera that starts to orbit gets a pivot two seconds' walk ahead.
    fn ensure_pivot(&mut self) {
        if self.navigation.mode() == Mode::Orbit && self.state.camera.distance == 0.0 {
            self.state.camera.set_pivot_distance(self.navigation.steering.controls.speed * 2.0);
        }
    }
}

/// Changes a camera's lens and distance in the proportion by which its home camera has changed.
fn rescale(camera: &mut Camera, old_home: Camera, home: Camera, orbits: bool) {
    let slope = |camera: Camera| (camera.fov.to_radians() / 2.0).tan();
    if *camera == old_home {
        *camera = home;
    } else if old_home != home {
        let fov = 2.0 * (slope(*camera) * slope(home) / slope(old_home)).atan().to_degrees();
        camera.fov = fov.clamp(Camera::MIN_FOV, Camera::MAX_FOV);
        if orbits && old_home.distance > 0.0 {
            camera.distance *= home.distance / old_home.distance;
        }
    }
}
