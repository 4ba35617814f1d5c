//! The archive and the parts in it.

use std::io::{Cursor, Read};

use percent_encoding::percent_decode;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::UNZIPPED_BYTES;
use super::xml::{self, Step};
use crate::import::words::Cause;
use crate::import::{Diagnostic, Source};

const RELATIONSHIPS: &str = "_rels/.rels";
const USUAL_ROOT: &str = "3D/3dmodel.model";

pub struct Package<'a> {
    pub source: &'a Source,
    archive: ZipArchive<Cursor<Vec<u8>>>,
    entries: FxHashMap<String, usize>,
    /// How many more bytes may be unzipped.
    allowance: u64,
}

impl<'a> Package<'a> {
    pub fn open(source: &'a Source) -> Result<Self, Diagnostic> {
        let archive = ZipArchive::new(Cursor::new(source.read(UNZIPPED_BYTES)?))
            .map_err(|error| source.problem(format_args!("cut off, or not a 3MF file: {error}")))?;
        let entries = archive.file_names_raw().map(key).zip(0..).collect();
        Ok(Self { source, archive, entries, allowance: UNZIPPED_BYTES })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(&key(name.as_bytes()))
    }

    /// The name of the part that says what to build.
    pub fn root(&mut self) -> Result<String, Diagnostic> {
        let mut root = None;
        if self.has(RELATIONSHIPS) {
            self.walk(RELATIONSHIPS, |step| {
                if let Step::Open("Relationship", tag) = step
                    && tag.text("Type")?.ends_with("/3dmodel")
                {
                    root.get_or_insert(tag.text("Target")?);
                }
                Ok(())
            })?;
        }
        Ok(root.unwrap_or_else(|| USUAL_ROOT.into()))
    }

    /// Streams an XML part.
    pub fn walk(
        &mut self,
        name: &str,
        visit: impl FnMut(Step) -> Result<(), Cause>,
    ) -> Result<(), Diagnostic> {
        let label = self.label(name);
        let reader = self.unzip(name, UNZIPPED_BYTES)?;
        xml::walk(reader, visit)
            .map_err(|(line, cause)| Diagnostic::new(&label, cause).on_line(line))
    }

    /// A whole part, unless it is longer than `limit` bytes.
    pub fn read(&mut self, name: &str, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let outcome = self.unzip(name, limit)?.read_to_end(&mut bytes);
        outcome.map(|_| bytes).map_err(|error| Diagnostic::new(&self.label(name), error))
    }

    /// What messages call a part.
    pub fn label(&self, name: &str) -> String {
        format!("{}/{}", self.source.path().display(), name.trim_start_matches('/'))
    }

    /// Which part a name means, however it is spelt.
    pub fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        let entry = self.entries.get(&key(name.as_bytes())).copied();
        entry.ok_or_else(|| Diagnostic::new(&self.label(name), "no such part in the archive"))
    }

    fn unzip(&mut self, name: &str, limit: u64) -> Result<impl Read + use<'_>, Diagnostic> {
        let (entry, label) = (self.find(name)?, self.label(name));
        let file = self.archive.by_index(entry).map_err(|error| Diagnostic::new(&label, error))?;
        let size = file.size();
        if size > limit.min(self.allowance) {
            let limit = if size > limit { limit } else { UNZIPPED_BYTES } >> 20;
            return Err(Diagnostic::new(
                &label,
                format_args!("unzips past the limit of {limit} MiB"),
            ));
        }
        self.allowance -= size;
        // The checksum is compared only on a read past the end.
        Ok(file.take(size + 1))
    }
}

/// Names of parts are URIs, in which case does not matter.
fn key(name: &[u8]) -> String {
    let name = percent_decode(name).decode_utf8_lossy().replace('\\', "/");
    name.trim_start_matches("./").trim_start_matches('/').to_ascii_lowercase()
}
