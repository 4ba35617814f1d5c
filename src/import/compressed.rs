//! Opens a file of any format that lies under gzip or Zstandard. It is unpacked into memory, since
//! formats need to know a file's length.

use std::io::{BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::StreamingDecoder;

use super::diagnostic::{Cause, Diagnostic};
use super::importer::Importer;
use super::limits;
use super::source::Source;
use crate::asset::Asset;

const GZIP: &[u8] = b"\x1f\x8b\x08";
const ZSTANDARD: &[u8] = b"\x28\xb5\x2f\xfd";
/// Real models shrink to no less than a fiftieth. Beyond its first 64 MiB, what unpacks to this many
/// times its size is refused.
const MAX_RATIO: u64 = 500;

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(GZIP) || start.starts_with(ZSTANDARD)
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = unpack(source)?;
    if source.is_unpacked() || recognises(&bytes, 0) {
        return Err(source.diagnostic("a file that is compressed twice is not opened"));
    }
    importer.load_as_it_is(&source.unpacked(bytes))
}

pub fn unpack(source: &Source) -> Result<Vec<u8>, Diagnostic> {
    let stream = source.open()?;
    let limit = stream.length.saturating_mul(MAX_RATIO).clamp(64 << 20, limits::WHOLE_FILE_BYTES);
    let mut reader = BufReader::with_capacity(1 << 16, stream.reader);
    let mut bytes = Vec::new();
    let start = reader.fill_buf().map_err(|error| source.io_diagnostic(&error))?;
    let outcome = if start.starts_with(GZIP) {
        read_within(MultiGzDecoder::new(reader), limit, &mut bytes)
    } else if start.starts_with(ZSTANDARD) {
        zstandard(reader, limit, &mut bytes)
    } else {
        Err("it is compressed by neither gzip nor Zstandard".into())
    };
    outcome.map(|()| bytes).map_err(|cause| source.diagnostic(cause))
}

/// Appends what all the frames unpack to.
pub fn zstandard(mut reader: impl BufRead, limit: u64, bytes: &mut Vec<u8>) -> Result<(), Cause> {
    while !reader.fill_buf().map_err(damaged)?.is_empty() {
        read_within(StreamingDecoder::new(&mut reader).map_err(damaged)?, limit, bytes)?;
    }
    Ok(())
}

fn read_within(reader: impl Read, limit: u64, bytes: &mut Vec<u8>) -> Result<(), Cause> {
    reader.take(limit + 1 - bytes.len() as u64).read_to_end(bytes).map_err(damaged)?;
    if bytes.len() as u64 > limit {
        return Err(format!(
            "it unpacks to more than its limit of {} MiB",
            limit.div_ceil(1 << 20)
        ));
    }
    Ok(())
}

fn damaged(error: impl std::fmt::Display) -> Cause {
    format!("the compressed data is cut off or damaged: {error}")
}
