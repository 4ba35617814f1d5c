//! A rig's points as equal masses, and the distances that are kept between them.

use glam::DVec3;

use super::floor::Floor;
use crate::asset::rig::Rig;

/// The friction of a wheel: just enough to stop it at the bottom of a dip.
const ROLLING_FRICTION: f64 = 0.03;
/// A wheel turns while it is within this share of its radius from the ground.
const TREAD: f64 = 0.05;
/// The share of its length by which a link may be out at the end of a step.
const STRAIN: f64 = 0.005;
/// How many corrections of a link one step may spend on that.
const MENDING_WORK: usize = 10_000;

#[derive(Debug)]
pub struct Particle {
    pub position: DVec3,
    /// Where it was before gravity moved it in this step.
    pub previous: DVec3,
    /// In units a step.
    pub velocity: DVec3,
    pub radius: f64,
    pub is_pinned: bool,
    /// Whether its links have no say in where it is.
    pub is_fixed: bool,
    pub wheel: Option<Wheel>,
}

#[derive(Clone, Copy, Debug)]
pub struct Wheel {
    pub roll: f64,
    /// Where it was when `roll` was last brought up to date.
    centre: DVec3,
}

/// A link, or the limits of a joint.
#[derive(Debug)]
struct Distance {
    ends: [usize; 2],
    least: f64,
    most: f64,
}

#[derive(Debug)]
pub struct Body {
    pub particles: Vec<Particle>,
    pub floor: Floor,
    distances: Vec<Distance>,
    friction: f64,
}

impl Body {
    pub fn new(rig: &Rig, ground: Option<f32>) -> Self {
        let particles = rig.points.iter().map(|point| {
            let position = point.position.as_dvec3();
            Particle {
                position,
                previous: position,
                velocity: DVec3::ZERO,
                radius: f64::from(point.size) / 2.0,
                is_pinned: point.is_pinned,
                is_fixed: point.is_pinned,
                wheel: point.is_wheel.then(|| Wheel { roll: 0.0, centre: position }),
            }
        });
        let joints = rig.joints.iter().map(|it| (it.ends, *it.span.start(), *it.span.end()));
        let links = rig.links.iter().map(|link| (link.ends, link.length, link.length));
        let distances = joints.chain(links).map(|(ends, least, most)| Distance {
            ends,
            least: least.into(),
            most: most.into(),
        });
        Self {
            particles: particles.collect(),
            floor: Floor::new(rig, ground),
            distances: distances.collect(),
            friction: rig.friction.into(),
        }
    }

    /// Brings everything nearer to where it is allowed, with no friction.
    pub fn relax(&mut self, sweeps: u32) {
        for _ in 0..sweeps {
            self.keep_distances();
            for particle in self.particles.iter_mut().filter(|it| !it.is_fixed) {
                particle.position += self.floor.push(particle.position, particle.radius);
            }
        }
    }

    /// Relaxes until every link is near its length, or a step's allowance of work is spent.
    pub fn mend(&mut self) {
        for _ in 0..MENDING_WORK / self.distances.len().max(1) {
            let holds = |&Distance { ends: [a, b], least, most }: &Distance| {
                let distance = self.particles[a].position.distance(self.particles[b].position);
                (least * (1.0 - STRAIN)..=most * (1.0 + STRAIN)).contains(&distance)
            };
            if self.distances.iter().all(holds) {
                return;
            }
            self.relax(1);
        }
    }

    /// Each pair shares the error: a += (b - a) (1 - length / |b - a|) / 2, and b the opposite.
    pub fn keep_distances(&mut self) {
        for &Distance { ends: [a, b], least, most } in &self.distances {
            let [share_a, share_b] = [a, b].map(|end| f64::from(!self.particles[end].is_fixed));
            let offset = self.particles[b].position - self.particles[a].position;
            let distance = offset.length();
            let direction = if distance > 0.0 { offset / distance } else { DVec3::X };
            let excess = distance - distance.max(least).min(most);
            let error = direction * (excess / (share_a + share_b).max(1.0));
            self.particles[a].position += error * share_a;
            self.particles[b].position -= error * share_b;
        }
    }

    /// Coulomb's law: the ground undoes a slide by at most `friction` times its push.
    pub fn stand(&mut self) {
        for particle in self.particles.iter_mut().filter(|it| !it.is_fixed) {
            let push = self.floor.push(particle.position, particle.radius);
            let Some(normal) = push.try_normalize() else { continue };
            let friction = if particle.wheel.is_some() { ROLLING_FRICTION } else { self.friction };
            let slide = (particle.position - particle.previous).reject_from_normalized(normal);
            particle.position += push - slide.clamp_length_max(friction * push.length());
        }
    }

    pub fn turn_wheels(&mut self) {
        for Particle { position, radius, wheel, .. } in &mut self.particles {
            let Some(Wheel { roll, centre }) = wheel else { continue };
            let normal = self.floor.push(*position, *radius * (1.0 + TREAD)).normalize_or_zero();
            *roll += normal.cross(*position - *centre).z / *radius;
            *centre = *position;
        }
    }
}
