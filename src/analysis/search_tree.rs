//! A bounding volume hierarchy that is split at medians, for millions of queries in a row.
//!
//! It copies the points or triangles into its leaves. It takes longer to build than the linear
//! [`Bvh`](crate::geometry::Bvh) that serves a pick, and far more memory, which so many queries repay.

use glam::{Vec3, Vec3A};

use crate::geometry::{Bounds, closest_on_triangle};

/// Fewer primitives than this are not worth another thread.
const MIN_PARALLEL: usize = 1 << 14;
/// A node's longest axis is judged by about this many of its primitives.
const AXIS_SAMPLE: usize = 24;

/// `N` is 1 for points, and 3 for triangles.
pub struct SearchTree<const N: usize> {
    /// The primitives, leaf after leaf.
    pub primitives: Vec<[Vec3; N]>,
    /// The root is node 1, and node `n` has the children `2n` and `2n + 1`.
    boxes: Vec<[Vec3A; 2]>,
    /// The number of leaves, which is also that of the first one's node.
    leaves: usize,
}

/// A place where a ray passes through a triangle.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub distance: f32,
    /// The cosine between the ray and the triangle's normal. It is positive on leaving a solid.
    pub cosine: f32,
}

impl<const N: usize> SearchTree<N> {
    const LEAF_SIZE: usize = if N == 1 { 16 } else { 4 };

    pub fn new(mut primitives: Vec<[Vec3; N]>) -> Self {
        let leaves = primitives.len().div_ceil(Self::LEAF_SIZE).next_power_of_two();
        let count = primitives.len();
        split(&mut primitives, 0..leaves, &|leaf| leaf * count / leaves);
        let mut tree = Self { primitives, boxes: vec![[Vec3A::ZERO; 2]; 2 * leaves], leaves };
        for node in (1..2 * leaves).rev() {
            tree.boxes[node] = if node < leaves {
                let ([low, high], [other_low, other_high]) =
                    (tree.boxes[2 * node], tree.boxes[2 * node + 1]);
                [low.min(other_low), high.max(other_high)]
            } else {
                let Bounds { min, max } =
                    Bounds::of(tree.primitives[tree.range(node)].as_flattened().iter().copied());
                [min.into(), max.into()]
            };
        }
        tree
    }

    /// Returns the index of the primitive that is nearest to `point`, and its distance. The search is
    /// quickest if the primitive `guess` is near.
    pub fn nearest(&self, point: Vec3, guess: usize) -> (usize, f32) {
        let mut best = (guess, self.distance_squared(guess, point));
        self.descend(1, point, &mut best);
        (best.0, best.1.sqrt())
    }

    /// Returns the square of the distance from `point` to one primitive.
    pub fn distance_squared(&self, index: usize, point: Vec3) -> f32 {
        match self.primitives[index][..] {
            [a, b, c] => {
                let weights = closest_on_triangle(point, [a, b, c]);
                (point - a).distance_squared((b - a) * weights.y + (c - a) * weights.z)
            }
            _ => self.primitives[index][0].distance_squared(point),
        }
    }

    fn descend(&self, node: usize, point: Vec3, best: &mut (usize, f32)) {
        let wide = Vec3A::from(point);
        let distance_squared_to_box =
            |[low, high]: [Vec3A; 2]| wide.distance_squared(wide.max(low).min(high));
        if node >= self.leaves {
            for index in self.range(node) {
                if N == 1 || distance_squared_to_box(box_of(&self.primitives[index])) < best.1 {
                    let square = self.distance_squared(index, point);
                    if square < best.1 {
                        *best = (index, square);
                    }
                }
            }
            return;
        }
        let squares = [
            distance_squared_to_box(self.boxes[2 * node]),
            distance_squared_to_box(self.boxes[2 * node + 1]),
        ];
        let nearer = usize::from(squares[1] < squares[0]);
        for side in [nearer, 1 - nearer] {
            if squares[side] < best.1 {
                self.descend(2 * node + side, point, best);
            }
        }
    }

    fn range(&self, leaf_node: usize) -> std::ops::Range<usize> {
        let start = |node: usize| (node - self.leaves) * self.primitives.len() / self.leaves;
        start(leaf_node)..start(leaf_node + 1)
    }
}

impl SearchTree<3> {
    /// Lists, nearest first, where a ray along the unit vector `direction` passes through triangles.
    pub fn cast(&self, origin: Vec3, direction: Vec3, crossings: &mut Vec<Crossing>) {
        crossings.clear();
        // A component of zero would make NaN of a ray that runs in a box's face.
        let inverse = Vec3A::from(direction.map(|it| if it == 0.0 { 1e-30 } else { it })).recip();
        let mut node = 1;
        loop {
            let [a, b] = self.boxes[node].map(|corner| (corner - Vec3A::from(origin)) * inverse);
            if a.min(b).max_element().max(0.0) <= a.max(b).min_element() * 1.000_01 {
                if node < self.leaves {
                    node *= 2;
                    continue;
                }
                let triangles = self.primitives[self.range(node)].iter();
                crossings
                    .extend(triangles.filter_map(|it| intersect_triangle(origin, direction, it)));
            }
            // The next node is the right sibling of the nearest ancestor that has one.
            node = (node + 1) >> node.trailing_ones();
            if node == 1 {
                break;
            }
        }
        crossings.sort_unstable_by(|one, other| one.distance.total_cmp(&other.distance));
    }
}

/// Both triangles at an edge compute the same volume for it, so no ray slips between them.
fn intersect_triangle(origin: Vec3, direction: Vec3, corners: &[Vec3; 3]) -> Option<Crossing> {
    let direction = direction.as_dvec3();
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin.as_dvec3());
    let [first, second, third] =
        [a.cross(b), b.cross(c), c.cross(a)].map(|it| it.dot(direction) > 0.0);
    if first != second || second != third {
        return None;
    }
    let normal = (b - a).cross(c - a).try_normalize()?;
    let distance = (a.dot(normal) / direction.dot(normal)) as f32;
    (distance > 0.0 && distance.is_finite())
        .then(|| Crossing { distance, cosine: direction.dot(normal) as f32 })
}

fn box_of<const N: usize>(corners: &[Vec3; N]) -> [Vec3A; 2] {
    let widen =
        |[low, high]: [Vec3A; 2], &corner: &Vec3| [low.min(corner.into()), high.max(corner.into())];
    corners.iter().fold([corners[0].into(); 2], widen)
}

/// Orders the primitives of some leaves. `start` gives where a leaf starts among all primitives.
fn split<const N: usize>(
    primitives: &mut [[Vec3; N]],
    leaves: std::ops::Range<usize>,
    start: &(impl Fn(usize) -> usize + Sync),
) {
    if leaves.len() < 2 {
        return;
    }
    let sample = primitives.iter().step_by(primitives.len() / AXIS_SAMPLE + 1);
    let axis = Bounds::of(sample.map(|corners| corners.iter().sum())).size().max_position();
    let key = |corners: &[Vec3; N]| corners.iter().map(|corner| corner.as_ref()[axis]).sum::<f32>();
    let middle = leaves.start.midpoint(leaves.end);
    let count = start(middle) - start(leaves.start);
    primitives.select_nth_unstable_by(count, |one, other| key(one).total_cmp(&key(other)));
    let (low, high) = primitives.split_at_mut(count);
    let mut first = || split(low, leaves.start..middle, start);
    let mut second = || split(high, middle..leaves.end, start);
    if count < MIN_PARALLEL {
        first();
        second();
    } else {
        rayon::join(first, second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(random: &mut fastrand::Rng) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|_| random.f32()))
    }

    #[test]
    fn it_finds_what_a_search_of_every_triangle_finds() {
        let random = &mut fastrand::Rng::with_seed(1);
        for count in [1, 2, 5, 33, 700] {
            let triangle = |_| [point(random); 3].map(|corner| corner + point(random) * 0.3);
            let tree = SearchTree::new((0..count).map(triangle).collect());
            let mut crossings = Vec::new();
            for _ in 0..200 {
                let (from, direction) = (point(random), (point(random) - 0.5).normalize());
                let least =
                    (0..count).map(|it| tree.distance_squared(it, from)).fold(f32::MAX, f32::min);
                assert!((tree.nearest(from, 0).1 - least.sqrt()).abs() < 1e-6);
                tree.cast(from, direction, &mut crossings);
                let all =
                    tree.primitives.iter().filter_map(|it| intersect_triangle(from, direction, it));
                assert_eq!(crossings.len(), all.count());
            }
        }
    }
}
