//! A document with its bytes. Buffers are read, and views decompressed, when first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Display;

use super::schema::{Document, Whole};
use super::uri::{self, Target};
use super::{Fault, MAX_BYTES, compression};
use crate::import::{Diagnostic, Source};

/// A file may make us work through so many elements, and so many more for each byte that it has.
/// This stops one that claims endless zeros or has the same numbers read over and over.
const FREE_ELEMENTS: u64 = 8_000_000;
const ELEMENTS_A_BYTE: u64 = 16;
const MAX_WARNINGS: usize = 100;

type Lazy = OnceCell<Result<Vec<u8>, Fault>>;

pub struct Reader<'a> {
    pub source: &'a Source,
    pub document: &'a Document,
    binary: Option<&'a [u8]>,
    buffers: Vec<Lazy>,
    views: Vec<Lazy>,
    bytes: Cell<u64>,
    elements: Cell<u64>,
    warnings: RefCell<Vec<Diagnostic>>,
}

impl<'a> Reader<'a> {
    pub fn new(
        source: &'a Source,
        document: &'a Document,
        binary: Option<&'a [u8]>,
        length: usize,
    ) -> Self {
        Self {
            source,
            document,
            binary,
            buffers: vec![Lazy::new(); document.buffers.len()],
            views: vec![Lazy::new(); document.buffer_views.len()],
            bytes: Cell::new(length as u64),
            elements: Cell::new(0),
            warnings: RefCell::default(),
        }
    }

    pub fn view(&self, index: Whole) -> Result<&[u8], Fault> {
        let view = index.among(&self.document.buffer_views, "buffer view")?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        force(&self.views[index.0], || {
            let bytes = self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
            compression::meshopt(packed, bytes, self)
                .map_err(|fault| format!("buffer view {index}: {fault}"))
        })
    }

    fn slice(&self, index: Whole, offset: Whole, length: Whole) -> Result<&[u8], Fault> {
        let buffer = self.buffer(index)?;
        buffer.get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(|| {
            let (has, needs) = (buffer.len(), offset.0.saturating_add(length.0));
            format!("buffer {index} is cut off: it has {has} bytes and a view needs {needs}")
        })
    }

    fn buffer(&self, index: Whole) -> Result<&[u8], Fault> {
        let Some(uri) = &index.among(&self.document.buffers, "buffer")?.uri else {
            return self.binary.ok_or_else(|| format!("buffer {index} has no data"));
        };
        let read = || match uri::follow(uri, self.source)? {
            Target::Embedded(bytes) => Ok(bytes),
            Target::File(file) => {
                self.hold(file.open().map_err(|problem| problem.to_string())?.length)?;
                file.read(MAX_BYTES).map_err(|problem| problem.to_string())
            }
        };
        force(&self.buffers[index.0], || read().map_err(|fault| format!("buffer {index}: {fault}")))
    }

    /// Takes note that so many more bytes are read or decompressed.
    pub fn hold(&self, bytes: u64) -> Result<(), Fault> {
        self.bytes.update(|held| held.saturating_add(bytes));
        if self.bytes.get() > MAX_BYTES {
            return Err(format!("past the limit of {} GiB of data", MAX_BYTES >> 30));
        }
        Ok(())
    }

    /// To be asked before so many elements are read or copied.
    pub fn afford(&self, elements: usize) -> Result<(), Fault> {
        let total = self.elements.get() + elements as u64;
        if total > FREE_ELEMENTS + ELEMENTS_A_BYTE * self.bytes.get().min(MAX_BYTES) {
            return Err(format!("{total} elements are past the limit for a file of this size"));
        }
        self.elements.set(total);
        Ok(())
    }

    pub fn warn(&self, cause: impl Display) {
        self.report(self.source.problem(cause));
    }

    pub fn report(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings.into_inner()
    }
}

fn force(cell: &Lazy, read: impl FnOnce() -> Result<Vec<u8>, Fault>) -> Result<&[u8], Fault> {
    cell.get_or_init(read).as_deref().map_err(Fault::clone)
}
