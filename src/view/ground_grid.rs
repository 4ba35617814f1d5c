//! The patch of ruled floor that a model is shown on, for scale and bearing.

use glam::{Vec2, Vec3Swizzles};

use crate::geometry::{Axes, Bounds};
use crate::number::round_step;

#[derive(Clone, Debug)]
pub struct GroundGrid {
    /// Those of the model.
    pub bounds: Bounds,
    pub height: f32,
    /// As the world's x and z.
    pub centre: Vec2,
    pub radius: f32,
    /// One, two or five times a power of ten, in the file's units.
    pub spacing: f32,
    /// A crossing of the grid near the centre. The grid passes through the file's origin.
    pub crossing: Vec2,
    /// How dark the model makes it, 0 to 1, over the square around it, row after row.
    pub shadow: Vec<f32>,
}

impl GroundGrid {
    pub const SHADOW_SIDE: usize = 64;

    /// Still without its shadow.
    pub fn under(bounds: Bounds, axes: Axes) -> Self {
        let size = bounds.size();
        let radius = Some((size.xz().length() * 0.8).max(size.y * 0.5))
            .filter(|&radius| radius > 0.0)
            .unwrap_or(1.0);
        let spacing = round_step(f64::from(radius) / 6.0);
        let crossing =
            axes.to_world((axes.to_file(bounds.centre()) / spacing).round() * spacing).xz();
        // Rounded through decimal, so that it prints as it reads.
        let spacing = format!("{spacing:.0e}").parse().unwrap_or(1.0);
        Self {
            bounds,
            height: bounds.min.y,
            centre: bounds.centre().xz(),
            radius,
            spacing,
            crossing,
            shadow: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn shadow_at(&self, place: Vec2) -> f32 {
        const SIDE: usize = GroundGrid::SHADOW_SIDE;
        let at = (((place - self.centre) / self.radius + 1.0) * (SIDE / 2) as f32 - 0.5)
            .clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.001));
        let (x, y) = (at.x as i32, at.y as i32);
        let row = |y: i32| {
            let pair = &self.shadow[y as usize * SIDE + x as usize..][..2];
            pair[0] + (pair[1] - pair[0]) * (at.x - x as f32)
        };
        row(y) + (row(y + 1) - row(y)) * (at.y - y as f32)
    }
}
