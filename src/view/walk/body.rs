//! Where a walker fits, and what it stands on.
//!
//! The body is an upright cylinder that starts a step above the feet. What lies below it is floor,
//! and what reaches into it is wall.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use super::body_size::BodySize;
use super::facet::Facet;
use super::solids::Solids;
use crate::geometry::Bounds;

/// How many walls may push in turn before a place counts as too tight.
const PUSHES: usize = 6;
/// The share of its radius that the body may be squeezed to.
const SQUEEZED: f32 = 0.98;

pub struct Body<'a> {
    solids: &'a Solids<'a>,
    body_size: BodySize,
    /// The feet's place when `nearby` was gathered.
    gathered_at: Vec3,
    nearby: &'a mut Vec<Facet>,
}

impl<'a> Body<'a> {
    pub fn new(solids: &'a Solids<'a>, body_size: BodySize, nearby: &'a mut Vec<Facet>) -> Self {
        Self { solids, body_size, gathered_at: Vec3::INFINITY, nearby }
    }

    /// The height of the highest floor within a step of the feet, up or down.
    pub fn floor(&mut self, feet: Vec3) -> Option<f32> {
        self.gather(feet);
        let under = |spot: Vec2| {
            let floors = self.nearby.iter().filter_map(|facet| {
                let height = facet.height_at(spot)?;
                ((height - feet.y).abs() <= self.body_size.step() && facet.is_floor())
                    .then_some(height)
            });
            floors.reduce(f32::max)
        };
        // A foot is wider than the cracks in a floor.
        let sole = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
            .map(|way| feet.xz() + way * self.body_size.radius() / 2.0);
        under(feet.xz()).or_else(|| sole.into_iter().filter_map(under).reduce(f32::max))
    }

    /// A place close to `feet`, and level with it, that is clear of walls.
    pub fn fit(&mut self, feet: Vec3) -> Option<Vec3> {
        self.gather(feet);
        let radius = self.body_size.radius();
        let heights = feet.y + self.body_size.step()..feet.y + self.body_size.height();
        let mut spot = feet.xz();
        for _ in 0..PUSHES {
            let nearest = |facet: &Facet| match facet.height_at(spot) {
                Some(height) if heights.contains(&height) => Some(spot),
                _ => facet.slice(&heights)?.nearest(spot),
            };
            let offsets = self.nearby.iter().filter_map(nearest).map(|wall| spot - wall);
            let intrusion = offsets
                .filter(|offset| offset.length() < radius * SQUEEZED)
                .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            match intrusion {
                Some(offset) => spot += offset.try_normalize()? * radius - offset,
                None => {
                    return (spot.distance(feet.xz()) <= radius)
                        .then_some(vec3(spot.x, feet.y, spot.y));
                }
            }
        }
        None
    }

    fn gather(&mut self, feet: Vec3) {
        let body_size = self.body_size;
        let margin = body_size.radius();
        if (feet - self.gathered_at).abs().max_element() <= margin {
            return;
        }
        // The body may be pushed as far as its own radius.
        let reach = 2.0 * body_size.radius();
        let region = Bounds {
            min: feet - vec3(reach, body_size.step(), reach) - margin,
            max: feet + vec3(reach, body_size.height(), reach) + margin,
        };
        self.nearby.clear();
        self.solids.facets(region, body_size.tolerance(), |facet| self.nearby.push(facet));
        self.gathered_at = feet;
    }
}
