//! Turns G2 and G3 into straight moves.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

/// A chord lies at most this many millimetres from its arc.
const MAX_SAG: f64 = 0.01;

/// One turn has at most this many chords, and one move at most this many turns.
const MAX_CHORDS: f64 = 360.0;
const MAX_TURNS: f64 = 100.0;

pub struct ArcMove {
    pub from: DVec3,
    pub to: DVec3,
    pub centre: Centre,
    /// The axis about which it turns.
    pub axis: usize,
    pub is_clockwise: bool,
    pub turns: f64,
}

pub enum Centre {
    At(DVec3),
    /// A negative radius stands for the longer of the two arcs.
    Radius(f64),
}

impl ArcMove {
    /// Lists the ends of its chords.
    pub fn points(self) -> impl Iterator<Item = DVec3> {
        let [first, second] = [1, 2].map(|by| (self.axis + by) % 3);
        let flat = move |point: DVec3| DVec2::new(point[first], point[second]);
        let (from, to, way) =
            (flat(self.from), flat(self.to), if self.is_clockwise { -1.0 } else { 1.0 });
        let centre = match self.centre {
            Centre::At(centre) => flat(centre),
            Centre::Radius(radius) => {
                let height = (radius * radius - from.distance_squared(to) / 4.0).max(0.0).sqrt();
                from.midpoint(to)
                    + (to - from).perp().normalize_or_zero() * height * way * radius.signum()
            }
        };
        let (start, end) = (from - centre, to - centre);
        let sweep = ((end.to_angle() - start.to_angle()) * way).rem_euclid(TAU);
        let sweep = if from.distance(to) < 1e-6 { TAU } else { sweep }
            + (self.turns.clamp(1.0, MAX_TURNS).round() - 1.0) * TAU;
        let step = (8.0 * MAX_SAG / start.length()).sqrt().clamp(TAU / MAX_CHORDS, TAU / 12.0);
        let count = if start == DVec2::ZERO { 1 } else { (sweep / step).ceil() as u32 };
        let between = (1..count).map(move |index| {
            let share = f64::from(index) / f64::from(count);
            let mut point = self.from.lerp(self.to, share);
            [point[first], point[second]] =
                (centre + DVec2::from_angle(sweep * share * way).rotate(start)).to_array();
            point
        });
        between.chain([self.to])
    }
}
