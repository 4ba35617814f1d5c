//! Plane equations in screen space, and an endless ground plane expressed by them.
//!
//! Across a plane, reverse-Z and homogeneous coordinates are linear in the pixel's position. So the
//! ground needs no triangles, and costs one perspective divide for each pixel.

use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec3, vec2, vec3};

use super::pixel_camera::PixelCamera;
use crate::camera::Projection;

/// A quantity that is linear in screen space.
#[derive(Clone, Copy, Debug)]
pub struct Interpolant<T> {
    /// The value at the centre of the first pixel.
    pub first: T,
    pub per_column: T,
    pub per_row: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Interpolant<T> {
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
    /// The point seen at each pixel, as `(x, z, 1) * w`. `w` is positive only where the plane is
    /// seen.
    pub homogeneous: Interpolant<Vec3>,
    pub reverse_z: Interpolant<f32>,
}

impl GroundPlane {
    pub fn new(camera: &PixelCamera, height: f32) -> Self {
        let view = &camera.view;
        // An eye in the plane would see nothing of it, so it counts as just above.
        let eye_height = view.eye.y - height;
        let eye_height = if eye_height.abs() > view.near { eye_height } else { view.near };
        let is_perspective = view.camera.projection == Projection::Perspective;
        let reverse_z = |at| {
            let ray = camera.ray(at);
            if is_perspective {
                -ray.direction.y / eye_height
            } else {
                (ray.origin.y - height) / ray.direction.y.min(-1e-3)
            }
        };
        let point_at = |at| {
            let (ray, reverse_z) = (camera.ray(at), reverse_z(at));
            let (w, distance) = if is_perspective { (reverse_z, 1.0) } else { (1.0, -reverse_z) };
            let point = ray.origin * w + ray.direction * distance;
            vec3(point.x, point.z, w)
        };
        Self { homogeneous: Interpolant::fit(point_at), reverse_z: Interpolant::fit(reverse_z) }
    }

    /// Returns the plane's x and z at a pixel, each with its gradient per column and per row.
    pub fn coordinates(&self, column: usize, row: usize) -> Option<[(f32, Vec2); 2]> {
        let Interpolant { per_column, per_row, .. } = self.homogeneous;
        let point = self.homogeneous.at(column, row);
        let coordinate = |axis: usize| {
            let value = point[axis] / point.z;
            let gradient =
                vec2(per_column[axis], per_row[axis]) - vec2(per_column.z, per_row.z) * value;
            (value, gradient / point.z)
        };
        if point.z > 0.0 { Some([coordinate(0), coordinate(1)]) } else { None }
    }
}
