//! The walker's collision shape, and its two queries: the floor under it, and depenetration.
//!
//! The shape is an upright cylinder that starts one step above the feet. What lies below it is
//! floor and what reaches into it is wall, so stairs need no special case, and walls reduce to a
//! circle against outlines in the horizontal plane.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use super::body_size::BodySize;
use super::solids::Solids;
use super::triangle::Triangle;
use crate::geometry::Bounds;

/// Depenetration gives up after this many pushes, and the position counts as too tight. It is set
/// by hand: a corner needs a push from each wall, and a sharp one needs several.
const MAX_ITERATIONS: usize = 6;
/// A wall penetrates only within this fraction of the radius. The margin is a skin width,
/// which keeps a wall that was just resolved from counting again through rounding.
const CONTACT_RADIUS: f32 = 0.98;
/// The broad phase takes no finer level of detail than the first that has this many triangles.
const ENOUGH_TRIANGLES: usize = 500;

pub struct Collider<'a> {
    solids: &'a Solids<'a>,
    body_size: BodySize,
    /// The position of the feet when `nearby` was filled.
    cached_at: Vec3,
    /// The triangles that the broad phase found near the feet.
    nearby: &'a mut Vec<Triangle>,
}

impl<'a> Collider<'a> {
    pub fn new(solids: &'a Solids<'a>, body_size: BodySize, nearby: &'a mut Vec<Triangle>) -> Self {
        Self { solids, body_size, cached_at: Vec3::INFINITY, nearby }
    }

    /// The height of the highest floor within a step of the feet, up or down.
    pub fn floor(&mut self, feet: Vec3) -> Option<f32> {
        self.broad_phase(feet);
        let under = |point: Vec2| {
            let floors = self.nearby.iter().filter_map(|triangle| {
                let height = triangle.height_at(point)?;
                let is_within_step = (height - feet.y).abs() <= self.body_size.step();
                if is_within_step && triangle.is_floor() { Some(height) } else { None }
            });
            floors.reduce(f32::max)
        };
        // Where the centre is over a crack, four points around it may still find the floor.
        let probes = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
            .map(|direction| feet.xz() + direction * self.body_size.radius() / 2.0);
        under(feet.xz()).or_else(|| probes.into_iter().filter_map(under).reduce(f32::max))
    }

    /// Pushes `feet` horizontally out of walls, deepest first. Returns `None` if there is no clear
    /// position within one radius.
    pub fn depenetrate(&mut self, feet: Vec3) -> Option<Vec3> {
        self.broad_phase(feet);
        let radius = self.body_size.radius();
        let heights = feet.y + self.body_size.step()..feet.y + self.body_size.height();
        let mut point = feet.xz();
        for _ in 0..MAX_ITERATIONS {
            let nearest = |triangle: &Triangle| match triangle.height_at(point) {
                Some(height) if heights.contains(&height) => Some(point),
                _ => triangle.slice(&heights)?.nearest(point),
            };
            let offsets = self.nearby.iter().filter_map(nearest).map(|wall| point - wall);
            let deepest = offsets
                .filter(|offset| offset.length() < radius * CONTACT_RADIUS)
                .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            match deepest {
                Some(offset) => point += offset.try_normalize()? * radius - offset,
                None if point.distance(feet.xz()) <= radius => {
                    return Some(vec3(point.x, feet.y, point.y));
                }
                None => return None,
            }
        }
        None
    }

    /// The broad phase: collects nearby triangles, with a margin so that small moves reuse them.
    fn broad_phase(&mut self, feet: Vec3) {
        let body_size = self.body_size;
        let margin = body_size.radius();
        if (feet - self.cached_at).abs().max_element() <= margin {
            return;
        }
        // The collider may be pushed as far as its own radius.
        let reach = 2.0 * body_size.radius();
        let region = Bounds {
            min: feet - vec3(reach, body_size.step(), reach) - margin,
            max: feet + vec3(reach, body_size.height(), reach) + margin,
        };
        // A bush may have tens of thousands of leaves within reach, and coarse ones block as well.
        for tolerance in [16.0, 4.0, 1.0].map(|factor| body_size.tolerance() * factor) {
            self.nearby.clear();
            self.solids.triangles(region, tolerance, |triangle| self.nearby.push(triangle));
            if self.nearby.len() >= ENOUGH_TRIANGLES {
                break;
            }
        }
        self.cached_at = feet;
    }
}
