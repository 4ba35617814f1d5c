//! Converts between a file's own coordinates, which users read and type, and the world's.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Quat, Vec3};

use super::Bounds;
use crate::choice::choices;

choices! {
    #[derive(Default)]
    pub enum Axis {
        X = "x",
        #[default]
        Y = "y",
        Z = "z",
    }
}

impl Axis {
    /// Returns the rotation that points this axis up.
    pub fn upright(self) -> Quat {
        match self {
            Self::X => Quat::from_rotation_z(FRAC_PI_2),
            Self::Y => Quat::IDENTITY,
            Self::Z => Quat::from_rotation_x(-FRAC_PI_2),
        }
    }
}

/// How a file's coordinates lie in the world. Lengths are never rescaled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axes {
    /// The point of the file that was subtracted from all others, so that `f32` can hold them.
    pub origin: DVec3,
    pub up: Axis,
}

impl Axes {
    pub fn to_world(self, in_file: DVec3) -> Vec3 {
        self.up.upright() * (in_file - self.origin).as_vec3()
    }

    /// Returns a box's least and greatest corner in the file's coordinates.
    pub fn box_to_file(self, bounds: Bounds) -> [DVec3; 2] {
        let [one, other] = [bounds.min, bounds.max].map(|corner| self.to_file(corner));
        [one.min(other), one.max(other)]
    }

    pub fn to_file(self, in_world: Vec3) -> DVec3 {
        (self.up.upright().inverse() * in_world).as_dvec3() + self.origin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn z_up_files_show_z_up_and_minus_y_to_the_camera() {
        let axes = Axes { origin: DVec3::ZERO, up: Axis::Z };
        assert!(axes.to_world(DVec3::Z).abs_diff_eq(Vec3::Y, 1e-6));
        assert!(axes.to_world(DVec3::NEG_Y).abs_diff_eq(Vec3::Z, 1e-6));
        assert!(axes.to_file(Vec3::X).abs_diff_eq(DVec3::X, 1e-6));
    }
}
