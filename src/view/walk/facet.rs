//! A triangle, as it is seen from above. Either side of it is as good as the other.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Bounds;

/// The cosine of the steepest slope that can be stood on, which is 50 degrees.
const STEEPEST: f32 = 0.642;

#[derive(Clone, Copy, Debug)]
pub struct Facet(pub [Vec3; 3]);

impl Facet {
    pub fn bounds(self) -> Bounds {
        let [a, b, c] = self.0;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Towards the anticlockwise side, and twice as long as the area.
    pub fn normal(self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    pub fn is_floor(self) -> bool {
        self.normal().normalize_or_zero().y.abs() >= STEEPEST
    }

    /// Where it crosses the upright line through `spot`.
    pub fn height_at(self, spot: Vec2) -> Option<f32> {
        let [a, b, c] = self.0.map(|corner| corner.xz() - spot);
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let shares = weights / weights.element_sum();
        let [first, second, third] = self.0.map(|corner| corner.y);
        (shares.is_finite() && shares.min_element() >= 0.0)
            .then_some(first + shares.y * (second - first) + shares.z * (third - first))
    }

    /// The part of it that lies between two heights.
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
                let share = if beyond == 0.0 { 0.0 } else { beyond / (to.y - from.y) };
                slice.corners[slice.count] = (end - (to - from) * share).xz();
                slice.count += 1;
            }
        }
        Some(slice)
    }
}

/// A convex outline in x and z. That of an upright wall has no width.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slice {
    corners: [Vec2; 6],
    count: usize,
}

impl Slice {
    pub fn sides(self) -> impl Iterator<Item = [Vec2; 2]> {
        (0..self.count).map(move |side| [side, (side + 1) % self.count].map(|at| self.corners[at]))
    }

    /// The point of its outline that is nearest to `spot`.
    pub fn nearest(self, spot: Vec2) -> Option<Vec2> {
        let on_side = |[from, to]: [Vec2; 2]| {
            let length = (to - from).length_squared().max(f32::MIN_POSITIVE);
            from.lerp(to, ((spot - from).dot(to - from) / length).clamp(0.0, 1.0))
        };
        let distance = |point: &Vec2| point.distance_squared(spot);
        self.sides().map(on_side).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// How far from `spot` it lies along the unit vector `way`.
    pub fn distance_along(self, spot: Vec2, way: Vec2) -> Option<f32> {
        let crossing = |[from, to]: [Vec2; 2]| {
            let (side, offset) = (to - from, from - spot);
            let [distance, share] = [side, way].map(|it| offset.perp_dot(it) / way.perp_dot(side));
            (distance >= 0.0 && (0.0..=1.0).contains(&share)).then_some(distance)
        };
        self.sides().filter_map(crossing).reduce(f32::min)
    }
}
