//! What a material makes of one point of a mesh, for surfels and for the alpha test.

use glam::{Vec2, Vec3, Vec4};

use super::{Material, Transparency};
use crate::color::Rgb;
use crate::geometry::{Mesh, Paint};

/// A material together with its own colour, for surfels that stand for several objects.
pub struct Tinted<'a>(pub &'a Material);

impl Material {
    /// Whether surfels can show it. They keep one colour, and so no emission beside it.
    pub fn suits_surfels(&self) -> bool {
        self.emission.is_none()
    }

    /// Whether both would give the same surfels.
    pub fn paints_like(&self, other: &Self) -> bool {
        let texture = |material: &Self| material.texture.as_ref().map(std::sync::Arc::as_ptr);
        texture(self) == texture(other)
            && self.transparency == other.transparency
            && self.suits_surfels() == other.suits_surfels()
    }

    /// Returns the product of the vertex colours and the texture, in linear colour with alpha.
    fn pattern(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3, footprint: f32) -> Vec4 {
        let mut color = Vec4::ONE;
        if !mesh.colors.is_empty() {
            let [a, b, c] = triangle.map(|vertex| linear(mesh.colors[vertex as usize]));
            color = a * weights.x + b * weights.y + c * weights.z;
        }
        if let Some(texture) = &self.texture
            && !mesh.uvs.is_empty()
        {
            let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize] * texture.size());
            let texels = (b - a).perp_dot(c - a).abs().sqrt() * footprint;
            let texel = texture.sample(uv(mesh, triangle, weights), texels);
            color *= linear((texel + 0.5).to_array().map(|channel| channel as u8));
        }
        color
    }
}

impl Paint for Material {
    fn is_plain(&self, mesh: &Mesh) -> bool {
        mesh.colors.is_empty() && self.texture.is_none()
    }

    /// The mask is never minified. Its mean alpha would fall below the threshold, and so leaves
    /// would thin away with distance.
    #[inline]
    fn is_hole(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3) -> bool {
        let Transparency::Cutout(threshold) = self.transparency else { return false };
        let mut alpha = self.opacity;
        if !mesh.colors.is_empty() {
            let alphas = triangle.map(|vertex| f32::from(mesh.colors[vertex as usize][3]));
            alpha *= Vec3::from(alphas).dot(weights) / 255.0;
        }
        if let Some(texture) = &self.texture
            && !mesh.uvs.is_empty()
        {
            alpha *= texture.alpha(uv(mesh, triangle, weights));
        }
        alpha < threshold
    }

    fn color(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3, footprint: f32) -> [u8; 4] {
        encoded(self.pattern(mesh, triangle, weights, footprint))
    }
}

impl Paint for Tinted<'_> {
    fn is_plain(&self, _: &Mesh) -> bool {
        false
    }

    fn is_hole(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3) -> bool {
        self.0.is_hole(mesh, triangle, weights)
    }

    fn color(&self, mesh: &Mesh, triangle: [u32; 3], weights: Vec3, footprint: f32) -> [u8; 4] {
        let Rgb([red, green, blue]) = self.0.color;
        let tint = [red, green, blue, u8::MAX];
        if self.0.is_plain(mesh) {
            return tint;
        }
        encoded(linear(tint) * self.0.pattern(mesh, triangle, weights, footprint))
    }
}

#[inline]
fn uv(mesh: &Mesh, triangle: [u32; 3], weights: Vec3) -> Vec2 {
    let [a, b, c] = triangle.map(|vertex| mesh.uvs[vertex as usize]);
    a * weights.x + b * weights.y + c * weights.z
}

/// Decodes sRGB and alpha to linear colour and alpha, from 0 to 1.
#[inline]
pub fn linear([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Rgb([red, green, blue]).linear().extend(f32::from(alpha) / 255.0)
}

fn encoded(color: Vec4) -> [u8; 4] {
    let Rgb([red, green, blue]) = Rgb::from_linear(color.truncate().into());
    [red, green, blue, (color.w * 255.0 + 0.5) as u8]
}
