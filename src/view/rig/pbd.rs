//! Position-based dynamics (Müller et al., 2007): equal masses, held by distance constraints.
//!
//! Constraints are projected one after another, in Gauss-Seidel fashion. Correcting positions
//! directly stays stable with rigid links, where stiff springs would need tiny time steps.

use glam::DVec3;

use super::ground::GroundCollider;
use crate::asset::rig::Rig;

/// A wheel's coefficient of friction. Chosen by eye: with less, it rocks on in a dip; with more, it
/// stops on slopes.
const ROLLING_FRICTION: f64 = 0.03;
/// A wheel turns while it is within this fraction of its radius from the ground. The margin keeps
/// it turning over small bounces.
const CONTACT_MARGIN: f64 = 0.05;
/// The relative error allowed in a link's length after a step: half of the 1% that links keep to.
const LENGTH_TOLERANCE: f64 = 0.005;
/// The most constraint projections that one step spends on reaching that tolerance. It is set by
/// hand, to bound the time spent on a rig that cannot be satisfied.
const MAX_PROJECTIONS: usize = 10_000;

#[derive(Debug)]
pub struct Particle {
    pub position: DVec3,
    /// The position before this step's integration.
    pub previous: DVec3,
    /// The velocity, in units per step.
    pub velocity: DVec3,
    pub radius: f64,
    pub is_pinned: bool,
    /// Whether constraints cannot move the particle, as if its mass were infinite.
    pub is_fixed: bool,
    pub wheel: Option<Wheel>,
}

#[derive(Clone, Copy, Debug)]
pub struct Wheel {
    /// The angle that the wheel has turned through, in radians.
    pub roll: f64,
    /// The wheel's position when `roll` was last updated.
    centre: DVec3,
}

/// Keeps two particles within a range of distances: one length for a link, a range for a joint.
#[derive(Debug)]
struct DistanceConstraint {
    ends: [usize; 2],
    min: f64,
    max: f64,
}

#[derive(Debug)]
pub struct ParticleSystem {
    pub particles: Vec<Particle>,
    pub ground: GroundCollider,
    constraints: Vec<DistanceConstraint>,
    friction: f64,
}

impl ParticleSystem {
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
                wheel: if point.is_wheel {
                    Some(Wheel { roll: 0.0, centre: position })
                } else {
                    None
                },
            }
        });
        let joints = rig.joints.iter().map(|it| (it.ends, *it.span.start(), *it.span.end()));
        let links = rig.links.iter().map(|link| (link.ends, link.length, link.length));
        let constraints = joints.chain(links).map(|(ends, min, max)| DistanceConstraint {
            ends,
            min: min.into(),
            max: max.into(),
        });
        Self {
            particles: particles.collect(),
            ground: GroundCollider::new(rig, ground),
            constraints: constraints.collect(),
            friction: rig.friction.into(),
        }
    }

    /// Runs iterations of the distance and ground constraints, without friction.
    pub fn relax(&mut self, iterations: u32) {
        for _ in 0..iterations {
            self.project_distances();
            for particle in self.particles.iter_mut().filter(|it| !it.is_fixed) {
                particle.position += self.ground.penetration(particle.position, particle.radius);
            }
        }
    }

    /// Iterates until every constraint is within tolerance, or the step's work limit is reached.
    pub fn solve_to_tolerance(&mut self) {
        for _ in 0..MAX_PROJECTIONS / self.constraints.len().max(1) {
            let is_satisfied =
                |&DistanceConstraint { ends: [a, b], min, max }: &DistanceConstraint| {
                    let distance = self.particles[a].position.distance(self.particles[b].position);
                    (min * (1.0 - LENGTH_TOLERANCE)..=max * (1.0 + LENGTH_TOLERANCE))
                        .contains(&distance)
                };
            if self.constraints.iter().all(is_satisfied) {
                return;
            }
            self.relax(1);
        }
    }

    /// Projects each distance constraint once. Two free particles share the correction:
    ///
    /// ```text
    /// a += (b - a) * (1 - length / |b - a|) / 2, and b moves the opposite way
    /// ```
    pub fn project_distances(&mut self) {
        for &DistanceConstraint { ends: [a, b], min, max } in &self.constraints {
            let [inverse_mass_a, inverse_mass_b] =
                [a, b].map(|end| f64::from(!self.particles[end].is_fixed));
            let offset = self.particles[b].position - self.particles[a].position;
            let distance = offset.length();
            let direction = if distance > 0.0 { offset / distance } else { DVec3::X };
            let excess = distance - distance.max(min).min(max);
            let error = direction * (excess / (inverse_mass_a + inverse_mass_b).max(1.0));
            self.particles[a].position += error * inverse_mass_a;
            self.particles[b].position -= error * inverse_mass_b;
        }
    }

    /// Resolves contacts with the ground. By Coulomb's law, friction undoes sliding by at most its
    /// coefficient times the normal correction.
    pub fn project_contacts(&mut self) {
        for particle in self.particles.iter_mut().filter(|it| !it.is_fixed) {
            let correction = self.ground.penetration(particle.position, particle.radius);
            let Some(normal) = correction.try_normalize() else { continue };
            let friction = if particle.wheel.is_some() { ROLLING_FRICTION } else { self.friction };
            let slide = (particle.position - particle.previous).reject_from_normalized(normal);
            particle.position +=
                correction - slide.clamp_length_max(friction * correction.length());
        }
    }

    /// Turns each wheel that touches the ground by the distance rolled over its radius.
    pub fn turn_wheels(&mut self) {
        for Particle { position, radius, wheel, .. } in &mut self.particles {
            let Some(Wheel { roll, centre }) = wheel else { continue };
            let normal = self
                .ground
                .penetration(*position, *radius * (1.0 + CONTACT_MARGIN))
                .normalize_or_zero();
            *roll += normal.cross(*position - *centre).z / *radius;
            *centre = *position;
        }
    }
}
