//! Geometric queries on a triangle for collision: its height at a point, and its horizontal slices.
//!
//! Triangles are two-sided, since the winding in real files cannot be trusted.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Bounds;

/// The cosine of the slope limit, 50 degrees. It is set by hand, to admit steep ramps and roofs but
/// no walls.
const SLOPE_LIMIT_COSINE: f32 = 0.642;

#[derive(Clone, Copy, Debug)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    pub fn bounds(self) -> Bounds {
        let [a, b, c] = self.0;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// The normal on the anticlockwise side, whose length is twice the area.
    pub fn normal(self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    pub fn is_floor(self) -> bool {
        self.normal().normalize_or_zero().y.abs() >= SLOPE_LIMIT_COSINE
    }

    /// The height at which the vertical line through `point` hits the triangle, by barycentric
    /// interpolation; `None` if it misses.
    pub fn height_at(self, point: Vec2) -> Option<f32> {
        let [a, b, c] = self.0.map(|corner| corner.xz() - point);
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let barycentric = weights / weights.element_sum();
        let [first, second, third] = self.0.map(|corner| corner.y);
        if barycentric.is_finite() && barycentric.min_element() >= 0.0 {
            Some(first + barycentric.y * (second - first) + barycentric.z * (third - first))
        } else {
            None
        }
    }

    /// Clips the triangle to a range of heights, and projects the rest onto the horizontal plane.
    pub fn slice(self, heights: &Range<f32>) -> Option<Slice> {
        let bounds = self.bounds();
        if bounds.max.y <= heights.start || bounds.min.y >= heights.end {
            return None;
        }
        let mut slice = Slice::default();
        for side in 0..3 {
            let (from, to) = (self.0[side], self.0[(side + 1) % 3]);
            if from.y.max(to.y) < heights.start || from.y.min(to.y) > heights.end {
                continue;
            }
            for end in [from, to] {
                let beyond = end.y - end.y.clamp(heights.start, heights.end);
                let fraction = if beyond == 0.0 { 0.0 } else { beyond / (to.y - from.y) };
                slice.corners[slice.count] = (end - (to - from) * fraction).xz();
                slice.count += 1;
            }
        }
        Some(slice)
    }
}

/// A convex polygon in X and Z. The slice of a vertical wall has no width.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slice {
    corners: [Vec2; 6],
    count: usize,
}

impl Slice {
    pub fn sides(self) -> impl Iterator<Item = [Vec2; 2]> {
        (0..self.count).map(move |side| [side, (side + 1) % self.count].map(|at| self.corners[at]))
    }

    /// The point of the outline that is nearest to `point`.
    pub fn nearest(self, point: Vec2) -> Option<Vec2> {
        let on_side = |[from, to]: [Vec2; 2]| {
            let length = (to - from).length_squared().max(f32::MIN_POSITIVE);
            from.lerp(to, ((point - from).dot(to - from) / length).clamp(0.0, 1.0))
        };
        let distance = |candidate: &Vec2| candidate.distance_squared(point);
        self.sides().map(on_side).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Casts a ray from `point` along the unit vector `direction`, and returns the distance to the
    /// outline.
    pub fn raycast(self, point: Vec2, direction: Vec2) -> Option<f32> {
        let crossing = |[from, to]: [Vec2; 2]| {
            let (side, offset) = (to - from, from - point);
            let [distance, fraction] =
                [side, direction].map(|it| offset.perp_dot(it) / direction.perp_dot(side));
            if distance >= 0.0 && (0.0..=1.0).contains(&fraction) { Some(distance) } else { None }
        };
        self.sides().filter_map(crossing).reduce(f32::min)
    }
}
