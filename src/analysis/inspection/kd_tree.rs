//! A k-d tree for finding the points in a box.
//!
//! It keeps the search for cavities from testing every shell against every other.

use glam::DVec3;

use super::extent::Extent;

/// An implicit k-d tree over the first `AXES` axes: the median of each slice is the node that
/// splits it.
pub struct KdTree<const AXES: usize>(Vec<(DVec3, usize)>);

impl<const AXES: usize> KdTree<AXES> {
    pub fn new(points: impl Iterator<Item = DVec3>) -> Self {
        let mut entries: Vec<_> = points.zip(0..).collect();
        Self::build(&mut entries, 0);
        Self(entries)
    }

    /// Calls `found` with the index of each point in `extent`.
    pub fn visit(&self, extent: Extent, found: &mut impl FnMut(usize)) {
        Self::search(&self.0, 0, &extent, found);
    }

    fn build(nodes: &mut [(DVec3, usize)], axis: usize) {
        if nodes.len() > 1 {
            let (low, _, high) = nodes
                .select_nth_unstable_by(nodes.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            Self::build(low, (axis + 1) % AXES);
            Self::build(high, (axis + 1) % AXES);
        }
    }

    fn search(
        nodes: &[(DVec3, usize)],
        axis: usize,
        extent: &Extent,
        found: &mut impl FnMut(usize),
    ) {
        let (low, [(point, index), high @ ..]) = nodes.split_at(nodes.len() / 2) else { return };
        if extent.contains(*point) {
            found(*index);
        }
        if extent.min[axis] <= point[axis] {
            Self::search(low, (axis + 1) % AXES, extent, found);
        }
        if point[axis] <= extent.max[axis] {
            Self::search(high, (axis + 1) % AXES, extent, found);
        }
    }
}
