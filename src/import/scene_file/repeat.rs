//! Rows, rings and arcs: where each copy of an object goes.

use glam::{Affine3A, Vec3};
use serde::Deserialize;

use super::values::{Count, Positive, Vector, Within};

/// The most objects in a scene.
pub const MAX_OBJECTS: u32 = 200_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { count = 5, step = [2, 0, 0] }")]
pub struct Row {
    count: Count<MAX_OBJECTS>,
    step: Option<Vector>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { count = 8, radius = 3 }")]
pub struct Ring {
    count: Count<MAX_OBJECTS>,
    radius: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { count = 9, radius = 3 }")]
pub struct Arch {
    count: Count<MAX_OBJECTS>,
    radius: Option<Positive>,
    angle: Option<Within<0, 360>>,
}

#[derive(Clone, Copy)]
pub enum Repeat {
    Row(Row),
    Ring(Ring),
    Arch(Arch),
}

impl Repeat {
    pub fn count(self) -> u32 {
        match self {
            Self::Row(Row { count, .. })
            | Self::Ring(Ring { count, .. })
            | Self::Arch(Arch { count, .. }) => count.0,
        }
    }

    /// Where a copy stands and how it is turned, relative to the object's position.
    pub fn placement(self, copy: u32) -> Affine3A {
        let (copy, count) = (copy as f32, self.count() as f32);
        let out = |axis: Vec3, radius: Option<Positive>| {
            Affine3A::from_translation(axis * radius.map_or(1.0, |radius| radius.0))
        };
        match self {
            Self::Row(row) => {
                Affine3A::from_translation(row.step.map_or(Vec3::X, |it| it.0) * copy)
            }
            Self::Ring(ring) => {
                let turn = 360.0 * copy / count;
                Affine3A::from_rotation_y(turn.to_radians()) * out(Vec3::Z, ring.radius)
            }
            Self::Arch(arch) => {
                let angle = arch.angle.map_or(180.0, |angle| angle.0);
                // The ends of a full circle would fall on one another.
                let gaps = if angle < 360.0 { (count - 1.0).max(1.0) } else { count };
                let lean = angle * ((count - 1.0) / 2.0 - copy) / gaps;
                Affine3A::from_rotation_z(lean.to_radians()) * out(Vec3::Y, arch.radius)
            }
        }
    }
}
