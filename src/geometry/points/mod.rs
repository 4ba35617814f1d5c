//! Point clouds. A large one is sorted in space, which gives it levels of detail and a search tree
//! for little more memory than its points take.

pub(super) mod order;
mod tree;

use glam::{UVec4, Vec3};
use rayon::prelude::*;

pub(super) use tree::FIRST_LEVEL;
pub use tree::{Patch, PointTree};

use super::field::reorder;
use super::mesh::gather;
use super::{Bounds, Fields, Mesh};

/// Spacing is the median over this many points, which is enough to ignore outliers.
const PROBES: usize = 63;
/// Each probe looks for neighbours among this many points, so the cost is the same for any cloud.
const SAMPLE_SIZE: usize = 20_000;
/// The points of a level of detail are less even than a grid, and so are drawn this much larger.
const OVERLAP: f32 = 1.25;

/// Every position is finite, and each list of attributes is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct PointCloud {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Point colours are sRGB and alpha, and multiply the material's colour.
    pub colors: Vec<[u8; 4]>,
    pub fields: Fields,
    pub bounds: Bounds,
    /// The typical distance between neighbouring points, which sets how large they are drawn.
    pub spacing: f32,
    /// A cloud has a tree if it is large and has been sorted.
    pub tree: Option<PointTree>,
    /// The tree's levels of detail, from [`FIRST_LEVEL`] on.
    levels: Vec<Level>,
}

/// The first position of each group of points, and the group's mean colour.
#[derive(Clone, Debug)]
struct Level {
    positions: Vec<Vec3>,
    colors: Vec<[u8; 4]>,
}

/// Consecutive points of a cloud, or of one of its levels of detail.
#[derive(Clone, Copy)]
pub struct PointRun<'a> {
    pub cloud: &'a PointCloud,
    pub positions: &'a [Vec3],
    pub colors: &'a [[u8; 4]],
    pub spacing: f32,
    /// The index of its first point within its level.
    pub(super) start: usize,
    pub(super) level: u8,
}

impl PointRun<'_> {
    /// Returns the index in the cloud of one of the run's points.
    #[inline]
    pub fn in_cloud(&self, index: usize) -> usize {
        (self.start + index) << self.level
    }
}

impl PointCloud {
    /// Takes the vertices of a mesh, in their order.
    pub fn of_vertices(Mesh { positions, normals, colors, fields, bounds, .. }: Mesh) -> Self {
        let spacing = spacing(&positions);
        Self { positions, normals, colors, fields, bounds, spacing, ..Self::default() }
    }

    pub fn sorted(mut self) -> Self {
        if self.positions.len() > tree::LEAF_SIZE {
            let mut order: Vec<u32> = (0..self.positions.len() as u32).collect();
            order::sort(&mut self.positions, &mut order);
            reorder(&mut self.colors, &order);
            reorder(&mut self.normals, &order);
            self.fields.reorder(&order);
        }
        self.with_tree()
    }

    /// Builds the tree and the levels over points that are in a good order already.
    pub(super) fn with_tree(mut self) -> Self {
        if self.positions.len() <= tree::LEAF_SIZE {
            return self;
        }
        let tree = PointTree::new(&self.positions);
        let first = Level::of(&self.positions, &self.colors, 1 << FIRST_LEVEL);
        let levels =
            std::iter::successors(Some(first), |it| Some(Level::of(&it.positions, &it.colors, 2)));
        self.levels = levels.take(usize::from(tree.last_level() - FIRST_LEVEL) + 1).collect();
        Self { tree: Some(tree), ..self }
    }

    /// Copies some points, given in rising order, to a new cloud that keeps the spacing.
    pub fn subset(&self, points: &[u32]) -> Self {
        let positions = gather(&self.positions, points);
        let subset = Self {
            bounds: Bounds::of(positions.iter().copied()),
            positions,
            normals: gather(&self.normals, points),
            colors: gather(&self.colors, points),
            fields: self.fields.subset(points),
            spacing: self.spacing,
            ..Self::default()
        };
        if self.tree.is_some() { subset.with_tree() } else { subset }
    }

    /// Returns the finest level of detail that has at most `count` points, or else the coarsest.
    pub fn thinned(&self, count: usize) -> &[Vec3] {
        let mut levels =
            [&self.positions].into_iter().chain(self.levels.iter().map(|it| &it.positions));
        let coarsest = levels.clone().last().unwrap_or(&self.positions);
        levels.find(|positions| positions.len() <= count).unwrap_or(coarsest)
    }

    /// Returns the points of a patch, or else all of them.
    #[inline]
    pub fn run(&self, patch: Option<Patch>) -> PointRun<'_> {
        let ((range, gap), level) = match (patch, &self.tree) {
            (Some(patch), Some(tree)) => (tree.run(patch), patch.level),
            _ => ((0..self.positions.len(), 0.0), 0),
        };
        let (positions, colors, spacing) = match level.checked_sub(FIRST_LEVEL) {
            Some(index) => {
                let Level { positions, colors } = &self.levels[usize::from(index)];
                (positions, colors, self.spacing.max(gap * OVERLAP))
            }
            None => (&self.positions, &self.colors, self.spacing),
        };
        let colors = colors.get(range.clone()).unwrap_or_default();
        let (start, positions) = (range.start, &positions[range]);
        PointRun { cloud: self, positions, colors, spacing, start, level }
    }
}

impl Level {
    fn of(positions: &[Vec3], colors: &[[u8; 4]], group: usize) -> Self {
        let mean = |colors: &[[u8; 4]]| {
            let sum: UVec4 = colors.iter().map(|color| UVec4::from(color.map(u32::from))).sum();
            let count = colors.len() as u32;
            ((sum.as_vec4() + (count / 2) as f32) / count as f32).as_u8vec4().to_array()
        };
        Self {
            positions: positions.iter().step_by(group).copied().collect(),
            colors: colors.par_chunks(group).with_min_len(1 << 16).map(mean).collect(),
        }
    }
}

/// Returns the `nth` index of a sample of `count` things, by Knuth's multiplicative hash. Evenly
/// spaced indices would follow a scanner's lines.
pub fn scattered(nth: usize, count: usize) -> usize {
    (nth as u64 * 2_654_435_761 % count as u64) as usize
}

/// Estimates spacing as the median distance to the fourth nearest neighbour, as on a square grid.
fn spacing(points: &[Vec3]) -> f32 {
    let nth = |nth: usize| points[scattered(nth, points.len())];
    let sample: Vec<Vec3> = (0..points.len().min(SAMPLE_SIZE)).map(nth).collect();
    let to_fourth_nearest = |probe: &Vec3| {
        let squares = sample.iter().map(|other| other.distance_squared(*probe));
        nth_least(squares.filter(|&square| square > 0.0).collect(), 3)
    };
    let squares: Vec<f32> = sample.iter().take(PROBES).filter_map(to_fourth_nearest).collect();
    let middle = squares.len() / 2;
    // On a surface, the square of the spacing falls in proportion to the number of points.
    nth_least(squares, middle)
        .map_or(1.0, |square| (square * sample.len() as f32 / points.len() as f32).sqrt())
}

/// Returns the greatest value if there are too few, and `None` if there are none.
pub(super) fn nth_least(mut values: Vec<f32>, nth: usize) -> Option<f32> {
    let nth = nth.min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(nth, f32::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spacing_of_a_grid_is_found_however_many_points_it_has() {
        for side in [30, 600] {
            let grid: Vec<Vec3> = (0..side * side)
                .map(|at| Vec3::new((at % side) as f32, (at / side) as f32, 0.0) * 0.5)
                .collect();
            assert!((0.4..0.7).contains(&spacing(&grid)), "{side}: {}", spacing(&grid));
        }
        assert_eq!(spacing(&[Vec3::ONE; 3]), 1.0);
    }

    #[test]
    fn sorting_keeps_each_point_with_its_attributes_and_the_patches_hold_each_once() {
        let mut random = fastrand::Rng::with_seed(4);
        // A third of the points lie in one place, as a scanner's missing ones do.
        let point = |at| Vec3::new(random.f32(), random.f32(), 0.0) * f32::from(at % 3 > 0);
        let mut mesh = Mesh::new((0..70_001).map(point).collect(), Vec::new());
        mesh.colors = mesh.positions.iter().map(|it| [(it.x * 255.0) as u8; 4]).collect();
        let heights = mesh.positions.iter().map(|it| f64::from(it.y)).collect();
        mesh.fields = Fields::new(vec![crate::geometry::Field::new("y", heights).unwrap()]);
        let cloud = PointCloud::of_vertices(mesh).sorted();
        for (index, point) in cloud.positions.iter().enumerate() {
            assert_eq!(cloud.colors[index][0], (point.x * 255.0) as u8);
            assert_eq!(cloud.fields.value(0, index), f64::from(point.y));
        }
        let drawn = |tolerance: f32| {
            let mut count = 0;
            cloud.tree.as_ref().unwrap().select(&|_| Some(tolerance), &mut |patch| {
                let run = cloud.run(Some(patch));
                assert_eq!(run.positions[0], cloud.positions[run.in_cloud(0)]);
                count += run.positions.len();
            });
            count
        };
        assert_eq!(drawn(0.0), 70_001);
        // Gaps of 0.03 leave about 1,100 points on a unit square.
        assert!((1000..5000).contains(&drawn(0.02)), "{}", drawn(0.02));
    }
}
