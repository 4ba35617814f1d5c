//! Imports PLY meshes and point clouds, in ASCII and in binary of either byte order.
//!
//! The reader is hand-written to stream the records, so that a cloud takes little more memory than
//! its points. [`header`] lists the elements; [`body`] streams their records to [`vertices`] and
//! [`faces`].

mod body;
mod faces;
mod header;
#[cfg(test)]
mod tests;
mod vertices;

pub use header::recognises;

use std::sync::Arc;

use self::body::Body;
use self::faces::Faces;
use self::header::Header;
use self::vertices::Vertices;
use super::diagnostic::Diagnostic;
use super::images;
use super::importer::Importer;
use super::source::Source;
use crate::asset::{Asset, Content, Material, Node, Texture};
use crate::color::Rgb;
use crate::geometry::{Axes, Axis, Geometry};

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (header, mut body) = Body::open(source)?;
    let mut vertices = Vertices::default();
    let mut faces = Faces::default();
    let vertex_count = header.count_of("vertex");
    let is_cloud = header.count_of("face") == 0 && header.count_of("tristrips") == 0;
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match element.name.as_str() {
            "vertex" => vertices = Vertices::read(element, is_cloud, &mut body)?,
            "face" => faces.read(element, vertex_count, &mut body)?,
            "tristrips" if header.count_of("face") == 0 => {
                faces.read_strips(element, vertex_count, &mut body)?
            }
            _ => body.read(element, |_| Ok(()))?,
        }
    }
    if !body.is_finished()? {
        importer.warn(
            source.diagnostic("the file holds more than its header counts; that is left out"),
        );
    }
    let Vertices { mesh, origin, missing } = vertices;
    if mesh.positions.is_empty() {
        return Err(source.diagnostic("the file has no points"));
    }
    if missing > 0 {
        importer
            .warn(source.diagnostic(format_args!("points left out as NaN or infinite: {missing}")));
    }

    let mut asset = Asset::model(Axes { origin, up: Axis::Y });
    for (number, mut mesh) in faces.meshes(mesh, header.textures.len()) {
        let texture =
            if mesh.uvs.is_empty() { None } else { texture(&header, number, source, importer) };
        let material = if texture.is_some() {
            // Scanners store the same colours in vertices and texture, and their product would be
            // too dark.
            mesh.colors = Vec::new();
            Material { texture, ..Material::colored(Rgb::WHITE) }
        } else {
            mesh.uvs = Vec::new();
            if mesh.colors.is_empty() { Material::default() } else { Material::colored(Rgb::WHITE) }
        };
        let content =
            Content::Geometry { geometry: Geometry::from_vertices(mesh).into(), material };
        asset.add(source.object_name(b""), Node::default(), content);
    }
    Ok(asset)
}

fn texture(
    header: &Header,
    number: usize,
    source: &Source,
    importer: &mut Importer,
) -> Option<Arc<Texture>> {
    let file = source.sibling(header.textures.get(number)?);
    let bitmap = importer.ok_or_warn(images::read(&file))?;
    Some(Arc::new(Texture::new(bitmap)))
}
