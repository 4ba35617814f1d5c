//! The curves that edges lie on, and the points that stand for an edge.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec2, DVec3};

use super::entity::Entity;
use super::spline::SplineCurve;
use crate::import::diagnostic::Cause;

/// The angular deflection: a circle gets 48 chords, which lose 0.3% of its area.
pub const MAX_TURN: f64 = TAU / 48.0;

/// The linear deflection: a chord lies at most this share of the solid's size from its arc.
const MAX_SAG: f64 = 5e-4;

/// Trimmed curves and the like refer to other curves at most this many times over.
pub const MAX_NESTING: usize = 8;

pub enum Curve {
    Line { origin: DVec3, step: DVec3 },
    Ellipse { frame: DAffine3, radii: DVec2 },
    Hyperbola { frame: DAffine3, radii: DVec2 },
    Parabola { frame: DAffine3, focus: f64 },
    Spline(SplineCurve),
}

/// Returns how many chords an arc needs that turns by `angle`, in a solid of this `size`.
pub fn chords(length: f64, angle: f64, size: f64) -> f64 {
    (angle / MAX_TURN).max((length * angle / (8.0 * MAX_SAG * size.max(length))).sqrt())
}

impl Curve {
    /// Returns the curve, and whether the entity runs the same way as it.
    pub fn read(mut entity: Entity) -> Result<(Self, bool), Cause> {
        let mut agrees = true;
        for _ in 0..MAX_NESTING {
            let frame = || entity.at(1).placement();
            let radii = |second| {
                Ok::<_, Cause>(DVec2::new(entity.at(2).number()?, entity.at(second).number()?))
            };
            let curve = match entity.keyword() {
                "LINE" => {
                    let vector = entity.at(2).entity()?;
                    let direction =
                        vector.at(1).direction().ok_or_else(|| entity.fault("has no direction"))?;
                    Self::Line { origin: entity.at(1).point()?, step: direction }
                }
                "CIRCLE" => Self::Ellipse { frame: frame()?, radii: radii(2)? },
                "ELLIPSE" => Self::Ellipse { frame: frame()?, radii: radii(3)? },
                "HYPERBOLA" => Self::Hyperbola { frame: frame()?, radii: radii(3)? },
                "PARABOLA" => Self::Parabola { frame: frame()?, focus: entity.at(2).number()? },
                "POLYLINE" => Self::Spline(SplineCurve::read_polyline(entity)?),
                "B_SPLINE_CURVE_WITH_KNOTS"
                | "QUASI_UNIFORM_CURVE"
                | "UNIFORM_CURVE"
                | "BEZIER_CURVE" => Self::Spline(SplineCurve::read(entity)?),
                _ if entity.is("B_SPLINE_CURVE") => Self::Spline(SplineCurve::read(entity)?),
                keyword
                    if entity.is("SURFACE_CURVE")
                        || matches!(
                            keyword,
                            "TRIMMED_CURVE"
                                | "SEAM_CURVE"
                                | "INTERSECTION_CURVE"
                                | "BOUNDED_SURFACE_CURVE"
                        ) =>
                {
                    agrees ^= keyword == "TRIMMED_CURVE" && !entity.at(4).flag();
                    entity = entity.declared("SURFACE_CURVE", 1, 0).entity()?;
                    continue;
                }
                _ => return Err(entity.fault("is a kind of curve that is not read")),
            };
            return Ok((curve, agrees));
        }
        Err(entity.fault("refers to itself"))
    }

    pub fn at(&self, t: f64) -> DVec3 {
        let placed = |frame: &DAffine3, point: DVec2| frame.transform_point3(point.extend(0.0));
        match self {
            Self::Line { origin, step } => origin + step * t,
            Self::Ellipse { frame, radii } => placed(frame, DVec2::from_angle(t) * radii),
            Self::Hyperbola { frame, radii } => {
                placed(frame, DVec2::new(t.cosh(), t.sinh()) * radii)
            }
            Self::Parabola { frame, focus } => placed(frame, DVec2::new(t * t, 2.0 * t) * focus),
            Self::Spline(spline) => spline.at(t),
        }
    }

    /// Lists parameters that cover it. An endless curve is covered as far as `points` reach.
    pub fn samples(&self, most: usize, points: &[DVec3]) -> Vec<f64> {
        let even = |from: f64, to: f64| {
            (0..=24).map(|step| from + (to - from) * f64::from(step) / 24.0).collect()
        };
        match self {
            Self::Spline(spline) => spline.basis.samples(4, most),
            Self::Ellipse { .. } => even(0.0, TAU),
            _ => {
                let origin = self.at(0.0);
                let reach = points.iter().map(|point| point.distance(origin)).fold(0.0, f64::max);
                let end = (-20..60)
                    .map(|power| 1.5_f64.powi(power))
                    .find(|&t| self.at(t).distance(origin) > reach)
                    .unwrap_or(1.0);
                even(-end, end)
            }
        }
    }

    /// Lists the points of an edge that lie between its ends, which it joins in the curve's direction.
    pub fn points_between(&self, ends: [DVec3; 2], is_loop: bool, size: f64) -> Vec<DVec3> {
        if let Self::Line { .. } = self {
            return Vec::new();
        }
        let samples = self.samples(20_000, &ends);
        let points: Vec<DVec3> = samples.iter().map(|&t| self.at(t)).collect();
        let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let (start, period) = (samples[0], samples[samples.len() - 1] - samples[0]);
        let is_closed = is_loop || points[0].distance(points[points.len() - 1]) <= length * 1e-5;
        let [from, mut to] = ends.map(|end| self.nearest(end, &samples, &points));
        if is_closed {
            to = from + if is_loop { period } else { (to - from).rem_euclid(period) };
        }
        let at = |t: f64| self.at(if t > start + period { t - period } else { t });
        if let Self::Ellipse { radii, .. } = self
            && radii.x == radii.y
        {
            // Equal chords keep a hole round, and let its diameter be measured.
            let count = (chords(radii.x * (to - from), to - from, size) - 1e-6).ceil().max(2.0);
            return (1..count as u32)
                .map(|step| at(from + (to - from) * f64::from(step) / count))
                .collect();
        }
        let repeated = samples.iter().copied().chain(samples[1..].iter().map(|t| t + period));
        let inner = repeated
            .filter(|&t| t > from.min(to) + period * 1e-6 && t < from.max(to) - period * 1e-6);
        let breaks: Vec<f64> =
            [from.min(to)].into_iter().chain(inner).chain([from.max(to)]).collect();
        let mut fine = vec![at(breaks[0])];
        for pair in breaks.windows(2) {
            bisect(&at, [pair[0], pair[1]], 6, &mut fine);
        }
        if to < from {
            fine.reverse();
        }
        thin(&fine, size)
    }

    /// Returns the parameter of the point that is nearest to `target`.
    fn nearest(&self, target: DVec3, samples: &[f64], points: &[DVec3]) -> f64 {
        if let Self::Ellipse { frame, radii } = self {
            return (frame.inverse().transform_point3(target).truncate() / radii)
                .to_angle()
                .rem_euclid(TAU);
        }
        let gap = |index: &usize| {
            let (from, along) = (points[*index], points[index + 1] - points[*index]);
            let share = ((target - from).dot(along)
                / along.length_squared().max(f64::MIN_POSITIVE))
            .clamp(0.0, 1.0);
            target.distance(from + along * share)
        };
        // Most edges use the whole of their spline.
        if let Some(end) =
            [0, samples.len() - 1].into_iter().find(|&end| points[end].distance(target) < 1e-7)
        {
            return samples[end];
        }
        let index = (0..samples.len() - 1)
            .min_by(|one, other| gap(one).total_cmp(&gap(other)))
            .unwrap_or(0);
        let (mut low, mut high) =
            (samples[index.saturating_sub(1)], samples[(index + 2).min(samples.len() - 1)]);
        for _ in 0..40 {
            let [left, right] = [0.45, 0.55].map(|share| low + (high - low) * share);
            (low, high) = if self.at(left).distance(target) < self.at(right).distance(target) {
                (low, right)
            } else {
                (left, high)
            };
        }
        low.midpoint(high)
    }
}

/// Adds points after the one at `from`, until the curve turns little at each.
fn bisect(at: &impl Fn(f64) -> DVec3, [from, to]: [f64; 2], depth: u8, points: &mut Vec<DVec3>) {
    let (start, middle, end) = (points[points.len() - 1], at(from.midpoint(to)), at(to));
    if depth > 0 && (middle - start).angle_between(end - middle) > MAX_TURN / 3.0 {
        bisect(at, [from, from.midpoint(to)], depth - 1, points);
        bisect(at, [from.midpoint(to), to], depth - 1, points);
    } else {
        points.extend([middle, end]);
    }
}

/// Keeps as many of the inner points as the curve needs, and one at least.
fn thin(points: &[DVec3], size: f64) -> Vec<DVec3> {
    let whole: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let (mut kept, mut length, mut angle, mut covered) = (Vec::new(), 0.0, 0.0, 0.0);
    for three in points.windows(3) {
        let [before, after] = [three[1] - three[0], three[2] - three[1]];
        length += before.length();
        covered += before.length();
        angle += before.angle_between(after).max(0.0);
        // A kink at the very end would make a chord too short to tell from a point.
        if chords(length, angle, size) > 0.8
            && length.min(whole - covered) > (whole * 0.01).min(size * 1e-4)
        {
            kept.push(three[1]);
            (length, angle) = (0.0, 0.0);
        }
    }
    if kept.is_empty() { vec![points[points.len() / 2]] } else { kept }
}
