//! How far the faces of a part lean out, which decides whether a printer needs support for them.

use glam::{Mat3A, Vec3};

use crate::geometry::{Bounds, Instance};

/// A face within this share of the model's size from its lowest point lies on the bed.
const BED_TOLERANCE: f32 = 2e-4;

/// Measures faces that are given in their mesh's own coordinates.
#[derive(Clone, Debug)]
pub struct Overhang {
    /// Turns a normal that follows the winding into one that points outwards in the world.
    outwards: Mat3A,
    /// A point lies on the bed if its product with `up` is at most `bed`.
    up: Vec3,
    bed: f32,
}

impl Overhang {
    /// `model` holds all that stands on the bed. Only a mesh has overhangs.
    pub fn of(Instance { geometry, transform }: Instance, model: Bounds) -> Option<Self> {
        Some(Self {
            outwards: transform.matrix3.inverse().transpose() * geometry.as_mesh()?.winding_sign(),
            up: transform.matrix3.row(1).into(),
            bed: model.min.y + model.size().max_element() * BED_TOLERANCE - transform.translation.y,
        })
    }

    /// Returns 90 for a ceiling, and 0 for a wall and for what faces up or lies on the bed.
    pub fn degrees(&self, normal: Vec3, corners: &[Vec3]) -> f64 {
        if corners.iter().all(|&corner| self.up.dot(corner) <= self.bed) {
            return 0.0;
        }
        let down = -(self.outwards * normal).normalize_or_zero().y;
        down.clamp(0.0, 1.0).asin().to_degrees().into()
    }
}
