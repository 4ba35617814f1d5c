//! Parses binary STL. Its records have a fixed size, so blocks of them are welded in parallel.

use std::io::Read;

use glam::Vec3;

use super::colors::{self, Attributes};
use super::weld::{CHUNK_TRIANGLES, Solid};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::resolver::Stream;
use crate::import::source::Source;
use crate::import::tokenizer::finite_point;
use crate::import::{blocks, limits};

/// A file starts with this many bytes of anything.
const TITLE_BYTES: usize = 80;
/// The header is the title, and a 32-bit count of triangles.
const HEADER_BYTES: usize = TITLE_BYTES + 4;
/// A record is a normal and three corners of three `f32` each, and two bytes of attributes.
const RECORD_BYTES: usize = 50;

pub fn has_exact_length(start: &[u8], length: u64) -> bool {
    let expected = |header| HEADER_BYTES as u64 + RECORD_BYTES as u64 * stated_count(header);
    start.first_chunk().is_some_and(|header| expected(header) == length)
}

pub fn read(
    source: &Source,
    importer: &mut Importer,
) -> Result<(Solid<Vec3>, NonFinite), Diagnostic> {
    let Stream { mut reader, length } = source.open()?;
    let Some(body) = length.checked_sub(HEADER_BYTES as u64) else {
        return Err(source.diagnostic("the file is cut off within its header"));
    };
    let mut header = [0; HEADER_BYTES];
    reader.read_exact(&mut header).map_err(|error| source.io_diagnostic(&error))?;
    let count = count(stated_count(&header), body, source, importer)?;
    limits::check_model(count, 0).map_err(|cause| source.diagnostic(cause))?;

    let mut unread = count;
    let fill = |block: &mut Vec<u8>| {
        let records = unread.min(CHUNK_TRIANGLES);
        unread -= records;
        block.resize(records * RECORD_BYTES, 0);
        reader.read_exact(block).map_err(|error| source.io_diagnostic(&error))
    };
    let mut solid = Solid::default();
    let mut attributes = Attributes::default();
    let mut non_finite = NonFinite::default();
    blocks::stream(length, fill, Chunk::parse, |chunk| {
        let chunk = chunk.map_err(|(index, cause)| {
            let number = solid.triangles.len() + non_finite.count(Omitted::Face) + index + 1;
            source.diagnostic(format_args!("triangle {number}: {cause}"))
        })?;
        solid.append(chunk.solid);
        attributes.append(chunk.attributes);
        non_finite.add(Omitted::Face, chunk.non_finite);
        Ok(())
    })?;
    colors::paint(&mut solid, &header[..TITLE_BYTES], &attributes);
    Ok((solid, non_finite))
}

/// The triangles of one block of records.
struct Chunk {
    solid: Solid<Vec3>,
    attributes: Attributes,
    /// How many records were left out.
    non_finite: usize,
}

impl Chunk {
    /// An error comes with the index of its record in the block.
    fn parse(block: &[u8]) -> Result<Self, (usize, Cause)> {
        let records = block.as_chunks().0;
        if records.iter().all(is_well_in_range) {
            return Ok(Self::of(records, 0));
        }
        let mut kept = Vec::new();
        for (index, record) in records.iter().enumerate() {
            let mut is_finite = true;
            for point in corners(record) {
                is_finite &= finite_point(point.into()).map_err(|cause| (index, cause))?.is_some();
            }
            if is_finite {
                kept.push(*record);
            }
        }
        Ok(Self::of(&kept, records.len() - kept.len()))
    }

    fn of(records: &[[u8; RECORD_BYTES]], non_finite: usize) -> Self {
        let attribute = |&[.., low, high]: &[u8; RECORD_BYTES]| u16::from_le_bytes([low, high]);
        Self {
            solid: Solid::welded(records.iter().map(corners)),
            attributes: Attributes::of(records.iter().map(attribute)),
            non_finite,
        }
    }
}

/// Tests a record's coordinates without a branch for each, so that the test is vectorized.
#[inline]
fn is_well_in_range(record: &[u8; RECORD_BYTES]) -> bool {
    let coordinates = record.as_chunks().0[3..].iter().map(|&bytes| f32::from_le_bytes(bytes));
    coordinates.fold(true, |all, value| all & (value.abs() < limits::COORDINATE as f32))
}

/// Decides how many triangles to read, from the `stated` count and the `body`'s length in bytes.
fn count(
    stated: u64,
    body: u64,
    source: &Source,
    importer: &mut Importer,
) -> Result<usize, Diagnostic> {
    let capacity = body / RECORD_BYTES as u64;
    let mismatch =
        format!("the header counts {stated} triangles, but there is room for {capacity}");
    if stated > capacity {
        return Err(
            source.diagnostic(format_args!("the file is cut off, or is not STL: {mismatch}"))
        );
    }
    // A writer that streams may never go back to fill in the count.
    let unfilled = stated == 0 && body.is_multiple_of(RECORD_BYTES as u64);
    let count = if unfilled { capacity } else { stated };
    if stated < capacity && count > 0 {
        importer.warn(source.diagnostic(format_args!("{mismatch}; {count} are shown")));
    }
    Ok(count.try_into().unwrap_or(usize::MAX))
}

fn stated_count(header: &[u8; HEADER_BYTES]) -> u64 {
    let [.., a, b, c, d] = *header;
    u32::from_le_bytes([a, b, c, d]).into()
}

/// Reads a record's three corners, which follow its normal.
#[inline]
fn corners(record: &[u8; RECORD_BYTES]) -> [Vec3; 3] {
    let number = |index: usize| f32::from_le_bytes(record.as_chunks().0[index]);
    let point = |first| Vec3::new(number(first), number(first + 1), number(first + 2));
    [point(3), point(6), point(9)]
}
