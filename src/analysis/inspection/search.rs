//! Finds the points that lie in a box.

use glam::DVec3;

use super::Extent;

/// A k-d tree over the first `AXES` axes, laid out so that the middle of each run divides it.
pub struct Tree<const AXES: usize>(Vec<(DVec3, usize)>);

impl<const AXES: usize> Tree<AXES> {
    pub fn new(points: impl Iterator<Item = DVec3>) -> Self {
        let mut entries: Vec<_> = points.zip(0..).collect();
        Self::arrange(&mut entries, 0);
        Self(entries)
    }

    /// Calls `found` with the number of each point in `extent`.
    pub fn visit(&self, extent: Extent, found: &mut impl FnMut(usize)) {
        Self::search(&self.0, 0, &extent, found);
    }

    fn arrange(run: &mut [(DVec3, usize)], axis: usize) {
        if run.len() > 1 {
            let (low, _, high) =
                run.select_nth_unstable_by(run.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            Self::arrange(low, (axis + 1) % AXES);
            Self::arrange(high, (axis + 1) % AXES);
        }
    }

    fn search(run: &[(DVec3, usize)], axis: usize, extent: &Extent, found: &mut impl FnMut(usize)) {
        let (low, [(point, number), high @ ..]) = run.split_at(run.len() / 2) else { return };
        if extent.holds(*point) {
            found(*number);
        }
        if extent.min[axis] <= point[axis] {
            Self::search(low, (axis + 1) % AXES, extent, found);
        }
        if point[axis] <= extent.max[axis] {
            Self::search(high, (axis + 1) % AXES, extent, found);
        }
    }
}
