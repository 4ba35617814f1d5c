//! Rational B-spline curves and surfaces. Control points are homogeneous.

use glam::{DVec2, DVec3, DVec4, Vec4Swizzles};

use super::entity::{Attribute, Entity};
use crate::import::diagnostic::Cause;

/// CAD kernels stop at this degree.
const MAX_DEGREE: usize = 25;

/// The knots and the degree along one parameter.
pub struct Basis {
    degree: usize,
    knots: Vec<f64>,
}

pub struct SplineCurve {
    pub basis: Basis,
    points: Vec<DVec4>,
}

pub struct SplineSurface {
    pub bases: [Basis; 2],
    /// The control points, row by row.
    points: Vec<DVec4>,
}

impl Basis {
    /// Without a list of knots they are evenly spaced, in the way that the entity's type says.
    fn read(
        entity: Entity,
        count: usize,
        [degree, repeats, knots]: [Attribute; 3],
    ) -> Result<Self, Cause> {
        let degree = degree.number()? as usize;
        if !(1..=MAX_DEGREE).contains(&degree) || count <= degree {
            return Err(entity.fault("has a degree that does not suit it"));
        }
        let length = count + degree + 1;
        let given = knots.numbers()?.into_iter().zip(repeats.numbers()?);
        let mut knots: Vec<f64> = given
            .flat_map(|(knot, repeats)| std::iter::repeat_n(knot, repeats as usize))
            .take(length + 1)
            .collect();
        if knots.is_empty() {
            let is = |kind: &str| {
                entity.is(&format!("{kind}_CURVE")) || entity.is(&format!("{kind}_SURFACE"))
            };
            let knot = |index: usize| match index {
                _ if is("UNIFORM") => index as f64 - degree as f64,
                _ if is("BEZIER") => ((index.clamp(1, count) - 1) / degree) as f64,
                _ => (index.clamp(degree, count) - degree) as f64,
            };
            knots = (0..length).map(knot).collect();
        }
        if knots.len() != length || !knots.is_sorted() || knots[degree] >= knots[count] {
            return Err(entity.fault("has knots that do not suit it"));
        }
        Ok(Self { degree, knots })
    }

    fn count(&self) -> usize {
        self.knots.len() - self.degree - 1
    }

    pub fn range(&self) -> [f64; 2] {
        [self.knots[self.degree], self.knots[self.count()]]
    }

    /// Lists parameters from end to end, about `per_span` between knots and about `most` in all.
    pub fn samples(&self, per_span: usize, most: usize) -> Vec<f64> {
        let spans: Vec<_> =
            self.knots[self.degree..=self.count()].windows(2).filter(|it| it[0] < it[1]).collect();
        let steps = (most / spans.len()).clamp(1, per_span.max(8 / spans.len()));
        let within = |span: &&[f64]| {
            let [from, to] = [span[0], span[1]];
            (0..steps).map(move |step| from + (to - from) * step as f64 / steps as f64)
        };
        spans
            .iter()
            .step_by(spans.len().div_ceil(most))
            .flat_map(within)
            .chain([self.range()[1]])
            .collect()
    }

    /// Returns the index of the first control point that matters at `t`, and the weights from there on.
    ///
    /// This is the recurrence of Cox and de Boor. Beyond its ends a spline carries on as a polynomial.
    fn weights(&self, t: f64) -> (usize, [f64; MAX_DEGREE + 1]) {
        let (knots, [start, end]) = (&self.knots, self.range());
        let span = knots.partition_point(|&knot| knot <= start || knot <= t && knot < end) - 1;
        let mut weights = [0.0; MAX_DEGREE + 1];
        weights[0] = 1.0;
        for degree in 1..=self.degree {
            let mut carried = 0.0;
            for (index, weight) in weights[..degree].iter_mut().enumerate() {
                let [low, high] = [knots[span + index + 1 - degree], knots[span + index + 1]];
                let share = *weight / (high - low);
                *weight = carried + (high - t) * share;
                carried = (t - low) * share;
            }
            weights[degree] = carried;
        }
        (span - self.degree, weights)
    }

    fn blend(&self, points: &[DVec4], weights: &[f64]) -> DVec4 {
        points[..=self.degree].iter().zip(weights).map(|(&point, &weight)| point * weight).sum()
    }
}

impl SplineCurve {
    pub fn read(entity: Entity) -> Result<Self, Cause> {
        let own = |index| entity.declared("B_SPLINE_CURVE", 1, index);
        let with_knots = |index| entity.declared("B_SPLINE_CURVE_WITH_KNOTS", 6, index);
        let points = control_points(own(1), entity.of("RATIONAL_B_SPLINE_CURVE", 0).numbers()?)?;
        Ok(Self {
            basis: Basis::read(entity, points.len(), [own(0), with_knots(0), with_knots(1)])?,
            points,
        })
    }

    pub fn read_polyline(entity: Entity) -> Result<Self, Cause> {
        let points = control_points(entity.at(1), Vec::new())?;
        if points.len() < 2 {
            return Err(entity.fault("lacks points"));
        }
        let knots =
            (0..points.len() + 2).map(|index| index.clamp(1, points.len()) as f64).collect();
        Ok(Self { basis: Basis { degree: 1, knots }, points })
    }

    pub fn at(&self, t: f64) -> DVec3 {
        let (first, weights) = self.basis.weights(t);
        let point = self.basis.blend(&self.points[first..], &weights);
        point.xyz() / point.w
    }
}

impl SplineSurface {
    pub fn read(entity: Entity) -> Result<Self, Cause> {
        let own = |index| entity.declared("B_SPLINE_SURFACE", 1, index);
        let with_knots = |index| entity.declared("B_SPLINE_SURFACE_WITH_KNOTS", 8, index);
        let (mut weights, mut rows) =
            (entity.of("RATIONAL_B_SPLINE_SURFACE", 0).items(), Vec::new());
        for row in own(2).items() {
            rows.push(control_points(
                row,
                weights.next().map(Attribute::numbers).transpose()?.unwrap_or_default(),
            )?);
        }
        let width = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != width) {
            return Err(entity.fault("has rows of different lengths"));
        }
        let basis = |axis, count| {
            Basis::read(entity, count, [own(axis), with_knots(axis), with_knots(axis + 2)])
        };
        Ok(Self { bases: [basis(0, rows.len())?, basis(1, width)?], points: rows.concat() })
    }

    pub fn at(&self, uv: DVec2) -> DVec3 {
        let [across, along] = &self.bases;
        let ((first_row, row_weights), (first, weights)) =
            (across.weights(uv.x), along.weights(uv.y));
        let rows =
            self.points.chunks(along.count()).skip(first_row).zip(&row_weights[..=across.degree]);
        let point: DVec4 =
            rows.map(|(row, &weight)| along.blend(&row[first..], &weights) * weight).sum();
        point.xyz() / point.w
    }
}

fn control_points(list: Attribute, weights: Vec<f64>) -> Result<Vec<DVec4>, Cause> {
    let weights = weights.into_iter().chain(std::iter::repeat(1.0));
    list.items()
        .zip(weights)
        .map(|(point, weight)| Ok(point.point()?.extend(1.0) * weight))
        .collect()
}
