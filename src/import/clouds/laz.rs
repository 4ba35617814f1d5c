//! Decodes LAZ, and so COPC too: the points of a LAS file, in chunks that are decoded on all cores.

use std::io::{self, Seek};

use laz::laszip::{ChunkTable, ChunkTableEntry};
use laz::{LazItemType, LazVlr};

use super::las::Header;
use crate::import::binary::{CUT_OFF, Cursor, Scalar};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::limits;
use crate::import::progress::Progress;
use crate::import::source::Source;
use crate::import::table::{CloudReader, read_slots};

/// Each core decodes about this many points at a time, which is two of the usual chunks.
const POINTS_PER_CORE: u64 = 100_000;
/// No point takes less than a hundredth of a byte, which bounds what a false count can allocate.
const MAX_POINTS_PER_BYTE: u64 = 100;

pub(super) fn read(
    header: &Header,
    source: &Source,
    cloud: &mut CloudReader,
) -> Result<(), Diagnostic> {
    let bytes = source.read(limits::WHOLE_FILE_BYTES)?;
    decode(header, &bytes, cloud).map_err(|cause| source.diagnostic(cause))
}

fn decode(header: &Header, bytes: &[u8], cloud: &mut CloudReader) -> Result<(), Cause> {
    let size = header.slots[0].stride;
    let layout =
        LazVlr::from_buffer(header.compression.as_deref().unwrap_or_default()).map_err(damaged)?;
    let has_own_size = |item: &laz::LazItem| match item.item_type() {
        LazItemType::Point10 => item.size() == 20,
        LazItemType::Point14 => item.size() == 30,
        LazItemType::RGB12 | LazItemType::RGB14 => item.size() == 6,
        LazItemType::GpsTime | LazItemType::RGBNIR14 => item.size() == 8,
        LazItemType::WavePacket13 | LazItemType::WavePacket14 => item.size() == 29,
        LazItemType::Byte(_) | LazItemType::Byte14(_) => item.size() > 0,
    };
    if layout.items().iter().map(|it| usize::from(it.size())).sum::<usize>() != size
        || !layout.items().iter().all(has_own_size)
    {
        return Err(damaged("its items do not add up to a point"));
    }
    let (chunks, mut data) = chunks(header, bytes, &layout)?;
    let (mut rest, mut decoded, mut done) = (&chunks[..], Vec::new(), 0);
    while !rest.is_empty() || !decoded.is_empty() {
        let mut points = 0;
        let is_wanted = |chunk: &&ChunkTableEntry| {
            points += chunk.point_count;
            points - chunk.point_count < POINTS_PER_CORE * rayon::current_num_threads() as u64
        };
        let batch;
        (batch, rest) = rest.split_at(rest.iter().take_while(is_wanted).count());
        let packed = data.take(batch.iter().map(|chunk| chunk.byte_count as usize).sum())?;
        let mut next = vec![0; batch.iter().map(|chunk| chunk.point_count as usize * size).sum()];
        // While one batch is decoded, the one before is gathered.
        let (gathered, unpacked) = rayon::join(
            || read_slots(&decoded, &header.slots, decoded.len() / size, cloud),
            || laz::laszip::parallel::par_decompress(packed, &mut next, &layout, batch),
        );
        gathered.and(unpacked.map_err(damaged))?;
        done += decoded.len() / size;
        Progress::report(done, header.count)?;
        decoded = next;
    }
    Ok(())
}

/// Returns the sizes of the chunks, and the data from the first one on. The decoder trusts sizes, so
/// they are checked here.
fn chunks<'a>(
    header: &Header,
    bytes: &'a [u8],
    layout: &LazVlr,
) -> Result<(Vec<ChunkTableEntry>, Cursor<'a>), Cause> {
    let mut data = Cursor::at(bytes, header.start);
    let mut chunks = if header.compression.as_ref().is_some_and(|it| it.starts_with(&[1, 0])) {
        // The first kind of compressor has no chunks.
        vec![ChunkTableEntry { point_count: header.count as u64, byte_count: data.0.len() as u64 }]
    } else {
        // A writer that could not seek puts the table's offset at the end of the file.
        let at_end = Cursor::at(bytes, bytes.len().saturating_sub(8)).size(Scalar::I64)?;
        let offset =
            Some(data.size(Scalar::I64)?).filter(|&it| it > header.start).unwrap_or(at_end);
        if Cursor::at(bytes, offset.saturating_add(4)).size(Scalar::U32)? > data.0.len() {
            return Err(damaged("it counts too many chunks"));
        }
        let mut reader = io::Cursor::new(bytes);
        reader.seek(io::SeekFrom::Start(header.start as u64)).map_err(damaged)?;
        ChunkTable::read_from(reader, layout).map_err(damaged)?.as_ref().to_vec()
    };
    let (mut left, mut checked) = (header.count as u64, data);
    chunks.retain_mut(|chunk| {
        chunk.point_count = chunk.point_count.min(left);
        left -= chunk.point_count;
        chunk.point_count > 0
    });
    for chunk in &chunks {
        check_layers(Cursor(checked.take(chunk.byte_count as usize)?), layout)?;
        if chunk.point_count > chunk.byte_count * MAX_POINTS_PER_BYTE {
            return Err(damaged("a chunk is too short for its points"));
        }
    }
    if left > 0 { Err(CUT_OFF.into()) } else { Ok((chunks, data)) }
}

/// In LAS 1.4 a chunk has its first point, a count, the sizes of its layers, and then the layers.
fn check_layers(mut chunk: Cursor, layout: &LazVlr) -> Result<(), Cause> {
    let layers = |item: &laz::LazItem| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGBNIR14 => 2,
        LazItemType::RGB14 | LazItemType::WavePacket14 => 1,
        LazItemType::Byte14(count) => count.into(),
        _ => 0_usize,
    };
    chunk.take(layout.items_size() as usize + 4)?;
    let sizes =
        (0..layout.items().iter().map(layers).sum()).map(|_: usize| chunk.size(Scalar::U32));
    let total = sizes.sum::<Result<usize, _>>()?;
    chunk.take(total).map(drop)
}

fn damaged(cause: impl std::fmt::Display) -> Cause {
    format!("the compressed points are cut off or damaged: {cause}")
}
