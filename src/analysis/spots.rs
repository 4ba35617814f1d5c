//! Chooses the few places worth a look among many samples, by non-maximum suppression.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

const MAX_SPOTS: usize = 12;
/// Two spots lie at least this share of the model's diagonal apart.
const SEPARATION: f32 = 0.1;

/// A value at a point, which is in the file's axes and measured from the stage's origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub point: Vec3,
    pub value: f32,
}

/// Returns the samples that rank highest in their surroundings, the highest first.
pub fn peaks(
    samples: impl Iterator<Item = Spot>,
    diagonal: f32,
    rank: fn(Spot) -> f32,
) -> Vec<Spot> {
    let separation = diagonal * SEPARATION;
    let mut cells = FxHashMap::<IVec3, Spot>::default();
    for sample in samples {
        let best =
            cells.entry((sample.point * 4.0 / separation).floor().as_ivec3()).or_insert(sample);
        if rank(sample) > rank(*best) {
            *best = sample;
        }
    }
    let mut candidates: Vec<Spot> = cells.into_values().collect();
    candidates.sort_by(|&one, &other| rank(other).total_cmp(&rank(one)));
    let mut spots: Vec<Spot> = Vec::new();
    for candidate in candidates {
        if spots.len() < MAX_SPOTS
            && spots.iter().all(|it| it.point.distance(candidate.point) > separation)
        {
            spots.push(candidate);
        }
    }
    spots
}
