//! What the camera frames and the ground grid lies under.
//!
//! It holds still while an animation plays, and it is usually all that is shown at time zero. Two
//! things would make that useless: a far outlier, and a first frame unlike the rest of its animation.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::{Pose, Stage, ViewState, outline};
use crate::geometry::Bounds;

/// An animation is judged by this many moments.
const MOMENTS: usize = 12;
/// A model of up to this many vertices is framed by all of them at each moment, which takes 3 MB.
/// A larger one is framed by the boxes around as many, which fit less closely.
const MAX_EXACT_VERTICES: usize = 20_000;
/// The frame grows to at most this many times a typical moment's size, to take in others.
const MAX_GROWTH: f32 = 3.0;
/// Motion that stays within this share of the first frame's size fits in the frame's own margin.
const SLACK: f32 = 0.1;

#[derive(Debug)]
pub struct Subject {
    pub pose: Arc<Pose>,
    /// The tight box around [`Self::points`].
    pub bounds: Bounds,
    /// The pose's vertices outside this box are outliers.
    bulk: Option<Bounds>,
    /// The points that an animation reaches at other moments.
    motion: Vec<Vec3>,
    /// A large model is framed by these points, which are found when they are first needed.
    outline: OnceLock<Vec<Vec3>>,
}

impl Subject {
    /// Takes all of a pose.
    pub(super) fn whole(pose: Arc<Pose>) -> Self {
        Self {
            bounds: pose.bounds(),
            pose,
            bulk: None,
            motion: Vec::new(),
            outline: OnceLock::new(),
        }
    }

    /// Takes what a pose has within `bulk`. If only outliers are shown, it takes those.
    pub(super) fn within(pose: Arc<Pose>, bulk: Bounds) -> Self {
        let bounds = Bounds::of(pose.vertices_to_frame().filter(|&vertex| bulk.contains(vertex)));
        if bounds.is_empty() {
            return Self::whole(pose);
        }
        Self { pose, bounds, bulk: Some(bulk), motion: Vec::new(), outline: OnceLock::new() }
    }

    /// Takes a typical moment of a model's animation, and as much of the rest as fits with it.
    pub(super) fn of_animation(stage: &Stage, state: &ViewState) -> Self {
        let first = Pose::at_rest(stage, state);
        // The last moment lies just before the animation starts again.
        let step = f64::from(stage.main().period()) * 0.999 / (MOMENTS - 1) as f64;
        let mut moving = first.clone();
        moving.thin_deformed(MAX_EXACT_VERTICES);
        let boxes: [Bounds; MOMENTS] = std::array::from_fn(|moment| {
            moving.animate(stage, state, moment as f64 * step);
            moving.loose_bounds()
        });
        if span(&boxes) <= span(&boxes[..1]) * (1.0 + SLACK) {
            return Self::whole(Arc::new(first));
        }
        let typical = most_typical(&boxes);
        let is_small = first.vertices().nth(MAX_EXACT_VERTICES).is_none();
        let mut motion = Vec::new();
        for (moment, other) in boxes.into_iter().enumerate() {
            if other.is_empty()
                || span(&[boxes[typical], other]) > MAX_GROWTH * span(&[boxes[typical]])
            {
                continue;
            }
            if is_small {
                moving.animate(stage, state, moment as f64 * step);
                motion.extend(moving.vertices());
            } else {
                motion.extend(other.corners());
            }
        }
        let mut pose = first;
        pose.animate(stage, state, typical as f64 * step);
        let bounds = Bounds::union([pose.bounds(), Bounds::of(motion.iter().copied())]);
        Self { pose: Arc::new(pose), bounds, bulk: None, motion, outline: OnceLock::new() }
    }

    /// Gives the points that have to be in the picture.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let is_inlier = move |&vertex: &Vec3| self.bulk.is_none_or(|bulk| bulk.contains(vertex));
        let inliers = || self.pose.vertices_to_frame().filter(is_inlier);
        let count: usize = self.pose.objects.iter().map(|it| it.content.positions().len()).sum();
        let is_large = count > 2 * outline::MAX_POINTS;
        let thinned =
            is_large.then(|| self.outline.get_or_init(|| outline::thinned(inliers(), self.bounds)));
        let all = (!is_large).then(inliers).into_iter().flatten();
        all.chain(thinned.into_iter().flatten().chain(&self.motion).copied())
    }

    /// Whether a later pose would be in a picture that frames this subject.
    pub fn still_holds(&self, pose: &Pose) -> bool {
        span(&[self.bounds, pose.bounds()]) <= span(&[self.bounds]) * (1.0 + SLACK)
    }

    /// Returns a box around the meshes and clouds of a later pose, without the outliers.
    pub fn loose_bounds_of(&self, pose: &Pose) -> Bounds {
        if self.bulk.is_some() { self.bounds } else { pose.loose_bounds() }
    }
}

/// Returns the diagonal of the box around `boxes`.
fn span(boxes: &[Bounds]) -> f32 {
    Bounds::union(boxes.iter().copied()).size().length()
}

/// Returns the earliest of the boxes that are like the most others in size and place.
fn most_typical(boxes: &[Bounds]) -> usize {
    let likeness = |&index: &usize| {
        let one = boxes[index];
        let is_alike =
            |&&other: &&Bounds| span(&[one, other]) < MAX_GROWTH * span(&[one]).min(span(&[other]));
        boxes.iter().filter(is_alike).count()
    };
    (0..boxes.len()).rev().max_by_key(likeness).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cubes of these sides, each starting at its x.
    fn typical(cubes: &[(f32, f32)]) -> usize {
        let cube = |&(x, side): &(f32, f32)| Bounds { min: Vec3::X * x, max: Vec3::X * x + side };
        most_typical(&cubes.iter().map(cube).collect::<Vec<_>>())
    }

    #[test]
    fn a_moment_of_no_size_or_far_from_the_rest_is_not_typical() {
        assert_eq!(typical(&[(0.0, 0.0), (0.0, 0.0), (0.0, 0.0), (0.0, 1.0)]), 3);
        assert_eq!(typical(&[(900.0, 1.0), (400.0, 1.0), (0.0, 1.0), (0.5, 1.0)]), 2);
        assert_eq!(typical(&[(0.0, 500.0), (0.0, 1.0), (0.0, 1.0)]), 1);
        assert_eq!(typical(&[(0.0, 1.0), (100.0, 1.0), (200.0, 1.0)]), 0);
    }
}
