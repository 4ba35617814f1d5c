//! Imports STL, binary and ASCII. The file's normals are too often wrong to be used.
//!
//! The parsers are hand-written because the usual crates misread ordinary files, and so that blocks
//! can be parsed in parallel.

mod ascii;
mod binary;
mod colors;
#[cfg(test)]
mod tests;
mod weld;

use glam::DVec3;

use self::weld::{Coloring, Solid};
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::non_finite::NonFinite;
use super::origin;
use super::source::{self, Source};
use crate::asset::{Asset, Content, Material, Node};
use crate::color::Rgb;
use crate::geometry::{Axes, Mesh, Up};

/// How many bytes decide between ASCII and binary: the binary header and its first few records.
const SNIFFED_BYTES: usize = 512;

pub fn recognises(start: &[u8], length: u64) -> bool {
    let text = source::decode(start).to_ascii_lowercase();
    binary::has_exact_length(start, length)
        || text.trim_start().starts_with("solid") && (text.contains("facet") || !is_text(start))
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (start, length) = source.peek(SNIFFED_BYTES)?;
    // Many binary files start with "solid" too, so that word decides nothing.
    if is_text(&start) && !binary::has_exact_length(&start, length) {
        let (solids, non_finite) = ascii::read(source)?;
        build_asset(solids, &non_finite, source, importer)
    } else {
        let (solid, non_finite) = binary::read(source, importer)?;
        build_asset(vec![solid], &non_finite, source, importer)
    }
}

/// Tests for the absence of control codes. Up to the limit on triangles, a binary file has one in
/// the top byte of its count.
fn is_text(start: &[u8]) -> bool {
    !source::decode(start).contains(|character| matches!(character, '\0'..='\x08'))
}

fn build_asset<P: Copy + Into<DVec3>>(
    mut solids: Vec<Solid<P>>,
    non_finite: &NonFinite,
    source: &Source,
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    solids.retain(|solid| !solid.triangles.is_empty());
    if solids.is_empty() {
        let error = non_finite.nothing_left(source);
        return Err(error.unwrap_or_else(|| source.diagnostic("the file has no triangles")));
    }
    non_finite.warn(source, importer);
    let origin = origin::choose(solids.iter().flat_map(|solid| &solid.points).map(|&it| it.into()));
    let mut asset = Asset::model(Axes { origin, up: Up::Z });
    for Solid { name, points, triangles, coloring } in solids {
        let positions = points.into_iter().map(|point| (point.into() - origin).as_vec3());
        let mut mesh = Mesh::new(positions.collect(), triangles);
        let material = match coloring {
            Coloring::None => Material::default(),
            Coloring::Uniform(color) => Material::colored(color),
            Coloring::PerPoint(colors) => {
                mesh.colors = colors;
                Material::colored(Rgb::WHITE)
            }
        };
        let content = Content::Geometry { geometry: mesh.into(), material };
        asset.add(source.object_name(&name), Node::default(), content);
    }
    Ok(asset)
}
