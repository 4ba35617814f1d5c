//! Converts between a file's own coordinates, which users read and type, and the world's.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Quat, Vec3};

use super::Bounds;
use crate::choice::choices;

choices! {
    pub enum Axis {
        X = "x",
        Y = "y",
        Z = "z",
    }
}

choices! {
    /// The direction in a file that points up.
    #[derive(Default)]
    pub enum Up {
        X = "x",
        #[default]
        Y = "y",
        Z = "z",
        NegativeX = "-x",
        NegativeY = "-y",
        NegativeZ = "-z",
    }
}

impl Up {
    /// Returns the rotation that points it up.
    pub fn upright(self) -> Quat {
        match self {
            Self::X => Quat::from_rotation_z(FRAC_PI_2),
            Self::Y => Quat::IDENTITY,
            Self::Z => Quat::from_rotation_x(-FRAC_PI_2),
            Self::NegativeX => Quat::from_rotation_z(-FRAC_PI_2),
            // Half a turn about X keeps a camera that looks along +Z looking ahead.
            Self::NegativeY => Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
            Self::NegativeZ => Quat::from_rotation_x(FRAC_PI_2),
        }
    }

    pub fn vector(self) -> Vec3 {
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize]
    }

    pub fn nearest(direction: Vec3) -> Self {
        let agreement = |up: &Self| up.vector().dot(direction);
        Self::ALL
            .into_iter()
            .max_by(|a, b| agreement(a).total_cmp(&agreement(b)))
            .unwrap_or_default()
    }
}

/// How a file's coordinates lie in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axes {
    /// The point of the file that was subtracted from all others, so that `f32` can hold them.
    pub origin: DVec3,
    pub up: Up,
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
    fn each_up_axis_is_turned_to_point_up() {
        for up in Up::ALL {
            assert!((up.upright() * up.vector()).abs_diff_eq(Vec3::Y, 1e-6), "{up:?}");
        }
    }

    #[test]
    fn z_up_files_show_z_up_and_minus_y_to_the_camera() {
        let axes = Axes { origin: DVec3::ZERO, up: Up::Z };
        assert!(axes.to_world(DVec3::Z).abs_diff_eq(Vec3::Y, 1e-6));
        assert!(axes.to_world(DVec3::NEG_Y).abs_diff_eq(Vec3::Z, 1e-6));
        assert!(axes.to_file(Vec3::X).abs_diff_eq(DVec3::X, 1e-6));
    }
}
