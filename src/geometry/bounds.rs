//! Axis-aligned bounding boxes.

use glam::{Affine3A, BVec3, Vec3};

/// An axis-aligned bounding box (AABB).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| Self {
            min: bounds.min.min(point),
            max: bounds.max.max(point),
        })
    }

    /// Returns the smallest box that holds all of `boxes`.
    pub fn union(boxes: impl IntoIterator<Item = Self>) -> Self {
        let boxes = boxes.into_iter().filter(|bounds| !bounds.is_empty());
        Self::of(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
    }

    #[inline]
    pub fn contains(&self, point: Vec3) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// The slab test: returns how many times `direction` from `origin` a line enters the box, and
    /// leaves it. The line misses the box if it would leave first.
    pub fn crossings(&self, origin: Vec3, direction: Vec3) -> (f32, f32) {
        let [a, b] = [self.min, self.max].map(|corner| (corner - origin) / direction);
        (a.min(b).max_element(), a.max(b).min_element())
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// Whether two boxes overlap or touch.
    #[inline]
    pub fn overlaps(&self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Returns the box around this one's transformed corners.
    pub fn transformed(&self, transform: Affine3A) -> Self {
        Self::of(self.corners().map(|corner| transform.transform_point3(corner)))
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            Vec3::select(high, self.max, self.min)
        })
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}
