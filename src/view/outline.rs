//! Thins a large model's vertices to those that can touch the edge of a picture.
//!
//! Framing passes over its points for each standard view, which for ten million would hold a key up.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Bounds;

/// The grid has this many columns along each side, so a point is left out only if it lies within
/// 0.4% of the model's size of the outline.
const SIDE: usize = 256;
/// Thinning leaves at most this many points.
pub const MAX_POINTS: usize = 2 * SIDE * SIDE;

/// Keeps the lowest and the highest point in each upright column of a grid over `bounds`.
pub fn thinned(points: impl Iterator<Item = Vec3>, bounds: Bounds) -> Vec<Vec3> {
    let scale = SIDE as f32 / bounds.size().xz().max(Vec2::splat(f32::MIN_POSITIVE * SIDE as f32));
    let mut columns = vec![[Vec3::INFINITY, Vec3::NEG_INFINITY]; SIDE * SIDE];
    // Nested iterators are much quicker when they drive the loop, so this is not a `for`.
    points.for_each(|point| {
        let [x, z] = ((point - bounds.min).xz() * scale)
            .to_array()
            .map(|it| (it as u32 as usize).min(SIDE - 1));
        let [lowest, highest] = &mut columns[z * SIDE + x];
        if point.y < lowest.y {
            *lowest = point;
        }
        if point.y > highest.y {
            *highest = point;
        }
    });
    columns.into_flattened().into_iter().filter(|point| point.is_finite()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_reaches_as_far_as_the_points_do_in_every_direction() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut direction =
            || (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5).normalize();
        let points: Vec<Vec3> =
            (0..400_000).map(|at| direction() * (1.0 + (at % 3) as f32)).collect();
        let outline = thinned(points.iter().copied(), Bounds::of(points.iter().copied()));
        assert!(outline.len() <= MAX_POINTS);
        for way in (0..20).map(|_| direction()) {
            let reach = |points: &[Vec3]| points.iter().map(|it| it.dot(way)).fold(0.0, f32::max);
            assert!(reach(&points) - reach(&outline) < 6.0 * 0.004);
        }
    }
}
