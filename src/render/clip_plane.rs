//! The clip plane of a section, applied as a second depth test at each pixel.
//!
//! Reverse-Z is linear across a plane, so the plane is one depth limit for each pixel. No triangle
//! has to be cut, and the rasterizer's test for depth peeling does the work.

use glam::Vec2;

use super::framebuffer::{Resolution, VisibilityBuffer};
use super::pixel_camera::PixelCamera;
use super::plane::Interpolant;
use crate::analysis::Section;
use crate::camera::Projection;

/// Which side of the plane is cut away, as seen from the eye.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ClippedSide {
    #[default]
    Neither,
    Near,
    Far,
}

#[derive(Debug, Default)]
pub struct ClipPlane {
    clipped: ClippedSide,
    /// The plane's reverse-Z at each pixel.
    limits: Vec<f32>,
}

impl ClipPlane {
    pub fn set_up(
        &mut self,
        section: Option<&Section>,
        camera: &PixelCamera,
        resolution: Resolution,
    ) {
        let Some(section) = section else {
            self.clipped = ClippedSide::Neither;
            return;
        };
        let view = &camera.view;
        let height = |point: glam::Vec3| point.dot(section.normal) - section.limit;
        // Seen edge on, the plane would lie at no depth or at all of them.
        let clear_of_zero = |value: f32, min: f32| value.abs().max(min).copysign(value);
        let is_perspective = view.camera.projection == Projection::Perspective;
        let divisor = if is_perspective {
            clear_of_zero(-height(view.eye), view.near * 1e-3)
        } else {
            clear_of_zero(view.forward.dot(section.normal), 1e-6)
        };
        let plane = Interpolant::fit(|at: Vec2| {
            let ray = camera.ray(at);
            (if is_perspective { ray.direction.dot(section.normal) } else { height(ray.origin) })
                / divisor
        });
        self.clipped = if divisor > 0.0 { ClippedSide::Far } else { ClippedSide::Near };
        self.limits.clear();
        for row in 0..resolution.height {
            self.limits.extend((0..resolution.stride).map(|column| plane.at(column, row)));
        }
    }

    /// Returns the reverse-Z behind which drawing has to start, if the near side is cut away.
    pub fn front(&self) -> Option<&[f32]> {
        (self.clipped == ClippedSide::Near).then_some(&self.limits)
    }

    /// Clears the pixels that lie behind the plane, if the far side is cut away.
    pub fn trim(&self, visibility: &mut VisibilityBuffer) {
        if self.clipped != ClippedSide::Far {
            return;
        }
        let pixels = visibility.reverse_z.iter_mut().zip(&mut visibility.ids);
        for ((reverse_z, id), limit) in pixels.zip(&self.limits) {
            if *reverse_z < *limit {
                *reverse_z = f32::NEG_INFINITY;
                *id = 0;
            }
        }
    }
}
