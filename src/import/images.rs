//! Decodes PNG and JPEG with the `image` crate, and tells them apart by their content.
//!
//! An image's stated size is checked against its file's length before any pixel is allocated, which
//! stops a decompression bomb.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage,
};

use super::diagnostic::Diagnostic;
use super::source::Source;
use super::{limits, xmp};
use crate::asset::Bitmap;

/// An image as it is stored, with its metadata.
struct Decoded {
    pixels: RgbaImage,
    orientation: Orientation,
    xmp: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("not a PNG or JPEG picture")]
    UnknownFormat,
    #[error("the picture is truncated")]
    Truncated,
    #[error("the picture is truncated: the file is too short for {0}x{1} pixels")]
    TooShort(u32, u32),
    #[error("{0}x{1} is past the limit of {limit} pixels", limit = limits::IMAGE_PIXELS)]
    TooLarge(u32, u32),
    #[error("the picture has no pixels")]
    Empty,
    #[error("there is not enough memory for the picture")]
    OutOfMemory,
    #[error("the picture is damaged: {0}")]
    Damaged(ImageError),
}

impl From<ImageError> for DecodeError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(_) => Self::Truncated,
            error => Self::Damaged(error),
        }
    }
}

/// Decodes an image as it is stored. Textures ignore the EXIF orientation.
pub fn read(source: &Source) -> Result<Bitmap, Diagnostic> {
    Ok(bitmap(open(source)?.pixels))
}

/// Decodes an image, turns it by its EXIF orientation, and returns it with its XMP metadata.
pub fn read_upright(source: &Source) -> Result<(Bitmap, Vec<u8>), Diagnostic> {
    let Decoded { pixels, orientation, xmp } = open(source)?;
    let mut pixels = DynamicImage::from(pixels);
    pixels.apply_orientation(orientation);
    Ok((bitmap(pixels.into_rgba8()), xmp))
}

fn bitmap(pixels: RgbaImage) -> Bitmap {
    Bitmap::new(pixels.width(), pixels.height(), pixels.into_raw())
}

fn open(source: &Source) -> Result<Decoded, Diagnostic> {
    decode(&source.read(limits::IMAGE_BYTES)?).map_err(|error| source.diagnostic(error))
}

fn decode(bytes: &[u8]) -> Result<Decoded, DecodeError> {
    // A byte can encode only so many pixels: a JPEG spends at least a bit on each 8x8 block, and
    // deflate compresses by at most 1032 to 1.
    let (format, max_pixels_per_byte) = match (image::guess_format(bytes), bytes.get(24..26)) {
        (Ok(ImageFormat::Jpeg), _) if jpeg_is_complete(bytes) => (ImageFormat::Jpeg, 8 * 64),
        (Ok(ImageFormat::Png), Some(&[depth, kind])) => {
            let channels = if matches!(kind, 2 | 6) { 3 } else { 1 };
            (ImageFormat::Png, 8 * 1032 / (u64::from(depth.max(1)) * channels))
        }
        (Ok(ImageFormat::Jpeg | ImageFormat::Png), _) => return Err(DecodeError::Truncated),
        _ => return Err(DecodeError::UnknownFormat),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    match u64::from(width) * u64::from(height) {
        0 => return Err(DecodeError::Empty),
        count if count > limits::IMAGE_PIXELS => return Err(DecodeError::TooLarge(width, height)),
        count if count > max_pixels_per_byte * bytes.len() as u64 => {
            return Err(DecodeError::TooShort(width, height));
        }
        _ => {}
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let xmp = xmp::find(bytes).or_else(|| decoder.xmp_metadata().ok()?).unwrap_or_default();
    Ok(Decoded { pixels: pixels(decoder)?, orientation, xmp })
}

/// Tests whether an end marker follows the first scan. The decoder would fill a truncated image
/// with grey.
fn jpeg_is_complete(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match *bytes {
            [0xff, 0xda, ..] => return memchr::memmem::find(bytes, &[0xff, 0xd9]).is_some(),
            // Segments are stepped over, since a thumbnail in one has markers of its own.
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &bytes[1..],
            [] => return false,
        };
    }
}

/// Decodes to RGBA. RGB is expanded in place, so that a large photo is never held twice.
fn pixels(decoder: impl ImageDecoder) -> Result<RgbaImage, DecodeError> {
    let (width, height) = decoder.dimensions();
    let count = width as usize * height as usize;
    let capacity = (4 * count).max(decoder.total_bytes() as usize);
    Vec::<u8>::new().try_reserve_exact(capacity).map_err(|_| DecodeError::OutOfMemory)?;
    if decoder.color_type() != ColorType::Rgb8 {
        return Ok(DynamicImage::from_decoder(decoder)?.into_rgba8());
    }
    let mut pixels = RgbaImage::new(width, height);
    let bytes: &mut [u8] = &mut pixels;
    decoder.read_image(&mut bytes[..3 * count])?;
    for index in (0..count).rev() {
        let [red, green, blue] = bytes.as_chunks().0[index];
        bytes.as_chunks_mut().0[index] = [red, green, blue, 255];
    }
    Ok(pixels)
}
