//! Imports Wavefront OBJ.
//!
//! The parser is hand-written because the usual crates misread ordinary files, and so that blocks
//! of lines can be parsed in parallel.
//!
//! [`block`] parses each block on its own; [`document`] joins the blocks; [`meshes`] sorts the
//! triangles into meshes; [`mtl`] finds their materials.

mod block;
mod document;
mod meshes;
mod mtl;
#[cfg(test)]
mod tests;

use self::block::Block;
use self::document::Document;
use self::meshes::MeshBuilder;
use self::mtl::Library;
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::{self, Source};
use super::tokenizer::Tokenizer;
use super::{blocks, origin};
use crate::asset::{Asset, Content, Material, Node};
use crate::color::Rgb;
use crate::geometry::{Axes, Axis, Geometry};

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
    let submeshes = meshes::split_submeshes(&markers, geometry.triangle_count());
    let origin = origin::choose(geometry.positions.iter().copied());
    let mut asset = Asset::model(Axes { origin, up: Axis::Y });
    let mut builder = MeshBuilder::new(&mut geometry, origin);
    for submesh in &submeshes {
        let appearance =
            submesh.material.and_then(|name| library.appearance(name, source, importer));
        let mesh = builder
            .mesh(submesh, appearance.as_ref().and_then(|appearance| appearance.uv_transform));
        let material = match appearance {
            Some(appearance) => appearance.material,
            None if mesh.colors.is_empty() => Material::default(),
            None => Material::colored(Rgb::WHITE),
        };
        let content =
            Content::Geometry { geometry: Geometry::from_vertices(mesh).into(), material };
        asset.add(source.object_name(submesh.name), Node::default(), content);
    }
    asset.axes.up = up_axis(source, &asset);
    Ok(asset)
}

/// Programs that write OBJ in their working axes, which are often Z up.
const Z_UP_PROGRAMS: [&str; 5] = ["max2obj", "meshlab", "rhino", "freecad", "cloudcompare"];
/// How many bytes are searched for the exporter's name, which stands in the first few lines.
const HEADER_BYTES: usize = 512;

/// Guesses the up axis, which OBJ does not state and which is Y in most files. It is Z for a model
/// from one of [`Z_UP_PROGRAMS`] that stands on the plane z = 0, to within 3% of its size, and
/// reaches more than 10% below y = 0.
fn up_axis(source: &Source, asset: &Asset) -> Axis {
    let Ok((start, _)) = source.peek(HEADER_BYTES) else { return Axis::Y };
    let header = source::decode(&start).to_lowercase();
    let mut comments = header.lines().filter(|line| line.starts_with('#'));
    if !comments.any(|line| Z_UP_PROGRAMS.iter().any(|name| line.contains(name))) {
        return Axis::Y;
    }
    let bounds = asset.bounds();
    let foot = asset.axes.to_file(bounds.min) / bounds.size().as_dvec3();
    if foot.z.abs() < 0.03 && foot.y < -0.1 { Axis::Z } else { Axis::Y }
}
