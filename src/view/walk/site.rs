//! Choosing a spot with space round it, and a direction with a view.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec3};
use rustc_hash::FxHashSet;

use super::body::Body;
use super::body_size::BodySize;
use super::facet::Slice;
use super::solids::Solids;
use super::survey::{Floor, Survey};
use crate::camera::{direction, wrap_degrees};
use crate::geometry::Bounds;

/// How many spots are looked round from, and in how many directions.
const SPOTS: usize = 12;
const DIRECTIONS: usize = 24;
/// How many of the survey's cells round a spot count towards its space.
const NEIGHBOURHOOD: i32 = 6;
/// How far a walker looks for walls, in heights of the eye.
const SIGHT: f32 = 16.0;

pub struct Site<'a> {
    pub solids: &'a Solids<'a>,
    pub survey: &'a Survey,
    pub body_size: BodySize,
    /// Whether only floors under a ceiling will do.
    pub is_indoors: bool,
}

impl Site<'_> {
    /// The feet and the yaw.
    pub fn best_stance(&self) -> Option<(Vec3, f32)> {
        let mut floors: Vec<(usize, Vec3)> = (self.mainland().into_iter())
            .map(|floor| (self.space_round(floor), floor.at))
            .collect();
        floors.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.y.total_cmp(&b.1.y)));
        let most = floors.first()?.0;
        let ample = &floors[..floors.partition_point(|&(space, _)| space * 10 >= most * 8)];
        let spread = |floors: &[(usize, Vec3)]| -> Vec<Vec3> {
            floors.iter().step_by(floors.len().div_ceil(SPOTS)).map(|&(_, at)| at).collect()
        };
        self.best_of(&spread(ample)).or_else(|| self.best_of(&spread(&floors)))
    }

    /// The most floors that lead to one another.
    fn mainland(&self) -> Vec<&Floor> {
        let (mut seen, mut largest) = (FxHashSet::default(), Vec::new());
        let mut is_new =
            |floor: &&Floor| self.suits(floor) && seen.insert((floor.cell, floor.at.y.to_bits()));
        let rise = self.body_size.step().max(self.survey.spacing);
        for first in self.survey.floors() {
            let mut land = Vec::from_iter(Some(first).filter(&mut is_new));
            let mut visited = 0;
            while let Some(&Floor { cell, at, .. }) = land.get(visited).copied() {
                let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
                let floors = beside.flat_map(|way| self.survey.floors_in(cell + way));
                land.extend(floors.filter(|it| (it.at.y - at.y).abs() <= rise).filter(&mut is_new));
                visited += 1;
            }
            largest = std::cmp::max_by_key(land, largest, Vec::len);
        }
        largest
    }

    fn best_of(&self, spots: &[Vec3]) -> Option<(Vec3, f32)> {
        // Gathered once, since a model may have no levels of detail yet.
        let (reach, eye) = (self.body_size.eye * SIGHT, self.body_size.eye);
        let mut walls = vec![Vec::new(); spots.len()];
        let Bounds { min, max } = Bounds::of(spots.iter().copied());
        let region =
            Bounds { min: min - vec3(reach, 0.0, reach), max: max + vec3(reach, eye, reach) };
        self.solids.facets(region, 0.0, |facet| {
            for (feet, walls) in spots.iter().zip(&mut walls) {
                walls.extend(facet.slice(&(feet.y + eye * 0.899..feet.y + eye * 0.9)));
            }
        });
        let mut outlooks: Vec<(Vec3, Outlook)> = spots
            .iter()
            .zip(&walls)
            .map(|(&feet, walls)| (feet, self.outlook(feet, walls)))
            .collect();
        outlooks.sort_by(|a, b| b.1.merit.total_cmp(&a.1.merit));
        let mut nearby = Vec::new();
        let mut body = Body::new(self.solids, self.body_size, &mut nearby);
        outlooks.into_iter().find_map(|(feet, outlook)| Some((body.fit(feet)?, outlook.yaw)))
    }

    fn outlook(&self, feet: Vec3, walls: &[Slice]) -> Outlook {
        let yaw = |index: usize| index as f32 * 360.0 / DIRECTIONS as f32;
        let runs: [f32; DIRECTIONS] =
            std::array::from_fn(|index| self.run(feet, direction(yaw(index), 0.0).xz(), walls));
        // A view down a hall is better than one through a keyhole.
        let view = |index: usize| {
            let run = |turn: usize| runs[(index + turn) % DIRECTIONS];
            run(0) + run(1).min(run(DIRECTIONS - 1))
        };
        let best = (0..DIRECTIONS).rev().max_by(|&a, &b| view(a).total_cmp(&view(b))).unwrap_or(0);
        let elbow_room = runs.into_iter().fold(self.body_size.eye, f32::min);
        Outlook { yaw: wrap_degrees(yaw(best)), merit: view(best) * elbow_room }
    }

    /// How far one could go along `way` before a wall, or the end of the floor.
    fn run(&self, feet: Vec3, way: Vec2, walls: &[Slice]) -> f32 {
        let to_walls = walls.iter().filter_map(|wall| wall.distance_along(feet.xz(), way));
        let sight = to_walls.fold(self.body_size.eye * SIGHT, f32::min);
        let is_floored = |distance: f32| {
            let floors = self.survey.floors_in(self.survey.cell_at(feet.xz() + way * distance));
            floors.iter().any(|floor| (floor.at.y - feet.y).abs() < self.body_size.eye)
        };
        let distances = (1..).map(|cells| cells as f32 * self.survey.spacing);
        let mut distances = distances.take_while(|&distance| distance < sight);
        distances.find(|&distance| !is_floored(distance)).unwrap_or(sight)
    }

    fn suits(&self, floor: &Floor) -> bool {
        floor.headroom > self.body_size.height() && (floor.headroom.is_finite() || !self.is_indoors)
    }

    /// How many cells round it have a floor at about its height.
    fn space_round(&self, floor: &Floor) -> usize {
        let is_level = |other: &Floor| {
            (other.at.y - floor.at.y).abs() <= self.body_size.step() && self.suits(other)
        };
        let span = || -NEIGHBOURHOOD..=NEIGHBOURHOOD;
        let cells = span().flat_map(|z| span().map(move |x| floor.cell + ivec2(x, z)));
        cells.filter(|&cell| self.survey.floors_in(cell).iter().any(is_level)).count()
    }
}

/// The most open direction from a spot, and how good a start that makes.
struct Outlook {
    yaw: f32,
    merit: f32,
}
