//! glTF 2.0, as JSON and as GLB.
//!
//! [`container`] finds the [`schema`]'s JSON; [`reader`] and [`accessor`] read the numbers that it
//! points to; [`geometry`], [`materials`] and [`clip`] interpret them; [`tree`] places the nodes
//! and [`objects`] hangs the meshes on them.

mod accessor;
mod clip;
mod compression;
mod container;
mod geometry;
mod instances;
mod lines;
mod materials;
mod objects;
mod parts;
mod pliancy;
mod reader;
mod schema;
#[cfg(test)]
mod tests;
mod tree;
mod uri;

use self::clip::Clip;
use self::reader::Reader;
use self::tree::Tree;
use super::{Diagnostic, Importer, Source, limits, source};
use crate::asset::{Asset, Content};
use crate::geometry::Bounds;

/// What is wrong with the file, in words.
type Fault = String;

/// Of the file with its buffers, and of all that is decompressed from them.
const MAX_BYTES: u64 = 4 << 30;

const SUPPORTED: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// Words in the names of extensions without which a model still has its shape.
const COSMETIC: [&str; 4] = ["_materials_", "_texture_", "_lights_", "_techniques_"];

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = source::decode(start);
    let keys = ["\"asset\"", "\"accessors\"", "\"bufferViews\"", "\"extensionsUsed\""];
    start.starts_with(container::MAGIC)
        || text.trim_start().starts_with('{') && keys.iter().any(|key| text.contains(key))
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    let (document, binary) = container::open(&bytes, source)?;
    let reader = Reader::new(source, &document, binary, bytes.len());
    let scene = build(&reader).map_err(|fault| source.problem(fault))?;
    reader.into_warnings().into_iter().for_each(|warning| importer.warn(warning));
    Ok(scene)
}

fn build(reader: &Reader) -> Result<Asset, Fault> {
    check_extensions(reader)?;
    let clip = Clip::first(reader).unwrap_or_else(|fault| {
        reader.warn(format_args!("the animation is not played: {fault}"));
        Clip::default()
    });
    let mut tree = Tree::grow(reader.document, &clip)?;
    let mut scene = objects::hang(reader, &clip, &mut tree)?;
    if scene.objects.is_empty() {
        return Err("it has no meshes to show".into());
    }
    tree.plant(&mut scene);
    deform_to_first_frame(&mut scene);
    if !clip.period.passes() {
        scene.deformations = Default::default();
    }
    check_reach(&scene)?;
    Ok(scene)
}

fn deform_to_first_frame(asset: &mut Asset) {
    let nodes = asset.node_transforms();
    for deformation in &asset.deformations {
        let object = &mut asset.objects[deformation.object];
        if let Content::Geometry { geometry, .. } = &mut object.content {
            let own = nodes[object.node.0];
            deformation.apply(0.0, &nodes, own, &mut Vec::new(), geometry.make_mut());
        }
    }
}

fn check_extensions(reader: &Reader) -> Result<(), Fault> {
    let required = reader.document.extensions_required.iter();
    for name in required.filter(|name| !SUPPORTED.contains(&name.as_str())) {
        let fault = format!("the required extension {name:.80} is not supported");
        if !COSMETIC.iter().any(|word| name.contains(word)) {
            return Err(fault);
        }
        reader.warn(fault);
    }
    Ok(())
}

fn check_reach(scene: &Asset) -> Result<(), Fault> {
    let poses = scene.node_transforms();
    for object in &scene.objects {
        let corners = parts::bounds(&object.content).corners();
        let corners = corners.map(|corner| poses[object.node.0].transform_point3(corner));
        let Bounds { min, max } = Bounds::of(corners);
        let reach = (min.abs().max(max.abs()).as_dvec3() + scene.axes.origin.abs()).max_element();
        if !corners.iter().all(|corner| corner.is_finite()) || reach > limits::COORDINATE {
            return Err(format!("{} lies past the limit of {:e}", object.name, limits::COORDINATE));
        }
    }
    Ok(())
}
