//! Lays the trimming loops of a face out in its surface's UV space, as one polygon with holes.
//!
//! The face lies to the left of each loop. Where loops go round a closed surface and the file
//! has no seam, one is cut between them, and both of its sides get the same points.

use glam::{DVec2, DVec3};

use super::curve::chords;
use super::surface::{Boundary, Pole, Surface};
use crate::import::diagnostic::Cause;

/// The largest step along a pole, as a share of the parameter's range.
const POLE_STEP: f64 = 1.0 / 48.0;

/// A seam is sought among this many of the nearest corners, and passes at most this many holes.
const MAX_TRIES: usize = 200;

#[derive(Clone, Copy)]
pub struct Corner {
    pub uv: DVec2,
    pub point: DVec3,
}

type Ring = Vec<Corner>;

/// A loop, and the multiple of each period by which its end lies from its start.
struct Loop {
    corners: Ring,
    turns: DVec2,
}

/// Returns the outer ring, and then the holes. `size` is that of the solid.
pub fn rings(
    surface: &Surface,
    Boundary { loops, has_seam }: &Boundary,
    size: f64,
) -> Result<Vec<Ring>, Cause> {
    let periods = DVec2::from(surface.periods.map(Option::unwrap_or_default));
    let chart = Chart { surface, periods, size };
    let loops = loops.iter().filter_map(|points| chart.unwrap(points));
    let (mut wrapping, mut contractible): (Vec<Loop>, Vec<Loop>) =
        loops.partition(|it| it.turns != DVec2::ZERO);
    // A lone loop round a torus bounds nothing. It is a fillet's edge that overshoots, and is filled as it lies.
    let overshoots = wrapping.len() == 1 && periods.min_element() > 0.0;
    contractible.extend(wrapping.pop_if(|_| overshoots));
    let mut rings: Vec<Ring> = contractible.into_iter().map(|it| it.corners).collect();
    rings.sort_by(|one, other| area(other).abs().total_cmp(&area(one).abs()));
    let has_outer = rings.first().is_some_and(|largest| {
        *has_seam || overshoots || area(largest) > 0.0 || !chart.is_closed()
    });
    if !wrapping.is_empty() || !has_outer {
        let outer = chart.cut_open(wrapping, &mut rings).ok_or("its edges do not enclose it")?;
        rings.insert(0, outer);
    }
    if let Some((outer, holes)) = rings.split_first_mut().filter(|_| periods != DVec2::ZERO) {
        for hole in holes {
            let nearest = chart.whole_periods(mean(outer) - hole[0].uv);
            let shifts = [0, 1, -1].into_iter().flat_map(|u| {
                [0, 1, -1].map(|v| nearest + DVec2::new(u.into(), v.into()) * periods)
            });
            let inner = hole[0].uv.midpoint(hole[hole.len() / 2].uv);
            let shift = shifts.into_iter().find(|&shift| contains(outer, inner + shift));
            *hole = shifted(hole, shift.unwrap_or(nearest)).collect();
        }
    }
    Ok(rings)
}

/// Returns how many chords the surface needs along a straight line of parameters, and its length.
pub fn chords_along(surface: &Surface, [from, to]: [DVec2; 2], size: f64) -> (f64, f64) {
    const STEPS: usize = 16;
    let points: [DVec3; STEPS + 1] =
        std::array::from_fn(|step| surface.at(from.lerp(to, step as f64 / STEPS as f64)));
    let length = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let turn = |three: &[DVec3]| (three[1] - three[0]).angle_between(three[2] - three[1]).max(0.0);
    let angle = if length > size * 1e-9 { points.windows(3).map(turn).sum::<f64>() } else { 0.0 };
    (chords(length, angle * STEPS as f64 / (STEPS - 1) as f64, size), length)
}

struct Chart<'a> {
    surface: &'a Surface,
    /// It is 0 for a parameter along which the surface is open.
    periods: DVec2,
    size: f64,
}

impl Chart<'_> {
    fn is_closed(&self) -> bool {
        self.periods.min_element() > 0.0
            || self.periods.max_element() > 0.0 && self.surface.poles.len() == 2
    }

    /// Rounds each component to a multiple of its period.
    fn whole_periods(&self, offset: DVec2) -> DVec2 {
        DVec2::select(
            self.periods.cmpgt(DVec2::ZERO),
            (offset / self.periods).round() * self.periods,
            DVec2::ZERO,
        )
    }

    /// Gives the points of a loop parameters that do not jump.
    fn unwrap(&self, points: &[DVec3]) -> Option<Loop> {
        let start = points.iter().position(|&point| self.surface.pole_at(point).is_none())?;
        let (mut corners, mut passed) = (Ring::new(), None);
        for &point in points[start..].iter().chain(&points[..=start]) {
            if let Some(pole) = self.surface.pole_at(point) {
                let mut uv = corners.last()?.uv;
                uv[pole.axis] = pole.value;
                corners.push(Corner { uv, point });
                passed = Some(pole);
                continue;
            }
            let last = corners.last().copied();
            let mut uv = self
                .surface
                .parameters_of(point, last.filter(|_| passed.is_none()).map(|it| it.uv));
            uv += last.map_or(DVec2::ZERO, |last| self.whole_periods(last.uv - uv));
            if let (Some(pole), Some(last)) = (passed.take(), last) {
                uv = self.pass_pole(pole, last, Corner { uv, point }, &mut corners);
            }
            corners.push(Corner { uv, point });
        }
        let gap = self.whole_periods(corners.pop()?.uv - corners[0].uv);
        (corners.len() >= 3).then_some(Loop {
            corners,
            turns: DVec2::select(gap.cmpeq(DVec2::ZERO), gap, gap / self.periods).round(),
        })
    }

    /// Adds corners along a pole, from `arrival` to where the loop leaves, and returns the parameters of `next`.
    fn pass_pole(&self, pole: Pole, arrival: Corner, next: Corner, corners: &mut Ring) -> DVec2 {
        let turns_back = corners
            .iter()
            .rfind(|it| it.point != arrival.point)
            .is_some_and(|it| it.point == next.point);
        let mut next = next.uv;
        let along = 1 - pole.axis;
        let (period, span) = (self.periods[along], next[along] - arrival.uv[along]);
        // The face is on the left, so the loop may have to go the long way round.
        let way = if pole.is_upper == (pole.axis == 1) { -1.0 } else { 1.0 };
        if turns_back || span * way < -period * 1e-3 {
            next[along] += period * way;
        }
        let span = next[along] - arrival.uv[along];
        let [low, high] = self.surface.ranges[along];
        let steps = (span.abs() / if period > 0.0 { period } else { high - low } / POLE_STEP)
            .ceil()
            .max(1.0);
        let spread = (1..=steps as u32)
            .filter(|_| span != 0.0)
            .map(|step| DVec2::AXES[along] * span * f64::from(step) / steps);
        corners.extend(spread.map(|offset| Corner { uv: arrival.uv + offset, ..arrival }));
        next
    }

    /// Joins the loops that go round the surface into one ring. A pole stands in for a missing one.
    ///
    /// Holes in the way of the seam become part of the ring.
    fn cut_open(&self, round: Vec<Loop>, holes: &mut Vec<Ring>) -> Option<Ring> {
        let along = round
            .first()
            .map_or(usize::from(self.periods.x == 0.0), |first| usize::from(first.turns.x == 0.0));
        let across = 1 - along;
        let period = DVec2::AXES[along] * Some(self.periods[along]).filter(|&it| it > 0.0)?;
        // The lower loop runs forwards, and `up` points from it into the face.
        let up = DVec2::AXES[along].perp();
        let (mut lower, mut upper) = (None, None);
        for Loop { corners, turns } in round {
            let side = if turns[along] > 0.0 { &mut lower } else { &mut upper };
            if turns.abs() != DVec2::AXES[along] || side.replace(corners).is_some() {
                return None;
            }
        }
        let base = lower.as_ref().or(upper.as_ref()).map_or(DVec2::ZERO, |ring| ring[0].uv);
        let pole_ring = |way: f64| {
            let pole = self
                .surface
                .poles
                .iter()
                .find(|it| it.axis == across && it.is_upper == (up[across] * way < 0.0))?;
            let start = base + DVec2::AXES[across] * (pole.value - base[across]);
            Some(
                (0..48)
                    .map(|step| Corner {
                        uv: start + period * way * POLE_STEP * f64::from(step),
                        point: pole.point,
                    })
                    .collect(),
            )
        };
        if lower.is_none() && upper.is_none() && self.periods[across] > 0.0 {
            let uv = holes.first().map_or(DVec2::ZERO, |hole| mean(hole)) + self.periods / 2.0;
            let ring: Ring =
                [self.corner(uv)].into_iter().chain(self.between(uv, uv + period)).collect();
            upper = Some(ring.iter().rev().copied().collect());
            lower = Some(ring);
        }
        let (mut lower, mut upper): (Ring, Ring) =
            (lower.or_else(|| pole_ring(1.0))?, upper.or_else(|| pole_ring(-1.0))?);
        if self.periods[across] > 0.0 {
            let floor = mean(&lower).dot(up) + self.periods[across] * 1e-9;
            for ring in holes.iter_mut().chain([&mut upper]) {
                let laps = ((mean(ring).dot(up) - floor) / self.periods[across]).floor();
                *ring = shifted(ring, up * -laps * self.periods[across]).collect();
            }
        }

        for _ in 0..MAX_TRIES {
            let top = (0..lower.len())
                .max_by(|&one, &other| lower[one].uv.dot(up).total_cmp(&lower[other].uv.dot(up)))?;
            let from = lower[top];
            let (hole, index, shift) = self.seam_end(from.uv, &upper, holes, period)?;
            let ring = hole.map_or_else(|| upper.clone(), |hole| holes.swap_remove(hole));
            let seam: Ring = self.between(from.uv, ring[index].uv + shift).collect();
            let back = seam.iter().rev().copied();
            if hole.is_some() {
                let around = shifted(&ring[index..], shift).chain(shifted(&ring[..=index], shift));
                lower.splice(
                    top..top,
                    [from]
                        .into_iter()
                        .chain(seam.iter().copied())
                        .chain(around)
                        .chain(back)
                        .collect::<Ring>(),
                );
                continue;
            }
            let bottom = lower[top..].iter().copied().chain(shifted(&lower[..=top], period));
            let ceiling =
                shifted(&ring[index..], shift + period).chain(shifted(&ring[..=index], shift));
            return Some(bottom.chain(shifted(&seam, period)).chain(ceiling).chain(back).collect());
        }
        None
    }

    /// Finds a corner above `from` that is in plain sight, and as nearly straight up as may be.
    ///
    /// Returns the hole that it belongs to, if any, its index, and the periods to add to it.
    fn seam_end(
        &self,
        from: DVec2,
        upper: &Ring,
        holes: &[Ring],
        period: DVec2,
    ) -> Option<(Option<usize>, usize, DVec2)> {
        let up = period.perp().normalize();
        let towards =
            |uv: DVec2| period * ((from - uv).dot(period) / period.length_squared()).round();
        let rings = || {
            holes.iter().enumerate().map(|(index, ring)| (Some(index), ring)).chain([(None, upper)])
        };
        let mut candidates: Vec<_> = rings()
            .flat_map(|(hole, ring)| {
                ring.iter().enumerate().map(move |(index, it)| (hole, index, it.uv))
            })
            .collect();
        candidates.retain(|(.., uv)| (uv - from).dot(up) > 0.0);
        let slant = |&(.., uv): &(Option<usize>, usize, DVec2)| {
            ((uv + towards(uv) - from).dot(period) / (uv - from).dot(up)).abs()
        };
        candidates.sort_by(|one, other| slant(one).total_cmp(&slant(other)));
        let is_in_sight = |&&(.., uv): &&(Option<usize>, usize, DVec2)| {
            let to = from.lerp(uv + towards(uv), 1.0 - 1e-9);
            !rings().flat_map(|(_, ring)| edges(ring)).any(|[a, b]| {
                let (a, b) = (a + towards(a), b + towards(a) + self.whole_periods(a - b));
                let side =
                    |[from, to]: [DVec2; 2], point: DVec2| (to - from).perp_dot(point - from);
                side([from, to], a) * side([from, to], b) <= 0.0
                    && side([a, b], from) * side([a, b], to) < 0.0
            })
        };
        let &(hole, index, uv) =
            candidates.iter().take(MAX_TRIES).find(is_in_sight).or(candidates.first())?;
        Some((hole, index, towards(uv)))
    }

    fn corner(&self, uv: DVec2) -> Corner {
        Corner { uv, point: self.surface.at(uv) }
    }

    /// Lists the corners that a straight line of parameters needs between its ends.
    fn between(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = Corner> {
        let count = (chords_along(self.surface, [from, to], self.size).0 - 0.01).ceil();
        (1..count as u32).map(move |step| self.corner(from.lerp(to, f64::from(step) / count)))
    }
}

fn shifted(ring: &[Corner], offset: DVec2) -> impl Iterator<Item = Corner> {
    ring.iter().map(move |corner| Corner { uv: corner.uv + offset, ..*corner })
}

fn edges(ring: &[Corner]) -> impl Iterator<Item = [DVec2; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [from.uv, to.uv])
}

fn mean(ring: &[Corner]) -> DVec2 {
    ring.iter().map(|corner| corner.uv).sum::<DVec2>() / ring.len() as f64
}

/// It is positive for a ring that runs anticlockwise.
pub fn area(ring: &[Corner]) -> f64 {
    edges(ring).map(|[from, to]| (from - ring[0].uv).perp_dot(to - ring[0].uv)).sum::<f64>() / 2.0
}

fn contains(ring: &[Corner], point: DVec2) -> bool {
    let crosses = |[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    edges(ring).filter(crosses).count() % 2 == 1
}
