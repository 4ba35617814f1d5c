//! A range of yaws and of pitches.

use glam::{Vec2, vec2};

use crate::camera::wrap_degrees;

/// A range of yaws (x) and pitches (y) in degrees. Yaws may run past 180, to cross the back.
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

    pub fn is_full_circle(self) -> bool {
        self.size().x > 359.9
    }

    /// Returns the part of this range that lies in `other`.
    pub fn intersection(self, other: Self) -> Self {
        let (mut low, mut high) = (self.low.max(other.low), self.high.min(other.high));
        if self.is_full_circle() {
            low.x = other.low.x;
            high.x = other.high.x;
        } else if other.is_full_circle() {
            low.x = self.low.x;
            high.x = self.high.x;
        }
        Self { low, high: high.max(low) }
    }

    /// Moves each edge in by `margin`, at most to the middle. A full circle and a pole are not
    /// edges.
    pub fn inset(self, margin: Vec2) -> Self {
        let across = if self.is_full_circle() { 0.0 } else { margin.x };
        let upright = |pitch: f32| if pitch.abs() > 89.9 { 0.0 } else { margin.y };
        let low = self.low + vec2(across, upright(self.low.y));
        let high = self.high - vec2(across, upright(self.high.y));
        let middle = low.midpoint(high);
        let upright = |angles: Vec2| angles.with_y(angles.y.clamp(-90.0, 90.0));
        Self { low: upright(low.min(middle)), high: upright(high.max(middle)) }
    }

    /// Returns the yaw and pitch in the range that are nearest to `angles`.
    pub fn nearest(self, angles: Vec2) -> Vec2 {
        let middle = if self.is_full_circle() { 0.0 } else { self.centre().x };
        let yaw = middle + wrap_degrees(angles.x - middle);
        let inside = vec2(yaw, angles.y).max(self.low).min(self.high);
        if self.is_full_circle() { inside.with_x(yaw) } else { inside }
    }
}
