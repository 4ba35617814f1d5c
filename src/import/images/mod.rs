//! Decodes PNG, JPEG, WebP, TGA and BMP with the `image` crate, and tells them apart by their
//! content.
//!
//! An image's stated size is checked against its file's length before any pixel is allocated, which
//! stops a decompression bomb.

mod large_png;
mod shrink;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage,
};

use self::shrink::Shrinker;
use super::diagnostic::Diagnostic;
use super::source::Source;
use super::{TextureSize, limits, xmp};
use crate::asset::Bitmap;

/// A texture that is not needed is still decoded if it has at most this many bytes of pixels, since
/// that finds any damage and takes about a millisecond.
const CHECKED_BYTES: u64 = 1 << 18;

/// An image as it is stored, with its metadata.
struct Decoded {
    pixels: Bitmap,
    orientation: Orientation,
    /// It is `None` if it has yet to be looked for.
    xmp: Option<Vec<u8>>,
}

#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("not a PNG, JPEG, WebP, TGA or BMP picture")]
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
    Damaged(Box<dyn std::error::Error>),
}

impl From<ImageError> for DecodeError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(_) => Self::Truncated,
            error => Self::Damaged(error.into()),
        }
    }
}

/// Decodes a texture as it is stored, since textures ignore the EXIF orientation.
pub fn read(source: &Source, size: TextureSize) -> Result<Bitmap, Diagnostic> {
    match size {
        TextureSize::AtMost(pixels) => Ok(open(source, pixels)?.pixels),
        TextureSize::Unread => {
            let bytes = source.read(limits::IMAGE_BYTES)?;
            let is_small =
                header(&bytes).map_err(|error| source.diagnostic(error))?.0.total_bytes()
                    <= CHECKED_BYTES;
            if is_small {
                decode(&bytes).map_err(|error| source.diagnostic(error))?;
            }
            Ok(Bitmap::new(1, 1, vec![u8::MAX; 4]))
        }
    }
}

/// Decodes an image, turns it by its EXIF orientation, and returns it with its XMP metadata.
pub fn read_upright(source: &Source) -> Result<(Bitmap, Vec<u8>), Diagnostic> {
    let Decoded { pixels, orientation, xmp } = open(source, limits::KEPT_PIXELS)?;
    let xmp = match xmp {
        Some(xmp) => xmp,
        None => large_png::read_xmp(source.open()?.reader),
    };
    Ok((upright(pixels, orientation), xmp))
}

/// Decodes an image to at most so many pixels, and turns it by its EXIF orientation.
pub fn read_upright_within(source: &Source, max_pixels: u64) -> Result<Bitmap, Diagnostic> {
    open(source, max_pixels).map(|decoded| upright(decoded.pixels, decoded.orientation))
}

fn upright(pixels: Bitmap, orientation: Orientation) -> Bitmap {
    let (width, height) = pixels.dimensions();
    let pixels =
        RgbaImage::from_raw(width, height, pixels.into_bytes()).expect("a bitmap is whole");
    let mut pixels = DynamicImage::from(pixels);
    pixels.apply_orientation(orientation);
    bitmap(pixels.into_rgba8())
}

fn bitmap(pixels: RgbaImage) -> Bitmap {
    Bitmap::new(pixels.width(), pixels.height(), pixels.into_raw())
}

/// Decodes an image, and halves it until it has at most `max_pixels`.
fn open(source: &Source, max_pixels: u64) -> Result<Decoded, Diagnostic> {
    let (start, length) = source.peek(large_png::HEADER_BYTES)?;
    let decoded = match large_png::size(&start) {
        Some(size) if length <= limits::IMAGE_BYTES => {
            let file = source.open()?.reader;
            png_capacity(&start, length)
                .and_then(|capacity| check_size(size, capacity))
                .and_then(|()| large_png::decode(file, max_pixels))
        }
        _ => decode(&source.read(limits::IMAGE_BYTES)?).and_then(|it| shrunk(it, max_pixels)),
    };
    decoded.map_err(|error| source.diagnostic(error))
}

fn shrunk(decoded: Decoded, max_pixels: u64) -> Result<Decoded, DecodeError> {
    let (width, height) = decoded.pixels.dimensions();
    if decoded.pixels.pixels().len() as u64 <= max_pixels {
        return Ok(decoded);
    }
    let mut shrinker = Shrinker::new(width, height, max_pixels).ok_or(DecodeError::OutOfMemory)?;
    decoded.pixels.pixels().chunks(width as usize).for_each(|row| shrinker.push_row(row));
    Ok(Decoded { pixels: shrinker.finish(), ..decoded })
}

/// Reads and checks an image's header, and returns the decoder for the rest.
fn header(bytes: &[u8]) -> Result<(impl ImageDecoder, ImageFormat), DecodeError> {
    let (format, capacity) = identify(bytes)?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    check_size(decoder.dimensions(), capacity)?;
    Ok((decoder, format))
}

/// `capacity` is the most pixels that the file could encode.
fn check_size((width, height): (u32, u32), capacity: u64) -> Result<(), DecodeError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(DecodeError::Empty),
        count if count > limits::IMAGE_PIXELS => Err(DecodeError::TooLarge(width, height)),
        count if count > capacity => Err(DecodeError::TooShort(width, height)),
        _ => Ok(()),
    }
}

fn decode(bytes: &[u8]) -> Result<Decoded, DecodeError> {
    let (mut decoder, format) = header(bytes)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let xmp = xmp::find(bytes).or_else(|| decoder.xmp_metadata().ok()?).unwrap_or_default();
    let mut pixels = pixels(decoder)?;
    // Many writers of 32-bit TGA and BMP leave the fourth byte at zero, as padding.
    let may_be_padded = matches!(format, ImageFormat::Tga | ImageFormat::Bmp);
    if may_be_padded && pixels.pixels().all(|pixel| pixel[3] == 0) {
        for pixel in pixels.pixels_mut() {
            pixel[3] = u8::MAX;
        }
    }
    Ok(Decoded { pixels: bitmap(pixels), orientation, xmp: Some(xmp) })
}

/// Returns a file's format, and the most pixels that its length can encode in that format.
fn identify(bytes: &[u8]) -> Result<(ImageFormat, u64), DecodeError> {
    let format = match image::guess_format(bytes) {
        // No magic number of the other formats makes a valid TGA header.
        _ if has_tga_header(bytes) => ImageFormat::Tga,
        Ok(format) => format,
        Err(_) => return Err(DecodeError::UnknownFormat),
    };
    let byte = |offset: usize| bytes.get(offset).copied().ok_or(DecodeError::Truncated);
    let length = bytes.len() as u64;
    let max_pixels = match format {
        // A JPEG spends at least a bit on each 8x8 block.
        ImageFormat::Jpeg if jpeg_is_complete(bytes) => length * 8 * 64,
        ImageFormat::Png => png_capacity(bytes, length)?,
        // WebP has no such bound, as one colour costs no bits at all. So any file may be a usual
        // texture, and a larger one must spend a bit on each 4096 pixels, the longest copy.
        ImageFormat::WebP if webp_is_complete(bytes) => (length * 8 * 4096).max(4096 * 4096),
        // A run of 128 pixels takes at least two bytes.
        ImageFormat::Tga if byte(2)? >= 9 => length * 64,
        ImageFormat::Tga => length,
        // A run of 255 pixels takes two bytes, and without runs a pixel takes at least a bit.
        ImageFormat::Bmp => length * 128,
        ImageFormat::Jpeg | ImageFormat::WebP => return Err(DecodeError::Truncated),
        _ => return Err(DecodeError::UnknownFormat),
    };
    Ok((format, max_pixels))
}

/// Returns the most pixels in a PNG that starts so. Deflate compresses by at most 1032 to 1.
fn png_capacity(start: &[u8], length: u64) -> Result<u64, DecodeError> {
    let Some(&[bit_depth, color_type]) = start.get(24..26) else {
        return Err(DecodeError::Truncated);
    };
    let channels = if matches!(color_type, 2 | 6) { 3 } else { 1 };
    Ok(length * (8 * 1032 / (u64::from(bit_depth.max(1)) * channels)))
}

/// TGA has no magic number, so it is known by valid values for the kind of colour map, the kind of
/// image and the bits in a pixel.
fn has_tga_header(bytes: &[u8]) -> bool {
    matches!(
        bytes.first_chunk::<18>(),
        Some([_, 0 | 1, 1..=3 | 9..=11, .., 8 | 15 | 16 | 24 | 32, _])
    )
}

/// Tests whether the RIFF container and each chunk in it are whole. The decoder allocates what a
/// chunk claims, and would make up the end of a lossy image.
fn webp_is_complete(bytes: &[u8]) -> bool {
    /// Splits off the content of the first chunk, which follows its name and its length.
    fn split_chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (&[.., a, b, c, d], rest) = bytes.split_first_chunk::<8>()?;
        rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)
    }
    let Some(mut chunks) = split_chunk(bytes).and_then(|(riff, _)| riff.strip_prefix(b"WEBP"))
    else {
        return false;
    };
    while !chunks.is_empty() {
        let Some((content, rest)) = split_chunk(chunks) else { return false };
        chunks = rest.get(content.len() % 2..).unwrap_or_default();
    }
    true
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

#[cfg(test)]
mod tests {
    use image::RgbImage;

    use super::*;
    use crate::import::testing::damaged;

    const LOSSLESS: [ImageFormat; 4] =
        [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Tga, ImageFormat::Bmp];

    fn gradient() -> DynamicImage {
        RgbImage::from_fn(5, 3, |x, y| [50 * x as u8, 100 * y as u8, 7].into()).into()
    }

    fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn each_format_is_known_by_its_content_and_refused_when_cut() {
        for format in LOSSLESS {
            let bytes = encoded(&gradient(), format);
            assert_eq!(
                decode(&bytes).unwrap().pixels.into_bytes(),
                gradient().into_rgba8().into_raw(),
                "{format:?}"
            );
            for length in 0..bytes.len() * 3 / 4 {
                assert!(decode(&bytes[..length]).is_err(), "{format:?} cut at {length}");
            }
        }
    }

    #[test]
    fn a_large_png_of_any_kind_is_shrunk_as_it_is_read_and_refused_when_cut() {
        let stripes = RgbImage::from_fn(2100, 2100, |x, _| [(x % 2 * 100) as u8; 3].into());
        let stripes = DynamicImage::from(stripes);
        for image in [stripes.to_luma16().into(), stripes.to_luma_alpha8().into(), stripes] {
            let bytes = encoded(&image, ImageFormat::Png);
            let size = TextureSize::AtMost(600 * 600);
            assert!(read(&Source::memory("a.png", &bytes[..bytes.len() / 2]), size).is_err());
            let source = Source::memory("a.png", bytes);
            let used = allocation_counter::measure(|| {
                let bitmap = read(&source, size).unwrap();
                assert_eq!(bitmap.dimensions(), (525, 525));
                assert!(bitmap.pixels().iter().all(|&pixel| pixel == [50, 50, 50, 255]));
            });
            assert!(used.bytes_max < 3_000_000, "{}", used.bytes_max);
            let unread =
                allocation_counter::measure(|| drop(read(&source, TextureSize::Unread).unwrap()));
            assert!(unread.bytes_max < 3_000_000, "{}", unread.bytes_max);
        }
    }

    #[test]
    fn a_tga_is_stored_upwards_in_bgr_and_its_padding_is_not_alpha() {
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 32, 0];
        let decoded = decode(&[&header[..], &[1, 2, 3, 0, 4, 5, 6, 0]].concat()).unwrap();
        assert_eq!(decoded.pixels.into_bytes(), [6, 5, 4, 255, 3, 2, 1, 255]);
    }

    #[test]
    fn a_lying_size_allocates_nothing() {
        // Each states 16,000 x 16,000 pixels. WebP stores 14 bits of each side, less one.
        let webp = (15_999_u32 << 14 | 15_999).to_le_bytes();
        for (format, offset, size) in [
            (ImageFormat::Tga, 12, &[0x80, 0x3e, 0x80, 0x3e][..]),
            (ImageFormat::Bmp, 18, &[0x80, 0x3e, 0, 0, 0x80, 0x3e]),
            (ImageFormat::WebP, 21, &webp),
        ] {
            let mut bytes = encoded(&gradient(), format);
            bytes[offset..offset + size.len()].copy_from_slice(size);
            let used = allocation_counter::measure(|| {
                assert!(matches!(decode(&bytes), Err(DecodeError::TooShort(16_000, 16_000))));
            });
            assert!(used.bytes_max < 100_000, "{format:?}");
        }
    }

    #[test]
    fn damage_is_refused_or_harmless() {
        for format in LOSSLESS {
            let bytes = encoded(&gradient(), format);
            let accepted = damaged(&bytes).take(1000).filter(|it| decode(it).is_ok()).count();
            assert!((1..1000).contains(&accepted), "{format:?}: {accepted}");
        }
    }
}
