//! One point leads, and the others follow it link by link.

use glam::DVec3;

use super::body::{Body, Particle};
use crate::asset::rig::Rig;

/// How often a pinned chain is drawn to its goal and back to its pins in one step.
const ROUNDS: u32 = 16;
/// The share of its length by which a link is bent aside, so that a straight chain can buckle.
const KINK: f64 = 0.01;

/// For each point, the points that are linked to it and how far away they are kept.
#[derive(Debug)]
pub struct Neighbours(Vec<Vec<(usize, f64)>>);

impl Neighbours {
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
    /// The length of all the links from `root` to `follower`.
    reach: f64,
}

/// The links in the order that a pull from some roots travels through them. It stops at pins.
#[derive(Debug)]
pub struct Tree {
    branches: Vec<Branch>,
    is_reached: Vec<bool>,
}

impl Tree {
    /// With room for any tree over so many points.
    pub fn new(points: usize) -> Self {
        Self { branches: Vec::with_capacity(points), is_reached: vec![false; points] }
    }

    pub fn grow(&mut self, is_root: impl Fn(usize) -> bool, links: &Neighbours, body: &Body) {
        self.branches.clear();
        self.is_reached.iter_mut().enumerate().for_each(|(point, it)| *it = is_root(point));
        for root in (0..self.is_reached.len()).filter(|&point| is_root(point)) {
            self.branch_out(root, root, 0.0, links);
        }
        let mut next = 0;
        while let Some(&Branch { follower, root, reach, .. }) = self.branches.get(next) {
            if !body.particles[follower].is_pinned {
                self.branch_out(follower, root, reach, links);
            }
            next += 1;
        }
    }

    fn branch_out(&mut self, leader: usize, root: usize, reach: f64, links: &Neighbours) {
        for &(follower, length) in &links.0[leader] {
            if !std::mem::replace(&mut self.is_reached[follower], true) {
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

    /// follower = leader + length * normalize(follower - leader)
    fn follow(&self, particles: &mut [Particle]) {
        for &Branch { leader, follower, length, .. } in &self.branches {
            let (leader, follower) = (particles[leader].position, &mut particles[follower]);
            if !follower.is_fixed {
                let direction = (follower.position - leader).normalize_or(DVec3::X);
                follower.position = leader + direction * length;
            }
        }
    }

    /// Keeps each point within reach of its root, so that no weight can stretch a long chain.
    pub fn tether(&self, particles: &mut [Particle]) {
        for &Branch { follower, root, reach, .. } in &self.branches {
            let (root, follower) = (particles[root].position, &mut particles[follower]);
            if !follower.is_fixed {
                follower.position = root + (follower.position - root).clamp_length_max(reach);
            }
        }
    }

    pub fn kink(&self, particles: &mut [Particle]) {
        for &Branch { leader, follower, length, .. } in &self.branches {
            let along = particles[follower].position - particles[leader].position;
            if !particles[follower].is_fixed {
                particles[follower].position +=
                    DVec3::Z.cross(along).normalize_or(DVec3::X) * length * KINK;
            }
        }
    }

    /// The point near `goal` that is within reach of every pin that the tree ends at.
    pub fn within_reach(&self, mut goal: DVec3, particles: &[Particle]) -> DVec3 {
        for _ in 0..ROUNDS {
            for branch in self.branches.iter().filter(|it| particles[it.follower].is_pinned) {
                let pin = particles[branch.follower].position;
                goal = pin + (goal - pin).clamp_length_max(branch.reach);
            }
        }
        goal
    }

    /// Takes its root, `leader`, to `goal`. Pins have the last word, so it may fall short.
    pub fn pull(&self, leader: usize, goal: DVec3, from_pins: &Self, particles: &mut [Particle]) {
        for _ in 0..ROUNDS {
            particles[leader].position = goal;
            self.follow(particles);
            if !from_pins.contains(leader) {
                return;
            }
            from_pins.follow(particles);
        }
    }
}
