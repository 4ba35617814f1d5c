//! Vertex welding: points that nearly coincide get the same index.
//!
//! A spatial hash grid finds the neighbours. Rounding coordinates instead would part two close
//! points that lie on either side of a step.

use std::iter;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

/// A cell is this many tolerances wide, so that most searches stay within one cell.
const CELL_WIDTH: f64 = 16.0;

pub struct Welder {
    /// The welded points, by index.
    pub points: Vec<DVec3>,
    tolerance: f64,
    corner: DVec3,
    /// A cell's points form a chain, from the latest to the earliest.
    latest: FxHashMap<IVec3, u32>,
    earlier: Vec<Option<u32>>,
}

impl Welder {
    /// Makes a welder for points from `min` to `max`, whose tolerance is `share` of that box's
    /// longest side.
    pub fn new(min: DVec3, max: DVec3, share: f64) -> Self {
        let tolerance = ((max - min).max_element() * share).max(f64::MIN_POSITIVE);
        // Flat sides at round coordinates then lie in the middle of their cells.
        let corner = min - tolerance * CELL_WIDTH / 2.0;
        Self {
            tolerance,
            corner,
            points: Vec::new(),
            latest: FxHashMap::default(),
            earlier: Vec::new(),
        }
    }

    /// Returns a point's index, and adds the point if none is near.
    pub fn vertex(&mut self, point: DVec3) -> u32 {
        if let Some(vertex) = self.find(point) {
            return vertex;
        }
        let vertex = self.points.len() as u32;
        self.points.push(point);
        self.earlier.push(self.latest.insert(self.cell(point), vertex));
        vertex
    }

    /// Finds the earliest point that is near enough, so that a point gets the same index every
    /// time.
    fn find(&self, point: DVec3) -> Option<u32> {
        let (low, high) = (self.cell(point - self.tolerance), self.cell(point + self.tolerance));
        let is_near =
            |&vertex: &u32| self.points[vertex as usize].abs_diff_eq(point, self.tolerance);
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        let chain = |cell| {
            iter::successors(self.latest.get(&cell).copied(), |&it| self.earlier[it as usize])
        };
        cells.flat_map(chain).filter(is_near).min()
    }

    fn cell(&self, point: DVec3) -> IVec3 {
        ((point - self.corner) / (self.tolerance * CELL_WIDTH)).as_ivec3()
    }
}
