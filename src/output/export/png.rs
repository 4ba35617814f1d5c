//! Writes pixels as a PNG.

use std::io::{self, Write};

use png::{ColorType, Compression, Encoder, Filter};

/// How much time is spent on making an image small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A few milliseconds for a million pixels.
    Fast,
    /// About half the bytes, in ten times as long.
    Small,
}

/// `N` is 3 for RGB, and 4 for RGBA.
pub fn png<const N: usize>(
    pixels: &[[u8; N]],
    width: usize,
    effort: Effort,
    out: impl Write,
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(if N == 4 { ColorType::Rgba } else { ColorType::Rgb });
    match effort {
        Effort::Fast => {
            encoder.set_compression(Compression::Fastest);
            encoder.set_filter(Filter::Up);
        }
        Effort::Small => encoder.set_compression(Compression::Balanced),
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}
