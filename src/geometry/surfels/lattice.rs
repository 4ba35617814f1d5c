//! Finds where the lines of a regular lattice pierce a triangle.
//!
//! Each triangle is sampled only along the axis that it faces most. A flat surface is then tiled
//! exactly, whatever its triangles, and a scrap smaller than a tile is hit as often as its area
//! deserves.

use glam::{Mat3A, Vec2, Vec3, Vec3A, vec2};

/// The lattice is turned by this rotation, so that its lines never run along the rows of a model.
/// The rotation is arbitrary: its entries are multiples of 1/39 that make an orthonormal basis.
const TO_LATTICE: Mat3A = Mat3A::from_cols(
    Vec3A::new(34.0 / 39.0, 14.0 / 39.0, -13.0 / 39.0),
    Vec3A::new(-2.0 / 39.0, 29.0 / 39.0, 26.0 / 39.0),
    Vec3A::new(19.0 / 39.0, -22.0 / 39.0, 26.0 / 39.0),
);

/// The share of a surface's area that it shows to the axis that it faces most, over all directions.
pub const MEAN_PROJECTION: f32 = 0.83;

/// One of a nested series of square lattices. Each level keeps every other point of the one before,
/// as the black squares of a chessboard do, and so the odd levels run diagonally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub i32);

impl Level {
    /// Returns the coarsest level whose points are at most `spacing` apart.
    pub fn within(spacing: f32) -> Self {
        Self((2.0 * spacing.log2()).floor().clamp(-200.0, 200.0) as i32)
    }

    pub fn spacing(self) -> f32 {
        (self.0 as f32 / 2.0).exp2()
    }

    pub fn is_diagonal(self) -> bool {
        self.0 % 2 != 0
    }

    /// Returns this level, or the next finer one if this is diagonal.
    pub fn upright(self) -> Self {
        Self(self.0 & !1)
    }
}

/// A place where a line of the lattice pierces a triangle.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The barycentric coordinates in the triangle.
    pub weights: Vec3,
    /// How many coarser levels have this line too.
    pub rank: u32,
}

pub struct Lattice {
    /// Takes a point to the units of the upright level.
    to_grid: Mat3A,
    is_diagonal: bool,
}

impl Lattice {
    pub fn new(level: Level) -> Self {
        let to_grid = TO_LATTICE * level.upright().spacing().recip();
        Self { to_grid, is_diagonal: level.is_diagonal() }
    }

    /// Scan-converts a triangle, as seen along the axis that it faces most.
    #[inline]
    pub fn cross(&self, corners: [Vec3A; 3], mut visit: impl FnMut(Crossing)) {
        let [a, b, c] = corners.map(|corner| self.to_grid * corner);
        // Most triangles lie between the lines along two axes, and so between all of them.
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if low.ceil().cmple(high).bitmask().count_ones() < 2 {
            return;
        }
        let [_, across, down] = axes((b - a).cross(c - a));
        let [a, b, c] = [a, b, c].map(|corner| vec2(corner[across], corner[down]));
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        for row in low[down].ceil() as i32..high[down].ceil() as i32 {
            let (left, right) = span([a, b, c], row as f32);
            for column in left.ceil() as i32..right.ceil() as i32 {
                let Some(rank) = rank(column, row).checked_sub(self.is_diagonal.into()) else {
                    continue;
                };
                let offset = vec2(column as f32, row as f32) - a;
                let second = (offset.perp_dot(c - a) / area).clamp(0.0, 1.0);
                let third = ((b - a).perp_dot(offset) / area).clamp(0.0, 1.0 - second);
                visit(Crossing { weights: Vec3::new(1.0 - second - third, second, third), rank });
            }
        }
    }
}

/// Returns the steps along a plane from one crossing to its two neighbours, for a spacing of 1.
/// They turn anticlockwise about `normal`.
pub fn steps(normal: Vec3A) -> [Vec3A; 2] {
    let normal = TO_LATTICE * normal;
    let [facing, across, down] = axes(normal);
    let order = if normal[facing] > 0.0 { [across, down] } else { [down, across] };
    order.map(|axis| {
        let step = Vec3A::AXES[axis] - Vec3A::AXES[facing] * (normal[axis] / normal[facing]);
        TO_LATTICE.transpose() * step
    })
}

/// Returns the axis that is nearest to `normal`, and then the other two in right-handed order.
#[inline]
fn axes(normal: Vec3A) -> [usize; 3] {
    let facing = normal.abs().max_position();
    [facing, (facing + 1) % 3, (facing + 2) % 3]
}

/// Returns where a row enters a triangle and where it leaves.
#[inline]
fn span([a, b, c]: [Vec2; 3], row: f32) -> (f32, f32) {
    let (mut left, mut right) = (f32::MAX, f32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        // Both triangles at an edge compute the same expression for it, so a line hits only one.
        let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
        if top.y <= row && row < bottom.y {
            let x = top.x + (bottom.x - top.x) * (row - top.y) / (bottom.y - top.y);
            left = left.min(x);
            right = right.max(x);
        }
    }
    (left, right)
}

/// Counts the coarser levels that a point of an upright level belongs to.
#[inline]
fn rank(column: i32, row: i32) -> u32 {
    let halvings = (column | row).trailing_zeros().min(i32::BITS - 1);
    2 * halvings + ((column & row) >> halvings & 1) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turn_of_the_lattice_is_a_rotation() {
        assert!((TO_LATTICE * TO_LATTICE.transpose()).abs_diff_eq(Mat3A::IDENTITY, 1e-6));
        assert!((TO_LATTICE.determinant() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn each_level_has_half_the_points_of_the_one_before() {
        let ranks: Vec<u32> = (0..64 * 64).map(|at| rank(at % 64 - 32, at / 64 - 32)).collect();
        for level in 0..10 {
            assert_eq!(ranks.iter().filter(|&&rank| rank >= level).count(), 4096 >> level);
        }
    }
}
