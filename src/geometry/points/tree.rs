//! A binary tree of boxes over sorted points. It finds them, and chooses how many to draw.
//!
//! Level of detail `k` has one point for each 2^k. The curve that orders the points makes that an
//! even sample, so a node's share of any level is one run.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use crate::geometry::Bounds;
use crate::geometry::bvh::BoxTree;

pub const LEAF_SIZE: usize = 1 << 10;
/// A node is split while it would draw more points than this, so that its far side may draw fewer.
const MAX_DRAWN: usize = 4 * LEAF_SIZE;
/// Level 1 would add half to a cloud's memory, so the levels start here.
pub const FIRST_LEVEL: u8 = 2;
/// Points may lie this many times further apart than a mesh may stray, since each is drawn as wide
/// as the gaps.
const GAP_PER_ERROR: f32 = 1.5;
/// On a surface, points so many places apart on the curve lie about [`PROBE_GAPS`] gaps apart.
const PROBE_PLACES: usize = 16;
const PROBE_GAPS: f32 = 4.5;

#[derive(Clone, Debug)]
pub struct PointTree {
    boxes: BoxTree,
    /// For each node of `boxes`, the typical gap between its points, if they lay on a surface.
    gaps: Vec<Vec<f32>>,
    count: usize,
}

/// A node of the tree, at a level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The leaves have height 0.
    height: u8,
    node: u32,
    pub level: u8,
}

impl PointTree {
    pub fn new(sorted: &[Vec3]) -> Self {
        let leaves = sorted.par_chunks(LEAF_SIZE).with_min_len(64);
        let boxes: Vec<Bounds> = leaves.map(|leaf| Bounds::of(leaf.iter().copied())).collect();
        // A node is measured at the level that draws it, since foliage is a volume only from close by.
        let at_height = |height: u32| {
            let nodes = sorted.par_chunks(LEAF_SIZE << height).with_min_len(256);
            nodes.map(|node| typical_gap(node, 1_usize << height)).collect()
        };
        let gaps = (0..=boxes.len().next_power_of_two().ilog2()).map(at_height).collect();
        Self { boxes: BoxTree::over(boxes), gaps, count: sorted.len() }
    }

    /// Returns the coarsest level. It leaves the whole cloud some hundreds of points.
    pub fn last_level(&self) -> u8 {
        (self.gaps.len() as u8).max(FIRST_LEVEL)
    }

    /// Visits points as [`Bvh::search`](crate::geometry::Bvh::search) does.
    pub fn search(&self, rank: &impl Fn(Bounds) -> Option<f32>, visit: &mut impl FnMut(usize)) {
        let mut visit_leaf = |leaf| self.range(0, leaf).for_each(&mut *visit);
        self.boxes.search(rank, &mut visit_leaf);
    }

    /// Visits the patches that together show the cloud. `tolerance` returns how far what lies in a
    /// box may stray, or `None` if it is not wanted.
    pub fn select(
        &self,
        tolerance: &impl Fn(Bounds) -> Option<f32>,
        visit: &mut impl FnMut(Patch),
    ) {
        self.descend(self.gaps.len() - 1, 0, tolerance, visit);
    }

    fn descend(
        &self,
        height: usize,
        node: usize,
        tolerance: &impl Fn(Bounds) -> Option<f32>,
        visit: &mut impl FnMut(Patch),
    ) {
        let Some(allowed) = self.boxes.get(height, node).and_then(tolerance) else { return };
        // On a surface, the gaps double with every second level.
        let level = 2.0 * (allowed * GAP_PER_ERROR / self.gaps[height][node]).log2();
        let coarsest = self.last_level().min((LEAF_SIZE << height).ilog2() as u8);
        let level = Some((level as u8).min(coarsest)).filter(|&it| it >= FIRST_LEVEL).unwrap_or(0);
        if self.range(height, node).len() >> level <= MAX_DRAWN {
            return visit(Patch { height: height as u8, node: node as u32, level });
        }
        for child in [2 * node, 2 * node + 1] {
            self.descend(height - 1, child, tolerance, visit);
        }
    }

    /// Returns a patch's run within its level, and the gap between the points there.
    pub fn run(&self, Patch { height, node, level }: Patch) -> (Range<usize>, f32) {
        let Range { start, end } = self.range(height.into(), node as usize);
        let gap = self.gaps[usize::from(height)][node as usize] * ((1_u32 << level) as f32).sqrt();
        (start >> level..end.div_ceil(1 << level), gap)
    }

    fn range(&self, height: usize, node: usize) -> Range<usize> {
        let size = LEAF_SIZE << height;
        node * size..self.count.min((node + 1) * size)
    }
}

/// Measures the gaps between every `stride`th point, and scales them to those between all.
fn typical_gap(points: &[Vec3], stride: usize) -> f32 {
    // The last node may have too few points for its stride.
    let stride = stride.min(points.len() / (4 * PROBE_PLACES)).max(1);
    let apart = PROBE_PLACES * stride;
    let pairs = points.iter().zip(points.iter().skip(apart)).step_by(apart + stride);
    // Points in one place, as a scanner's missing ones are, say nothing of the gaps between the rest.
    let squares = pairs.map(|(one, other)| one.distance_squared(*other));
    let squares: Vec<f32> = squares.filter(|&square| square > 0.0).collect();
    let middle = squares.len() / 2;
    super::nth_least(squares, middle).map_or(0.0, |it| (it / stride as f32).sqrt() / PROBE_GAPS)
}
