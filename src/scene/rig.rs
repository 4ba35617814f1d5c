//! Points held together by links of fixed length.

use glam::Vec3;

#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub points: Vec<RigPoint>,
}

#[derive(Clone, Debug)]
pub struct RigPoint {
    /// Printable.
    pub name: String,
    pub position: Vec3,
    /// Its diameter.
    pub size: f32,
    pub is_pinned: bool,
}
