//! The subset of glTF's JSON that decides what is seen, declared for serde. Transforms are `f64`,
//! so that a model far from zero keeps its precision.
//!
//! A field's name is a JSON key, and a struct's name appears in the message about a wrong type.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use crate::import::diagnostic::Cause;

/// An unsigned integer: an index, a count or a code. JSON may write it as `3` or `3.0`.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "f64")]
pub struct Uint(pub usize);

impl TryFrom<f64> for Uint {
    type Error = Cause;

    fn try_from(number: f64) -> Result<Self, Cause> {
        let integer = number as u32;
        if f64::from(integer) != number {
            return Err(format!("{number:?} is out of range for an index or a count"));
        }
        Ok(Self(integer as usize))
    }
}

impl Uint {
    /// Returns the item of `all` at this index. `kind` names such items in the error.
    pub fn lookup<'a, T>(self, all: &'a [T], kind: &str) -> Result<&'a T, Cause> {
        let cause = || format!("{kind} {self} is out of range: there are {}", all.len());
        all.get(self.0).ok_or_else(cause)
    }
}

impl fmt::Display for Uint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A colour's channel, or another factor of a material. It is `None` for NaN or infinity, which the JSON parser turns into `""`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Factor(pub Option<f32>);

impl TryFrom<Value> for Factor {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value.as_f64() {
            Some(number) => Ok(Self(Some(number as f32))),
            None if value == "" => Ok(Self(None)),
            None => Err("a material's factor is not a number"),
        }
    }
}

/// The accessor of each vertex attribute, by the attribute's name.
pub type Attributes = BTreeMap<String, Uint>;

/// Declares JSON objects whose keys are in camel case. A field marked `default` may be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$serde:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$serde])* pub $field: $kind),* }
    )*};
}

objects! {
    Header { asset: Version }
    Version { version: String }
    Document {
        #[serde(default)] extensions_required: Vec<String>,
        scene: Option<Uint>,
        #[serde(default)] scenes: Vec<Roots>,
        #[serde(default)] nodes: Vec<Node>,
        #[serde(default)] meshes: Vec<Mesh>,
        #[serde(default)] skins: Vec<Skin>,
        #[serde(default)] animations: Vec<Animation>,
        #[serde(default)] materials: Vec<Material>,
        #[serde(default)] textures: Vec<Texture>,
        #[serde(default)] samplers: Vec<Sampler>,
        #[serde(default)] images: Vec<Image>,
        #[serde(default)] accessors: Vec<Accessor>,
        #[serde(default)] buffer_views: Vec<View>,
        #[serde(default)] buffers: Vec<Buffer>,
    }

    Roots { #[serde(default)] nodes: Vec<Uint> }
    Node {
        name: Option<String>,
        #[serde(default)] children: Vec<Uint>,
        matrix: Option<Box<[f64; 16]>>,
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<Uint>,
        skin: Option<Uint>,
        weights: Option<Vec<f32>>,
        #[serde(default)] extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility", default)] visibility: Visibility,
    }
    Instancing { attributes: Attributes }
    Visibility { visible: Option<bool> }

    Mesh {
        name: Option<String>,
        #[serde(default)] primitives: Vec<Primitive>,
        weights: Option<Vec<f32>>,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<Uint>,
        mode: Option<Uint>,
        material: Option<Uint>,
        #[serde(default)] targets: Vec<Attributes>,
        #[serde(default)] extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: Uint, attributes: Attributes }

    Skin { joints: Vec<Uint>, inverse_bind_matrices: Option<Uint> }
    Animation { #[serde(default)] channels: Vec<Channel>, #[serde(default)] samplers: Vec<Curve> }
    Channel { sampler: Uint, target: Target }
    Target { node: Option<Uint>, path: String }
    Curve { input: Uint, output: Uint, interpolation: Option<String> }

    Material {
        #[serde(rename = "pbrMetallicRoughness", default)] base: Base,
        emissive_factor: Option<[Factor; 3]>,
        emissive_texture: Option<TextureUse>,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        #[serde(default)] double_sided: bool,
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        #[serde(default)] extensions: MaterialExtensions,
    }
    Base {
        #[serde(rename = "baseColorFactor", alias = "diffuseFactor")] factor: Option<[Factor; 4]>,
        #[serde(rename = "baseColorTexture", alias = "diffuseTexture")] texture: Option<TextureUse>,
        metallic_factor: Option<Factor>,
        roughness_factor: Option<Factor>,
        glossiness_factor: Option<Factor>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] diffuse: Option<Base>,
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<Unlit>,
        #[serde(rename = "KHR_materials_emissive_strength", default)] emission: Emission,
        #[serde(rename = "KHR_materials_transmission", default)] transmission: Glass,
    }
    Unlit {}
    Emission { emissive_strength: Option<f32> }
    Glass { #[serde(default)] transmission_factor: f32 }
    TextureUse {
        index: Uint,
        #[serde(default)] tex_coord: Uint,
        scale: Option<Factor>,
        strength: Option<Factor>,
        #[serde(default)] extensions: TextureUseExtensions,
    }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform", default)] transform: Placing }
    Placing {
        #[serde(default)] offset: [f32; 2],
        #[serde(default)] rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Uint>,
    }
    Texture {
        source: Option<Uint>,
        sampler: Option<Uint>,
        #[serde(default)] extensions: TextureExtensions,
    }
    TextureExtensions { #[serde(rename = "EXT_texture_webp", default)] webp: WebP }
    WebP { source: Option<Uint> }
    Sampler { mag_filter: Option<Uint>, wrap_s: Option<Uint>, wrap_t: Option<Uint> }
    Image { uri: Option<String>, buffer_view: Option<Uint> }

    Accessor {
        buffer_view: Option<Uint>,
        #[serde(default)] byte_offset: Uint,
        component_type: Uint,
        #[serde(default)] normalized: bool,
        count: Uint,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: Uint, indices: SparsePart, values: SparsePart }
    SparsePart {
        buffer_view: Uint,
        #[serde(default)] byte_offset: Uint,
        #[serde(default)] component_type: Uint,
    }
    View {
        buffer: Uint,
        #[serde(default)] byte_offset: Uint,
        byte_length: Uint,
        #[serde(default)] byte_stride: Uint,
        #[serde(default)] extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Uint,
        #[serde(default)] byte_offset: Uint,
        byte_length: Uint,
        byte_stride: Uint,
        count: Uint,
        mode: String,
        filter: Option<String>,
    }
    Buffer { uri: Option<String> }
}
