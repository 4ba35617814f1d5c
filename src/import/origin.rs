//! Brings far-off coordinates near zero, where `f32` is precise.

use glam::DVec3;

/// A model this many times its own size from zero has lost 6 of the 24 bits of an `f32`.
const FAR: f64 = 64.0;

/// The point to subtract from all of `points`: their centre if they are far off, else zero.
pub fn choose(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let (min, max) = (points.into_iter())
        .fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
    let centre = (min + max) / 2.0;
    let is_far = centre.abs().max_element() > FAR * (max - min).max_element();
    if is_far { centre } else { DVec3::ZERO }
}
