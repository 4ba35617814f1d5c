//! Applies a material's maps at one pixel: colour, emission, metalness, roughness, normals and
//! occlusion.

use glam::{Vec2, Vec3A, Vec4, vec4};

use super::triangle::{ShadingTriangle, TexCoord};
use crate::asset::{Emission, Pbr, Texture, linear};

/// Samples a picture, in linear colour with alpha.
#[inline(always)]
pub fn color(texture: &Texture, at: TexCoord) -> Vec4 {
    linear((at.sample(texture) + 0.5).to_array().map(|channel| channel as u8))
}

/// Returns the light given off, in linear colour.
#[inline(always)]
pub fn emitted(emission: &Emission, at: Option<TexCoord>) -> Option<Vec4> {
    let factor = emission.color.linear().extend(0.0);
    let Some(texture) = &emission.texture else { return Some(factor) };
    Some(factor * color(texture, at?))
}

/// Returns the fields of `Microfacets` for a whole surface, with each map at its mean.
pub fn mean_microfacets(pbr: &Pbr) -> Vec4 {
    microfacets(pbr, TexCoord::WHOLE)
}

/// Returns the fields of `Microfacets` at one place.
#[inline(always)]
pub fn microfacets(pbr: &Pbr, at: TexCoord) -> Vec4 {
    let (mut shares, mut occlusion) = (Vec4::ONE, 1.0);
    if let Some(map) = &pbr.metal_rough_map {
        shares = at.sample(map) / 255.0;
    }
    if let Some(map) = &pbr.occlusion_map {
        occlusion += (at.sample(map).x / 255.0 - 1.0) * pbr.occlusion_strength;
    }
    vec4(pbr.metalness * shares.z, pbr.roughness * shares.y, occlusion, 1.0)
}

/// Tilts an interpolated normal by the normal map. The tangents come from the triangle's texture
/// coordinates, so a mesh need store none.
#[inline(always)]
pub fn bumped(
    normal: Vec3A,
    pbr: &Pbr,
    triangle: &ShadingTriangle,
    [a, b, c]: [Vec2; 3],
    at: TexCoord,
) -> Vec3A {
    let Some(map) = &pbr.normal_map else { return normal };
    let ([first, second], [to_b, to_c]) = (triangle.edges, [b - a, c - a]);
    let side = to_b.perp_dot(to_c).signum();
    let normal = normal.normalize_or_zero();
    let level = |vector: Vec3A| (vector - normal * vector.dot(normal)).normalize_or_zero() * side;
    let rightwards = level(first * to_c.y - second * to_b.y);
    // v runs down the picture.
    let upwards = level(first * to_c.x - second * to_b.x);
    let tilt = at.sample(map) / 127.5 - 1.0;
    (rightwards * tilt.x + upwards * tilt.y) * pbr.normal_scale + normal * tilt.z.max(0.01)
}
