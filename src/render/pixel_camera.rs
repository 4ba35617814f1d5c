//! The view measured in framebuffer pixels. Culling, rasterizing and shading project only through it.
//!
//! Pixels need not be square, and their number varies with the output. So sizes that should look the
//! same in every output, such as a line's width or the error allowed to a level of detail, are given
//! in *logical pixels*, as in CSS. One cell of text is two logical pixels wide and four high.

use glam::{Mat4, Vec2, Vec3, vec2};

use crate::camera::{Ray, View};

const LOGICAL_PIXELS_PER_CELL: Vec2 = vec2(2.0, 4.0);

#[derive(Clone, Copy, Debug)]
pub struct PixelCamera {
    pub view: View,
    /// The pixels in one unit of the view's own coordinates.
    scale: Vec2,
    /// The size of one pixel in the view's own coordinates.
    step: Vec2,
    /// How far from each pixel's centre it is sampled, in pixels.
    jitter: Vec2,
}

impl PixelCamera {
    pub fn new(view: View, scale: Vec2) -> Self {
        Self { view, scale, step: scale.recip(), jitter: Vec2::ZERO }
    }

    pub fn jittered(self, jitter: Vec2) -> Self {
        Self { jitter, ..self }
    }

    /// Returns how many framebuffer pixels make one logical pixel.
    pub fn pixel_ratio(&self) -> Vec2 {
        self.scale / LOGICAL_PIXELS_PER_CELL
    }

    /// Returns the focal length in pixels.
    pub fn focal(&self) -> Vec2 {
        self.view.focal * self.scale
    }

    /// Returns the focal length in logical pixels.
    pub fn logical_focal(&self) -> Vec2 {
        self.view.focal * LOGICAL_PIXELS_PER_CELL
    }

    /// Takes a point, given from the eye, to `(x, y, reverse_z, 1) * w`, with the centres of pixels
    /// at whole `x` and `y`.
    pub fn projection(&self) -> Mat4 {
        Mat4::from_translation((-0.5 - self.jitter).extend(0.0))
            * Mat4::from_scale(self.scale.extend(1.0))
            * self.view.view_projection()
    }

    /// Converts a position in pixels, in which the first pixel's centre is (0.5, 0.5).
    pub fn to_view(self, pixel: Vec2) -> Vec2 {
        (pixel + self.jitter) * self.step
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        self.view.ray(self.to_view(pixel))
    }

    pub fn direction(&self, pixel: Vec2) -> Vec3 {
        self.view.direction(self.to_view(pixel))
    }

    /// Returns how much the slopes of two rays differ that lie so many pixels apart.
    pub fn slope_across(&self, pixels: Vec2) -> Vec2 {
        pixels / self.scale / self.view.focal
    }

    /// Returns the slopes of the first pixel's ray, rightwards and upwards, and their change from
    /// one pixel to the next.
    pub fn ray_slopes(&self) -> (Vec2, Vec2) {
        let per_unit = vec2(1.0, -1.0) / self.view.focal;
        let per_pixel = per_unit / self.scale;
        (per_pixel * (0.5 + self.jitter) - self.view.centre() * per_unit, per_pixel)
    }
}
