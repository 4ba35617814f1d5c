//! Recentres far-off coordinates on a local origin, because `f32` is precise only near zero.

use glam::DVec3;

/// The distance from zero, in units of its own size, beyond which a model is recentred. At 2^6 it
/// has lost 6 of the 24 bits of an `f32`.
const FAR: f64 = 64.0;

/// Chooses the origin to subtract from `points`: their centre if they are far off, else zero.
pub fn choose(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let (min, max) = (points.into_iter())
        .fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
    let centre = (min + max) / 2.0;
    let is_far = centre.abs().max_element() > FAR * (max - min).max_element();
    if is_far { centre } else { DVec3::ZERO }
}
