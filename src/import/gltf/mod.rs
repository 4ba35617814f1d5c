//! Imports glTF 2.0, as JSON and as GLB.
//!
//! The JSON is read through a [`schema`] of our own, because the `gltf` crate rounds transforms to
//! `f32` and knows neither meshopt nor instancing.
//!
//! [`container`] finds the JSON; [`reader`] and [`accessor`] read the numbers that it points to;
//! [`primitive`], [`materials`] and [`animation`] interpret them; [`hierarchy`] places the nodes,
//! and [`objects`] attaches the meshes to them.

mod accessor;
mod animation;
mod container;
mod draco;
mod hierarchy;
mod materials;
mod objects;
mod primitive;
mod reader;
mod schema;
#[cfg(test)]
mod tests;

use self::animation::Clip;
use self::hierarchy::Hierarchy;
use self::reader::{MAX_BYTES, Reader};
use super::diagnostic::{Cause, Diagnostic};
use super::importer::Importer;
use super::limits;
use super::source::{self, Source};
use crate::asset::{Asset, Content};
use crate::geometry::Bounds;

const SUPPORTED_EXTENSIONS: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// Substrings that mark the extensions without which a model still has its shape.
const COSMETIC_EXTENSIONS: [&str; 4] = ["_materials_", "_texture_", "_lights_", "_techniques_"];

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = source::decode(start);
    let keys = ["\"asset\"", "\"accessors\"", "\"bufferViews\"", "\"extensionsUsed\""];
    start.starts_with(container::MAGIC)
        || text.trim_start().starts_with('{') && keys.iter().any(|key| text.contains(key))
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    let (document, binary) = container::open(&bytes, source)?;
    let reader = Reader::new(source, &document, binary, bytes.len(), importer.options.textures);
    let asset = build(&reader).map_err(|cause| source.diagnostic(cause))?;
    for warning in reader.into_warnings() {
        importer.warn(warning);
    }
    Ok(asset)
}

fn build(reader: &Reader) -> Result<Asset, Cause> {
    check_extensions(reader)?;
    let clip = Clip::first(reader).unwrap_or_else(|cause| {
        reader.warn(format_args!("the animation is not played: {cause}"));
        Clip::default()
    });
    let mut hierarchy = Hierarchy::build(reader.document, &clip)?;
    let mut asset = objects::attach(reader, &clip, &mut hierarchy)?;
    match (reader.left_out.get(), asset.objects.is_empty()) {
        (0, true) => return Err("it has no meshes to show".into()),
        (0, false) => {}
        (_, true) => return Err("it has nothing to show: its positions are NaN or infinite".into()),
        (count, false) => reader.warn(format_args!(
            "left out {count} of its triangles, lines or points: a position is NaN or infinite"
        )),
    }
    hierarchy.insert_into(&mut asset);
    deform_to_first_frame(&mut asset);
    if !clip.period.is_positive() {
        asset.deformations = Default::default();
    }
    check_coordinates(&asset)?;
    Ok(asset)
}

fn deform_to_first_frame(asset: &mut Asset) {
    let nodes = asset.node_transforms();
    for deformation in &asset.deformations {
        let object = &mut asset.objects[deformation.object];
        if let Content::Geometry { geometry, .. } = &mut object.content {
            let own = nodes[object.node.0];
            deformation.apply(None, 0.0, &nodes, own, &mut Vec::new(), geometry.make_mut());
        }
    }
}

fn check_extensions(reader: &Reader) -> Result<(), Cause> {
    let required = reader.document.extensions_required.iter();
    for name in required.filter(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str())) {
        let cause = format!("the required extension {name:.80} is not supported");
        if !COSMETIC_EXTENSIONS.iter().any(|word| name.contains(word)) {
            return Err(cause);
        }
        reader.warn(cause);
    }
    Ok(())
}

fn check_coordinates(asset: &Asset) -> Result<(), Cause> {
    let poses = asset.node_transforms();
    for object in &asset.objects {
        let corners = objects::bounds(&object.content).corners();
        let corners = corners.map(|corner| poses[object.node.0].transform_point3(corner));
        let Bounds { min, max } = Bounds::of(corners);
        let reach = (min.abs().max(max.abs()).as_dvec3() + asset.axes.origin.abs()).max_element();
        if !corners.iter().all(|corner| corner.is_finite()) || reach > limits::COORDINATE {
            return Err(format!("{} lies past the limit of {:e}", object.name, limits::COORDINATE));
        }
    }
    Ok(())
}
