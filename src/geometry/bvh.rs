//! A bounding volume hierarchy (BVH) of boxes, for picks, cuts and collisions.
//!
//! It is a linear BVH: the primitives are sorted along a Morton curve, and runs of them are paired
//! level by level. Its boxes are looser than those of the surface area heuristic, but it is built
//! with one sort, and a user is waiting for it.

use glam::{UVec3, Vec3};

use super::{Bounds, PointGroup, SAMPLE_SIZE};

/// A leaf holds this many primitives. The tree then takes 7 bytes for each.
const LEAF_SIZE: usize = 16;
/// Three coordinates of this many bits make a Morton code.
const BITS: u32 = 10;

#[derive(Clone, Debug)]
pub struct Bvh {
    /// The primitives' indices, along the curve.
    order: Vec<u32>,
    boxes: BoxTree,
}

/// A binary tree of boxes. The first list holds the leaves' boxes, and the last the root's. Node `n`
/// has the children `2n` and `2n + 1` in the list before.
#[derive(Clone, Debug)]
pub(super) struct BoxTree(Vec<Vec<Bounds>>);

impl Bvh {
    pub fn new(count: usize, bounds_of: impl Fn(usize) -> Bounds) -> Self {
        let leaf = |run: &[u32]| Bounds::union(run.iter().map(|&it| bounds_of(it as usize)));
        let order = if count > LEAF_SIZE {
            morton_order(count, |index| bounds_of(index).centre())
        } else {
            (0..count as u32).collect()
        };
        Self { boxes: BoxTree::over(order.chunks(LEAF_SIZE).map(leaf).collect()), order }
    }

    /// Visits the primitives in the leaves that `rank` accepts, and the lower ranks first.
    ///
    /// A box that holds an accepted one must be accepted too. A node is ranked again when its turn
    /// comes, so a search for the nearest can refuse what lies behind its best so far.
    pub fn search(&self, rank: &impl Fn(Bounds) -> Option<f32>, visit: &mut impl FnMut(usize)) {
        self.boxes.search(rank, &mut |leaf| {
            for &index in self.order[leaf * LEAF_SIZE..].iter().take(LEAF_SIZE) {
                visit(index as usize);
            }
        });
    }
}

impl BoxTree {
    pub fn over(leaves: Vec<Bounds>) -> Self {
        let parents = |level: &Vec<Bounds>| {
            let pairs = level.chunks(2).map(|pair| Bounds::union(pair.iter().copied()));
            (level.len() > 1).then(|| pairs.collect())
        };
        Self(std::iter::successors(Some(leaves), parents).collect())
    }

    pub fn get(&self, height: usize, node: usize) -> Option<Bounds> {
        self.0[height].get(node).copied()
    }

    /// Visits the leaves that `rank` accepts, and the lower ranks first.
    pub fn search(&self, rank: &impl Fn(Bounds) -> Option<f32>, visit: &mut impl FnMut(usize)) {
        self.descend(self.0.len() - 1, 0, rank, visit);
    }

    fn descend(
        &self,
        level: usize,
        node: usize,
        rank: &impl Fn(Bounds) -> Option<f32>,
        visit: &mut impl FnMut(usize),
    ) {
        let rank_of = |level: usize, node: usize| rank(self.get(level, node)?);
        if rank_of(level, node).is_none() {
            return;
        }
        if level == 0 {
            return visit(node);
        }
        let mut children = [2 * node, 2 * node + 1].map(|it| (rank_of(level - 1, it), it));
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (_, child) in children.into_iter().filter(|(rank, _)| rank.is_some()) {
            self.descend(level - 1, child, rank, visit);
        }
    }
}

fn morton_order(count: usize, centre: impl Fn(usize) -> Vec3) -> Vec<u32> {
    // A far outlier would leave all the rest with one code, so the curve fills only the bulk.
    let sample = (0..count).step_by(count / SAMPLE_SIZE + 1);
    let bulk = PointGroup::largest(sample.map(|index| centre(index).as_dvec3()));
    let scale = ((1 << BITS) as f64 / bulk.size()) as f32;
    let corner = bulk.min.as_vec3();
    let key = |index| u64::from(morton((centre(index) - corner) * scale)) << 32 | index as u64;
    let mut keys: Vec<u64> = (0..count).map(key).collect();
    keys.sort_unstable();
    keys.iter().map(|&key| key as u32).collect()
}

/// Interleaves the bits of a cell's coordinates.
#[inline]
pub(super) fn morton(cell: Vec3) -> u32 {
    let mut bits = cell.as_uvec3().min(UVec3::splat((1 << BITS) - 1));
    for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
        bits = (bits | bits << shift as u32) & mask;
    }
    bits.x | bits.y << 1 | bits.z << 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_all_that_a_scan_does_and_visits_little_else() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut cube = |side: f32| {
            let min = Vec3::new(random.f32(), random.f32(), random.f32());
            Bounds { min, max: min + side }
        };
        let mut boxes: Vec<Bounds> = (0..50_001).map(|_| cube(0.01)).collect();
        boxes[7] = Bounds::of([Vec3::splat(1e9)]);
        let bvh = Bvh::new(boxes.len(), |index| boxes[index]);
        for region in (0..50).map(|_| cube(0.05)).chain([boxes[7]]) {
            let mut visited = Vec::new();
            bvh.search(&|it| region.overlaps(it).then_some(0.0), &mut |it| visited.push(it));
            let mut wanted = (0..boxes.len()).filter(|&index| region.overlaps(boxes[index]));
            assert!(wanted.all(|index| visited.contains(&index)) && visited.len() < 1000);
        }
    }

    #[test]
    fn an_empty_tree_has_nothing_to_visit() {
        Bvh::new(0, |_| unreachable!()).search(&|_| Some(0.0), &mut |_| panic!("visited"));
    }
}
