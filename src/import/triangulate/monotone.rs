//! Triangulates a polygon in O(n log n), by cutting it into monotone pieces with a sweep line.
//!
//! The method is that of Garey, Johnson, Preparata and Tarjan (1978). An outline that crosses itself
//! still gets its n - 2 triangles, but they may overlap.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::DVec2;

/// Corners move inwards by this share of the outline's size, which is far below what `f32` holds.
const INSET: f64 = 1e-10;

/// Appends the triangles of an anticlockwise outline to `indices`.
pub fn triangulate(outline: &[DVec2], indices: &mut Vec<u32>) {
    let following = |at: usize| outline[(at + 1) % outline.len()];
    let kept: Vec<usize> = (0..outline.len()).filter(|&at| outline[at] != following(at)).collect();
    let points = inset(&kept.iter().map(|&at| outline[at]).collect::<Vec<_>>());
    let mut emit = |triangle: [usize; 3]| indices.extend(triangle.map(|at| kept[at] as u32));

    // Diagonals never cross, so each cuts off the corners that have been passed since its start.
    let mut diagonals = diagonals(&points);
    diagonals.sort_unstable_by_key(|&(start, end)| (end, std::cmp::Reverse(start)));
    let mut diagonals = diagonals.into_iter().peekable();
    let mut passed = Vec::new();
    for corner in 0..points.len() {
        passed.push(corner);
        while let Some((start, _)) = diagonals.next_if(|&(_, end)| end == corner) {
            if let Ok(first) = passed.binary_search(&start) {
                fill_monotone(&points, &passed[first..], &mut emit);
                passed.drain(first + 1..passed.len() - 1);
            }
        }
    }
    fill_monotone(&points, &passed, &mut emit);
}

/// Parts the edges that touch, as they do along the slit that joins a hole to its outline.
fn inset(points: &[DVec2]) -> Vec<DVec2> {
    let size = points.iter().map(|it| (it - points[0]).abs().max_element()).fold(0.0, f64::max);
    let count = points.len();
    let inwards =
        |from: usize| (points[(from + 1) % count] - points[from]).normalize_or_zero().perp();
    let moved =
        |at: usize| points[at] + (inwards((at + count - 1) % count) + inwards(at)) * size * INSET;
    (0..count).map(moved).collect()
}

/// The sweep goes upwards, and along a level line from left to right.
fn sweep_order(one: DVec2, other: DVec2) -> Ordering {
    one.y.total_cmp(&other.y).then(one.x.total_cmp(&other.x))
}

/// An edge that the sweep line crosses. Edges are ordered from left to right.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    low: DVec2,
    high: DVec2,
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if sweep_order(self.low, other.low).is_lt() {
            return other.cmp(self).reverse();
        }
        let side = |point: DVec2| (point - other.low).perp_dot(other.high - other.low) + 0.0;
        side(self.low).total_cmp(&0.0).then(side(self.high).total_cmp(&0.0))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Edge {}

/// Finds the diagonals that leave only monotone pieces. Each has its lower index first.
fn diagonals(points: &[DVec2]) -> Vec<(usize, usize)> {
    let count = points.len();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| sweep_order(points[a], points[b]));
    // Each edge with the inside on its right has a helper: the last corner that could see it.
    let mut helpers = BTreeMap::<Edge, usize>::new();
    let mut is_merge = vec![false; count];
    let mut diagonals = Vec::new();
    for corner in order {
        let [before, point, after] = [count - 1, 0, 1].map(|step| points[(corner + step) % count]);
        let [from_above, to_above] = [before, after].map(|it| sweep_order(it, point).is_gt());
        let is_reflex = (point - before).perp_dot(after - point) < 0.0;
        let is_split = from_above && to_above && is_reflex;
        is_merge[corner] = !from_above && !to_above && is_reflex;
        let mut join = |helper: usize| diagonals.push((helper.min(corner), helper.max(corner)));

        if !to_above
            && let Some(helper) = helpers.remove(&Edge { low: after, high: point })
            && is_merge[helper]
        {
            join(helper);
        }
        let has_inside_on_left = is_split || is_merge[corner] || !from_above && to_above;
        if has_inside_on_left
            && let Some((_, helper)) =
                helpers.range_mut(..Edge { low: point, high: point }).next_back()
        {
            if is_split || is_merge[*helper] {
                join(*helper);
            }
            *helper = corner;
        }
        if from_above {
            helpers.insert(Edge { low: point, high: before }, corner);
        }
    }
    diagonals
}

/// Triangulates a monotone piece from the bottom up. A stack holds the reflex chain that is left.
fn fill_monotone(points: &[DVec2], piece: &[usize], emit: &mut impl FnMut([usize; 3])) {
    let count = piece.len();
    let lowest = (0..count).min_by(|&a, &b| sweep_order(points[piece[a]], points[piece[b]]));
    let Some(lowest) = lowest.filter(|_| count >= 3) else { return };
    let corner_at = |step: usize| piece[(lowest + step) % count];
    let (mut right, mut left) = (1, count - 1);
    let mut chain = vec![corner_at(0)];
    let mut is_chain_right = true;
    while right <= left {
        let is_top = right == left;
        let is_right = sweep_order(points[corner_at(right)], points[corner_at(left)]).is_lt();
        let corner = corner_at(if is_right { right } else { left });
        if is_right {
            right += 1;
        } else {
            left -= 1;
        }
        if is_top || is_right != is_chain_right {
            for pair in chain.windows(2) {
                emit([pair[0], pair[1], corner]);
            }
            chain.drain(..chain.len() - 1);
            is_chain_right = is_right;
        }
        while let [.., a, b] = chain[..]
            && ((points[b] - points[a]).perp_dot(points[corner] - points[b]) > 0.0) == is_right
        {
            emit([a, b, corner]);
            chain.pop();
        }
        chain.push(corner);
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use glam::dvec2;

    use super::*;

    /// Triangles that overlap or stick out would add up to more than the shoelace formula gives.
    #[track_caller]
    fn assert_tiled(outline: &[DVec2]) {
        for turn in [DVec2::X, DVec2::Y, DVec2::NEG_X, dvec2(0.6, 0.8)] {
            let outline: Vec<DVec2> = outline.iter().map(|&it| turn.rotate(it)).collect();
            let mut indices = Vec::new();
            triangulate(&outline, &mut indices);
            assert_eq!(indices.len(), 3 * (outline.len() - 2));
            let corners =
                indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| outline[at as usize]));
            let area: f64 = corners.map(|[a, b, c]| (b - a).perp_dot(c - a).abs()).sum();
            let following = outline.iter().cycle().skip(1);
            let expected: f64 = outline.iter().zip(following).map(|(a, b)| a.perp_dot(*b)).sum();
            assert!((area / expected - 1.0).abs() < 1e-9, "{area} for {expected}");
        }
    }

    #[test]
    fn jagged_stars_are_tiled_exactly() {
        let mut random = fastrand::Rng::with_seed(4);
        for count in 5..200 {
            let ray = |at: u32| DVec2::from_angle(TAU * f64::from(at) / f64::from(count));
            assert_tiled(&(0..count).map(|at| ray(at) * (0.1 + random.f64())).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_comb_and_a_hole_on_a_slit_are_tiled_exactly() {
        let tooth = |x: f64| [(x + 1.0, 0.0), (x + 1.0, 9.0), (x, 9.0), (x, 0.0)];
        let teeth = (0..30).rev().flat_map(|at| tooth(f64::from(2 * at)));
        assert_tiled(
            &teeth.chain([(0.0, -1.0), (59.0, -1.0)]).map(DVec2::from).collect::<Vec<_>>(),
        );
        let outer = [(0., 0.), (9., 0.), (9., 9.), (0., 9.), (0., 0.)];
        let hole = [(3., 3.), (3., 6.), (6., 6.), (6., 3.), (3., 3.)];
        assert_tiled(&outer.into_iter().chain(hole).map(DVec2::from).collect::<Vec<_>>());
    }

    #[test]
    fn a_tangle_gets_its_number_of_triangles() {
        let mut random = fastrand::Rng::with_seed(4);
        for count in 3..300 {
            let tangle: Vec<DVec2> =
                (0..count).map(|_| dvec2(random.f64(), random.f64())).collect();
            let mut indices = Vec::new();
            triangulate(&tangle, &mut indices);
            assert_eq!(indices.len(), 3 * (count - 2));
        }
    }
}
