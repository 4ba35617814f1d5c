//! Sorts points along a space-filling curve, so that any run of them is a compact patch and every
//! nth one is an even sample.
//!
//! Median splits, as in a k-d tree, follow any density and need no memory. Below [`MAX_CELL`] points a
//! Morton curve is quicker.

use glam::Vec3;

use crate::geometry::Bounds;
use crate::geometry::bvh::morton;

/// The index of a point within its cell fits in this many bits, which leaves 18 for its code.
const INDEX_BITS: u32 = 12;
const MAX_CELL: usize = 1 << INDEX_BITS;
const STEPS_PER_SIDE: f32 = 64.0;
const SAMPLE_SIZE: usize = 127;
/// Fewer points than this are sorted sooner than a thread is woken.
const MIN_PARALLEL: usize = 1 << 16;

/// Sorts `positions`, and moves the elements of `order` along with them.
pub fn sort(positions: &mut [Vec3], order: &mut [u32]) {
    let count = positions.len();
    if count <= MAX_CELL {
        return sort_by_morton_code(positions, order);
    }
    // Where most points share the median, any split is as good as another.
    let middle = partition(positions, order).clamp(count / 4, count - count / 4);
    let (positions, order) = (positions.split_at_mut(middle), order.split_at_mut(middle));
    if count < MIN_PARALLEL {
        sort(positions.0, order.0);
        sort(positions.1, order.1);
    } else {
        rayon::join(|| sort(positions.0, order.0), || sort(positions.1, order.1));
    }
}

/// Moves to the front what lies below a sample's median on its widest axis, and returns how many do.
fn partition(positions: &mut [Vec3], order: &mut [u32]) -> usize {
    let sample: [Vec3; SAMPLE_SIZE] =
        std::array::from_fn(|nth| positions[super::scattered(nth, positions.len())]);
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let mut values = sample.map(|point| point[axis]);
        values.sort_unstable_by(f32::total_cmp);
        // The outer eighths are left out, so that strays do not choose the axis.
        (values[SAMPLE_SIZE * 7 / 8] - values[SAMPLE_SIZE / 8], values[SAMPLE_SIZE / 2])
    });
    let axis = Vec3::new(x.0, y.0, z.0).max_position();
    let median = [x.1, y.1, z.1][axis];
    let mut below = 0;
    // This is Lomuto's scheme without a branch, since the side of a point cannot be predicted.
    for next in 0..positions.len() {
        let is_below = positions[next].as_ref()[axis] < median;
        positions.swap(below, next);
        order.swap(below, next);
        below += usize::from(is_below);
    }
    below
}

fn sort_by_morton_code(positions: &mut [Vec3], order: &mut [u32]) {
    let bounds = Bounds::of(positions.iter().copied());
    let scale = (STEPS_PER_SIDE - 0.01) / bounds.size().max_element().max(1e-30);
    let key =
        |(index, point): (u32, &Vec3)| morton((point - bounds.min) * scale) << INDEX_BITS | index;
    let mut keys: Vec<u32> = (0..).zip(&*positions).map(key).collect();
    keys.sort_unstable();
    let (old_positions, old_order) = (positions.to_vec(), order.to_vec());
    for (to, key) in keys.into_iter().enumerate() {
        let from = key as usize % MAX_CELL;
        (positions[to], order[to]) = (old_positions[from], old_order[from]);
    }
}
