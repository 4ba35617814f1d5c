//! Finds the pixels of a section's cap by their winding numbers, as a stencil buffer would.
//!
//! Triangulating the cap would cost time by the square of the outlines, wherever they cross.

use glam::{Vec3, Vec4};

use super::framebuffer::Resolution;
use super::pixel_camera::PixelCamera;
use crate::analysis::Section;

#[derive(Debug, Default)]
pub struct CapMask {
    /// By how much the winding number changes at each pixel, from the one to its left.
    steps: Vec<i32>,
    /// Infinity inside the cap and minus infinity outside, so that the test for depth peeling can
    /// apply it.
    limits: Vec<f32>,
}

impl CapMask {
    pub fn fill(&mut self, section: &Section, camera: &PixelCamera, size: Resolution) -> &[f32] {
        self.steps.clear();
        self.steps.resize(size.len(), 0);
        let (projection, view) = (camera.projection(), &camera.view);
        let project = |point: Vec3| projection * (point - view.eye).extend(1.0);
        // What lies behind the near plane is replaced by a detour along it, through one fixed point.
        let mut detour = None;
        for ends in &section.closed_outline {
            let [from, to] = ends.map(project);
            let [is_from_seen, is_to_seen] = [from, to].map(|end| end.w >= view.near);
            if is_from_seen && is_to_seen {
                self.add_edge(from, to, size);
            } else if is_from_seen || is_to_seen {
                let crossing =
                    from.lerp(to, (view.near - from.w) / (to.w - from.w)).with_w(view.near);
                let detour = *detour.get_or_insert(crossing);
                self.add_edge(if is_from_seen { from } else { detour }, crossing, size);
                self.add_edge(crossing, if is_to_seen { to } else { detour }, size);
            }
        }
        self.limits.clear();
        for row in self.steps.chunks(size.stride) {
            let mut winding_number = 0;
            self.limits.extend(row.iter().map(|step| {
                winding_number += step;
                if section.rule.fills(winding_number) { f32::INFINITY } else { f32::NEG_INFINITY }
            }));
        }
        &self.limits
    }

    fn add_edge(&mut self, from: Vec4, to: Vec4, size: Resolution) {
        // A point on the near plane may lie millions of pixels away.
        let [from, to] = [from, to].map(|end| end.as_dvec4() / f64::from(end.w));
        let (top, bottom, step) = if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        for row in top.y.ceil() as usize..(bottom.y.ceil() as usize).min(size.height) {
            let column = (top.x + slope * (row as f64 - top.y) + 1.0) as usize;
            if column < size.stride {
                self.steps[row * size.stride + column] += step;
            }
        }
    }
}
