//! A range of yaws and of pitches.

use glam::{Vec2, vec2};

use crate::camera::wrap_degrees;

/// In degrees. Yaws may run past 180, to cross the back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AngularRange {
    pub low: Vec2,
    pub high: Vec2,
}

impl AngularRange {
    pub const ALL: Self = Self { low: vec2(-180.0, -90.0), high: vec2(180.0, 90.0) };

    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { low: centre - size / 2.0, high: centre + size / 2.0 }
    }

    pub fn centre(self) -> Vec2 {
        self.low.midpoint(self.high)
    }

    pub fn size(self) -> Vec2 {
        self.high - self.low
    }

    pub fn goes_round(self) -> bool {
        self.size().x > 359.9
    }

    /// The part of it that lies in `other`.
    pub fn within(self, other: Self) -> Self {
        let (mut low, mut high) = (self.low.max(other.low), self.high.min(other.high));
        if let Some((_, rest)) = [(self, other), (other, self)].iter().find(|it| it.0.goes_round())
        {
            (low.x, high.x) = (rest.low.x, rest.high.x);
        }
        Self { low, high: high.max(low) }
    }

    /// With each edge moved in by `margin`, at most to the middle. A full circle and a pole are
    /// not edges.
    pub fn inset(self, margin: Vec2) -> Self {
        let across = if self.goes_round() { 0.0 } else { margin.x };
        let upright = |pitch: f32| if pitch.abs() > 89.9 { 0.0 } else { margin.y };
        let low = self.low + vec2(across, upright(self.low.y));
        let high = self.high - vec2(across, upright(self.high.y));
        let middle = low.midpoint(high);
        let upright = |angles: Vec2| angles.with_y(angles.y.clamp(-90.0, 90.0));
        Self { low: upright(low.min(middle)), high: upright(high.max(middle)) }
    }

    /// The yaw and pitch in it that are nearest to these.
    pub fn nearest(self, angles: Vec2) -> Vec2 {
        let middle = if self.goes_round() { 0.0 } else { self.centre().x };
        let yaw = middle + wrap_degrees(angles.x - middle);
        let inside = vec2(yaw, angles.y).max(self.low).min(self.high);
        if self.goes_round() { inside.with_x(yaw) } else { inside }
    }
}
