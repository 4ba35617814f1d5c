//! Keyframe animation, with the three kinds of interpolation that glTF defines.

use std::ops::{Add, Mul};

use glam::{Affine3A, Quat, Vec3, Vec4};

/// How a value gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    /// A cubic Hermite spline. Each key has three values: the in-tangent, the value and the
    /// out-tangent.
    Cubic,
}

/// What a [`Track`] can hold.
pub trait Interpolate: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    fn interpolate(self, other: Self, share: f32) -> Self {
        self * (1.0 - share) + other * share
    }
}

impl Interpolate for f32 {}
impl Interpolate for Vec3 {}
impl Interpolate for Quat {
    fn interpolate(self, other: Self, share: f32) -> Self {
        normalized(self).slerp(normalized(other), share)
    }
}

/// One value over time. It holds still before its first key and after its last.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T> {
    times: Vec<f32>,
    values: Vec<T>,
    interpolation: Interpolation,
}

impl<T: Interpolate> Track<T> {
    /// Returns `None` unless there are keys, in order of time, and the right number of values.
    pub fn new(times: Vec<f32>, values: Vec<T>, interpolation: Interpolation) -> Option<Self> {
        let per_key = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let is_valid =
            !times.is_empty() && times.is_sorted() && values.len() == times.len() * per_key;
        is_valid.then_some(Self { times, values, interpolation })
    }

    pub fn constant(value: T) -> Self {
        Self { times: vec![0.0], values: vec![value], interpolation: Interpolation::Step }
    }

    pub fn at(&self, time: f32) -> T {
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(key);
        }
        let span = self.times[next] - self.times[key];
        let share = (time - self.times[key]) / span;
        match self.interpolation {
            Interpolation::Step => self.value(key),
            Interpolation::Linear => self.value(key).interpolate(self.value(next), share),
            Interpolation::Cubic => {
                let (left, eased) = (1.0 - share, share * share * (3.0 - 2.0 * share));
                self.value(key) * (1.0 - eased)
                    + self.value(next) * eased
                    + self.values[3 * key + 2] * (span * share * left * left)
                    + self.values[3 * next] * (-span * share * share * left)
            }
        }
    }

    fn value(&self, key: usize) -> T {
        self.values[if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }]
    }
}

/// The seconds after which an animation starts again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period(pub f32);

impl Period {
    /// Returns how far into the current loop `time` is.
    pub fn phase(self, time: f64) -> f32 {
        if self.is_positive() { time.rem_euclid(self.0.into()) as f32 } else { 0.0 }
    }

    /// Whether the period is longer than zero.
    pub fn is_positive(self) -> bool {
        self.0 > 0.0
    }
}

/// A node's looping motion.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes {
    pub period: Period,
    pub translation: Track<Vec3>,
    pub rotation: Track<Quat>,
    pub scale: Track<Vec3>,
}

impl Keyframes {
    pub fn at(&self, time: f64) -> Affine3A {
        let phase = self.period.phase(time);
        Affine3A::from_scale_rotation_translation(
            self.scale.at(phase),
            normalized(self.rotation.at(phase)),
            self.translation.at(phase),
        )
    }
}

fn normalized(rotation: Quat) -> Quat {
    Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W))
}
