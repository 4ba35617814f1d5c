//! The classic approximation of a cylindrical panorama: upright strips, magnified more towards the
//! sides. Art strips and photos both use it. Users give a strip's width in columns, so it works in cells.

use glam::{Vec2, vec2};

use crate::asset::Wrapping;
use crate::camera::View;

/// Returns the cell position of the horizon straight ahead, before the camera rolls.
pub fn horizon(view: &View) -> Vec2 {
    view.centre()
        + vec2(0.0, view.focal.y * view.camera.pitch.clamp(-89.0, 89.0).to_radians().tan())
}

/// Returns the distance in columns from the picture's middle to its corners.
pub fn half_diagonal(view: &View) -> f32 {
    view.centre().x.hypot(view.centre().y / view.viewport.cell_aspect)
}

/// Upright strips from the middle of the picture outwards, each magnified by its own amount.
pub struct Strips {
    width: f32,
    count: usize,
    /// For each strip, this holds how many columns of the unmagnified source lie before it.
    starts: [f32; Self::MAX_COUNT + 1],
    magnifications: [f32; Self::MAX_COUNT],
}

impl Strips {
    /// The arrays have a fixed size so that no frame allocates. Strips widen if more would be
    /// needed.
    const MAX_COUNT: usize = 192;

    pub fn new(view: &View, curvature: f32, width: u16) -> Self {
        let height = view.viewport.size().y / view.viewport.cell_aspect;
        let width = f32::from(width.max(1)).max(half_diagonal(view) / Self::MAX_COUNT as f32);
        let count = ((half_diagonal(view) / width).ceil() as usize).clamp(1, Self::MAX_COUNT);
        let mut strips = Self { width, count, starts: [0.0; _], magnifications: [1.0; _] };
        for index in 0..count {
            let magnification =
                Wrapping::magnification(curvature, (index as f32 + 0.5) * width, height);
            strips.magnifications[index] = magnification;
            strips.starts[index + 1] = strips.starts[index] + width / magnification;
        }
        strips
    }

    /// Returns the source column that shows `x` columns from the middle, and its magnification.
    pub fn source(&self, x: f32) -> (f32, f32) {
        let index = ((x.abs() / self.width) as usize).min(self.count - 1);
        let magnification = self.magnifications[index];
        let within = (x.abs() - index as f32 * self.width) / magnification;
        ((self.starts[index] + within).copysign(x), magnification)
    }

    /// Returns how many unmagnified columns show between the picture's middle and its corners.
    pub fn source_extent(&self) -> f32 {
        self.starts[self.count]
    }

    /// Maps an offset in the unmagnified source to its offset in the picture.
    pub fn magnify(&self, offset: Vec2) -> Vec2 {
        let index = self.starts[1..self.count].partition_point(|&start| start <= offset.x.abs());
        let magnification = self.magnifications[index];
        let x = index as f32 * self.width + (offset.x.abs() - self.starts[index]) * magnification;
        vec2(x.copysign(offset.x), offset.y * magnification)
    }
}
