//! How a surface looks.

use std::sync::Arc;

use super::Texture;
use crate::choice::choices;
use crate::color::Rgb;

#[derive(Clone, Debug)]
pub struct Material {
    /// Multiplies the texture and the vertex colours.
    pub color: Rgb,
    pub texture: Option<Arc<Texture>>,
    /// Whether a cloud that has no colours of its own shows its height, unless the user asks otherwise.
    pub shows_height: bool,
    pub shading: Shading,
    /// Multiplies the alpha of the texture and of the vertex colours.
    pub opacity: f32,
    pub transparency: Transparency,
    /// Light that a mesh gives off, on top of what it reflects.
    pub emission: Option<Emission>,
    /// A surface without this is matte, with a faint highlight that shows its shape.
    pub pbr: Option<Arc<Pbr>>,
    /// Whether the backs of its triangles are left undrawn.
    pub is_single_sided: bool,
}

#[derive(Clone, Debug)]
pub struct Emission {
    /// The colour multiplies the texture.
    pub color: Rgb,
    /// The texture uses the same coordinates as the material's own.
    pub texture: Option<Arc<Texture>>,
}

/// The metallic-roughness model of physically based rendering, as glTF defines it. Its maps use
/// the same coordinates as the material's own texture, and hold linear values.
#[derive(Clone, Debug, Default)]
pub struct Pbr {
    pub metalness: f32,
    pub roughness: f32,
    /// Green multiplies the roughness, and blue the metalness.
    pub metal_rough_map: Option<Arc<Texture>>,
    /// Normals in tangent space, with green pointing up the picture.
    pub normal_map: Option<Arc<Texture>>,
    pub normal_scale: f32,
    /// Red is the share of light that arrives.
    pub occlusion_map: Option<Arc<Texture>>,
    pub occlusion_strength: f32,
}

impl Pbr {
    /// At this roughness, neither metal nor paint shows a reflection.
    const MATTE: f32 = 0.9;

    pub fn has_maps(&self) -> bool {
        self.metal_rough_map.is_some() || self.normal_map.is_some() || self.occlusion_map.is_some()
    }

    /// Returns what a material holds: nothing for a matte surface, which is quicker to shade.
    pub fn unless_matte(self) -> Option<Arc<Self>> {
        (self.has_maps() || self.roughness < Self::MATTE).then(|| Arc::new(self))
    }
}

/// What a surface's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Transparency {
    /// Alpha is ignored.
    #[default]
    None,
    /// An alpha test: there is a hole wherever alpha is less than this.
    Cutout(f32),
    Blend,
}

choices! {
    /// What light does to a surface.
    #[derive(Default)]
    pub enum Shading {
        #[default]
        Lit = "lit",
        /// The surface is emissive, and so looks the same from every side.
        Glow = "glow",
        /// The surface is unlit and takes no ink, so it lies behind the characters as ground and
        /// sky do.
        Wash = "wash",
    }
}

impl Material {
    pub const fn glowing(color: Rgb) -> Self {
        let mut material = Self::colored(color);
        material.shading = Shading::Glow;
        material
    }

    pub const fn colored(color: Rgb) -> Self {
        Self {
            color,
            texture: None,
            shows_height: false,
            shading: Shading::Lit,
            opacity: 1.0,
            transparency: Transparency::None,
            emission: None,
            pbr: None,
            is_single_sided: false,
        }
    }

    /// Whether its author left the colour open, so that a cloud may be coloured by height.
    pub fn is_uncolored(&self) -> bool {
        self.texture.is_none() && [Self::default().color, Rgb::WHITE].contains(&self.color)
    }

    /// Keeps this share of its opacity.
    pub fn fade(&mut self, share: f32) {
        if share < 1.0 {
            self.opacity *= share;
            self.transparency = Transparency::Blend;
        }
    }
}

impl Default for Material {
    /// Models without a colour get a clay so pale that a small palette shows it all in greys.
    fn default() -> Self {
        Self::colored(Rgb::hex(0xe6e0d6))
    }
}
