//! The alpha test: a masked triangle covers only the pixels where its mask has no hole.
//!
//! It is done while rasterizing, so that any number of leaves may lie behind each other.

use glam::{Mat4, Vec3A};

use crate::asset::Material;
use crate::geometry::{Mesh, Paint};

#[derive(Clone, Copy)]
pub struct AlphaTest<'a> {
    pub mesh: &'a Mesh,
    pub material: &'a Material,
    /// Takes a position to `(x, y, reverse_z, 1) * w`.
    pub to_pixels: Mat4,
    /// The id of the mesh's first triangle.
    pub first_id: u32,
}

impl AlphaTest<'_> {
    /// Whether the triangle with that id is solid at a pixel's centre.
    #[inline]
    pub fn passes(&self, id: u32, column: usize, row: usize) -> bool {
        let triangle = self.mesh.triangles[(id - self.first_id) as usize];
        let [a, b, c] =
            triangle.map(|it| self.to_pixels * self.mesh.positions[it as usize].extend(1.0));
        // Homogeneous coordinates give perspective-correct weights, even behind the near plane.
        let w = Vec3A::new(a.w, b.w, c.w);
        let x = Vec3A::new(a.x, b.x, c.x) - w * column as f32;
        let y = Vec3A::new(a.y, b.y, c.y) - w * row as f32;
        let areas = x.cross(y);
        // Snapping to subpixels can put a pixel centre just outside its triangle.
        let weights = (areas / areas.element_sum()).max(Vec3A::splat(1e-6));
        !self.material.is_hole(self.mesh, triangle, (weights / weights.element_sum()).into())
    }
}
