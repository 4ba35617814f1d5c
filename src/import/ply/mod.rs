//! Imports PLY meshes, lines, point clouds and splats, in ASCII and in binary of either byte order.
//!
//! The reader is hand-written to stream the records, so that a cloud takes little more memory than
//! its points. [`header`] lists the elements; [`body`] streams their records to a table of
//! vertices, to [`faces`], to [`edges`] or to [`splats`].

mod body;
mod edges;
mod faces;
mod header;
mod splats;
#[cfg(test)]
mod tests;

pub use header::recognises;

use std::sync::Arc;

use self::body::Body;
use self::edges::Edges;
use self::faces::Faces;
use self::header::{Element, Header};
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::non_finite::{NonFinite, Omitted};
use super::source::Source;
use super::table::{self, CloudReader, UpRule, VertexReader, Vertices};
use super::{images, reindex};
use crate::asset::{Asset, Content, Material, Node, Texture};
use crate::color::Rgb;
use crate::geometry::{Axes, Geometry, Mesh, Up};

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (header, mut body) = Body::open(source)?;
    let is_cloud = ["face", "tristrips", "edge"].iter().all(|name| header.count_of(name) == 0);
    let points = header.elements.iter().find(|it| it.name == "vertex" && it.count > 0);
    let asset = match points.filter(|_| is_cloud) {
        Some(points) if splats::are_in(points) => {
            splats::read(&header, &mut body, source, importer)
        }
        Some(points) => read_cloud(points, &header, &mut body, source, importer),
        None => read_mesh(&header, &mut body, source, importer),
    }?;
    if !body.is_finished()? {
        importer.warn(
            source.diagnostic("the file holds more than its header counts; that is left out"),
        );
    }
    Ok(asset)
}

fn read_cloud(
    points: &Element,
    header: &Header,
    body: &mut Body,
    source: &Source,
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    let mut cloud = CloudReader::new(&points.table(), UpRule::YUnlessLidar, source, importer)?;
    for element in &header.elements {
        match element.name.as_str() {
            "vertex" => body.read(element, |record| cloud.push(&record.values))?,
            _ => body.read(element, |_| Ok(()))?,
        }
    }
    cloud.finish(importer)
}

fn read_mesh(
    header: &Header,
    body: &mut Body,
    source: &Source,
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    let mut vertices = Vertices::default();
    let mut faces = Faces::default();
    let mut edges = Edges::default();
    let non_finite = &mut NonFinite::default();
    let vertex_count = header.count_of("vertex");
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match element.name.as_str() {
            "vertex" => {
                let mut reader =
                    VertexReader::indexed(&element.table()).map_err(|it| source.diagnostic(it))?;
                body.read(element, |record| reader.push(&record.values, non_finite))?;
                vertices = reader.finish();
            }
            "face" => faces.read(element, vertex_count, body, non_finite)?,
            "tristrips" if header.count_of("face") == 0 => {
                faces.read_strips(element, vertex_count, body)?
            }
            "edge" => edges = Edges::read(element, vertex_count, body, non_finite, importer)?,
            _ => body.read(element, |_| Ok(()))?,
        }
    }
    let Vertices { mesh, origin, gaps } = vertices;
    let (has_faces, has_edges) = (!faces.is_empty(), !edges.segments.is_empty());
    let mut cloud = Vec::new();
    if has_edges && !has_faces {
        cloud = reindex::cloud_beside(&edges.segments, vertex_count);
        cloud.retain_mut(|index| gaps.renumber(std::slice::from_mut(index)));
    }
    non_finite.add(Omitted::Face, faces.close_gaps(&gaps));
    non_finite.add(Omitted::Segment, edges.close_gaps(&gaps));

    let lines = edges.lines(&mesh);
    let mesh = match (has_faces, has_edges) {
        (true, _) if has_edges || !gaps.is_empty() => faces.used_vertices(&mesh),
        (false, true) => mesh.subset(&cloud, Vec::new()),
        _ => mesh,
    };
    let mut asset = Asset::model(Axes { origin, up: Up::Y });
    if !mesh.positions.is_empty() {
        add_geometry(&mut asset, faces, mesh, header, source, importer);
    }
    if !lines.segments.is_empty() {
        // PLY names nothing, and lines beside a surface need a name to be hidden by.
        let name = source.object_name(if asset.objects.is_empty() { b"" } else { b"edges" });
        let color = if lines.colors.is_empty() { Material::default().color } else { Rgb::WHITE };
        asset.add(name, Node::default(), Content::model_lines(lines, color));
    }
    if asset.objects.is_empty() {
        let error = non_finite.nothing_left(source);
        return Err(error.unwrap_or_else(|| source.diagnostic("the file has no points")));
    }
    non_finite.warn(source, importer);
    Ok(asset)
}

/// Adds a mesh for each texture or, without faces, the vertices as a point cloud.
fn add_geometry(
    asset: &mut Asset,
    faces: Faces,
    vertices: Mesh,
    header: &Header,
    source: &Source,
    importer: &mut Importer,
) {
    for (number, mut mesh) in faces.meshes(vertices, header.textures.len()) {
        let texture =
            if mesh.uvs.is_empty() { None } else { texture(header, number, source, importer) };
        if texture.is_none() {
            table::add_vertices(asset, Mesh { uvs: Vec::new(), ..mesh }, source);
            continue;
        }
        // Scanners store the same colours in vertices and texture, and their product would be too dark.
        mesh.colors = Vec::new();
        let material = Material { texture, ..Material::colored(Rgb::WHITE) };
        let content =
            Content::Geometry { geometry: Geometry::from_vertices(mesh).into(), material };
        asset.add(source.object_name(b""), Node::default(), content);
    }
}

fn texture(
    header: &Header,
    number: usize,
    source: &Source,
    importer: &mut Importer,
) -> Option<Arc<Texture>> {
    let file = source.resource(header.textures.get(number)?);
    let size = importer.options.textures.shared_by(header.textures.len());
    let bitmap = importer.ok_or_warn(images::read(&file, size))?;
    Some(Arc::new(Texture::new(bitmap.opaque())))
}
