//! Inverse kinematics by FABRIK (forward and backward reaching; Aristidou and Lasenby, 2011).
//!
//! A dragged point leads, and each linked point is put back at its distance from the one before.
//! Where the chain is pinned, such passes alternate between the dragged point and the pins. The
//! method needs no angles or Jacobians, and one pass carries a pull along a whole chain, which the
//! constraint solver would take many iterations to do.

use glam::DVec3;

use super::pbd::{Particle, ParticleSystem};
use crate::asset::rig::Rig;

/// FABRIK iterations in one step. It is set by hand; a chain that has not converged goes on from
/// there in the next step.
const ITERATIONS: u32 = 16;
/// The fraction of its length by which a link is bent aside, since FABRIK cannot fold a chain that
/// is exactly straight. It is set by hand, to be too small to see.
const PERTURBATION: f64 = 0.01;

/// The adjacency list of a rig: for each point, its linked points and the links' lengths.
#[derive(Debug)]
pub struct Adjacency(Vec<Vec<(usize, f64)>>);

impl Adjacency {
    pub fn of(rig: &Rig) -> Self {
        let mut lists = vec![Vec::new(); rig.points.len()];
        for link in &rig.links {
            let [a, b] = link.ends;
            lists[a].push((b, link.length.into()));
            lists[b].push((a, link.length.into()));
        }
        Self(lists)
    }
}

#[derive(Clone, Copy, Debug)]
struct Branch {
    leader: usize,
    follower: usize,
    length: f64,
    root: usize,
    /// The total length of the links from `root` to `follower`.
    reach: f64,
}

/// A breadth-first spanning forest of the links, from some root points. It stops at pins.
#[derive(Debug)]
pub struct SpanningTree {
    branches: Vec<Branch>,
    is_reached: Vec<bool>,
}

impl SpanningTree {
    /// An empty tree with the capacity for a rig of this many points.
    pub fn new(points: usize) -> Self {
        Self { branches: Vec::with_capacity(points), is_reached: vec![false; points] }
    }

    pub fn rebuild(
        &mut self,
        is_root: impl Fn(usize) -> bool,
        links: &Adjacency,
        system: &ParticleSystem,
    ) {
        self.branches.clear();
        for (point, is_reached) in self.is_reached.iter_mut().enumerate() {
            *is_reached = is_root(point);
        }
        for point in 0..self.is_reached.len() {
            if is_root(point) {
                self.add_children(point, point, 0.0, links);
            }
        }
        let mut next = 0;
        while let Some(&Branch { follower, root, reach, .. }) = self.branches.get(next) {
            if !system.particles[follower].is_pinned {
                self.add_children(follower, root, reach, links);
            }
            next += 1;
        }
    }

    fn add_children(&mut self, leader: usize, root: usize, reach: f64, links: &Adjacency) {
        for &(follower, length) in &links.0[leader] {
            if !self.is_reached[follower] {
                self.is_reached[follower] = true;
                self.branches.push(Branch {
                    leader,
                    follower,
                    length,
                    root,
                    reach: reach + length,
                });
            }
        }
    }

    pub fn contains(&self, point: usize) -> bool {
        self.is_reached[point]
    }

    /// One FABRIK pass, outwards from the roots:
    ///
    /// ```text
    /// follower = leader + length * normalize(follower - leader)
    /// ```
    fn reach_pass(&self, particles: &mut [Particle]) {
        for &Branch { leader, follower, length, .. } in &self.branches {
            let leader = particles[leader].position;
            let follower = &mut particles[follower];
            if !follower.is_fixed {
                let direction = (follower.position - leader).normalize_or(DVec3::X);
                follower.position = leader + direction * length;
            }
        }
    }

    /// Long-range attachments (Kim et al., 2012): keeps each point within reach of its root, so
    /// that no weight can stretch a long chain.
    pub fn tether(&self, particles: &mut [Particle]) {
        for &Branch { follower, root, reach, .. } in &self.branches {
            let root = particles[root].position;
            let follower = &mut particles[follower];
            if !follower.is_fixed {
                follower.position = root + (follower.position - root).clamp_length_max(reach);
            }
        }
    }

    /// Bends each link slightly aside, so that a straight chain can buckle.
    pub fn perturb(&self, particles: &mut [Particle]) {
        for &Branch { leader, follower, length, .. } in &self.branches {
            let along = particles[follower].position - particles[leader].position;
            if !particles[follower].is_fixed {
                particles[follower].position +=
                    DVec3::Z.cross(along).normalize_or(DVec3::X) * length * PERTURBATION;
            }
        }
    }

    /// Moves `goal` within reach of every pin that the tree ends at, by alternating projections.
    pub fn clamp_to_reach(&self, mut goal: DVec3, particles: &[Particle]) -> DVec3 {
        for _ in 0..ITERATIONS {
            for branch in self.branches.iter().filter(|it| particles[it.follower].is_pinned) {
                let pin = particles[branch.follower].position;
                goal = pin + (goal - pin).clamp_length_max(branch.reach);
            }
        }
        goal
    }

    /// Moves the root, `leader`, to `goal` by FABRIK. The pass from the pins comes last, so the
    /// root may fall short.
    pub fn solve(&self, leader: usize, goal: DVec3, from_pins: &Self, particles: &mut [Particle]) {
        for _ in 0..ITERATIONS {
            particles[leader].position = goal;
            self.reach_pass(particles);
            if !from_pins.contains(leader) {
                return;
            }
            from_pins.reach_pass(particles);
        }
    }
}
