//! Splits points into groups that lie far apart for their size.
//!
//! A tolerance that follows the box around all points is ruined by one stray vertex. One that
//! follows the box around a point's group is not.

use glam::DVec3;

/// A group ends where this many doublings of the distance from its middle add no point. What lies
/// nearer than that enlarges its box about tenfold at most, which tolerances allow for.
const EMPTY_OCTAVES: usize = 3;

/// A sample of about this many points finds the middle of a group, and the size of most points.
pub const SAMPLE_SIZE: usize = 256;

/// The box around a group of points, and their number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointGroup {
    pub min: DVec3,
    pub max: DVec3,
    pub count: usize,
}

impl PointGroup {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY, count: 0 };

    /// Returns the group that holds at least half of the points.
    pub fn largest(points: impl Iterator<Item = DVec3> + Clone) -> Self {
        let count = points.clone().count();
        let sample: Vec<DVec3> = points.clone().step_by(count / SAMPLE_SIZE + 1).collect();
        let Some(middle) = medoid(&sample) else { return Self::EMPTY };

        // The points are binned by the binary exponent of their distance from the middle.
        let mut octaves = vec![Self::EMPTY; 1 << u8::BITS];
        points.for_each(|point| {
            let distance = (point - middle).abs().max_element() as f32;
            let exponent = (distance.to_bits() >> (f32::MANTISSA_DIGITS - 1)) as u8;
            octaves[usize::from(exponent)].add(point);
        });
        let (mut group, mut last_filled) = (Self::EMPTY, 0);
        for (at, octave) in octaves.into_iter().enumerate().filter(|(_, it)| it.count > 0) {
            // The first bin holds only copies of the middle, which has no size to compare with.
            if 2 * group.count >= count && last_filled > 0 && at - last_filled > EMPTY_OCTAVES {
                break;
            }
            group = group.union(octave);
            last_filled = at;
        }
        group
    }

    /// Returns all the groups, largest first. A point belongs to the first whose box contains it.
    pub fn split(points: impl Iterator<Item = DVec3> + Clone) -> Vec<Self> {
        let first = Self::largest(points.clone());
        let mut groups = vec![first];
        if first.count == points.clone().count() {
            return groups;
        }
        let mut rest: Vec<DVec3> =
            points.filter(|&point| point.is_finite() && !first.contains(point)).collect();
        while !rest.is_empty() {
            let group = Self::largest(rest.iter().copied());
            rest.retain(|&point| !group.contains(point));
            groups.push(group);
        }
        groups
    }

    pub fn add(&mut self, point: DVec3) {
        *self = self.union(Self { min: point, max: point, count: 1 });
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            count: self.count + other.count,
        }
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// The longest side of the box.
    pub fn size(&self) -> f64 {
        (self.max - self.min).max_element().max(0.0)
    }

    /// One or two steps between the values of an `f32`, at the coordinate farthest from zero.
    pub fn precision(&self) -> f64 {
        f64::from(f32::EPSILON) * self.min.abs().max(self.max.abs()).max_element()
    }
}

/// Returns the point that is nearest to the median of each coordinate.
fn medoid(points: &[DVec3]) -> Option<DVec3> {
    let median = |axis: usize| {
        let mut values: Vec<f64> = points.iter().map(|point| point[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let median = DVec3::new(median(0)?, median(1)?, median(2)?);
    let distance = |point: &DVec3| point.distance_squared(median);
    points.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
