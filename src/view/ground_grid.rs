//! The patch of ruled floor under a model, which gives it scale and bearing.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use super::{Pose, Subject};
use crate::camera::View;
use crate::geometry::{Axes, Bounds};
use crate::number::round_step;

#[derive(Debug)]
pub struct GroundGrid {
    /// The model that stands on the grid and casts a shadow on it.
    pub model: Arc<Pose>,
    pub model_bounds: Bounds,
    pub height: f32,
    /// The centre and the crossing are given as the world's x and z.
    pub centre: Vec2,
    pub radius: f32,
    pub unit: Option<&'static str>,
    axes: Axes,
}

/// The lines of the grid in one view.
#[derive(Clone, Copy, Debug)]
pub struct Ruling {
    /// The spacing is one, two or five times a power of ten, in the file's units.
    pub spacing: f32,
    /// Two lines cross here, near what is looked at. The grid passes through the file's origin.
    pub crossing: Vec2,
    /// Whether the camera is so near that the spacing is finer than the model's size asks for.
    pub is_zoomed: bool,
}

impl GroundGrid {
    pub(super) fn under(subject: &Subject, axes: Axes, unit: Option<&'static str>) -> Self {
        let bounds = subject.bounds;
        let size = bounds.size();
        let reach = (size.xz().length() * 0.8).max(size.y * 0.5);
        let radius = if reach > 0.0 { reach } else { 1.0 };
        Self {
            model: Arc::clone(&subject.pose),
            model_bounds: bounds,
            height: bounds.min.y,
            centre: bounds.centre().xz(),
            radius,
            unit,
            axes,
        }
    }

    /// Chooses a spacing that suits the model, as long as the picture is 5 to 60 squares wide.
    pub fn ruling(&self, view: &View) -> Ruling {
        let usual = round_step(f64::from(self.radius) / 6.0);
        let width = f64::from(view.camera.distance * view.viewport.size().x / view.focal.x);
        let (spacing, middle) = match round_step(width / 5.0) {
            _ if width <= 0.0 => (usual, self.model_bounds.centre()),
            widest if widest < usual => (round_step(width / 8.0), view.camera.pivot),
            _ => (usual.max(round_step(width / 60.0)), self.model_bounds.centre()),
        };
        let crossing = self.axes.to_world((self.axes.to_file(middle) / spacing).round() * spacing);
        Ruling { spacing: spacing as f32, crossing: crossing.xz(), is_zoomed: spacing < usual }
    }
}
