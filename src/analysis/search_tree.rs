//! A bounding volume hierarchy that is split at medians, for millions of queries in a row.
//!
//! It copies the points or triangles into its leaves. It takes longer to build than the linear
//! [`Bvh`](crate::geometry::Bvh) that serves a pick, and far more memory, which so many queries repay.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::bounding_cylinder::BoundingCylinder;
use super::triangle_packet::{PACKET_SIZE, TrianglePacket};
use crate::geometry::Bounds;

/// Fewer primitives than this are not worth another thread.
const MIN_PARALLEL: usize = 1 << 14;
/// A node's longest axis is judged by about this many of its primitives.
const AXIS_SAMPLE: usize = 24;
/// A node of triangles also has a bounding cylinder, if it has at most this many leaves.
const MAX_CYLINDER_LEAVES: usize = 8;

/// `N` is 1 for points, and 3 for triangles.
pub struct SearchTree<const N: usize> {
    /// The primitives, leaf after leaf.
    pub primitives: Vec<[Vec3; N]>,
    /// The root is node 1, and node `n` has the children `2n` and `2n + 1`.
    boxes: Vec<[Vec3A; 2]>,
    /// One for each of the last so many nodes.
    cylinders: Vec<BoundingCylinder>,
    /// One for each leaf of triangles.
    packets: Vec<TrianglePacket>,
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
    const LEAF_SIZE: usize = if N == 1 { 16 } else { PACKET_SIZE };

    /// Makes a tree of boxes alone, which casts rays but cannot find the nearest triangle.
    pub fn for_rays(mut primitives: Vec<[Vec3; N]>) -> Self {
        let leaves = primitives.len().div_ceil(Self::LEAF_SIZE).next_power_of_two();
        let count = primitives.len();
        split(&mut primitives, 0..leaves, &|leaf| leaf * count / leaves);
        let boxes = vec![[Vec3A::ZERO; 2]; 2 * leaves];
        let mut tree =
            Self { primitives, boxes, cylinders: Vec::new(), packets: Vec::new(), leaves };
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

    pub fn new(primitives: Vec<[Vec3; N]>) -> Self {
        let mut tree = Self::for_rays(primitives);
        let leaves = tree.leaves;
        if N == 3 && !tree.primitives.is_empty() {
            let nodes = (leaves / MAX_CYLINDER_LEAVES).max(1)..2 * leaves;
            let around = |node| BoundingCylinder::around(&tree.primitives[tree.range(node)]);
            tree.cylinders = nodes.into_par_iter().with_min_len(1024).map(around).collect();
            let packet = |leaf| {
                let triangles = &tree.primitives[tree.range(leaf)];
                TrianglePacket::new(|lane| {
                    std::array::from_fn(|at| triangles[lane.min(triangles.len() - 1)][at])
                })
            };
            tree.packets =
                (leaves..2 * leaves).into_par_iter().with_min_len(1024).map(packet).collect();
        }
        tree
    }

    /// Returns the index of the primitive that is nearest to `point`, and its distance, or else the
    /// first that is found within `enough`. The search goes outwards from the primitive `guess`.
    pub fn nearest(&self, point: Vec3, guess: usize, enough: f32) -> (usize, f32) {
        let (mut best, mut node) = ((guess, f32::INFINITY), self.leaf_of(guess));
        self.descend(node, point, &mut best);
        while node > 1 && best.1 > enough * enough {
            if self.lower_bound(node ^ 1, point.into(), best.1) < best.1 {
                self.descend(node ^ 1, point, &mut best);
            }
            node /= 2;
        }
        (best.0, best.1.sqrt())
    }

    /// Returns the square of the distance from `point` to one primitive.
    pub fn distance_squared(&self, index: usize, point: Vec3) -> f32 {
        if N == 1 {
            return self.primitives[index][0].distance_squared(point);
        }
        let leaf = self.leaf_of(index);
        self.packets[leaf - self.leaves].distances_squared(point)[index - self.range(leaf).start]
    }

    /// Returns the leaf node that holds a primitive.
    fn leaf_of(&self, index: usize) -> usize {
        self.leaves + ((index + 1) * self.leaves - 1) / self.primitives.len()
    }

    fn descend(&self, node: usize, point: Vec3, best: &mut (usize, f32)) {
        if node >= self.leaves {
            let range = self.range(node);
            let keep_nearer = |best: (usize, f32), other: (usize, f32)| {
                if other.1 < best.1 { other } else { best }
            };
            *best = if N == 1 {
                range
                    .map(|index| (index, self.distance_squared(index, point)))
                    .fold(*best, keep_nearer)
            } else {
                range
                    .zip(self.packets[node - self.leaves].distances_squared(point))
                    .fold(*best, keep_nearer)
            };
            return;
        }
        let wide = Vec3A::from(point);
        let squares = [
            self.lower_bound(2 * node, wide, best.1),
            self.lower_bound(2 * node + 1, wide, best.1),
        ];
        let nearer = usize::from(squares[1] < squares[0]);
        for side in [nearer, 1 - nearer] {
            if squares[side] < best.1 {
                self.descend(2 * node + side, point, best);
            }
        }
    }

    /// Returns a squared distance that nothing in a node is within. Beyond `limit` it is only rough.
    #[inline(always)]
    fn lower_bound(&self, node: usize, point: Vec3A, limit: f32) -> f32 {
        let to_box = distance_squared_to_box(self.boxes[node], point);
        match (node + self.cylinders.len()).checked_sub(self.boxes.len()) {
            Some(index) if N == 3 && to_box < limit => {
                to_box.max(self.cylinders[index].distance_squared(point))
            }
            _ => to_box,
        }
    }

    /// Returns the indices of a node's primitives.
    fn range(&self, node: usize) -> std::ops::Range<usize> {
        let depth = self.leaves.ilog2();
        let height = depth - node.ilog2();
        let start =
            |node: usize| (((node << height) - self.leaves) * self.primitives.len()) >> depth;
        start(node)..start(node + 1)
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

#[inline]
fn distance_squared_to_box([low, high]: [Vec3A; 2], point: Vec3A) -> f32 {
    point.distance_squared(point.max(low).min(high))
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
    use glam::Mat3;

    use super::*;
    use crate::geometry::closest_on_triangle;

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
                let square = |&corners: &[Vec3; 3]| {
                    from.distance_squared(
                        Mat3::from_cols_array_2d(&corners.map(Into::into))
                            * closest_on_triangle(from, corners),
                    )
                };
                let least = tree.primitives.iter().map(square).fold(f32::MAX, f32::min);
                assert!(
                    (tree.nearest(from, random.usize(..count), 0.0).1 - least.sqrt()).abs() < 1e-6
                );
                tree.cast(from, direction, &mut crossings);
                let all =
                    tree.primitives.iter().filter_map(|it| intersect_triangle(from, direction, it));
                assert_eq!(crossings.len(), all.count());
            }
        }
    }
}
