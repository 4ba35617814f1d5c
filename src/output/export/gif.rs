//! Writes images as a GIF that loops.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Cast;
use crate::color::{IndexedImage, Quantizer};
use crate::output::Image;

/// The index of a pixel that stays as it was. Such runs compress well, and do not flicker.
const UNCHANGED: u8 = 255;

pub fn gif(images: impl Iterator<Item = Image>, out: &mut dyn Write) -> io::Result<()> {
    let mut images = images.peekable();
    let (width, height) =
        images.peek().map_or((0, 0), |first| (first.width as u16, first.height as u16));
    let mut encoder = Encoder::new(out, width, height, &[]).map_err(to_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
    let (mut quantizer, mut indexed, mut last) =
        (Quantizer::default(), IndexedImage::default(), Vec::new());
    for Image { pixels, .. } in images {
        quantizer.reduce(&pixels, UNCHANGED.into(), &mut indexed);
        for ((index, now), before) in indexed.indices.iter_mut().zip(&pixels).zip(&last) {
            if now == before {
                *index = UNCHANGED;
            }
        }
        let mut palette: Vec<u8> = indexed.palette.iter().flat_map(|color| color.0).collect();
        palette.resize(3 * 256, 0);
        let frame = Frame {
            width,
            height,
            delay: (100 / Cast::FRAMES_A_SECOND) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some(palette),
            buffer: indexed.indices.as_slice().into(),
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(to_io)?;
        last = pixels;
    }
    encoder.into_inner().map(drop).map_err(to_io)
}

/// Keeps the kind of a failure to write, by which a closed pipe is told.
fn to_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}
