//! Collision of spheres with the ground: a level plane, and a terrain profile above it.
//!
//! The terrain is a polyline in X and Y, extruded along Z. Its points are sorted by X, so a binary
//! search finds the few segments near a sphere.

use glam::{DVec2, DVec3, Vec3Swizzles, dvec2};

use crate::asset::rig::Rig;

#[derive(Debug)]
pub struct GroundCollider {
    /// The height of the plane, which is negative infinity where there is none.
    level: f64,
    terrain: Vec<DVec2>,
}

impl GroundCollider {
    pub fn new(rig: &Rig, ground: Option<f32>) -> Self {
        let level = match ground {
            Some(height) => height,
            None if rig.gravity == 0.0 || !rig.terrain.is_empty() => f32::NEG_INFINITY,
            // Nothing may fall for ever, so a plane is put just below where the links could hang.
            None => {
                let feet = rig.points.iter().map(|point| point.position.y - point.size / 2.0);
                let drop: f32 = rig.links.iter().map(|link| link.length).sum();
                feet.fold(f32::INFINITY, f32::min) - drop
            }
        };
        Self { level: level.into(), terrain: rig.terrain.iter().map(|it| it.as_dvec2()).collect() }
    }

    /// The minimum translation vector that takes a sphere out of the ground; zero if it is clear.
    pub fn penetration(&self, centre: DVec3, radius: f64) -> DVec3 {
        let mut correction = self.terrain_penetration(centre.xy(), radius);
        correction.y = correction.y.max(self.level + radius - centre.y);
        correction.extend(0.0)
    }

    fn terrain_penetration(&self, centre: DVec2, radius: f64) -> DVec2 {
        if self.terrain.is_empty() {
            return DVec2::ZERO;
        }
        let under = dvec2(centre.x, self.height_at(centre.x));
        let bound = radius + (under.y - centre.y).max(0.0);
        let first = self.terrain.partition_point(|corner| corner.x < centre.x - bound);
        let segments = self.terrain[first.saturating_sub(1)..].array_windows();
        let mut nearest = under;
        for &[from, to] in segments.take_while(|[from, _]| from.x <= centre.x + bound) {
            let along = (centre - from).dot(to - from) / from.distance_squared(to);
            let closest = from.lerp(to, along.clamp(0.0, 1.0));
            if centre.distance_squared(closest) < centre.distance_squared(nearest) {
                nearest = closest;
            }
        }
        let side = if centre.y < under.y { -1.0 } else { 1.0 };
        let normal = ((centre - nearest) * side).normalize_or(DVec2::Y);
        normal * (radius - centre.distance(nearest) * side).max(0.0)
    }

    fn height_at(&self, x: f64) -> f64 {
        let next = self.terrain.partition_point(|corner| corner.x < x);
        let from = self.terrain[next.saturating_sub(1)];
        match self.terrain.get(next) {
            Some(to) if next > 0 => from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x),
            _ => from.y,
        }
    }
}
