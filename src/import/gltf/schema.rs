//! The parts of glTF's JSON that decide what is seen. Transforms are read as `f64`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use super::Fault;

/// An index, a count or a code. JSON may write it as `3` or `3.0`.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = Fault;

    fn try_from(number: f64) -> Result<Self, Fault> {
        let whole = number as u32;
        (f64::from(whole) == number)
            .then_some(Self(whole as usize))
            .ok_or_else(|| format!("{number:?} is out of range for an index or a count"))
    }
}

impl Whole {
    /// The `kind` of thing at this index.
    pub fn among<'a, T>(self, all: &'a [T], kind: &str) -> Result<&'a T, Fault> {
        let fault = || format!("{kind} {self} is out of range: there are {}", all.len());
        all.get(self.0).ok_or_else(fault)
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Accessors by what they hold.
pub type Attributes = BTreeMap<String, Whole>;

/// JSON objects with keys in camel case. Those marked `default` may be left out.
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
        scene: Option<Whole>,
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

    Roots { #[serde(default)] nodes: Vec<Whole> }
    Node {
        name: Option<String>,
        #[serde(default)] children: Vec<Whole>,
        matrix: Option<Box<[f64; 16]>>,
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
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
        indices: Option<Whole>,
        mode: Option<Whole>,
        material: Option<Whole>,
        #[serde(default)] targets: Vec<Attributes>,
        #[serde(default)] extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: Whole, attributes: Attributes }

    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }
    Animation { #[serde(default)] channels: Vec<Channel>, #[serde(default)] samplers: Vec<Curve> }
    Channel { sampler: Whole, target: Target }
    Target { node: Option<Whole>, path: String }
    Curve { input: Whole, output: Whole, interpolation: Option<String> }

    Material {
        #[serde(rename = "pbrMetallicRoughness", default)] base: Base,
        #[serde(default)] emissive_factor: [f32; 3],
        emissive_texture: Option<TextureUse>,
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        #[serde(default)] extensions: MaterialExtensions,
    }
    Base {
        #[serde(rename = "baseColorFactor", alias = "diffuseFactor")] factor: Option<[f32; 4]>,
        #[serde(rename = "baseColorTexture", alias = "diffuseTexture")] texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] diffuse: Option<Base>,
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<Unlit>,
        #[serde(rename = "KHR_materials_emissive_strength", default)] emission: Emission,
        #[serde(rename = "KHR_materials_transmission", default)] glass: Glass,
    }
    Unlit {}
    Emission { emissive_strength: Option<f32> }
    Glass { #[serde(default)] transmission_factor: f32 }
    TextureUse {
        index: Whole,
        #[serde(default)] tex_coord: Whole,
        #[serde(default)] extensions: TextureUseExtensions,
    }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform", default)] placing: Placing }
    Placing {
        #[serde(default)] offset: [f32; 2],
        #[serde(default)] rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Whole>,
    }
    Texture { source: Option<Whole>, sampler: Option<Whole> }
    Sampler { wrap_s: Option<Whole>, wrap_t: Option<Whole> }
    Image { uri: Option<String>, buffer_view: Option<Whole> }

    Accessor {
        buffer_view: Option<Whole>,
        #[serde(default)] byte_offset: Whole,
        component_type: Whole,
        #[serde(default)] normalized: bool,
        count: Whole,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: Whole, indices: SparsePart, values: SparsePart }
    SparsePart {
        buffer_view: Whole,
        #[serde(default)] byte_offset: Whole,
        #[serde(default)] component_type: Whole,
    }
    View {
        buffer: Whole,
        #[serde(default)] byte_offset: Whole,
        byte_length: Whole,
        #[serde(default)] byte_stride: Whole,
        #[serde(default)] extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Whole,
        #[serde(default)] byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
    }
    Buffer { uri: Option<String> }
}
