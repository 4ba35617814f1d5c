//! Triangles over shared vertices.

use glam::{Vec2, Vec3};

use super::Bounds;

/// Every position is finite, every index is in range, and each list of attributes is either empty
/// or as long as `positions`. Winding is not trusted: both sides of a triangle are drawn.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// A triangle is shaded flat where these are missing or zero.
    pub normals: Vec<Vec3>,
    /// (0, 0) is the texture's top left corner.
    pub uvs: Vec<Vec2>,
    /// sRGB and alpha; they multiply the material's colour.
    pub colors: Vec<[u8; 4]>,
    pub bounds: Bounds,
    /// Of a cloud: about how far apart its points lie.
    pub point_spacing: f32,
}

impl Mesh {
    /// Whether the positions themselves are what there is to see.
    pub fn is_cloud(&self) -> bool {
        self.triangles.is_empty()
    }
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::of(positions.iter().copied());
        Self { positions, triangles, bounds, ..Self::default() }
    }
}
