//! Decodes a large PNG row by row, straight from its file.
//!
//! The `image` crate would hold the file, its pixels as they are stored, and their conversion to
//! RGBA, all at once.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use image::metadata::Orientation;
use png::{Decoder, DecodingError, Transformations};

use super::shrink::Shrinker;
use super::{DecodeError, Decoded};
use crate::asset::Texel;
use crate::import::xmp;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The signature and the header chunk take this many bytes.
pub const HEADER_BYTES: usize = 33;
/// A picture of more pixels counts as large. As RGBA it takes 16 MiB.
const MIN_PIXELS: u64 = 2048 * 2048;
/// The chunks other than pixels are searched for metadata up to this many bytes.
const MAX_METADATA_BYTES: u64 = 64 << 20;

/// Returns the size of a PNG that starts so, if it is large and its rows are in order.
pub fn size(start: &[u8]) -> Option<(u32, u32)> {
    let header = start.strip_prefix(SIGNATURE)?.strip_prefix(b"\0\0\0\x0dIHDR")?;
    let (&[width, height, _], &[is_interlaced]) = header.get(..13)?.as_chunks() else {
        return None;
    };
    let [width, height] = [width, height].map(u32::from_be_bytes);
    (is_interlaced == 0 && u64::from(width) * u64::from(height) > MIN_PIXELS)
        .then_some((width, height))
}

/// Decodes at most `max_pixels`, without the XMP.
pub fn decode(file: impl Read, max_pixels: u64) -> Result<Decoded, DecodeError> {
    let mut decoder = Decoder::new(BufReader::with_capacity(1 << 16, ForwardOnly(file)));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    let exif = reader.info().exif_metadata.as_deref();
    let orientation =
        exif.and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms);
    let channels = reader.output_color_type().0.samples();
    let mut shrinker = Shrinker::new(width, height, max_pixels).ok_or(DecodeError::OutOfMemory)?;
    let mut texels: Vec<Texel> = Vec::new();
    for _ in 0..height {
        let row = reader.next_row()?.ok_or(DecodeError::Truncated)?.data();
        texels.clear();
        match channels {
            1 => texels.extend(row.iter().map(|&grey| [grey, grey, grey, u8::MAX])),
            2 => texels.extend(row.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a])),
            3 => texels.extend(row.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX])),
            _ => texels.extend_from_slice(row.as_chunks().0),
        }
        shrinker.push_row(&texels);
    }
    Ok(Decoded { pixels: shrinker.finish(), orientation, xmp: None })
}

/// Reads the XMP, which may lie after the pixels. Whatever comes before any damage is kept.
pub fn read_xmp(file: impl Read) -> Vec<u8> {
    let mut file = BufReader::with_capacity(1 << 16, file);
    let mut kept = Vec::new();
    _ = (&mut file).take(SIGNATURE.len() as u64).read_to_end(&mut kept);
    let mut header = [0; 8];
    while file.read_exact(&mut header).is_ok() {
        let [a, b, c, d, kind @ ..] = header;
        // A checksum follows the data.
        let length = u64::from(u32::from_be_bytes([a, b, c, d])) + 4;
        let mut chunk = (&mut file).take(length);
        if kind == *b"IDAT" || kept.len() as u64 + length > MAX_METADATA_BYTES {
            _ = io::copy(&mut chunk, &mut io::sink());
        } else {
            kept.extend(header);
            _ = chunk.read_to_end(&mut kept);
        }
    }
    xmp::find(&kept).unwrap_or_default()
}

impl From<DecodingError> for DecodeError {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(_) => Self::Truncated,
            error => Self::Damaged(error.into()),
        }
    }
}

/// The decoder asks for a reader that can seek, but it never does so.
struct ForwardOnly<R>(R);

impl<R: Read> Read for ForwardOnly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for ForwardOnly<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
