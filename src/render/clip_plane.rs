//! Cutting a section in the picture: the plane is a limit on each sample's nearness.

use glam::Vec2;

use super::framebuffer::{Grid, VisibilityBuffer};
use super::pixel_camera::PixelCamera;
use super::plane::Linear;
use crate::analysis::Section;
use crate::camera::Projection;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Cut {
    #[default]
    Nothing,
    Nearer,
    Farther,
}

#[derive(Debug, Default)]
pub struct ClipPlane {
    cut: Cut,
    /// The plane's nearness at each sample.
    limits: Vec<f32>,
}

impl ClipPlane {
    pub fn set_up(&mut self, section: Option<&Section>, camera: &PixelCamera, grid: Grid) {
        let Some(section) = section else {
            self.cut = Cut::Nothing;
            return;
        };
        let view = &camera.view;
        let height = |point: glam::Vec3| point.dot(section.normal) - section.limit;
        // Seen edge on, the plane would lie at no depth or at all of them.
        let clear_of_zero = |value: f32, least: f32| value.abs().max(least).copysign(value);
        let is_perspective = view.camera.projection == Projection::Perspective;
        let divisor = match is_perspective {
            true => clear_of_zero(-height(view.eye), view.near * 1e-3),
            false => clear_of_zero(view.forward.dot(section.normal), 1e-6),
        };
        let plane = Linear::fit(|at: Vec2| {
            let ray = camera.ray(at);
            (if is_perspective { ray.direction.dot(section.normal) } else { height(ray.origin) })
                / divisor
        });
        self.cut = if divisor > 0.0 { Cut::Farther } else { Cut::Nearer };
        self.limits.clear();
        for row in 0..grid.height {
            self.limits.extend((0..grid.stride).map(|column| plane.at(column, row)));
        }
    }

    /// Only what lies behind this may be drawn.
    pub fn front(&self) -> Option<&[f32]> {
        (self.cut == Cut::Nearer).then_some(&self.limits)
    }

    /// Takes away what was drawn too far back.
    pub fn trim(&self, visibility: &mut VisibilityBuffer) {
        if self.cut == Cut::Farther {
            let framebuffer = visibility.reverse_z.iter_mut().zip(&mut visibility.ids);
            for ((reverse_z, id), _) in
                framebuffer.zip(&self.limits).filter(|((it, _), limit)| **it < **limit)
            {
                (*reverse_z, *id) = (f32::NEG_INFINITY, 0);
            }
        }
    }
}
