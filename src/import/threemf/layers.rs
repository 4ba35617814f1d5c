//! Blends the layers of multi-properties, as the Materials extension defines it.
//!
//! A material has one texture, so layers with textures are baked into one. Triangles share a baked
//! texture where their colours are uniform and all their textures are mapped alike; any other
//! triangle gets a texture of its own.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3};
use rustc_hash::FxHashMap;

use super::properties::{BlendMethod, TileStyle};
use crate::asset::{Bitmap, Filter, Texture, Wrap};
use crate::color::Rgb;

/// The most samples that are blended for one file: as many as eight textures of 2,000 by 2,000
/// texels in two layers.
const MAX_SAMPLES: f32 = 64e6;
/// One texture may take this share of the samples that are left, so that later ones get some too.
const SHARE_OF_SAMPLES: f32 = 0.125;
/// The most baked textures in one file, since each is a mesh to draw.
const MAX_TEXTURES: usize = 4096;
/// The least width and height that a baked texture is asked to have, for the sake of gradients. It
/// keeps each step within a sixteenth of the range.
const MIN_SIDE: f32 = 16.0;
/// The transparent border around a texture that is not tiled, as a share of its size. It is wide
/// so that it stays transparent in small mipmaps.
const BORDER: f32 = 0.5;
/// The coordinates of a triangle's corners in a texture of its own.
const CORNERS: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];

/// The layers of one triangle.
pub struct Stack {
    /// From the lowest up. There is at least one.
    pub layers: Vec<Layer>,
    pub starts_with_material: bool,
}

pub struct Layer {
    pub source: LayerSource,
    pub method: BlendMethod,
}

/// A layer's values at the triangle's three corners.
pub enum LayerSource {
    /// The sRGB channels and alpha, 0 to 255.
    Colors([Vec4; 3]),
    Texture {
        texture: Arc<Texture>,
        tiles: [TileStyle; 2],
        uvs: [Vec2; 3],
    },
}

impl LayerSource {
    /// Returns the colour in linear light, with its alpha, at a point given by barycentric weights.
    fn sample(&self, weights: Vec3, baked_size: Option<Vec2>) -> Vec4 {
        let channels = match self {
            Self::Colors([a, b, c]) => a * weights.x + b * weights.y + c * weights.z,
            Self::Texture { texture, tiles, uvs: [a, b, c] } => {
                let uv = a * weights.x + b * weights.y + c * weights.z;
                let footprint = baked_size.map_or(1.0, |size| (self.texels() / size).min_element());
                let texel = texture.sample(uv, footprint);
                if is_beyond_edge(*tiles, uv) { texel.with_w(0.0) } else { texel }
            }
        };
        let alpha = (channels.w / 255.0).clamp(0.0, 1.0);
        Rgb::from_channels(channels.truncate().into()).linear().extend(alpha)
    }

    /// Measures, in texels, the two sides that leave the first corner.
    fn texels(&self) -> Vec2 {
        let Self::Texture { texture, uvs: [a, b, c], .. } = self else { return Vec2::ZERO };
        vec2(((b - a) * texture.size()).length(), ((c - a) * texture.size()).length())
    }
}

fn is_beyond_edge(tiles: [TileStyle; 2], uv: Vec2) -> bool {
    (0..2).any(|axis| tiles[axis] == TileStyle::None && !(0.0..=1.0).contains(&uv[axis]))
}

impl Stack {
    pub fn corner_colors(&self) -> [Rgb; 3] {
        Vec3::AXES.map(|weights| self.blend(weights, None))
    }

    fn blend(&self, weights: Vec3, baked_size: Option<Vec2>) -> Rgb {
        let sample = |layer: &Layer| layer.source.sample(weights, baked_size);
        let lowest = sample(&self.layers[0]).with_w(1.0);
        // The layers on a material are blended among themselves, and then laid over it.
        let (mut sum, upper) = match &self.layers[1..] {
            [second, upper @ ..] if self.starts_with_material => (sample(second), upper),
            upper => (lowest, upper),
        };
        for layer in upper {
            let color = sample(layer);
            sum = match layer.method {
                BlendMethod::Mix => sum.lerp(color.with_w(1.0), color.w),
                BlendMethod::Multiply => sum * color,
            };
        }
        if self.starts_with_material {
            sum = lowest.lerp(sum, sum.w);
        }
        Rgb::from_linear(sum.truncate().into())
    }

    /// Keeps texels sharp if any layer asks for that.
    fn filter(&self) -> Filter {
        let is_sharp = |layer: &Layer| match &layer.source {
            LayerSource::Texture { texture, .. } => texture.filter == Filter::Nearest,
            LayerSource::Colors(_) => false,
        };
        if self.layers.iter().any(is_sharp) { Filter::Nearest } else { Filter::Linear }
    }

    /// Lists the tile styles and the coordinates of each layer that is a texture.
    fn mappings(&self) -> impl Iterator<Item = ([TileStyle; 2], [Vec2; 3])> {
        self.layers.iter().filter_map(|layer| match layer.source {
            LayerSource::Texture { tiles, uvs, .. } => Some((tiles, uvs)),
            LayerSource::Colors(_) => None,
        })
    }

    /// Makes the stack cover the whole of a texture that other triangles can share, if it can.
    /// Returns how that texture wraps, and the triangle's coordinates in it.
    fn generalise(&mut self) -> Option<([Wrap; 2], [Vec2; 3])> {
        let (tiles, uvs) = self.mappings().next()?;
        let has_gradient = (self.layers.iter()).any(
            |layer| matches!(layer.source, LayerSource::Colors([a, b, c]) if a != b || b != c),
        );
        if has_gradient || self.mappings().any(|other| other != (tiles, uvs)) {
            return None;
        }
        let border = Vec2::from(tiles.map(|it| if it == TileStyle::None { BORDER } else { 0.0 }));
        let size = 1.0 + 2.0 * border;
        for layer in &mut self.layers {
            if let LayerSource::Texture { uvs, .. } = &mut layer.source {
                *uvs = CORNERS.map(|corner| corner * size - border);
            }
        }
        Some((tiles.map(TileStyle::wrap), uvs.map(|uv| (uv + border) / size)))
    }

    /// Returns numbers that are equal for two stacks only if they blend alike.
    fn key(&self) -> Vec<usize> {
        let mut key = vec![usize::from(self.starts_with_material)];
        let bits = |value: f32| value.to_bits() as usize;
        for Layer { source, method } in &self.layers {
            key.push(*method as usize);
            match source {
                LayerSource::Colors(colors) => {
                    key.push(0);
                    key.extend(colors.iter().flat_map(Vec4::to_array).map(bits));
                }
                LayerSource::Texture { texture, uvs, .. } => {
                    key.push(Arc::as_ptr(texture).addr());
                    key.extend(uvs.iter().flat_map(Vec2::to_array).map(bits));
                }
            }
        }
        key
    }
}

/// Bakes stacks into textures, within the limits for one file.
#[derive(Default)]
pub struct Baker {
    /// The textures, by their stack's key and by whether they wrap as its layers do.
    baked: FxHashMap<(Vec<usize>, bool), Arc<Texture>>,
    samples: f32,
}

impl Baker {
    /// Returns a texture of the blended layers, and the triangle's coordinates in it. Returns
    /// `None` where no layer is a texture, and past the limits.
    pub fn bake(&mut self, mut stack: Stack) -> Option<(Arc<Texture>, [Vec2; 3])> {
        stack.mappings().next()?;
        let shared = stack.generalise();
        let (wrap, uvs) = shared.unwrap_or(([Wrap::Clamp; 2], CORNERS));
        let key = (stack.key(), shared.is_some());
        if !self.baked.contains_key(&key) {
            let size = self.allot(&stack)?;
            let bitmap = Bitmap::from_fn(size.x, size.y, |x, y| {
                let Vec2 { x, y } = (vec2(x as f32, y as f32) + 0.5) / size.as_vec2();
                let Rgb([red, green, blue]) =
                    stack.blend(vec3(1.0 - x - y, x, y), Some(size.as_vec2()));
                [red, green, blue, u8::MAX]
            });
            let texture = Texture::new(bitmap).wrapped(wrap).filtered(stack.filter());
            self.baked.insert(key.clone(), Arc::new(texture));
        }
        Some((Arc::clone(&self.baked[&key]), uvs))
    }

    /// Chooses the size at which the stack loses no detail, or as near to it as the limits allow.
    fn allot(&mut self, stack: &Stack) -> Option<UVec2> {
        let layers = stack.layers.len() as f32;
        let allowed = (MAX_SAMPLES - self.samples) * SHARE_OF_SAMPLES / layers;
        if self.baked.len() == MAX_TEXTURES || allowed < MIN_SIDE * MIN_SIDE {
            return None;
        }
        let sizes = stack.layers.iter().map(|layer| layer.source.texels());
        let texels = sizes.fold(Vec2::ONE, Vec2::max);
        // A small texture is enlarged by a whole factor, so that its texels keep their edges.
        let wanted = (texels * (MIN_SIDE / texels).ceil()).min(Vec2::splat(allowed));
        let scale = (allowed / wanted.element_product()).sqrt().min(1.0);
        let size = (wanted * scale).round().max(Vec2::ONE);
        self.samples += size.element_product() * layers;
        Some(size.as_uvec2())
    }
}
