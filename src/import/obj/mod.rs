//! Wavefront OBJ.
//!
//! [`block`] parses runs of lines, each on its own; [`document`] joins them; [`parts`] sorts the
//! triangles into meshes; [`mtl`] finds their materials.

mod block;
mod document;
mod indices;
mod mask;
mod mtl;
mod parts;
#[cfg(test)]
mod tests;
mod upright;

use std::sync::Arc;

use self::block::Block;
use self::document::Document;
use self::mtl::Library;
use self::parts::Mesher;
use super::words::Words;
use super::{Diagnostic, Importer, Source, blocks, origin, source};
use crate::asset::{Asset, Content, Material, Node};
use crate::color::Rgb;
use crate::geometry::{Axes, Axis};

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = source::decode(start);
    let mut words = Words::new(text.as_bytes());
    loop {
        match words.word() {
            b"mtllib" => return true,
            b"v" | b"vn" | b"vt" => return words.word().iter().any(u8::is_ascii_digit),
            b"" | b"o" | b"g" | b"s" | b"usemtl" if words.next_line() => {}
            // Nothing but a long header of comments.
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
    let parts = parts::sort(&markers, geometry.triangle_count());
    let origin = origin::choose(geometry.positions.iter().copied());
    let mut scene = Asset::model(Axes { origin, up: Axis::Y });
    let mut mesher = Mesher::new(&mut geometry, origin);
    for part in &parts {
        let finish = part.material.and_then(|name| library.finish(name, source, importer));
        let mesh = mesher.mesh(part, finish.as_ref().and_then(|finish| finish.placement));
        let material = match finish {
            Some(finish) => finish.material,
            None if mesh.colors.is_empty() => Material::default(),
            None => Material::colored(Rgb::WHITE),
        };
        let content = Content::Mesh { mesh: Arc::new(mesh), material };
        scene.add(source.name_of_part(part.name), Node::default(), content);
    }
    scene.axes.up = upright::up_axis(source, &scene);
    Ok(scene)
}
