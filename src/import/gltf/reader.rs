//! Gives access to a document's bytes: buffers, their URIs, and views that meshopt has compressed.
//!
//! Buffers are read and views are decompressed lazily, so data that is not shown costs nothing. All
//! work is counted against budgets that grow with the file's size. A URI never leads to the
//! network.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use meshoptimizer_rs::{Workspace, codec};
use percent_encoding::percent_decode_str;

use super::schema::{Document, Meshopt, Uint};
use crate::import::TextureSize;
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::source::Source;

/// The most bytes in a file, its buffers and all that is decompressed from them. A GLB states its
/// length in 32 bits, so it cannot be longer.
pub const MAX_BYTES: u64 = 4 << 30;
/// How many elements any file may have read or copied. The budget stops a small file that claims
/// endless zeros, or has the same numbers read over and over; `docs/formats/gltf.md` states it.
const BASE_ELEMENT_BUDGET: u64 = 8_000_000;
/// How much each byte of data adds to the budget of elements. An uncompressed element takes at
/// least a byte, so this lets each be used sixteen times.
const ELEMENTS_PER_BYTE: u64 = 16;
/// A bound on meshopt's compression ratio: it cannot pack more tightly, even when all bytes are
/// equal.
const MESHOPT_RATIO: usize = 1024;
/// The most warnings about one file. Each is compared with all before it, so the list is kept
/// short.
const MAX_WARNINGS: usize = 100;

type Lazy = OnceCell<Result<Vec<u8>, Cause>>;

pub struct Reader<'a> {
    pub source: &'a Source,
    pub document: &'a Document,
    pub texture_size: TextureSize,
    /// How many triangles, segments and points have been left out for a position that is not finite.
    pub left_out: Cell<usize>,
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
        texture_size: TextureSize,
    ) -> Self {
        Self {
            texture_size,
            source,
            document,
            left_out: Cell::new(0),
            binary,
            buffers: vec![Lazy::new(); document.buffers.len()],
            views: vec![Lazy::new(); document.buffer_views.len()],
            bytes: Cell::new(length as u64),
            elements: Cell::new(0),
            warnings: RefCell::default(),
        }
    }

    pub fn view(&self, index: Uint) -> Result<&[u8], Cause> {
        let view = index.lookup(&self.document.buffer_views, "buffer view")?;
        let Some(compressed) = &view.extensions.meshopt else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        get_or_load(&self.views[index.0], || {
            let bytes =
                self.slice(compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
            decode_meshopt(compressed, bytes, self)
                .map_err(|cause| format!("buffer view {index}: {cause}"))
        })
    }

    fn slice(&self, index: Uint, offset: Uint, length: Uint) -> Result<&[u8], Cause> {
        let buffer = self.buffer(index)?;
        buffer.get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(|| {
            let (has, needs) = (buffer.len(), offset.0.saturating_add(length.0));
            format!("buffer {index} is cut off: it has {has} bytes and a view needs {needs}")
        })
    }

    fn buffer(&self, index: Uint) -> Result<&[u8], Cause> {
        let Some(uri) = &index.lookup(&self.document.buffers, "buffer")?.uri else {
            return self.binary.ok_or_else(|| format!("buffer {index} has no data"));
        };
        let read = || match resolve_uri(uri, self.source)? {
            Target::Embedded(bytes) => Ok(bytes),
            Target::File(file) => {
                self.charge_bytes(
                    file.open().map_err(|diagnostic| diagnostic.to_string())?.length,
                )?;
                file.read(MAX_BYTES).map_err(|diagnostic| diagnostic.to_string())
            }
        };
        get_or_load(&self.buffers[index.0], || {
            read().map_err(|cause| format!("buffer {index}: {cause}"))
        })
    }

    /// Counts `bytes` that are about to be read or decompressed against the limit.
    pub fn charge_bytes(&self, bytes: u64) -> Result<(), Cause> {
        self.bytes.update(|held| held.saturating_add(bytes));
        if self.bytes.get() > MAX_BYTES {
            return Err(format!("past the limit of {} GiB of data", MAX_BYTES >> 30));
        }
        Ok(())
    }

    /// Counts `elements` that are about to be read or copied against the budget.
    pub fn charge_elements(&self, elements: usize) -> Result<(), Cause> {
        let total = self.elements.get() + elements as u64;
        if total > BASE_ELEMENT_BUDGET + ELEMENTS_PER_BYTE * self.bytes.get().min(MAX_BYTES) {
            return Err(format!("{total} elements are past the limit for a file of this size"));
        }
        self.elements.set(total);
        Ok(())
    }

    pub fn warn(&self, cause: impl Display) {
        self.report(self.source.diagnostic(cause));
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

fn get_or_load(cell: &Lazy, read: impl FnOnce() -> Result<Vec<u8>, Cause>) -> Result<&[u8], Cause> {
    cell.get_or_init(read).as_deref().map_err(Cause::clone)
}

fn decode_meshopt(compressed: &Meshopt, bytes: &[u8], reader: &Reader) -> Result<Vec<u8>, Cause> {
    let (count, stride) = (compressed.count.0, compressed.byte_stride.0);
    let length = count.saturating_mul(stride);
    if length / MESHOPT_RATIO > bytes.len() {
        return Err(format!("a count of {count} does not fit in {} meshopt bytes", bytes.len()));
    }
    reader.charge_bytes(length as u64)?;
    let damaged = |error| format!("the meshopt data is damaged: {error}");
    let workspace = &mut Workspace::default();
    let mut data = match compressed.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, bytes, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, bytes, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, bytes, workspace),
        mode => return Err(format!("unknown meshopt mode {mode:.20}")),
    }
    .map_err(damaged)?;
    match compressed.filter.as_deref() {
        None | Some("NONE") => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut data, count, stride, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut data, count, stride, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut data, count, stride, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut data, count, stride, workspace),
        Some(filter) => return Err(format!("unknown meshopt filter {filter:.20}")),
    }
    .map_err(damaged)?;
    Ok(data)
}

pub enum Target {
    Embedded(Vec<u8>),
    File(Source),
}

/// Resolves the URI of a buffer or an image to embedded bytes or to a local file.
pub fn resolve_uri(uri: &str, from: &Source) -> Result<Target, Cause> {
    match uri.split_once(':') {
        Some((scheme, data)) if scheme.eq_ignore_ascii_case("data") => decode_data_uri(data)
            .map(Target::Embedded)
            .ok_or_else(|| "the data URI is damaged".into()),
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
            Ok(file_target(path.strip_prefix("//").unwrap_or(path), from))
        }
        // A scheme of one letter is a Windows drive.
        Some((scheme, rest)) if scheme.len() > 1 && rest.starts_with("//") => {
            Err(format!("{uri:.120} is not fetched: only local files are read"))
        }
        _ => Ok(file_target(uri, from)),
    }
}

fn decode_data_uri(data: &str) -> Option<Vec<u8>> {
    let (kind, payload) = data.split_once(',')?;
    let mut bytes = std::borrow::Cow::from(percent_decode_str(payload)).into_owned();
    if !kind.ends_with(";base64") {
        return Some(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    STANDARD_PAD_INDIFFERENT.decode(bytes).ok()
}

/// Finds the file that a URI's path names. Some exporters do not percent-encode, even a name with a
/// percent sign, so the path as written is the fallback.
fn file_target(path: &str, from: &Source) -> Target {
    let decoded = from.resource(&percent_decode_str(path).decode_utf8_lossy());
    if decoded.open().is_err() {
        let as_written = from.resource(path);
        if as_written.open().is_ok() {
            return Target::File(as_written);
        }
    }
    Target::File(decoded)
}
