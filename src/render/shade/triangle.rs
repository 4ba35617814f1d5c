//! Where a ray meets a triangle, in the camera's axes.

use glam::{Mat3A, Vec2, Vec3A, Vec4};

use crate::asset::Texture;

/// Each vector has a lane for each corner.
#[derive(Default)]
pub struct Triangle {
    pub id: u32,
    pub vertices: [usize; 3],
    pub x: Vec3A,
    pub y: Vec3A,
    /// What perspective divides `x` and `y` by.
    pub divisor: Vec3A,
    /// A column for each corner.
    pub normals: Mat3A,
}

impl Triangle {
    /// Sheared so that the ray becomes the Z axis, the area that each corner's opposite edge spans
    /// with the origin.
    #[inline(always)]
    pub fn areas(&self, ray: Vec2) -> Vec3A {
        (self.x - self.divisor * ray.x).cross(self.y - self.divisor * ray.y)
    }

    /// How the areas grow with the ray's slope to the right, and upwards.
    #[inline(always)]
    pub fn area_slopes(&self, ray: Vec2) -> [Vec3A; 2] {
        [
            (self.y - self.divisor * ray.y).cross(self.divisor),
            self.divisor.cross(self.x - self.divisor * ray.x),
        ]
    }

    /// The share of each corner in the point that a ray meets, correct in perspective.
    #[inline]
    fn weights(&self, ray: Vec2) -> Vec3A {
        let areas = self.areas(ray);
        areas / areas.element_sum()
    }

    #[inline]
    pub fn texel(&self, texture: &Texture, uvs: &[Vec2], ray: Vec2, step: Vec2) -> Vec4 {
        let [a, b, c] = self.vertices.map(|vertex| uvs[vertex]);
        let uv_along = |ray| {
            let weights = self.weights(ray);
            a * weights.x + b * weights.y + c * weights.z
        };
        let uv = uv_along(ray);
        let stretch = |step| ((uv_along(ray + step) - uv) * texture.size()).length_squared();
        texture.sample(uv, stretch(step.with_y(0.0)).max(stretch(step.with_x(0.0))).sqrt())
    }

    /// 1 on an edge, falling to 0 a little more than `half_line` away.
    #[inline]
    pub fn edge_coverage(&self, ray: Vec2, half_line: Vec2) -> f32 {
        let weights = self.weights(ray);
        let change = |step| (self.weights(ray + step) - weights).abs();
        let distances = weights / change(half_line.with_y(0.0)).max(change(half_line.with_x(0.0)));
        (2.0 - distances.min_element() * 1.3).clamp(0.0, 1.0)
    }
}
