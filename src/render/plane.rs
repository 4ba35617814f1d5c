//! A level plane as it lies across the picture.

use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec3, vec2, vec3};

use super::pixel_camera::PixelCamera;
use crate::camera::Projection;

/// Something that changes evenly across the picture.
#[derive(Clone, Copy, Debug)]
pub struct Linear<T> {
    /// At the centre of the first cell or sample.
    pub first: T,
    pub per_column: T,
    pub per_row: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Linear<T> {
    /// Fits `value`, which takes a position in pixels.
    pub fn fit(value: impl Fn(Vec2) -> T) -> Self {
        // Measuring over a long way keeps rounding out of the slopes.
        const SPAN: f32 = 256.0;
        let first = value(Vec2::splat(0.5));
        let slope = |direction: Vec2| (value(direction * SPAN + 0.5) - first) * SPAN.recip();
        Self { first, per_column: slope(Vec2::X), per_row: slope(Vec2::Y) }
    }

    pub fn at(&self, column: usize, row: usize) -> T {
        self.first + self.per_column * column as f32 + self.per_row * row as f32
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GroundPlane {
    /// `(x, z, 1) * w` of the point seen there; `w` is positive only where the plane is seen.
    pub places: Linear<Vec3>,
    pub reverse_z: Linear<f32>,
}

impl GroundPlane {
    pub fn new(camera: &PixelCamera, height: f32) -> Self {
        let view = &camera.view;
        // An eye in the plane would see nothing of it, so it counts as just above.
        let drop =
            Some(view.eye.y - height).filter(|drop| drop.abs() > view.near).unwrap_or(view.near);
        let is_perspective = view.camera.projection == Projection::Perspective;
        let reverse_z = |at| {
            let ray = camera.ray(at);
            if is_perspective {
                -ray.direction.y / drop
            } else {
                (ray.origin.y - height) / ray.direction.y.min(-1e-3)
            }
        };
        let place = |at| {
            let (ray, reverse_z) = (camera.ray(at), reverse_z(at));
            let (w, reach) = if is_perspective { (reverse_z, 1.0) } else { (1.0, -reverse_z) };
            let point = ray.origin * w + ray.direction * reach;
            vec3(point.x, point.z, w)
        };
        Self { places: Linear::fit(place), reverse_z: Linear::fit(reverse_z) }
    }

    /// The plane's x and z at a column and row, each with its growth per column and per row.
    pub fn coordinates(&self, column: usize, row: usize) -> Option<[(f32, Vec2); 2]> {
        let Linear { per_column, per_row, .. } = self.places;
        let place = self.places.at(column, row);
        let coordinate = |axis: usize| {
            let value = place[axis] / place.z;
            (
                value,
                (vec2(per_column[axis], per_row[axis]) - vec2(per_column.z, per_row.z) * value)
                    / place.z,
            )
        };
        (place.z > 0.0).then(|| [coordinate(0), coordinate(1)])
    }
}
