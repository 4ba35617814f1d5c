//! Imports Wavefront OBJ.
//!
//! The parser is hand-written because the usual crates misread ordinary files, and so that blocks
//! of lines can be parsed in parallel.
//!
//! [`block`] parses each block on its own; [`document`] joins the blocks; [`meshes`] sorts the
//! primitives into parts; [`mtl`] finds their materials.

mod block;
mod document;
mod indices;
mod meshes;
mod mtl;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::block::{Block, MarkerKind};
use self::document::Document;
use self::meshes::{MeshBuilder, Submesh};
use self::mtl::Library;
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::{self, Source};
use super::tokenizer::Tokenizer;
use super::{blocks, origin};
use crate::asset::{Asset, Content, Material, Node, Object};
use crate::color::Rgb;
use crate::geometry::{Axes, Geometry, Up};

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = source::decode(start);
    let mut tokens = Tokenizer::new(text.as_bytes());
    loop {
        match tokens.token() {
            b"mtllib" => return true,
            b"v" | b"vn" | b"vt" => return tokens.token().iter().any(u8::is_ascii_digit),
            b"" | b"o" | b"g" | b"s" | b"usemtl" if tokens.next_line() => {}
            // A start that holds nothing but comments may be an OBJ file's long header.
            b"" => return text.starts_with("# ") && start.len() >= source::SNIFFED_BYTES,
            _ => return false,
        }
    }
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let mut document = Document::default();
    blocks::stream_lines(source, Block::parse, |block| document.append(block, source))?;
    document.finish(source, importer)?;
    let Document { mut geometry, markers, .. } = document;

    let mut library = Library::read(&markers, source, importer);
    let submeshes = meshes::split_submeshes(&markers, geometry.counts());
    // Some scanners name a library of one material, and never say `usemtl`. It would only tint a
    // cloud, or colours that the vertices have and that no texture replaces.
    let is_material_implied = markers.iter().all(|marker| marker.kind != MarkerKind::Material)
        && geometry.counts() != [0; 3]
        && (geometry.colors.is_empty() || !geometry.uvs.is_empty());
    let implied = library.sole_name().filter(|_| is_material_implied);
    library.read_textures(
        submeshes.iter().filter_map(|it| it.material.or(implied.as_deref())),
        importer,
    );
    let origin = origin::choose(geometry.positions.iter().copied().filter(|it| !it.x.is_nan()));
    let mut asset = Asset::model(Axes { origin, up: Up::Y });
    let mut builder = MeshBuilder::new(&mut geometry, origin);
    for submesh in &submeshes {
        let name = submesh.material.or(implied.as_deref());
        let appearance = name.and_then(|name| library.appearance(name, source, importer));
        let material = |colors: &[[u8; 4]]| match &appearance {
            Some(appearance) => appearance.material.clone(),
            None if colors.is_empty() => Material::default(),
            None => Material::colored(Rgb::WHITE),
        };
        let mesh = builder.mesh(submesh, appearance.as_ref().and_then(|it| it.uv_transform));
        for mesh in [mesh, builder.points(submesh)].into_iter().flatten() {
            let material = material(&mesh.colors);
            let geometry = Geometry::from_vertices(mesh).into();
            add_object(&mut asset, submesh, Content::Geometry { geometry, material }, source);
        }
        if let Some(lines) = builder.lines(submesh) {
            let color = material(&lines.colors).color;
            add_object(&mut asset, submesh, Content::model_lines(lines, color), source);
        }
    }
    asset.axes.up = up_axis(source, &asset);
    Ok(asset)
}

/// `g car wheel` puts an object in two groups. Many exporters mean one name with a space in it, so
/// the whole text stays the object's name.
fn add_object(asset: &mut Asset, submesh: &Submesh, content: Content, source: &Source) {
    let name = source.object_name(submesh.name);
    let mut groups = Arc::default();
    if submesh.is_group && name.contains(' ') {
        groups = name.split_whitespace().map(Arc::from).collect();
    }
    let node = asset.add_node(Node::default());
    asset.objects.push(Object { groups, ..Object::new(name, node, content) });
}

/// Programs that write OBJ in their working axes, which are often Z up.
const Z_UP_PROGRAMS: [&str; 5] = ["max2obj", "meshlab", "rhino", "freecad", "cloudcompare"];
/// How many bytes are searched for the exporter's name, which stands in the first few lines.
const HEADER_BYTES: usize = 512;

/// Guesses the up axis, which OBJ does not state and which is Y in most files. It is Z for a model
/// from one of [`Z_UP_PROGRAMS`] that stands on the plane z = 0, to within 3% of its size, and
/// reaches more than 10% below y = 0.
fn up_axis(source: &Source, asset: &Asset) -> Up {
    let Ok((start, _)) = source.peek(HEADER_BYTES) else { return Up::Y };
    let header = source::decode(&start).to_lowercase();
    let mut comments = header.lines().filter(|line| line.starts_with('#'));
    if !comments.any(|line| Z_UP_PROGRAMS.iter().any(|name| line.contains(name))) {
        return Up::Y;
    }
    let bounds = asset.bounds();
    let foot = asset.axes.to_file(bounds.min) / bounds.size().as_dvec3();
    if foot.z.abs() < 0.03 && foot.y < -0.1 { Up::Z } else { Up::Y }
}
