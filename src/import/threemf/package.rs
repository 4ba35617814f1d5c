//! The package layer of 3MF (the Open Packaging Conventions): named parts in a ZIP archive, and a
//! relationships part that says which of them is the root model.

use std::sync::Arc;

use super::xml::{self, XmlEvent};
use crate::import::archive::{self, Archive};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::source::Source;

const RELATIONSHIPS: &str = "_rels/.rels";
/// The root part's conventional name, which is tried where no relationship names one.
const DEFAULT_ROOT: &str = "3D/3dmodel.model";

pub struct Package<'a> {
    pub source: &'a Source,
    archive: Arc<Archive>,
}

impl<'a> Package<'a> {
    pub fn open(source: &'a Source) -> Result<Self, Diagnostic> {
        let archive =
            Archive::new(source.path(), source.read(archive::MAX_BYTES)?).map_err(|error| {
                source.diagnostic(format_args!("cut off, or not a 3MF file: {error}"))
            })?;
        Ok(Self { source, archive: Arc::new(archive) })
    }

    /// Returns the part called `name` as a file, whether or not the package has it.
    pub fn part(&self, name: &str) -> Source {
        Source::new(self.archive.clone(), self.archive.path_of(name))
    }

    /// Returns a number that identifies a part, however its name is spelt.
    pub fn part_id(&self, name: &str) -> Result<usize, Diagnostic> {
        let part = self.part(name);
        self.archive.index_of(part.path()).map_err(|error| part.io_diagnostic(&error))
    }

    pub fn has(&self, name: &str) -> bool {
        self.part_id(name).is_ok()
    }

    /// Returns the name of the model part that says what to build.
    pub fn root(&self) -> Result<String, Diagnostic> {
        let mut root = None;
        if self.has(RELATIONSHIPS) {
            self.walk(RELATIONSHIPS, |event| {
                if let XmlEvent::Open("Relationship", tag) = event
                    && tag.text("Type")?.ends_with("/3dmodel")
                {
                    root.get_or_insert(tag.text("Target")?);
                }
                Ok(())
            })?;
        }
        Ok(root.unwrap_or_else(|| DEFAULT_ROOT.into()))
    }

    /// Streams the events of an XML part to `visit`.
    pub fn walk(
        &self,
        name: &str,
        visit: impl FnMut(XmlEvent) -> Result<(), Cause>,
    ) -> Result<(), Diagnostic> {
        let part = self.part(name);
        xml::walk(part.open()?.reader, visit)
            .map_err(|(line, cause)| part.diagnostic(cause).on_line(line))
    }
}
