//! Where the camera starts: what the scene says, unless the user says otherwise.

use glam::{DVec3, vec2};

use crate::asset::{Asset, AssetKind, Mode, ViewDefaults};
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

/// What the user asked of the camera. Whatever is `None` is left to the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraOverrides {
    pub mode: Option<Mode>,
    pub view: Option<StandardView>,
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
    pub roll: Option<f32>,
    pub fov: Option<f32>,
    /// In the file's own coordinates.
    pub eye: Option<DVec3>,
    pub projection: Option<Projection>,
}

impl CameraOverrides {
    /// An eye lies nearer to zero than this.
    pub const FARTHEST: f64 = 1e15;

    pub fn mode(&self, scene: &Asset) -> Mode {
        self.mode.unwrap_or(scene.start.mode)
    }

    pub fn camera(&self, scene: &Asset, viewport: Viewport) -> Camera {
        let start = scene.start.camera;
        let is_model = scene.kind == AssetKind::Model;
        // The three-quarter view is only for those who ask for no direction at all.
        let is_aimed = self.yaw.or(self.pitch).is_some() || self.eye.is_some();
        let usual = if is_model && is_aimed { (0.0, 0.0) } else { (start.yaw, start.pitch) };
        let photo = scene.photo.as_ref().filter(|_| scene.kind == AssetKind::Panorama);
        let natural_fov = match &scene.panorama {
            Some(panorama) => panorama.layout(scene, viewport).fov,
            None if let Some(photo) = photo => photo.natural_fov(viewport),
            None if is_model && self.eye.is_none() => ViewDefaults::model_fov(viewport),
            None if is_model => Camera::default().fov,
            None => start.fov,
        };
        let fov = self.fov.unwrap_or(natural_fov);
        let usual = photo.map_or(usual, |photo| {
            photo.aims(fov, viewport).nearest(vec2(usual.0, usual.1)).into()
        });
        let (yaw, pitch) = self.view.map_or(usual, StandardView::angles);
        let mut camera = Camera {
            yaw: self.yaw.unwrap_or(yaw),
            pitch: self.pitch.unwrap_or(pitch),
            roll: self.roll.unwrap_or(start.roll),
            fov,
            projection: self.projection.unwrap_or(start.projection),
            ..start
        };

        if let Some(eye) = self.eye {
            let eye = scene.axes.to_world(eye);
            if is_model {
                camera.distance = distance_to_contents(scene, eye);
            }
            camera.set_eye(eye);
        } else if is_model || self.view.is_some() && self.mode(scene) == Mode::Orbit {
            camera.frame(scene.points(), viewport);
        }
        camera
    }
}

/// How far ahead of `eye` a pivot should lie for an orbit to feel right.
fn distance_to_contents(scene: &Asset, eye: glam::Vec3) -> f32 {
    let bounds = scene.bounds();
    bounds.centre().distance(eye).max(bounds.size().length() / 20.0)
}
