//! One scene, and where the user is in it: what the explorer and the widget have in common.

mod edges;

mod footing;

mod pointer;
mod puppetry;
mod targets;

use glam::Vec2;

pub use pointer::Pointer;
pub use targets::Target;

use self::footing::Footing;

use self::puppetry::Puppetry;
use crate::asset::{Asset, Mode};
use crate::camera::{Camera, Projection, View, Viewport};
use crate::gallery::Gallery;
use crate::job::JobRunner;
use crate::output::Preferences;
use crate::render::DrawList;
use crate::view::{CameraOverrides, MotionInput, StandardView, Steering, Turntable};

/// The share of a glide that is left after a second.
const GLIDE_EASING: f32 = 1e-4;

pub struct Place {
    pub scene: Asset,
    pub camera: Camera,
    pub steering: Steering,
    pub viewport: Viewport,
    pub selection: Option<Target>,
    pub puppetry: Puppetry,
    pub gallery: Option<Gallery>,
    /// Whether its levels of detail have been asked for.
    is_prepared: bool,
    footing: Footing,
    /// The degrees still to turn towards the selection.
    glide: Vec2,
    overrides: CameraOverrides,
    /// The camera that `overrides` gives in this viewport.
    home: Camera,
    turntable: Option<Turntable>,
    /// Seconds into the scene's own motion.
    time: f64,
    is_playing: bool,
}

impl Place {
    pub fn new(scene: Asset, overrides: CameraOverrides, viewport: Viewport) -> Self {
        let home = overrides.camera(&scene, viewport);
        let controls = scene.start.controls.clone();
        let bounds = scene.bounds();
        let size = bounds.size().length();
        let reach = if size > 0.0 { size } else { 1.0 };
        let mut place = Self {
            camera: home,
            steering: Steering { mode: overrides.mode(&scene), controls, reach },
            viewport,
            overrides,
            home,
            is_prepared: false,
            selection: None,
            puppetry: Puppetry::new(&scene),
            gallery: Gallery::new(&scene),
            footing: Footing::new(&scene, bounds),
            glide: Vec2::ZERO,
            turntable: None,
            time: 0.0,
            is_playing: scene.is_animated(),
            scene,
        };
        place.reset();
        place.keep_art_in_view();
        place.keep_photo_in_view();
        place
    }

    /// The same place in a newer version of its scene.
    pub fn renewed(&self, scene: Asset) -> Self {
        let mut place = Self::new(scene, self.overrides, self.viewport);
        if place.steering.mode != self.steering.mode {
            place.set_mode(self.steering.mode);
        }
        // A file's origin follows its contents, so a camera keeps the file's coordinates.
        let (old, new) = (self.scene.axes, place.scene.axes);
        let carried = |it: Camera| Camera { pivot: new.to_world(old.to_file(it.pivot)), ..it };
        (place.camera, place.footing.orbit) =
            (carried(self.camera), self.footing.orbit.map(carried));
        place.turntable = self.turntable.map(|_| Turntable::in_place());
        place.is_playing &= self.is_playing || !self.scene.is_animated();
        place.time = self.time;
        place.scene.deform(place.time);
        place
    }

    /// Starts the work that makes motion cheap, unless that has been done.
    pub fn prepare(&mut self, jobs: &JobRunner) {
        if !std::mem::replace(&mut self.is_prepared, true)
            && let Some(work) = self.scene.detail_work()
        {
            jobs.run(work);
        }
    }

    /// Moves a carousel on and takes in its previews. Returns whether the picture changed.
    pub fn tend_gallery(&mut self, look: &Preferences, jobs: &JobRunner, seconds: f32) -> bool {
        let Self { gallery, scene, viewport, .. } = self;
        gallery.as_mut().is_some_and(|it| it.advance(scene, *viewport, look, jobs, seconds))
    }

    /// Stops turning, and the scene's own motion.
    pub fn pause(&mut self) {
        (self.turntable, self.is_playing) = (None, false);
    }

    /// Seconds into the scene's own motion.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn list(&self) -> DrawList<'_> {
        DrawList {
            scene: &self.scene,
            view: View::new(self.camera, self.viewport),
            time: self.time,
        }
    }

    /// Keeps the picture as much larger or smaller than its natural size as it was.
    pub fn resize(&mut self, viewport: Viewport) {
        if std::mem::replace(&mut self.viewport, viewport) == viewport || viewport.is_empty() {
            return;
        }
        let old = std::mem::replace(&mut self.home, self.overrides.camera(&self.scene, viewport));
        self.keep_art_in_view();
        let (new, is_inside) = (self.home, self.is_inside_model());
        let orbits = is_inside || self.steering.mode == Mode::Orbit;
        let framed = if is_inside { self.footing.orbit.as_mut() } else { Some(&mut self.camera) };
        let Some(camera) = framed else { return };
        let slope = |camera: Camera| (camera.fov.to_radians() / 2.0).tan();
        if *camera == old {
            *camera = new;
        } else if old != new {
            let fov = 2.0 * (slope(*camera) * slope(new) / slope(old)).atan().to_degrees();
            camera.fov = fov.clamp(Camera::MIN_FOV, Camera::MAX_FOV);
            if orbits && old.distance > 0.0 {
                camera.distance *= new.distance / old.distance;
            }
        }
    }

    /// Returns whether anything but the camera moved.
    pub fn advance(&mut self, input: MotionInput, seconds: f32) -> bool {
        self.keep_photo_in_view();
        if self.puppetry.is_holding() {
            self.puppetry.push(&self.scene, &View::new(self.camera, self.viewport), input);
            self.travel(MotionInput::default(), seconds);
        } else {
            self.travel(input, seconds);
        }
        if self.glide != Vec2::ZERO {
            let left = Some(self.glide * GLIDE_EASING.powf(seconds))
                .filter(|left| left.length() > 0.2)
                .unwrap_or_default();
            self.steering.turn(&mut self.camera, std::mem::replace(&mut self.glide, left) - left);
        }
        if let Some(turntable) = &mut self.turntable {
            turntable.advance(&self.steering, &mut self.camera, seconds);
        }
        if self.is_playing {
            self.time += f64::from(seconds);
            self.scene.deform(self.time);
        }
        self.puppetry.advance(&mut self.scene, seconds) || self.is_playing
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        let is_browsing = self.gallery.as_ref().is_some_and(|gallery| gallery.is_busy(&self.scene));
        self.moves_by_itself()
            || self.glide != Vec2::ZERO
            || self.puppetry.is_busy()
            || self.footing.is_busy()
            || is_browsing
    }

    pub fn select(&mut self, target: Option<Target>) {
        self.selection = target;
        self.puppetry.let_go();
    }

    /// Turns towards it if it is out of view.
    pub fn select_next(&mut self, way: i8) {
        self.select(Target::next(&self.scene, self.selection, way));
        if let Some(target) = self.selection.filter(|_| self.steering.mode != Mode::Orbit) {
            self.glide = target.turn_needed(&self.list());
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
            self.pause();
        } else if self.scene.is_animated() {
            self.is_playing = true;
        } else {
            self.turntable = Some(self.new_turntable());
        }
    }

    pub fn reset(&mut self) {
        (self.camera, self.turntable) = (self.home, None);
        self.begin(self.overrides.mode(&self.scene));
    }

    /// Starts again from another viewpoint.
    pub fn set_viewpoint(&mut self, overrides: CameraOverrides) {
        (self.overrides, self.home) = (overrides, overrides.camera(&self.scene, self.viewport));
        self.reset();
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

    /// A camera that was zoomed in, or given an eye, is where the user wants it.
    fn new_turntable(&self) -> Turntable {
        let is_framed = self.steering.mode == Mode::Orbit
            && self.overrides.eye.is_none()
            && self.camera.distance > self.home.distance * 0.7;
        if is_framed {
            Turntable::around(&self.scene, self.camera, self.viewport)
        } else {
            Turntable::in_place()
        }
    }
}
