//! Where the camera starts: what the asset says, unless the user says otherwise.

use glam::{DVec3, Vec2, Vec3, vec2};

use super::facing::turned_to_front;
use super::{Evaluator, ViewState};
use crate::asset::{Asset, AssetKind, CameraPlacement, Environment, Mode, ViewDefaults};
use crate::camera::{Camera, Projection, Viewport};
use crate::choice::choices;

choices! {
    /// A side to see a model from.
    pub enum StandardView {
        Front = "front",
        Back = "back",
        Left = "left",
        Right = "right",
        Top = "top",
        Bottom = "bottom",
        Iso = "iso",
    }
}

impl StandardView {
    /// The yaw and pitch of a camera on that side.
    pub fn angles(self) -> (f32, f32) {
        match self {
            Self::Front => (0.0, 0.0),
            Self::Back => (180.0, 0.0),
            Self::Left => (90.0, 0.0),
            Self::Right => (-90.0, 0.0),
            Self::Top => (0.0, -90.0),
            Self::Bottom => (0.0, 90.0),
            Self::Iso => (-45.0, -(0.5_f32.sqrt().atan().to_degrees())),
        }
    }
}

/// What the user asked of the camera. Whatever is `None` is left to the asset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraOverrides {
    pub mode: Option<Mode>,
    pub view: Option<StandardView>,
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
    pub roll: Option<f32>,
    pub fov: Option<f32>,
    /// The eye is given in the file's own coordinates.
    pub eye: Option<DVec3>,
    /// The point that is looked at and orbited, in the file's own coordinates.
    pub target: Option<DVec3>,
    pub projection: Option<Projection>,
}

impl CameraOverrides {
    /// An eye lies nearer to zero than this, so that the square of a distance fits in `f32`.
    pub const FARTHEST: f64 = 1e15;

    pub fn mode(&self, asset: &Asset) -> Mode {
        self.mode.unwrap_or(asset.start.mode)
    }

    /// Returns the camera to start with. A model without a given eye is framed to fit the viewport.
    pub fn camera(&self, evaluator: &Evaluator, state: &ViewState) -> Camera {
        let stage = evaluator.stage();
        let mut camera = self.aim(stage.main(), &evaluator.environment(state), state.viewport);
        let cut = state.clip_plane.filter(|_| stage.is_model() && !self.has_direction());
        if stage.is_model() && !self.has_direction() {
            camera = turned_to_front(camera, &evaluator.subject(state).pose);
        }
        if let Some(plane) = cut {
            camera.look_at_face(plane.normal(stage.axes(state)));
        }
        let is_framed =
            stage.is_model() || self.view.is_some() && self.mode(stage.main()) == Mode::Orbit;
        let placement =
            if is_framed { CameraPlacement::Framed } else { stage.main().start.placement };
        if let Some(eye) = self.eye {
            let eye = stage.axes(state).to_world(eye);
            if stage.is_model() || stage.main().start.placement != CameraPlacement::AsGiven {
                // With the pivot as far ahead as the model is, an orbit goes round the model.
                let bounds = evaluator.subject(state).bounds;
                camera.distance = bounds.centre().distance(eye).max(bounds.size().length() / 20.0);
            }
            camera.set_eye(eye);
        } else if placement != CameraPlacement::AsGiven {
            let subject = evaluator.subject(state);
            let heads = subject.pose.objects.iter().filter_map(|it| it.content.head(it.transform));
            let kept =
                |point| cut.map_or(point, |plane| plane.nearest_kept(point, stage.axes(state)));
            let points = subject.points().chain(heads).map(kept);
            if placement == CameraPlacement::Framed {
                camera.frame(points, state.viewport);
            } else {
                camera.distance = camera.turntable_distance(points, state.viewport).max(1e-3);
            }
        }
        if let Some(target) = self.target.map(|it| stage.axes(state).to_world(it)) {
            let ahead = target - camera.eye();
            if self.eye.is_some() && ahead != Vec3::ZERO {
                camera.look_along(ahead);
                camera.distance = ahead.length();
            } else if camera.distance == 0.0 {
                camera.distance = ahead.length();
            }
            camera.pivot = target;
        }
        camera
    }

    pub fn has_direction(&self) -> bool {
        self.view.is_some() || self.is_aimed()
    }

    fn is_aimed(&self) -> bool {
        self.yaw.or(self.pitch).is_some() || self.eye.is_some()
    }

    /// Chooses the camera's angles and lens, and leaves its position as the asset has it.
    fn aim(&self, asset: &Asset, environment: &Environment, viewport: Viewport) -> Camera {
        let start = asset.start.camera;
        let is_model = asset.kind == AssetKind::Model;
        let lone_photo = environment.photo.as_ref().filter(|_| asset.kind == AssetKind::Panorama);
        let natural_fov = match asset.strip_layout(viewport) {
            Some(layout) => layout.fov,
            None if let Some(photo) = lone_photo => photo.natural_fov(viewport),
            None if is_model && self.eye.is_none() => ViewDefaults::model_fov(viewport),
            None if is_model => Camera::default().fov,
            None => start.fov,
        };
        let fov = self.fov.unwrap_or(natural_fov);

        // The three-quarter view of a model is only for those who ask for no direction at all.
        let mut usual =
            if is_model && self.is_aimed() { Vec2::ZERO } else { vec2(start.yaw, start.pitch) };
        if let Some(photo) = lone_photo {
            usual = photo.aims(fov, viewport).nearest(usual);
        }
        let (yaw, pitch) = self.view.map_or(usual.into(), StandardView::angles);
        Camera {
            yaw: self.yaw.unwrap_or(yaw),
            pitch: self.pitch.unwrap_or(pitch),
            roll: self.roll.unwrap_or(start.roll),
            fov,
            projection: self.projection.unwrap_or(start.projection),
            ..start
        }
    }
}
