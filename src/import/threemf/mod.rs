//! 3MF: XML parts in a ZIP archive.
//!
//! [`package`] opens the parts and [`xml`] streams them; [`model`] reads objects and [`slicer`] what
//! a slicer says about them; [`assembly`] places the meshes that [`pieces`] makes of each.

mod assembly;
mod model;
mod package;
mod properties;
mod slicer;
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
