//! Splits a file into its JSON document and, in a GLB, the binary chunk, which is borrowed in
//! place.

use super::schema::{Document, Header, Mesh, Node, Uint};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::json;
use crate::import::source::{self, Source};

pub const MAGIC: &[u8] = b"glTF";
/// A GLB starts with three 32-bit words: the magic, the version and the length.
const HEADER_BYTES: usize = 12;

pub fn open<'a>(
    bytes: &'a [u8],
    source: &Source,
) -> Result<(Document, Option<&'a [u8]>), Diagnostic> {
    let (json, binary) = if bytes.starts_with(MAGIC) {
        chunks(bytes).map_err(|cause| source.diagnostic(cause))?
    } else {
        (bytes, None)
    };
    let text = source::decode(json);
    // Some exporters pad with zeros in place of spaces.
    let text = text.trim_end_matches(['\0', '\x1a']);
    if let Ok(Header { asset }) = json::parse(text)
        && asset.version.split('.').next() != Some("2")
    {
        return Err(source.diagnostic(other_version(&asset.version)));
    }
    let mut document: Document =
        json::parse(text).map_err(|error| json_diagnostic(&error, text, source))?;
    if document.nodes.is_empty() {
        let alone = |(index, _): (_, &Mesh)| Node { mesh: Some(Uint(index)), ..Node::default() };
        document.nodes = document.meshes.iter().enumerate().map(alone).collect();
    }
    Ok((document, binary))
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Cause> {
    let cut_off = || format!("the file is cut off after {} bytes", bytes.len());
    let number = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_off)?;
        Ok::<_, Cause>(u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (number(4)?, number(8)?);
    if version != 2 {
        return Err(other_version(&version.to_string()));
    }
    let (mut json, mut binary) = (None, None);
    let mut at = HEADER_BYTES;
    while at < length && (json.is_none() || binary.is_none()) {
        let size = number(at)?;
        let chunk = bytes.get(at + 8..).and_then(|rest| rest.get(..size)).ok_or_else(cut_off)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + size;
    }
    Ok((json.ok_or("the GLB has no JSON chunk")?, binary))
}

fn other_version(version: &str) -> Cause {
    format!("glTF version {version:.20} is not supported, only version 2")
}

fn json_diagnostic(error: &json::Error, text: &str, source: &Source) -> Diagnostic {
    /// This many bytes are quoted before the error, and half as many after: a key and its value.
    const CONTEXT: usize = 24;
    if error.is_cut_off {
        return source.diagnostic("the file is cut off").on_line(error.line);
    }
    // The JSON is often one very long line, so the text near the error is quoted.
    let line = text.split('\n').nth(error.line.saturating_sub(1)).unwrap_or_default();
    let [start, end] = [error.column.saturating_sub(CONTEXT), error.column + CONTEXT / 2]
        .map(|at| line.floor_char_boundary(at));
    let (cause, near) = (&error.cause, line[start..end].trim());
    source.diagnostic(format_args!("{cause:.120} near `{near}`")).on_line(error.line)
}
