//! The patch of ruled floor under a model, which gives it scale and bearing.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use super::{Pose, Subject};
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
    /// The spacing is one, two or five times a power of ten, in the file's units.
    pub spacing: f32,
    /// Two lines cross here, near the centre. The grid passes through the file's origin.
    pub crossing: Vec2,
}

impl GroundGrid {
    pub(super) fn under(subject: &Subject, axes: Axes) -> Self {
        let bounds = subject.bounds;
        let size = bounds.size();
        let reach = (size.xz().length() * 0.8).max(size.y * 0.5);
        let radius = if reach > 0.0 { reach } else { 1.0 };
        let spacing = round_step(f64::from(radius) / 6.0);
        let crossing =
            axes.to_world((axes.to_file(bounds.centre()) / spacing).round() * spacing).xz();
        Self {
            model: Arc::clone(&subject.pose),
            model_bounds: bounds,
            height: bounds.min.y,
            centre: bounds.centre().xz(),
            radius,
            // Rounding through decimal makes the caption print as 0.05 and not as 0.050000001.
            spacing: format!("{spacing:.0e}").parse().unwrap_or(1.0),
            crossing,
        }
    }
}
