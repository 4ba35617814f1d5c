//! A flat cylinder around a patch of triangles. Where the patch slants, it fits far closer than a box.

use glam::{Vec3, Vec3A};

use crate::geometry::Bounds;

#[derive(Clone, Copy)]
pub struct BoundingCylinder {
    centre: Vec3,
    radius: f32,
    /// It is zero for a patch that faces no way, and the cylinder is then a sphere.
    axis: Vec3,
    half_height: f32,
}

impl BoundingCylinder {
    /// Primitives that are not triangles have no say in its axis.
    pub fn around<const N: usize>(primitives: &[[Vec3; N]]) -> Self {
        let normal = |corners: &[Vec3; N]| match corners[..] {
            [a, b, c] => (b - a).cross(c - a),
            _ => Vec3::ZERO,
        };
        let points = primitives.as_flattened();
        let mut cylinder = Self {
            centre: Bounds::of(points.iter().copied()).centre(),
            radius: 0.0,
            axis: primitives.iter().map(normal).sum::<Vec3>().normalize_or_zero(),
            half_height: 0.0,
        };
        let (mut lowest, mut highest, mut widest) = (f32::MAX, f32::MIN, 0.0_f32);
        for &point in points {
            let (height, across) = cylinder.locate(point.into());
            (lowest, highest) = (lowest.min(height), highest.max(height));
            widest = widest.max(across.length_squared());
        }
        cylinder.centre += cylinder.axis * lowest.midpoint(highest);
        (cylinder.radius, cylinder.half_height) = (widest.sqrt(), (highest - lowest) / 2.0);
        cylinder
    }

    #[inline]
    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        let (height, across) = self.locate(point);
        let gaps = [height.abs() - self.half_height, across.length() - self.radius];
        gaps.map(|gap| gap.max(0.0).powi(2)).iter().sum()
    }

    /// Returns a point's height along the axis, and its offset from the axis.
    #[inline]
    fn locate(&self, point: Vec3A) -> (f32, Vec3A) {
        let (offset, axis) = (point - Vec3A::from(self.centre), Vec3A::from(self.axis));
        let height = offset.dot(axis);
        (height, offset - axis * height)
    }
}
