//! An art strip wrapped around the viewer as a panorama, and its size in a viewport.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::Art;
use crate::camera::{Camera, View, Viewport};
use crate::color::Rgb;

/// A strip wrapped around the viewer, infinitely far away, with its centre at yaw 0.
#[derive(Clone, Debug)]
pub struct Panorama {
    pub art: Arc<Art>,
    pub wrapping: Wrapping,
    /// The colour of the characters that have none of their own.
    pub color: Option<Rgb>,
    /// How many of the art's rows lie above the horizon.
    pub horizon: f32,
    /// Whether the art, when it is shown alone, stays flat however wide it is.
    pub is_flat: bool,
}

/// How a strip is bent around the viewer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wrapping {
    /// The exact form, which stays locked to the objects in front of it.
    #[default]
    Cylinder,
    /// The classic approximation: upright strips, magnified more towards the sides.
    Strips {
        /// A curvature of 1 is flat, 60 to 80 look natural, and 180 is a fisheye.
        curvature: f32,
        /// The width of a strip in columns.
        strip_width: u16,
    },
    /// Rows lie at even steps of pitch, as in an equirectangular photo.
    Sphere,
}

impl Wrapping {
    /// The default curvature is the middle of the range that looks natural.
    pub const DEFAULT_CURVATURE: f32 = 70.0;
    pub const CURVATURES: std::ops::RangeInclusive<f32> = 1.0..=180.0;
    pub const DEFAULT_STRIP_WIDTH: u16 = 2;

    pub fn toggle(&mut self) {
        *self = match self {
            Self::Cylinder | Self::Sphere => Self::Strips {
                curvature: Self::DEFAULT_CURVATURE,
                strip_width: Self::DEFAULT_STRIP_WIDTH,
            },
            Self::Strips { .. } => Self::Cylinder,
        };
    }

    /// Steps the curvature to the next multiple of ten, up or down by `sign`.
    pub fn bend(&mut self, sign: i8) {
        if let Self::Strips { curvature, .. } = self {
            let next = ((*curvature / 10.0).round() + f32::from(sign)) * 10.0;
            *curvature = next.clamp(*Self::CURVATURES.start(), *Self::CURVATURES.end());
        }
    }

    pub fn widen(&mut self, sign: i8) {
        if let Self::Strips { strip_width, .. } = self {
            *strip_width = strip_width.saturating_add_signed(sign.into()).clamp(1, 1000);
        }
    }

    /// Returns how much [`Self::Strips`] enlarges the strip whose centre is `x` from the middle of
    /// a view `height` high.
    pub fn magnification(curvature: f32, x: f32, height: f32) -> f32 {
        if curvature <= 1.0 {
            return 1.0;
        }
        let radius = 90.0 * height / curvature;
        let x = x.abs().min(radius);
        // This is R - sqrt(R^2 - x^2), in the form that does not cancel.
        let sag = x * x / (radius + (radius * radius - x * x).sqrt());
        1.0 + 2.0 * sag / height
    }
}

/// The size of an art strip on its cylinder, for one viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StripLayout {
    /// The width and height of one of the art's cells, on a cylinder of radius 1.
    pub cell: Vec2,
    /// The field of view at which the art is nearest its natural size.
    pub fov: f32,
    /// If the art does not go around, this holds the cells that a degree of yaw and of
    /// pitch scroll.
    pub flat: Option<Vec2>,
}

/// Within these scales a backdrop is only widened or narrowed, and keeps every row as it is. They
/// were chosen by eye.
const ROW_PRESERVING_SCALES: std::ops::Range<f32> = 0.72..1.5;

impl Panorama {
    /// Returns the yaw and pitch that put a position in the art at the picture's centre.
    pub fn angles_of(&self, in_art: Vec2, layout: StripLayout) -> Vec2 {
        let offset = vec2(in_art.x - self.art.width() as f32 / 2.0, self.horizon - in_art.y);
        match layout.flat {
            Some(per_degree) => offset / per_degree,
            None if self.wrapping == Wrapping::Sphere => {
                (offset * layout.cell).map(f32::to_degrees)
            }
            None => vec2(offset.x * layout.cell.x, (offset.y * layout.cell.y).atan())
                .map(f32::to_degrees),
        }
    }

    /// Behind objects, the strip repeats a whole number of times at close to its natural size.
    pub(super) fn layout_as_backdrop(&self, camera: Camera, viewport: Viewport) -> StripLayout {
        let natural = View::new(camera, viewport).focal.recip();
        let width = self.size().x;
        let repeats = (TAU / natural.x / width).round().max(1.0);
        let scale = TAU / natural.x / width / repeats;
        let vertical_scale = if ROW_PRESERVING_SCALES.contains(&scale) { 1.0 } else { scale };
        StripLayout { cell: natural * vec2(scale, vertical_scale), fov: camera.fov, flat: None }
    }

    /// Shown alone, the strip appears character for character: round the viewer if it is wide
    /// enough, and else as a flat picture.
    pub(super) fn layout_alone(&self, camera: Camera, viewport: Viewport) -> StripLayout {
        let size = self.size();
        let cols = viewport.size().x.max(1.0);
        if self.is_flat || size.x < 2.0 * cols {
            let natural = View::new(camera, viewport).focal.recip();
            let per_degree = (1_f32.to_radians() / natural).max(size / 160.0);
            return StripLayout { cell: natural, fov: camera.fov, flat: Some(per_degree) };
        }
        let width = TAU / size.x;
        let fov = 2.0 * (cols / 2.0 * width).atan().to_degrees();
        StripLayout { cell: vec2(width, width / viewport.cell_aspect), fov, flat: None }
    }

    fn size(&self) -> Vec2 {
        vec2(self.art.width() as f32, self.art.height() as f32).max(Vec2::ONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_are_magnified_by_the_classic_amounts() {
        for (curvature, expected) in [
            (1.0, [1.0, 1.0, 1.0]),
            (60.0, [1.00007, 1.05273, 1.21092]),
            (80.0, [1.00009, 1.07080, 1.29003]),
            (180.0, [1.00020, 1.17151, 2.0]),
        ] {
            for (x, expected) in [4.0, -112.0, 221.0].into_iter().zip(expected) {
                assert!((Wrapping::magnification(curvature, x, 400.0) - expected).abs() < 1e-5);
            }
        }
    }
}
