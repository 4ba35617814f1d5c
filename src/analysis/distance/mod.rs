//! The mean and the greatest distance from one shape to another.
//!
//! A cloud is measured at each point. A surface is integrated by stratified sampling: each triangle
//! is a stratum, and those that could matter most are halved. The greatest distance is then found by
//! branch and bound over the same strata.

mod target;
#[cfg(test)]
mod tests;

use std::collections::BinaryHeap;

use glam::{Vec2Swizzles, Vec3};
use rayon::prelude::*;

pub use self::target::{DistanceTarget, InsideTest, Probe};
use super::spots::{Spot, peaks};
use crate::geometry::jitter_of;
use crate::job::{Cancellation, Cancelled};

/// One task measures this many neighbouring points or triangles.
const CHUNK: usize = 4096;
/// The search for the greatest distance ends once nothing can exceed it by this factor.
const MAX_SLACK: f32 = 1.003;
/// Sampling ends once a generous estimate of the mean's standard error is this share of it.
const MEAN_ERROR: f64 = 0.004;
/// Each of the two refinements halves at most this many strata. Only surfaces that nearly coincide
/// use them all.
const MAX_SPLITS: usize = 150_000;
/// A difference of less than this share of the greatest is not worth a visit.
const MIN_SPOT: f32 = 0.1;

/// The distances in one direction.
#[derive(Clone, Debug)]
pub struct Distances {
    /// It is weighted by area where there are triangles.
    pub mean: f64,
    pub max: f32,
    /// The places that lie farthest off, the farthest first.
    pub spots: Vec<Spot>,
}

/// The distances in both directions between a file and its reference.
#[derive(Clone, Debug)]
pub struct Deviation {
    pub forward: Distances,
    pub back: Distances,
}

impl Deviation {
    pub fn between(
        file: &DistanceTarget,
        reference: &DistanceTarget,
        cancellation: &Cancellation,
    ) -> Result<Self, Cancelled> {
        let (forward, back) = rayon::join(
            || measure(file, reference, cancellation),
            || measure(reference, file, cancellation),
        );
        Ok(Self { forward: forward?, back: back? })
    }

    pub fn hausdorff(&self) -> f32 {
        self.forward.max.max(self.back.max)
    }

    /// Lists the largest differences in either direction.
    pub fn spots(&self, diagonal: f32) -> Vec<Spot> {
        let all = self.forward.spots.iter().chain(&self.back.spots).copied();
        peaks(all.filter(|spot| spot.value > self.hausdorff() * MIN_SPOT), diagonal, |spot| {
            spot.value
        })
    }
}

/// A triangle, or a piece of one, and the distance at a random point of it.
#[derive(Clone, Copy)]
struct Stratum {
    corners: [Vec3; 3],
    sample: Spot,
    /// Whether the sample was searched for, and is not an estimate.
    is_exact: bool,
    /// No point of it lies farther off than this.
    bound: f32,
    nearest: [u32; 2],
}

impl Stratum {
    fn measure(corners @ [a, b, c]: [Vec3; 3], probe: &mut Probe) -> Self {
        let shares = jitter(corners);
        let point = a + shares.x * (b - a) + shares.y * (c - a);
        let is_exact = !probe.covers(point);
        let sample = Spot { point, value: probe.estimate(point) };
        Self {
            corners,
            sample,
            is_exact,
            bound: probe.bound(&corners),
            nearest: probe.nearest.map(|it| it as u32),
        }
    }

    fn area(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).as_dvec3().cross((c - a).as_dvec3()).length() / 2.0
    }

    fn integral(&self) -> f64 {
        self.area() * f64::from(self.sample.value)
    }

    /// Bounds the error of the integral. A distance changes no faster than the point moves.
    fn error(&self) -> f64 {
        let [a, b, c] = self.corners;
        self.area() * f64::from(self.bound.min(a.distance(b).max(b.distance(c)).max(c.distance(a))))
    }

    /// Bisects the longest edge.
    fn halves(&self, to: &DistanceTarget) -> [Self; 2] {
        let [a, b, c] = self.corners;
        let length = |[from, to, _]: &[Vec3; 3]| from.distance_squared(*to);
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let [a, b, c] = turns
            .max_by(|one, other| length(one).total_cmp(&length(other)))
            .unwrap_or(self.corners);
        [[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(|corners| {
            let mut probe = to.probe();
            probe.nearest = self.nearest.map(|it| it as usize);
            Self::measure(corners, &mut probe)
        })
    }
}

/// Returns barycentric coordinates that are spread evenly, and are the same in every run.
fn jitter(corners: [Vec3; 3]) -> glam::Vec2 {
    let bits = corners.map(|corner| corner.to_array().map(f32::to_bits));
    let shares = jitter_of(bits).yx();
    if shares.element_sum() > 1.0 { 1.0 - shares } else { shares }
}

/// Measures each item with a probe that has just measured its neighbour.
pub fn probe_each<T: Sync, U: Send>(
    items: &[T],
    to: &DistanceTarget,
    cancellation: &Cancellation,
    measure: impl Fn(&T, &mut Probe) -> U + Sync,
) -> Result<Vec<U>, Cancelled> {
    let results = items
        .par_iter()
        .with_min_len(CHUNK)
        .map_init(|| to.probe(), |probe, item| cancellation.check().map(|()| measure(item, probe)));
    results.collect()
}

fn measure(
    from: &DistanceTarget,
    to: &DistanceTarget,
    cancellation: &Cancellation,
) -> Result<Distances, Cancelled> {
    let exact =
        |&[point]: &[Vec3; 1], probe: &mut Probe| Spot { point, value: probe.distance(point) };
    let mut samples = probe_each(&from.points.primitives, to, cancellation, exact)?;
    let mut mean =
        samples.iter().map(|it| f64::from(it.value)).sum::<f64>() / samples.len().max(1) as f64;

    let mut strata = probe_each(&from.triangles.primitives, to, cancellation, |&it, probe| {
        Stratum::measure(it, probe)
    })?;
    let area: f64 = strata.iter().map(Stratum::area).sum();
    if area > 0.0 {
        mean = integrate(&mut strata, to, cancellation)? / area;
    }

    // The greatest distance mostly lies at a vertex, where no sample falls.
    let exact_samples = |strata: &[Stratum]| {
        strata.iter().filter(|it| it.is_exact).map(|it| it.sample).collect::<Vec<_>>()
    };
    samples.extend(exact_samples(&strata));
    let enough = greatest(&samples) * MAX_SLACK;
    let at_vertex = |&point: &Vec3, probe: &mut Probe| {
        probe.distance_above(point, enough).map(|value| Spot { point, value })
    };
    samples.extend(probe_each(&from.vertices, to, cancellation, at_vertex)?.into_iter().flatten());

    let mut max = greatest(&samples);
    let mut queue = Queue::new(&mut strata, |it| it.bound);
    while queue.highest().is_some_and(|bound| bound > to.noise().max(max * MAX_SLACK)) {
        cancellation.check()?;
        queue.split_batch(to, |_, halves| {
            samples.extend(halves.map(|it| it.sample));
            max = max.max(halves[0].sample.value).max(halves[1].sample.value);
        });
    }
    let large = samples.into_iter().filter(|it| it.value > max * MIN_SPOT);
    Ok(Distances { mean, max, spots: peaks(large, from.bounds.size().length(), |it| it.value) })
}

fn greatest(samples: &[Spot]) -> f32 {
    samples.iter().map(|it| it.value).fold(0.0, f32::max)
}

/// Returns the integral of the distance over the surface.
fn integrate(
    strata: &mut Vec<Stratum>,
    to: &DistanceTarget,
    cancellation: &Cancellation,
) -> Result<f64, Cancelled> {
    let mut integral: f64 = strata.iter().map(Stratum::integral).sum();
    let mut variance: f64 = strata.iter().map(|it| it.error().powi(2)).sum();
    let mut queue = Queue::new(strata, |it| it.error().cbrt() as f32);
    while variance > (integral * MEAN_ERROR).powi(2) && queue.highest().is_some_and(|it| it > 0.0) {
        cancellation.check()?;
        queue.split_batch(to, |whole, [one, other]| {
            integral += one.integral() + other.integral() - whole.integral();
            variance += one.error().powi(2) + other.error().powi(2) - whole.error().powi(2);
        });
    }
    Ok(strata.iter().map(Stratum::integral).sum())
}

/// The strata, in the order in which they are to be halved.
struct Queue<'a> {
    strata: &'a mut Vec<Stratum>,
    priority: fn(&Stratum) -> f32,
    /// The bits of a float that is not negative sort as the float does.
    heap: BinaryHeap<(u32, u32)>,
    splits: usize,
}

impl<'a> Queue<'a> {
    fn new(strata: &'a mut Vec<Stratum>, priority: fn(&Stratum) -> f32) -> Self {
        let heap = strata.iter().map(|it| priority(it).to_bits()).zip(0..).collect();
        Self { strata, priority, heap, splits: 0 }
    }

    /// Returns the highest priority, unless the splits have been used up.
    fn highest(&self) -> Option<f32> {
        self.heap.peek().filter(|_| self.splits < MAX_SPLITS).map(|&(bits, _)| f32::from_bits(bits))
    }

    /// Halves the first few strata in parallel. Batches grow, so that an easy search ends early.
    fn split_batch(&mut self, to: &DistanceTarget, mut visit: impl FnMut(&Stratum, &[Stratum; 2])) {
        let size = (self.splits / 16 + 1).min(1024);
        let batch: Vec<u32> =
            std::iter::from_fn(|| self.heap.pop()).take(size).map(|it| it.1).collect();
        let split =
            batch.par_iter().with_min_len(64).map(|&it| self.strata[it as usize].halves(to));
        for (&index, halves) in batch.iter().zip(split.collect::<Vec<_>>()) {
            visit(&self.strata[index as usize], &halves);
            let indices = [index, self.strata.len() as u32];
            self.heap.extend(halves.iter().map(|it| (self.priority)(it).to_bits()).zip(indices));
            self.strata[index as usize] = halves[0];
            self.strata.push(halves[1]);
        }
        self.splits += batch.len();
    }
}
