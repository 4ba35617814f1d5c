//! Barycentric and texture coordinates, worked out from a pixel's ray.

use glam::{Mat3A, Vec2, Vec3A, Vec4};

use crate::asset::Texture;

/// A triangle in camera space, set up to give barycentric coordinates. Each vector has one
/// component for each vertex.
#[derive(Default)]
pub struct ShadingTriangle {
    pub id: u32,
    pub vertices: [usize; 3],
    pub x: Vec3A,
    pub y: Vec3A,
    /// The `w` that perspective divides `x` and `y` by.
    pub divisor: Vec3A,
    /// Each column is the normal of one vertex.
    pub normals: Mat3A,
    /// The edges from the first vertex to the other two.
    pub edges: [Vec3A; 2],
}

impl ShadingTriangle {
    /// Returns unnormalized barycentric coordinates. With space sheared so that the ray is the Z
    /// axis, each is the area that the opposite edge spans with the origin.
    #[inline(always)]
    pub fn areas(&self, ray: Vec2) -> Vec3A {
        (self.x - self.divisor * ray.x).cross(self.y - self.divisor * ray.y)
    }

    /// Returns the derivatives of [`Self::areas`] by the ray's slope to the right, and upwards.
    #[inline(always)]
    pub fn area_slopes(&self, ray: Vec2) -> [Vec3A; 2] {
        [
            (self.y - self.divisor * ray.y).cross(self.divisor),
            self.divisor.cross(self.x - self.divisor * ray.x),
        ]
    }

    /// Returns the perspective-correct barycentric coordinates of the point that a ray hits.
    #[inline]
    fn barycentric(&self, ray: Vec2) -> Vec3A {
        let areas = self.areas(ray);
        areas / areas.element_sum()
    }

    /// Interpolates the vertices' texture coordinates. `step` is the change of a ray's slopes from
    /// one pixel to the next.
    #[inline(always)]
    pub fn tex_coord(&self, [a, b, c]: [Vec2; 3], ray: Vec2, step: Vec2) -> TexCoord {
        let weighted = |areas: Vec3A| a * areas.x + b * areas.y + c * areas.z;
        let areas = self.areas(ray);
        let scale = areas.element_sum().recip();
        let uv = weighted(areas) * scale;
        // This is the quotient rule.
        let slope = |areas: Vec3A| (weighted(areas) - uv * areas.element_sum()) * scale;
        let [across, down] = self.area_slopes(ray);
        TexCoord { uv, across: slope(across) * step.x, down: slope(down) * step.y }
    }

    /// Returns a wireframe's coverage: 1 on an edge, falling to 0 a little more than `half_line`
    /// away.
    #[inline]
    pub fn edge_coverage(&self, ray: Vec2, half_line: Vec2) -> f32 {
        let weights = self.barycentric(ray);
        let change = |step| (self.barycentric(ray + step) - weights).abs();
        let distances = weights / change(half_line.with_y(0.0)).max(change(half_line.with_x(0.0)));
        (2.0 - distances.min_element() * 1.3).clamp(0.0, 1.0)
    }
}

/// Texture coordinates, with their change to the next pixel on the right and the next below.
#[derive(Clone, Copy)]
pub struct TexCoord {
    uv: Vec2,
    across: Vec2,
    down: Vec2,
}

impl TexCoord {
    /// A pixel that covers all of a texture.
    pub const WHOLE: Self = Self { uv: Vec2::ZERO, across: Vec2::ONE, down: Vec2::ONE };

    /// Returns the channels from 0 to 255, from the mipmap level that suits the pixel.
    #[inline(always)]
    pub fn sample(&self, texture: &Texture) -> Vec4 {
        let footprint = |step: Vec2| (step * texture.size()).length_squared();
        texture.sample(self.uv, footprint(self.across).max(footprint(self.down)).sqrt())
    }
}
