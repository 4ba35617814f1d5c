//! PNG and JPEG, told apart by their content.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};

use super::{Problem, Source, limits};

pub fn read(source: &Source) -> Result<RgbaImage, Problem> {
    let bytes = source.read(limits::PICTURE_BYTES)?;
    let problem = |error| match error {
        ImageError::Unsupported(_) => source.problem("not a PNG or JPEG picture"),
        error => source.problem(format_args!("the picture is damaged: {error}")),
    };
    let format = image::guess_format(&bytes).map_err(problem)?;
    let decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(problem)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::PICTURE_PIXELS {
        let limit = limits::PICTURE_PIXELS;
        return Err(
            source.problem(format_args!("{width}x{height} is past the limit of {limit} pixels"))
        );
    }
    Ok(DynamicImage::from_decoder(decoder).map_err(problem)?.into_rgba8())
}
