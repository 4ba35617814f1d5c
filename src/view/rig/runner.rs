//! One rig through time: what holds it, its steps, and when it comes to rest.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::fabrik::{Adjacency, SpanningTree};
use super::pbd::ParticleSystem;

use crate::asset::rig::{PointPose, Reach, Rig};
use crate::view::PointId;

pub const STEPS_A_SECOND: u32 = 240;
const STEP: f64 = 1.0 / STEPS_A_SECOND as f64;
/// Passes over the links in each step.
const SWEEPS: u32 = 12;
/// Passes that mend a rig whose points do not start where its links want them.
const FIRST_SWEEPS: u32 = 500;
/// The share of its speed that a rig loses in a second. It grows by this much each second that
/// the rig is left alone, so that a swing is lively at first and yet soon over.
const DRAG: f64 = 1.0;
const MAX_DRAG: f64 = 4.0;
/// Steps for which a hand pulls towards a place. Then it stays where it got to, so that all can
/// rest.
const TUG: u32 = STEPS_A_SECOND;
/// Steps between looks at whether anything still moves.
const WATCH: u32 = STEPS_A_SECOND / 4;
/// A rig whose links cannot all be satisfied may tremble for ever, so it is stopped after this.
const PATIENCE: u32 = 30 * STEPS_A_SECOND;

/// The point that is being dragged, and where it is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub point: PointId,
    pub target: Vec3,
}

/// A point that leads.
#[derive(Debug)]
struct Grip {
    tree: SpanningTree,
    /// The point, while it leads.
    point: Option<usize>,
}

#[derive(Debug)]
pub struct Runner {
    body: ParticleSystem,
    neighbours: Adjacency,
    from_pins: SpanningTree,
    /// The held point, then the tip that reaches.
    grips: [Grip; 2],
    hold: Option<Hold>,
    reach: Option<Reach>,
    /// In units a step squared.
    gravity: f64,
    /// How far a leader goes in a step. A jump would turn a frame or a joint inside out.
    stride: f64,
    /// A rig on wheels would fall over sideways, so it is led only along X and Y.
    is_flat: bool,
    /// Less movement than this between two looks is rest.
    stillness: f64,
    last_seen: Vec<DVec3>,
    has_started: bool,
    /// Steps since the hold changed; none at rest.
    age: Option<u32>,
}

impl Runner {
    pub fn new(rig: &Rig, ground: Option<f32>) -> Self {
        let count = rig.points.len();
        let shortest = rig.links.iter().map(|link| link.length).reduce(f32::min).unwrap_or(1.0);
        let gravity = f64::from(rig.gravity) * STEP * STEP;
        let free_fall = gravity * f64::from(WATCH * WATCH) / 2.0;
        let is_braced = !rig.joints.is_empty() || rig.links.len() >= count;
        let mut runner = Self {
            body: ParticleSystem::new(rig, ground),
            neighbours: Adjacency::of(rig),
            from_pins: SpanningTree::new(count),
            grips: [(); 2].map(|()| Grip { tree: SpanningTree::new(count), point: None }),
            hold: None,
            reach: rig.reach,
            gravity,
            stride: if is_braced { f64::from(shortest) / 8.0 } else { f64::INFINITY },
            is_flat: rig.points.iter().any(|point| point.is_wheel),
            stillness: if gravity > 0.0 { free_fall / 50.0 } else { f64::from(shortest) * 1e-4 },
            last_seen: vec![DVec3::NAN; count],
            has_started: false,
            age: Some(0),
        };
        runner.take_hold_of(None);
        runner
    }

    pub fn is_at_rest(&self) -> bool {
        self.age.is_none()
    }

    pub fn hold(&mut self, hold: Option<Hold>) {
        let hold = hold.filter(|hold| hold.point.point < self.body.particles.len());
        if hold == self.hold {
            return;
        }
        let point = hold.map(|hold| hold.point.point);
        if point != self.grips[0].point {
            self.take_hold_of(point);
        }
        (self.hold, self.age) = (hold, Some(0));
    }

    fn take_hold_of(&mut self, held: Option<usize>) {
        let Self { body, neighbours, grips: [hand, tip], .. } = self;
        let is_pin = |point: usize| body.particles[point].is_pinned && Some(point) != held;
        self.from_pins.rebuild(is_pin, neighbours, body);
        hand.point = held;
        hand.tree.rebuild(|point| Some(point) == held, neighbours, body);
        // An arm gives way to a hand that holds it, but goes on reaching while its base is moved.
        let is_free = |&tip: &usize| {
            held.is_none_or(|held| body.particles[held].is_pinned || !hand.tree.contains(tip))
        };
        tip.point = self.reach.map(|reach| reach.tip).filter(is_free);
        tip.tree.rebuild(|point| Some(point) == tip.point, neighbours, body);
        for (point, particle) in body.particles.iter_mut().enumerate() {
            particle.is_fixed = particle.is_pinned || Some(point) == held;
        }
    }

    pub fn run(&mut self, steps: u64) {
        for _ in 0..steps {
            let Some(age) = self.age else { return };
            self.step(age);
            let rests = age == PATIENCE || (age % WATCH == 0 && self.is_still() && age > 0);
            self.age = (!rests).then_some(age + 1);
            if rests {
                self.body.particles.iter_mut().for_each(|it| it.velocity = DVec3::ZERO);
            }
        }
    }

    fn step(&mut self, age: u32) {
        if !std::mem::replace(&mut self.has_started, true) {
            self.body.relax(FIRST_SWEEPS);
        }
        if let Some(hold) = self.hold.filter(|_| age < TUG) {
            self.lead(0, hold.target.as_dvec3(), age);
        }
        if let Some(reach) = self.reach {
            self.lead(1, self.body.particles[reach.target].position, age);
        }
        if self.gravity > 0.0 {
            self.fall((DRAG * (1.0 + f64::from(age) * STEP)).min(MAX_DRAG));
        }
        self.fix_leaders(false);
        self.body.solve_to_tolerance();
        self.fix_leaders(true);
        self.body.turn_wheels();
    }

    fn fix_leaders(&mut self, is_fixed: bool) {
        for point in self.grips.iter().filter_map(|grip| grip.point) {
            self.body.particles[point].is_fixed = is_fixed;
        }
    }

    fn lead(&mut self, grip: usize, mut target: DVec3, age: u32) {
        let Grip { ref tree, point: Some(point) } = self.grips[grip] else { return };
        let body = &mut self.body;
        let (start, radius) = (body.particles[point].position, body.particles[point].radius);
        if self.is_flat {
            target.z = start.z;
        }
        let way = tree
            .clamp_to_reach(target + body.ground.penetration(target, radius), &body.particles)
            - start;
        if way.length() <= self.stillness * 1e-3 {
            return;
        }
        let goal = start + way.clamp_length_max(self.stride.max(way.length() / 32.0));
        let goal = goal + body.ground.penetration(goal, radius);

        if age == 0 && self.from_pins.contains(point) {
            tree.perturb(&mut body.particles);
        }
        body.particles[point].is_fixed = false;
        tree.solve(point, goal, &self.from_pins, &mut body.particles);
        // First the rest gives way; then the leader does, by whatever they could not.
        for is_fixed in [true, false] {
            body.particles[point].is_fixed = is_fixed;
            body.relax(2 * SWEEPS);
        }
        body.particles[point].is_fixed = true;
    }

    /// Position-based dynamics: move freely, mend what that broke, and take the whole move as
    /// speed.
    fn fall(&mut self, drag: f64) {
        for particle in &mut self.body.particles {
            particle.previous = particle.position;
            if !particle.is_fixed {
                particle.position += particle.velocity + DVec3::NEG_Y * self.gravity;
            }
        }
        for _ in 0..SWEEPS {
            self.from_pins.tether(&mut self.body.particles);
            self.grips[0].tree.tether(&mut self.body.particles);
            self.body.project_distances();
            self.body.project_contacts();
        }
        // No fall is faster than this, so anything beyond it is only a link being mended.
        let top_speed = self.gravity / (DRAG * STEP);
        for particle in &mut self.body.particles {
            let moved = (particle.position - particle.previous).clamp_length_max(top_speed);
            particle.velocity = moved * (1.0 - drag * STEP);
        }
    }

    /// Whether every point is where it was when this was last asked.
    fn is_still(&mut self) -> bool {
        let mut is_still = true;
        for (particle, seen) in self.body.particles.iter().zip(&mut self.last_seen) {
            is_still &= particle.position.distance(*seen) <= self.stillness;
            *seen = particle.position;
        }
        is_still
    }

    /// Writes where the points are. Returns whether that changed anything.
    pub fn write_pose(&self, pose: &mut [PointPose]) -> bool {
        let mut has_moved = false;
        for (particle, point) in self.body.particles.iter().zip(pose) {
            has_moved |= point.position != particle.position.as_vec3();
            point.position = particle.position.as_vec3();
            point.roll = particle.wheel.map_or(0.0, |wheel| (wheel.roll % TAU) as f32);
        }
        has_moved
    }
}
