//! A photograph as an environment map: around the viewer, and infinitely far away.

mod angular_range;
mod mipmaps;

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, vec2};

pub use angular_range::AngularRange;
pub use mipmaps::{MipLevel, Mipmaps};

use super::Wrapping;
use crate::camera::Viewport;

/// The slope from the middle of an ordinary photo to the end of its longer side, which is that of a
/// 44 degree lens.
const FLAT_HALF_SLOPE: f32 = 0.4;

#[derive(Clone, Debug)]
pub struct Photo {
    pub pixels: Arc<Mipmaps>,
    pub projection: PhotoProjection,
    /// The picture's centre on its projection surface, in radians or slopes, rightwards and
    /// upwards.
    pub centre: Vec2,
    /// The picture's size, in the units of `centre`.
    pub size: Vec2,
    /// The range in which the view's edges must stay, if a tour sets one.
    pub limits: AngularRange,
    /// The field of view that the file asks for, if any.
    pub fov: Option<f32>,
}

/// The surface that a photo is spread on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PhotoProjection {
    /// A vertical plane straight ahead.
    Flat,
    Round(Wrapping),
    /// A cube map, whose faces are in the order front, right, back, left, up and down.
    Cube,
}

impl Photo {
    /// Chooses a projection by the proportions: 2:1 is equirectangular, anything wider a cylinder,
    /// and the rest flat.
    pub fn new(pixels: Mipmaps) -> Self {
        let shape = pixels.size();
        let mut photo = Self::flat(pixels);
        match shape.x / shape.y {
            ..1.96 => {}
            ..2.04 => photo.cover(AngularRange::ALL),
            _ => photo.wrap(Wrapping::Cylinder),
        }
        photo
    }

    pub fn flat(pixels: Mipmaps) -> Self {
        let size = pixels.size() / pixels.size().max_element() * 2.0 * FLAT_HALF_SLOPE;
        Self::on(PhotoProjection::Flat, pixels, size)
    }

    pub fn cube(faces: Mipmaps) -> Self {
        Self::on(PhotoProjection::Cube, faces, Vec2::splat(2.0))
    }

    fn on(projection: PhotoProjection, pixels: Mipmaps, size: Vec2) -> Self {
        let pixels = Arc::new(pixels);
        Self { pixels, projection, centre: Vec2::ZERO, size, limits: AngularRange::ALL, fov: None }
    }

    /// Maps the photo equirectangularly to this part of the sphere.
    pub fn cover(&mut self, field: AngularRange) {
        self.projection = PhotoProjection::Round(Wrapping::Sphere);
        self.centre = field.centre().map(f32::to_radians);
        self.size = field.size().map(f32::to_radians);
    }

    /// Changes the projection. The photo keeps the yaws that it covers, and its pixels stay square
    /// at the horizon if they can. A flat photo goes all the way round, and a cube map stays as it
    /// is.
    pub fn wrap(&mut self, wrapping: Wrapping) {
        let width = match self.projection {
            PhotoProjection::Cube => return,
            PhotoProjection::Round(own) if own == wrapping => return,
            PhotoProjection::Round(_) => self.size.x,
            PhotoProjection::Flat => TAU,
        };
        let height = width * self.pixels.size().y / self.pixels.size().x;
        self.projection = PhotoProjection::Round(wrapping);
        self.size = vec2(width, if wrapping == Wrapping::Sphere { height.min(PI) } else { height });
    }

    /// Returns the directions that the photo covers.
    pub fn field(&self) -> AngularRange {
        let angles = |position: Vec2| match self.projection {
            PhotoProjection::Flat => position.map(f32::atan),
            PhotoProjection::Round(Wrapping::Sphere) => position,
            _ => vec2(position.x, position.y.atan()),
        };
        if self.projection == PhotoProjection::Cube {
            return AngularRange::ALL;
        }
        let [low, high] =
            [-0.5, 0.5].map(|side| angles(self.centre + self.size * side).map(f32::to_degrees));
        AngularRange { low, high }
    }

    /// Returns where a camera may look, so that it sees as little as it can beyond the picture.
    pub fn aims(&self, fov: f32, viewport: Viewport) -> AngularRange {
        let slope = (fov.to_radians() / 2.0).tan();
        let half_view =
            vec2(slope, slope * viewport.height_over_width()).map(|it| it.atan().to_degrees());
        self.field().intersection(self.limits).inset(half_view)
    }

    /// Returns the field of view that shows all of a flat photo, or that a round one fills.
    pub fn natural_fov(&self, viewport: Viewport) -> f32 {
        let height_over_width = viewport.height_over_width();
        let slope = if self.projection == PhotoProjection::Flat {
            self.size.x.max(self.size.y / height_over_width) / 2.0
        } else {
            let half = (self.field().size() / 2.0).min(Vec2::splat(45.0));
            let half = half.map(|angle| angle.to_radians().tan());
            half.x.min(half.y / height_over_width).max(0.1)
        };
        self.fov.unwrap_or((2.0 * slope.atan().to_degrees()).min(140.0))
    }
}
