//! The cameras that photographed a scene, as a reconstruction has placed them.

use glam::{Quat, Vec2, Vec3};

/// A camera, in the space of its asset's root nodes.
#[derive(Clone, Debug)]
pub struct Viewpoint {
    pub name: String,
    pub eye: Vec3,
    /// Turns the camera's own axes (right, up, back) into the asset's.
    pub orientation: Quat,
    /// How far its picture's right and top edges lie from the centre, one unit ahead.
    pub edge_slopes: Vec2,
}
