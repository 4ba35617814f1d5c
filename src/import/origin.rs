//! Recentres far-off coordinates on a local origin, because `f32` is precise only near zero.

use glam::DVec3;

use crate::geometry::{PointGroup, SAMPLE_SIZE};

/// The distance from zero, in units of its own size, beyond which a model is recentred. At 2^6 it
/// has lost 6 of the 24 bits of an `f32`.
const FAR: f64 = 64.0;

/// Up to this many points of a sample, which is one triangle, are strays if they lie far from the
/// rest. More are a part of the model, whose precision counts too.
const MAX_STRAYS: usize = 3;

/// Chooses the origin to subtract from `points`: their centre if they are far off, else zero.
/// A few strays, such as a vertex at zero in a survey, are left out of account.
pub fn choose(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let mut all = PointGroup::EMPTY;
    let (mut sample, mut stride) = (Vec::new(), 1_usize);
    points.into_iter().for_each(|point| {
        // The stride is a power of two, and doubles whenever the sample is full.
        if all.count & (stride - 1) == 0 {
            if sample.len() == 2 * SAMPLE_SIZE {
                sample = sample.iter().copied().step_by(2).collect();
                stride *= 2;
            }
            sample.push(point);
        }
        all.add(point);
    });
    if is_far(all) {
        return all.centre();
    }
    // A scanner writes one position for every ray that found nothing, which is still one stray.
    sample.sort_unstable_by_key(|point| point.to_array().map(f64::to_bits));
    sample.dedup();
    let most = PointGroup::largest(sample.iter().copied());
    let strays = sample.len() - most.count;
    if is_far(most) && strays <= MAX_STRAYS && strays < most.count {
        // Whole numbers leave a stray at zero exactly there, so they serve where they are near enough.
        if most.size() * FAR >= 1.0 { most.centre().round() } else { most.centre() }
    } else {
        DVec3::ZERO
    }
}

fn is_far(group: PointGroup) -> bool {
    group.count > 0 && group.centre().abs().max_element() > FAR * group.size()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_point_does_not_decide_the_origin() {
        let survey = DVec3::new(512_345.0, 5_412_345.0, 310.0);
        for count in [8, 100_000] {
            let around = |centre| (0..count).map(move |at| centre + f64::from(at % 3 - 1));
            let missing = std::iter::repeat_n(DVec3::ZERO, count as usize);
            assert_eq!(choose(missing.chain(around(survey))), survey);
            assert_eq!(choose([DVec3::ZERO].into_iter().chain(around(survey))), survey);
            assert_eq!(choose([survey].into_iter().chain(around(DVec3::ZERO))), DVec3::ZERO);
        }
    }
}
