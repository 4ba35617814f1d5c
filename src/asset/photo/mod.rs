//! A photograph round the viewer, infinitely far away.

mod field;
mod mipmaps;

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, vec2};

pub use field::AngularRange;
pub use mipmaps::{Level, Mipmaps};

use super::Wrapping;
use crate::camera::Viewport;

/// The slope from the middle of an ordinary photo to the end of its longer side: a mild lens.
const FLAT_REACH: f32 = 0.4;

#[derive(Clone, Debug)]
pub struct Photo {
    pub pixels: Arc<Mipmaps>,
    pub projection: PhotoProjection,
    /// Where on its canvas the picture lies, in radians or slopes, rightwards and upwards.
    pub centre: Vec2,
    pub size: Vec2,
    /// Where the edges of the view must stay, as far as a tour says.
    pub limits: AngularRange,
    /// `None` leaves the lens to the picture.
    pub fov: Option<f32>,
}

/// The surface that a photo is spread on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PhotoProjection {
    /// Upright, straight ahead.
    Flat,
    Round(Wrapping),
    /// Six pictures: front, right, back, left, up and down.
    Cube,
}

impl Photo {
    /// Spread as its proportions suggest: 2:1 is a sphere, and anything wider a cylinder.
    pub fn new(pixels: Mipmaps) -> Self {
        let shape = pixels.size();
        let size = shape / shape.max_element() * 2.0 * FLAT_REACH;
        let mut photo = Self::on(PhotoProjection::Flat, pixels, size);
        match shape.x / shape.y {
            ..1.96 => {}
            ..2.04 => photo.cover(AngularRange::ALL),
            _ => photo.wrap(Wrapping::Cylinder),
        }
        photo
    }

    pub fn cube(faces: Mipmaps) -> Self {
        Self::on(PhotoProjection::Cube, faces, Vec2::splat(2.0))
    }

    fn on(projection: PhotoProjection, pixels: Mipmaps, size: Vec2) -> Self {
        let pixels = Arc::new(pixels);
        Self { pixels, projection, centre: Vec2::ZERO, size, limits: AngularRange::ALL, fov: None }
    }

    /// Spreads it over this part of the sphere.
    pub fn cover(&mut self, field: AngularRange) {
        self.projection = PhotoProjection::Round(Wrapping::Sphere);
        self.centre = field.centre().map(f32::to_radians);
        self.size = field.size().map(f32::to_radians);
    }

    /// It keeps the yaws that it covers, and its pixels stay square at the horizon if they can.
    /// A flat one goes all the way round, and a cube stays as it is.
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

    /// The directions that it covers.
    pub fn field(&self) -> AngularRange {
        let angles = |place: Vec2| match self.projection {
            PhotoProjection::Flat => place.map(f32::atan),
            PhotoProjection::Round(Wrapping::Sphere) => place,
            _ => vec2(place.x, place.y.atan()),
        };
        if self.projection == PhotoProjection::Cube {
            return AngularRange::ALL;
        }
        let [low, high] =
            [-0.5, 0.5].map(|way| angles(self.centre + self.size * way).map(f32::to_degrees));
        AngularRange { low, high }
    }

    /// Where a camera may look, so that it sees as little as it can beyond the picture.
    pub fn aims(&self, fov: f32, viewport: Viewport) -> AngularRange {
        let slope = (fov.to_radians() / 2.0).tan();
        let half_view = vec2(slope, slope * viewport.tallness()).map(|it| it.atan().to_degrees());
        self.field().within(self.limits).inset(half_view)
    }

    /// The lens that shows all of a flat photo, or that a round one fills.
    pub fn natural_fov(&self, viewport: Viewport) -> f32 {
        let tallness = viewport.tallness();
        let slope = if self.projection == PhotoProjection::Flat {
            self.size.x.max(self.size.y / tallness) / 2.0
        } else {
            let half = (self.field().size() / 2.0).min(Vec2::splat(45.0));
            let half = half.map(|angle| angle.to_radians().tan());
            half.x.min(half.y / tallness).max(0.1)
        };
        self.fov.unwrap_or((2.0 * slope.atan().to_degrees()).min(140.0))
    }
}
