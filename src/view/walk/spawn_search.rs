//! Searches a model's floors for a position with space around it, and a direction with a view.
//!
//! A flood fill finds the largest connected floor, so that a walk does not start on a table or an
//! island. A few of its most open cells then cast rays in all directions, and the longest view
//! wins.
//!
//! The constants are set by hand. Raising any of them searches more and delays the walk's start.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec3};
use rustc_hash::FxHashSet;

use super::body_size::BodySize;
use super::collider::Collider;
use super::heightfield::{Floor, Heightfield};
use super::solids::Solids;
use super::triangle::Slice;
use crate::camera::{direction, wrap_degrees};
use crate::geometry::Bounds;

/// How many candidate positions cast rays.
const CANDIDATES: usize = 12;
/// How many rays each candidate casts, evenly spaced in yaw.
const DIRECTIONS: usize = 24;
/// The radius, in cells of the heightfield, within which floor counts as open space.
const NEIGHBOURHOOD: i32 = 6;
/// The length of a ray, in eye heights.
const RAY_LENGTH: f32 = 16.0;

pub struct SpawnSearch<'a> {
    pub solids: &'a Solids<'a>,
    pub heightfield: &'a Heightfield,
    pub body_size: BodySize,
    /// Whether only floors under a ceiling are candidates.
    pub is_indoors: bool,
}

impl SpawnSearch<'_> {
    /// The best position for the feet, and the yaw to face; `None` if the walker fits nowhere.
    pub fn best_pose(&self) -> Option<(Vec3, f32)> {
        let mut floors: Vec<(usize, Vec3)> = (self.largest_region().into_iter())
            .map(|floor| (self.open_space(floor), floor.at))
            .collect();
        floors.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.y.total_cmp(&b.1.y)));
        let most = floors.first()?.0;
        // Cells with at least 80% of the best cell's open space are tried first.
        let most_open = &floors[..floors.partition_point(|&(space, _)| space * 10 >= most * 8)];
        let subsample = |floors: &[(usize, Vec3)]| -> Vec<Vec3> {
            floors.iter().step_by(floors.len().div_ceil(CANDIDATES)).map(|&(_, at)| at).collect()
        };
        self.best_of(&subsample(most_open)).or_else(|| self.best_of(&subsample(&floors)))
    }

    /// The largest connected component of walkable floors, by breadth-first flood fill.
    fn largest_region(&self) -> Vec<&Floor> {
        let mut seen = FxHashSet::default();
        let mut is_new = |floor: &Floor| {
            self.is_walkable(floor) && seen.insert((floor.cell, floor.at.y.to_bits()))
        };
        let rise = self.body_size.step().max(self.heightfield.spacing);
        let mut largest = Vec::new();
        for first in self.heightfield.floors() {
            if !is_new(first) {
                continue;
            }
            let mut region = vec![first];
            let mut visited = 0;
            while let Some(&Floor { cell, at, .. }) = region.get(visited).copied() {
                for heading in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                    for floor in self.heightfield.floors_in(cell + heading) {
                        if (floor.at.y - at.y).abs() <= rise && is_new(floor) {
                            region.push(floor);
                        }
                    }
                }
                visited += 1;
            }
            if region.len() > largest.len() {
                largest = region;
            }
        }
        largest
    }

    fn best_of(&self, candidates: &[Vec3]) -> Option<(Vec3, f32)> {
        // One query serves all candidates, since a model may have no levels of detail yet.
        let eye = self.body_size.eye;
        let reach = eye * RAY_LENGTH;
        let mut walls = vec![Vec::new(); candidates.len()];
        let Bounds { min, max } = Bounds::of(candidates.iter().copied());
        let region =
            Bounds { min: min - vec3(reach, 0.0, reach), max: max + vec3(reach, eye, reach) };
        self.solids.triangles(region, 0.0, |triangle| {
            for (feet, walls) in candidates.iter().zip(&mut walls) {
                walls.extend(triangle.slice(&(feet.y + eye * 0.899..feet.y + eye * 0.9)));
            }
        });
        let mut scored: Vec<(Vec3, ViewScore)> = candidates
            .iter()
            .zip(&walls)
            .map(|(&feet, walls)| (feet, self.view_score(feet, walls)))
            .collect();
        scored.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let mut nearby = Vec::new();
        let mut collider = Collider::new(self.solids, self.body_size, &mut nearby);
        scored
            .into_iter()
            .find_map(|(feet, view_score)| Some((collider.depenetrate(feet)?, view_score.yaw)))
    }

    fn view_score(&self, feet: Vec3, walls: &[Slice]) -> ViewScore {
        let yaw = |index: usize| index as f32 * 360.0 / DIRECTIONS as f32;
        let distances: [f32; DIRECTIONS] = std::array::from_fn(|index| {
            self.free_distance(feet, direction(yaw(index), 0.0).xz(), walls)
        });
        // The neighbouring rays count too, so that a view down a hall beats one through a keyhole.
        let view = |index: usize| {
            let ray = |turn: usize| distances[(index + turn) % DIRECTIONS];
            ray(0) + ray(1).min(ray(DIRECTIONS - 1))
        };
        let best = (0..DIRECTIONS).rev().max_by(|&a, &b| view(a).total_cmp(&view(b))).unwrap_or(0);
        let clearance = distances.into_iter().fold(self.body_size.eye, f32::min);
        ViewScore { yaw: wrap_degrees(yaw(best)), score: view(best) * clearance }
    }

    /// The distance along `heading` to the first wall, or to the end of the floor.
    fn free_distance(&self, feet: Vec3, heading: Vec2, walls: &[Slice]) -> f32 {
        let to_walls = walls.iter().filter_map(|wall| wall.raycast(feet.xz(), heading));
        let sight = to_walls.fold(self.body_size.eye * RAY_LENGTH, f32::min);
        let has_floor = |distance: f32| {
            let floors = self
                .heightfield
                .floors_in(self.heightfield.cell_at(feet.xz() + heading * distance));
            floors.iter().any(|floor| (floor.at.y - feet.y).abs() < self.body_size.eye)
        };
        let distances = (1..).map(|cells| cells as f32 * self.heightfield.spacing);
        let mut distances = distances.take_while(|&distance| distance < sight);
        distances.find(|&distance| !has_floor(distance)).unwrap_or(sight)
    }

    fn is_walkable(&self, floor: &Floor) -> bool {
        floor.headroom > self.body_size.height() && (floor.headroom.is_finite() || !self.is_indoors)
    }

    /// Counts the cells around `floor` that have a walkable floor within a step of its height.
    fn open_space(&self, floor: &Floor) -> usize {
        let is_level = |other: &Floor| {
            (other.at.y - floor.at.y).abs() <= self.body_size.step() && self.is_walkable(other)
        };
        let span = || -NEIGHBOURHOOD..=NEIGHBOURHOOD;
        let cells = span().flat_map(|z| span().map(move |x| floor.cell + ivec2(x, z)));
        cells.filter(|&cell| self.heightfield.floors_in(cell).iter().any(is_level)).count()
    }
}

/// The most open direction from a position, and that position's score.
struct ViewScore {
    yaw: f32,
    score: f32,
}
