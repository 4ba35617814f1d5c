//! Steps one rig through time: inverse kinematics for what is dragged, position-based dynamics for
//! the rest, and sleep once nothing moves.
//!
//! The step is fixed, so that a rig moves the same at any frame rate. The constants are set by
//! hand.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

use super::fabrik::{Adjacency, SpanningTree};
use super::pbd::ParticleSystem;
use crate::asset::rig::{IkGoal, PointPose, Rig};
use crate::view::PointId;

pub const STEPS_A_SECOND: u32 = 240;
const STEP: f64 = 1.0 / STEPS_A_SECOND as f64;
/// The constraint solver makes this many iterations in each step.
const ITERATIONS: u32 = 12;
/// These iterations run once, in case a rig's points do not start where its links want them.
const INITIAL_ITERATIONS: u32 = 500;
/// The share of its speed that a rig loses in a second. It grows by this much each second that the
/// rig is left alone, so that a swing is lively at first and yet soon over.
const DAMPING: f64 = 1.0;
const MAX_DAMPING: f64 = 4.0;
/// A dragged point pulls towards its target for this many steps. Then it stays where it got to, so
/// that the rig can sleep.
const PULL_STEPS: u32 = STEPS_A_SECOND;
/// Whether anything still moves is checked once in this many steps.
const SLEEP_CHECK_STEPS: u32 = STEPS_A_SECOND / 4;
/// A rig whose links cannot all be satisfied may jitter for ever, so it is put to sleep after this
/// many steps.
const MAX_AWAKE_STEPS: u32 = 30 * STEPS_A_SECOND;

/// The point that is being dragged, and where it is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DragTarget {
    pub point: PointId,
    pub target: Vec3,
}

/// An end effector of inverse kinematics, with the tree of links that it pulls.
#[derive(Debug)]
struct Effector {
    tree: SpanningTree,
    /// The effector's point, or `None` while it is inactive.
    point: Option<usize>,
}

#[derive(Debug)]
pub struct Stepper {
    body: ParticleSystem,
    neighbours: Adjacency,
    from_pins: SpanningTree,
    /// The first effector is the dragged point, and the second the tip that reaches for a target.
    effectors: [Effector; 2],
    drag: Option<DragTarget>,
    reach: Option<IkGoal>,
    /// The downward acceleration, in units a step squared.
    gravity: f64,
    /// How far an effector may move in a step. A jump would turn a frame or a joint inside out.
    max_move: f64,
    /// A rig on wheels would fall over sideways, so it is dragged only along X and Y.
    is_planar: bool,
    /// The rig sleeps if no point moves further than this between two checks.
    sleep_threshold: f64,
    checked_positions: Vec<DVec3>,
    has_started: bool,
    /// The steps since the drag target changed, or `None` while the rig sleeps.
    age: Option<u32>,
}

impl Stepper {
    pub fn new(rig: &Rig, ground: Option<f32>) -> Self {
        let count = rig.points.len();
        let shortest = rig.links.iter().map(|link| link.length).reduce(f32::min).unwrap_or(1.0);
        let gravity = f64::from(rig.gravity) * STEP * STEP;
        let free_fall = gravity * f64::from(SLEEP_CHECK_STEPS * SLEEP_CHECK_STEPS) / 2.0;
        let is_braced = !rig.joints.is_empty() || rig.links.len() >= count;
        let mut stepper = Self {
            body: ParticleSystem::new(rig, ground),
            neighbours: Adjacency::of(rig),
            from_pins: SpanningTree::new(count),
            effectors: [(); 2].map(|()| Effector { tree: SpanningTree::new(count), point: None }),
            drag: None,
            reach: rig.reach,
            gravity,
            max_move: if is_braced { f64::from(shortest) / 8.0 } else { f64::INFINITY },
            is_planar: rig.points.iter().any(|point| point.is_wheel),
            sleep_threshold: if gravity > 0.0 {
                free_fall / 50.0
            } else {
                f64::from(shortest) * 1e-4
            },
            checked_positions: vec![DVec3::NAN; count],
            has_started: false,
            age: Some(0),
        };
        stepper.set_dragged_point(None);
        stepper
    }

    pub fn is_at_rest(&self) -> bool {
        self.age.is_none()
    }

    pub fn set_drag(&mut self, drag: Option<DragTarget>) {
        let drag = drag.filter(|drag| drag.point.point < self.body.particles.len());
        if drag == self.drag {
            return;
        }
        let point = drag.map(|drag| drag.point.point);
        if point != self.effectors[0].point {
            self.set_dragged_point(point);
        }
        self.drag = drag;
        self.age = Some(0);
    }

    fn set_dragged_point(&mut self, held: Option<usize>) {
        let Self { body, neighbours, effectors: [dragged, tip], .. } = self;
        let is_pin = |point: usize| body.particles[point].is_pinned && Some(point) != held;
        self.from_pins.rebuild(is_pin, neighbours, body);
        dragged.point = held;
        dragged.tree.rebuild(|point| Some(point) == held, neighbours, body);
        // An arm stops reaching while it is dragged, but goes on while its base is moved.
        let is_free = |&tip: &usize| {
            held.is_none_or(|held| body.particles[held].is_pinned || !dragged.tree.contains(tip))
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
            let sleeps = age == MAX_AWAKE_STEPS
                || (age % SLEEP_CHECK_STEPS == 0 && self.is_still() && age > 0);
            if sleeps {
                self.age = None;
                for particle in &mut self.body.particles {
                    particle.velocity = DVec3::ZERO;
                }
            } else {
                self.age = Some(age + 1);
            }
        }
    }

    fn step(&mut self, age: u32) {
        if !self.has_started {
            self.has_started = true;
            self.body.relax(INITIAL_ITERATIONS);
        }
        if let Some(drag) = self.drag
            && age < PULL_STEPS
        {
            self.solve_ik(0, drag.target.as_dvec3(), age);
        }
        if let Some(reach) = self.reach {
            self.solve_ik(1, self.body.particles[reach.target].position, age);
        }
        if self.gravity > 0.0 {
            self.integrate((DAMPING * (1.0 + f64::from(age) * STEP)).min(MAX_DAMPING));
        }
        self.fix_effectors(false);
        self.body.solve_to_tolerance();
        self.fix_effectors(true);
        self.body.turn_wheels();
    }

    fn fix_effectors(&mut self, is_fixed: bool) {
        for point in self.effectors.iter().filter_map(|effector| effector.point) {
            self.body.particles[point].is_fixed = is_fixed;
        }
    }

    fn solve_ik(&mut self, effector: usize, mut target: DVec3, age: u32) {
        let Effector { ref tree, point: Some(point) } = self.effectors[effector] else { return };
        let body = &mut self.body;
        let start = body.particles[point].position;
        let radius = body.particles[point].radius;
        if self.is_planar {
            target.z = start.z;
        }
        let offset = tree
            .clamp_to_reach(target + body.ground.penetration(target, radius), &body.particles)
            - start;
        if offset.length() <= self.sleep_threshold * 1e-3 {
            return;
        }
        let goal = start + offset.clamp_length_max(self.max_move.max(offset.length() / 32.0));
        let goal = goal + body.ground.penetration(goal, radius);

        if age == 0 && self.from_pins.contains(point) {
            tree.perturb(&mut body.particles);
        }
        body.particles[point].is_fixed = false;
        tree.solve(point, goal, &self.from_pins, &mut body.particles);
        // First the other points give way; then the effector does, by whatever they could not.
        for is_fixed in [true, false] {
            body.particles[point].is_fixed = is_fixed;
            body.relax(2 * ITERATIONS);
        }
        body.particles[point].is_fixed = true;
    }

    /// Makes one step of position-based dynamics: predicts positions, projects the constraints, and
    /// takes the whole move as the velocity.
    fn integrate(&mut self, damping: f64) {
        for particle in &mut self.body.particles {
            particle.previous = particle.position;
            if !particle.is_fixed {
                particle.position += particle.velocity + DVec3::NEG_Y * self.gravity;
            }
        }
        for _ in 0..ITERATIONS {
            self.from_pins.tether(&mut self.body.particles);
            self.effectors[0].tree.tether(&mut self.body.particles);
            self.body.project_distances();
            self.body.project_contacts();
        }
        // No fall is faster than the terminal velocity, so anything beyond it comes from a
        // constraint.
        let terminal_velocity = self.gravity / (DAMPING * STEP);
        for particle in &mut self.body.particles {
            let moved = (particle.position - particle.previous).clamp_length_max(terminal_velocity);
            particle.velocity = moved * (1.0 - damping * STEP);
        }
    }

    /// Whether every point is where it was when this was last asked.
    fn is_still(&mut self) -> bool {
        let mut is_still = true;
        for (particle, checked) in self.body.particles.iter().zip(&mut self.checked_positions) {
            is_still &= particle.position.distance(*checked) <= self.sleep_threshold;
            *checked = particle.position;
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
