//! The surfaces that faces lie on: from parameters to points, and back.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DMat2, DQuat, DVec2, DVec3};

use super::curve::{Curve, MAX_NESTING};
use super::entity::Entity;
use super::spline::SplineSurface;
use crate::import::diagnostic::Cause;

/// Points of a surface within this share of its size are the same.
const COINCIDENCE: f64 = 1e-4;

/// The search for a point's parameters starts from a grid of at most about this many a side.
const MAX_SEEDS: usize = 64;

/// What a face tells of the part of its surface that it covers.
pub struct Boundary {
    /// The face lies to the left of each.
    pub loops: Vec<Vec<DVec3>>,
    /// Whether the file has cut the surface open along an edge that a loop follows twice.
    pub has_seam: bool,
}

pub struct Surface {
    kind: SurfaceKind,
    /// How far it is offset along the normal.
    offset: f64,
    /// The least and the greatest value of each parameter.
    pub ranges: [[f64; 2]; 2],
    /// The period of each parameter along which it closes.
    pub periods: [Option<f64>; 2],
    pub poles: Vec<Pole>,
    seeds: Vec<(DVec2, DVec3)>,
    size: f64,
}

enum SurfaceKind {
    Plane(DAffine3),
    /// A cylinder has no slope.
    Cone {
        frame: DAffine3,
        radius: f64,
        slope: f64,
    },
    /// A sphere has no major radius, and the inner sheet of a spindle torus has a negative one.
    Torus {
        frame: DAffine3,
        major: f64,
        minor: f64,
    },
    Extrusion {
        curve: Curve,
        direction: DVec3,
    },
    Revolution {
        curve: Curve,
        frame: DAffine3,
    },
    Spline(SplineSurface),
}

/// A side of the parameters' range that is one point in space.
#[derive(Clone, Copy)]
pub struct Pole {
    /// The parameter that is constant along it, and its value.
    pub axis: usize,
    pub value: f64,
    pub is_upper: bool,
    pub point: DVec3,
}

impl Surface {
    /// `radians` is the file's unit of angle.
    pub fn read(mut entity: Entity, boundary: &Boundary, radians: f64) -> Result<Self, Cause> {
        let (points, mut offset) = (&boundary.loops.concat(), 0.0);
        for _ in 0..MAX_NESTING {
            match entity.keyword() {
                "OFFSET_SURFACE" => offset += entity.at(2).number()?,
                "RECTANGULAR_TRIMMED_SURFACE" | "CURVE_BOUNDED_SURFACE" => {}
                _ => {
                    let mut kind = SurfaceKind::read(entity, points, radians)?;
                    if let SurfaceKind::Torus { frame, major: 0.0, .. } = &mut kind
                        && !boundary.has_seam
                    {
                        *frame = clear_of(points, *frame);
                    }
                    return Ok(Self::new(kind, offset, points));
                }
            }
            entity = entity.at(1).entity()?;
        }
        Err(entity.fault("refers to itself"))
    }

    /// Returns the plane of a polygon, about whose normal it runs anticlockwise.
    pub fn of_polygon(corners: &[DVec3]) -> Self {
        let origin = corners.first().copied().unwrap_or_default();
        let normal: DVec3 =
            corners.windows(2).map(|pair| (pair[0] - origin).cross(pair[1] - origin)).sum();
        let turn = DQuat::from_rotation_arc(DVec3::Z, normal.normalize_or(DVec3::Z));
        Self::new(
            SurfaceKind::Plane(DAffine3::from_rotation_translation(turn, origin)),
            0.0,
            corners,
        )
    }

    fn new(kind: SurfaceKind, offset: f64, boundary: &[DVec3]) -> Self {
        const ENDLESS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
        let spread = boundary.iter().map(|point| point.distance(boundary[0])).fold(0.0, f64::max);
        let mut surface = Self {
            kind,
            offset,
            ranges: [ENDLESS; 2],
            periods: [None; 2],
            poles: Vec::new(),
            seeds: Vec::new(),
            size: spread,
        };
        let turn = || (0..=24).map(|step| f64::from(step) * TAU / 24.0).collect();
        let samples: [Vec<f64>; 2] = match &surface.kind {
            SurfaceKind::Plane(_) => return surface,
            &SurfaceKind::Cone { radius, slope, .. } => {
                surface.periods[0] = Some(TAU);
                if slope != 0.0 {
                    surface.add_pole(1, -radius / slope, slope < 0.0);
                }
                return surface;
            }
            &SurfaceKind::Torus { major, minor, .. } => {
                (surface.periods[0], surface.size) = (Some(TAU), minor);
                if major > minor * (1.0 + 1e-6) {
                    surface.periods[1] = Some(TAU);
                } else {
                    let end = if major == 0.0 {
                        FRAC_PI_2
                    } else {
                        (-major / minor).clamp(-1.0, 1.0).acos()
                    };
                    surface.add_pole(1, -end, false);
                    surface.add_pole(1, end, true);
                }
                return surface;
            }
            SurfaceKind::Extrusion { curve, .. } => {
                [curve.samples(MAX_SEEDS * 16, boundary), vec![0.0]]
            }
            SurfaceKind::Revolution { curve, .. } => {
                [turn(), curve.samples(MAX_SEEDS * 2, boundary)]
            }
            SurfaceKind::Spline(spline) => {
                spline.bases.each_ref().map(|basis| basis.samples(3, MAX_SEEDS))
            }
        };
        surface.survey(&samples);
        surface
    }

    /// Finds where a surface closes or collapses, from a grid of its points.
    fn survey(&mut self, samples: &[Vec<f64>; 2]) {
        let grid =
            samples[0].iter().flat_map(|&u| samples[1].iter().map(move |&v| DVec2::new(u, v)));
        self.seeds = grid.map(|uv| (uv, self.kind.at(uv))).collect();
        self.size =
            self.seeds.iter().map(|(_, point)| point.distance(self.seeds[0].1)).fold(0.0, f64::max);
        for axis in (0..2).filter(|&axis| samples[axis].len() > 1) {
            let range = [samples[axis][0], samples[axis][samples[axis].len() - 1]];
            self.ranges[axis] = range;
            let side = |value: f64| {
                self.seeds
                    .iter()
                    .filter(|(uv, _)| uv[axis] == value)
                    .map(|it| it.1)
                    .collect::<Vec<_>>()
            };
            let ([first, last], middle) =
                (range.map(side), side(samples[axis][samples[axis].len() / 2]));
            let gap = |one: &[DVec3], other: &[DVec3]| {
                one.iter().zip(other).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
            };
            let is_closed = gap(&first, &last) < gap(&first, &middle) * COINCIDENCE * 10.0;
            self.periods[axis] = is_closed.then_some(range[1] - range[0]);
            let spread =
                |side: &[DVec3]| side.iter().map(|it| it.distance(side[0])).fold(0.0, f64::max);
            for (index, side) in [first, last].iter().enumerate().filter(|_| !is_closed) {
                if spread(side) < spread(&middle) * COINCIDENCE * 10.0 {
                    self.add_pole(axis, range[index], index == 1);
                }
            }
        }
    }

    fn add_pole(&mut self, axis: usize, value: f64, is_upper: bool) {
        let mut uv = self.seeds.first().map_or(DVec2::ZERO, |seed| seed.0);
        uv[axis] = value;
        self.ranges[axis][usize::from(is_upper)] = value;
        self.poles.push(Pole { axis, value, is_upper, point: self.at(uv) });
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.kind, SurfaceKind::Plane(_))
    }

    pub fn pole_at(&self, point: DVec3) -> Option<Pole> {
        self.poles
            .iter()
            .copied()
            .find(|pole| pole.point.distance(point) <= self.size * COINCIDENCE)
    }

    pub fn at(&self, uv: DVec2) -> DVec3 {
        let point = self.kind.at(self.within_range(uv));
        if self.offset == 0.0 { point } else { point + self.normal(uv) * self.offset }
    }

    pub fn normal(&self, uv: DVec2) -> DVec3 {
        let mut uv = self.within_range(uv);
        // At a pole there is no tangent across, so it is taken from a little way off.
        for pole in &self.poles {
            let step = self.step(pole.axis) * 1e3;
            uv[pole.axis] = if pole.is_upper {
                uv[pole.axis].min(pole.value - step)
            } else {
                uv[pole.axis].max(pole.value + step)
            };
        }
        let [along_u, along_v] = self.tangents(uv, self.kind.at(uv));
        along_u.cross(along_v).normalize_or_zero()
    }

    /// Returns the parameters of the nearest point. `guess` is tried first.
    pub fn parameters_of(&self, point: DVec3, guess: Option<DVec2>) -> DVec2 {
        let local = |frame: &DAffine3| frame.matrix3.transpose() * (point - frame.translation);
        match &self.kind {
            SurfaceKind::Plane(frame) => return local(frame).truncate(),
            SurfaceKind::Cone { frame, radius, slope } => {
                let local = local(frame);
                let height = (local.z + slope * (local.truncate().length() - radius))
                    / (1.0 + slope * slope);
                return DVec2::new(local.truncate().to_angle(), height);
            }
            SurfaceKind::Torus { frame, major, .. } => {
                let local = local(frame);
                return DVec2::new(
                    local.truncate().to_angle(),
                    local.z.atan2(local.truncate().length() - major),
                );
            }
            _ => {}
        }
        let is_good = |(_, error): &(DVec2, f64)| *error <= self.size * COINCIDENCE;
        let mut best = guess.map(|guess| self.descend(point, guess));
        if !best.as_ref().is_some_and(is_good) {
            let ignored = if let SurfaceKind::Extrusion { direction, .. } = self.kind {
                direction
            } else {
                DVec3::ZERO
            };
            let mut seeds: Vec<_> = self
                .seeds
                .iter()
                .map(|&(uv, seed)| {
                    (uv, point.distance_squared(seed) - (point - seed).dot(ignored).powi(2))
                })
                .collect();
            let count = seeds.len().min(8);
            seeds.select_nth_unstable_by(count - 1, |one, other| one.1.total_cmp(&other.1));
            seeds[..count].sort_by(|one, other| one.1.total_cmp(&other.1));
            for &(seed, _) in &seeds[..count] {
                let found = self.descend(point, seed);
                best = best.filter(|best| best.1 <= found.1 * 1.01).or(Some(found));
                if is_good(&found) {
                    break;
                }
            }
        }
        best.map_or(DVec2::ZERO, |(uv, _)| uv)
    }

    /// Takes Gauss-Newton steps towards `target`. Returns where they end, and how far off that is.
    fn descend(&self, target: DVec3, start: DVec2) -> (DVec2, f64) {
        let mut uv = self.within_range(start);
        let mut point = self.kind.at(uv);
        for _ in 0..24 {
            let ([a, b], miss) = (self.tangents(uv, point), target - point);
            // The damping keeps the system solvable at a pole.
            let diagonal = DVec2::new(a.dot(a), b.dot(b)) * (1.0 + 1e-9) + 1e-30;
            let normal_matrix =
                DMat2::from_cols_array(&[diagonal.x, a.dot(b), a.dot(b), diagonal.y]);
            let step = normal_matrix.inverse() * DVec2::new(a.dot(miss), b.dot(miss));
            let tries =
                [1.0, 0.4, 0.1, 0.01].into_iter().map(|share| self.within_range(uv + step * share));
            let Some(better) = tries
                .map(|uv| (uv, self.kind.at(uv)))
                .find(|it| it.1.distance(target) < miss.length())
            else {
                break;
            };
            let has_settled = better.1.distance(point) < self.size * 1e-7;
            (uv, point) = better;
            if has_settled {
                break;
            }
        }
        (uv, (point.distance(target) - self.offset.abs()).abs())
    }

    fn tangents(&self, uv: DVec2, point: DVec3) -> [DVec3; 2] {
        [0, 1].map(|axis| {
            (self.kind.at(uv + DVec2::AXES[axis] * self.step(axis)) - point) / self.step(axis)
        })
    }

    /// Returns a change of a parameter that is small enough for a difference quotient.
    fn step(&self, axis: usize) -> f64 {
        let [low, high] = self.ranges[axis];
        1e-6 * if (high - low).is_finite() {
            high - low
        } else {
            self.periods[axis].unwrap_or(self.size)
        }
    }

    fn within_range(&self, uv: DVec2) -> DVec2 {
        DVec2::from([0, 1].map(|axis| match (self.ranges[axis], self.periods[axis]) {
            ([low, _], Some(period)) if low.is_finite() => {
                low + (uv[axis] - low).rem_euclid(period)
            }
            ([low, high], _) => uv[axis].max(low).min(high),
        }))
    }
}

impl SurfaceKind {
    fn read(entity: Entity, boundary: &[DVec3], radians: f64) -> Result<Self, Cause> {
        let (frame, number) = (|| entity.at(1).placement(), |index| entity.at(index).number());
        let curve = || Curve::read(entity.at(1).entity()?).map(|(curve, _)| curve);
        Ok(match entity.keyword() {
            "PLANE" => Self::Plane(frame()?),
            "CYLINDRICAL_SURFACE" => Self::Cone { frame: frame()?, radius: number(2)?, slope: 0.0 },
            "CONICAL_SURFACE" => Self::Cone {
                frame: frame()?,
                radius: number(2)?,
                slope: (number(3)? * radians).tan(),
            },
            "SPHERICAL_SURFACE" => Self::Torus { frame: frame()?, major: 0.0, minor: number(2)? },
            "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
                let (frame, major, minor) = (frame()?, number(2)?.abs(), number(3)?);
                // Programs differ in how they name the inner sheet, so the face's edges decide.
                let miss = |major: f64| {
                    let locals =
                        boundary.iter().map(|&point| frame.inverse().transform_point3(point));
                    locals
                        .map(|it| ((it.truncate().length() - major).hypot(it.z) - minor).abs())
                        .sum::<f64>()
                };
                let is_inner = major < minor && miss(-major) < miss(major) / 2.0;
                Self::Torus { frame, major: if is_inner { -major } else { major }, minor }
            }
            "SURFACE_OF_LINEAR_EXTRUSION" => {
                let direction = entity
                    .at(2)
                    .entity()?
                    .at(1)
                    .direction()
                    .ok_or_else(|| entity.fault("has no direction"))?;
                Self::Extrusion { curve: curve()?, direction }
            }
            "SURFACE_OF_REVOLUTION" => {
                Self::Revolution { curve: curve()?, frame: entity.at(2).placement()? }
            }
            "B_SPLINE_SURFACE_WITH_KNOTS"
            | "QUASI_UNIFORM_SURFACE"
            | "UNIFORM_SURFACE"
            | "BEZIER_SURFACE" => Self::Spline(SplineSurface::read(entity)?),
            _ if entity.is("B_SPLINE_SURFACE") => Self::Spline(SplineSurface::read(entity)?),
            _ => return Err(entity.fault("is a kind of surface that is not read")),
        })
    }

    fn at(&self, uv: DVec2) -> DVec3 {
        let round = |frame: &DAffine3, radius: f64, height| {
            frame.transform_point3((DVec2::from_angle(uv.x) * radius).extend(height))
        };
        match self {
            Self::Plane(frame) => frame.transform_point3(uv.extend(0.0)),
            Self::Cone { frame, radius, slope } => round(frame, radius + slope * uv.y, uv.y),
            Self::Torus { frame, major, minor } => {
                round(frame, major + minor * uv.y.cos(), minor * uv.y.sin())
            }
            Self::Extrusion { curve, direction } => curve.at(uv.x) + direction * uv.y,
            Self::Revolution { curve, frame } => {
                frame.translation
                    + DQuat::from_axis_angle(frame.z_axis, uv.x)
                        * (curve.at(uv.y) - frame.translation)
            }
            Self::Spline(spline) => spline.at(uv),
        }
    }
}

/// Turns a sphere's frame so that its poles lie far from the edges of a face.
fn clear_of(boundary: &[DVec3], frame: DAffine3) -> DAffine3 {
    const CANDIDATES: u32 = 40;
    let directions: Vec<DVec3> =
        boundary.iter().map(|&it| (it - frame.translation).normalize_or_zero()).collect();
    let nearness =
        |axis: &DVec3| directions.iter().map(|it| it.dot(*axis).abs()).fold(0.0, f64::max);
    // The candidates form a Fibonacci spiral over half of the sphere.
    let candidate = |index: u32| {
        let height = 1.0 - f64::from(index) / f64::from(CANDIDATES);
        let around = DVec2::from_angle(f64::from(index) * PI * (3.0 - 5_f64.sqrt()));
        frame.transform_vector3((around * (1.0 - height * height).sqrt()).extend(height))
    };
    let axis = (0..CANDIDATES)
        .map(candidate)
        .min_by(|one, other| nearness(one).total_cmp(&nearness(other)));
    DAffine3::from_rotation_translation(
        DQuat::from_rotation_arc(DVec3::Z, axis.unwrap_or(DVec3::Z).normalize()),
        frame.translation,
    )
}
