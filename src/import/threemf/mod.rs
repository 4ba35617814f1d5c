//! Imports 3MF: XML parts in a ZIP archive.
//!
//! Crates parse the ZIP and the XML. The 3MF layer is our own, so that parts are streamed and so
//! that a slicer's project shows what it prints.
//!
//! [`package`] opens the parts and [`xml`] streams them; [`model`] reads the objects, and
//! [`slicer`] a slicer's settings for them; [`assembly`] builds and instances their meshes.
//! [`submesh`] colours a mesh from its [`properties`], its [`layers`] and its [`segmentation`].

mod assembly;
mod layers;
mod model;
mod package;
mod properties;
mod segmentation;
mod slicer;
mod submesh;
#[cfg(test)]
mod tests;
mod xml;

use memchr::memmem;

use self::package::Package;
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::Source;
use crate::asset::Asset;

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let names = ["3D/", "_rels/", "[Content_Types].xml", "Metadata/"];
    start.starts_with(b"PK\x03\x04")
        && names.iter().any(|name| memmem::find(start, name.as_bytes()).is_some())
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    assembly::assemble(Package::open(source)?, importer)
}
