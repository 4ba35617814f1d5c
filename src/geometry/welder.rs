//! Vertex welding: points that nearly coincide get the same index.
//!
//! A spatial hash grid finds the neighbours. Rounding coordinates instead would part two close
//! points that lie on either side of a step. Each [`PointGroup`] has a grid and a tolerance of its
//! own, so that a far point does not change how the others are welded.

use std::iter;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::point_groups::PointGroup;

/// A cell is this many tolerances wide, so that most searches stay within one cell.
const CELL_WIDTH: f64 = 16.0;

/// The largest share of a group's size that is put down to the rounding of its coordinates. It keeps
/// a far triangle whole, even where its corners are neighbouring values of an `f32`.
const MAX_ROUNDING: f64 = 1e-4;

pub struct Welder {
    /// The welded points, by index.
    pub points: Vec<DVec3>,
    grids: Vec<Grid>,
    /// For each point, the one before it in its cell.
    earlier: Vec<Option<u32>>,
}

struct Grid {
    group: PointGroup,
    tolerance: f64,
    corner: DVec3,
    /// The latest point in each cell.
    latest: FxHashMap<IVec3, u32>,
}

impl Welder {
    /// Makes a welder for `points`, which `edges` join. Its tolerance is `share` of the longest
    /// side of a point's group, or the precision of an `f32` there if that is coarser.
    pub fn new(
        points: impl Iterator<Item = DVec3> + Clone,
        edges: impl Iterator<Item = [DVec3; 2]>,
        share: f64,
    ) -> Self {
        let groups = PointGroup::split(points);
        // A group that holds no edge is the tip of long triangles, and its own size is only rounding.
        let mut sizes =
            vec![
                groups.iter().copied().fold(PointGroup::EMPTY, PointGroup::union).size();
                groups.len()
            ];
        if groups.len() > 1 {
            let group_of = |point| groups.iter().position(|group| group.contains(point));
            edges.for_each(|[from, to]| {
                if let Some(at) = group_of(from)
                    && group_of(to) == Some(at)
                {
                    sizes[at] = groups[at].size();
                }
            });
        }
        let grid = |(group, size): (PointGroup, f64)| {
            let rounding = group.precision().min(size * MAX_ROUNDING);
            let tolerance = (size * share).max(rounding).max(f64::MIN_POSITIVE);
            // Flat sides at round coordinates then lie in the middle of their cells.
            let corner = group.min - tolerance * CELL_WIDTH / 2.0;
            Grid { group, tolerance, corner, latest: FxHashMap::default() }
        };
        let grids = groups.into_iter().zip(sizes).map(grid).collect();
        Self { points: Vec::new(), grids, earlier: Vec::new() }
    }

    /// Returns a point's index, and adds the point if none is near.
    pub fn vertex(&mut self, point: DVec3) -> u32 {
        let at = self.grids.iter().position(|grid| grid.group.contains(point)).unwrap_or(0);
        if let Some(vertex) = self.find(&self.grids[at], point) {
            return vertex;
        }
        let (vertex, grid) = (self.points.len() as u32, &mut self.grids[at]);
        self.points.push(point);
        self.earlier.push(grid.latest.insert(grid.cell(point), vertex));
        vertex
    }

    /// Finds the earliest point that is near enough, so that a point gets the same index every
    /// time.
    fn find(&self, grid: &Grid, point: DVec3) -> Option<u32> {
        let (low, high) = (grid.cell(point - grid.tolerance), grid.cell(point + grid.tolerance));
        let is_near =
            |&vertex: &u32| self.points[vertex as usize].abs_diff_eq(point, grid.tolerance);
        let chain = |cell| {
            iter::successors(grid.latest.get(&cell).copied(), |&it| self.earlier[it as usize])
        };
        if low == high {
            return chain(low).filter(is_near).min();
        }
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        cells.flat_map(chain).filter(is_near).min()
    }
}

impl Grid {
    fn cell(&self, point: DVec3) -> IVec3 {
        ((point - self.corner) / (self.tolerance * CELL_WIDTH)).as_ivec3()
    }
}
