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
    /// Up to a tenth less again, in five times as long again.
    Smallest,
}

/// `N` is 3 for RGB, and 4 for RGBA.
pub fn png<const N: usize>(
    pixels: &[[u8; N]],
    width: usize,
    effort: Effort,
    mut out: impl Write,
) -> io::Result<()> {
    match effort {
        Effort::Fast => encode(pixels, width, (Compression::Fastest, Filter::Up), out),
        Effort::Small => encode(pixels, width, (Compression::Balanced, Filter::Adaptive), out),
        Effort::Smallest => {
            // The usual choice of a filter for each row suits photos, and one filter suits shading.
            let (mut adaptive, mut fixed) = (Vec::new(), Vec::new());
            encode(pixels, width, (Compression::High, Filter::Adaptive), &mut adaptive)?;
            encode(pixels, width, (Compression::High, Filter::Sub), &mut fixed)?;
            out.write_all(if fixed.len() < adaptive.len() { &fixed } else { &adaptive })
        }
    }
}

fn encode<const N: usize>(
    pixels: &[[u8; N]],
    width: usize,
    (compression, filter): (Compression, Filter),
    out: impl Write,
) -> io::Result<()> {
    let mut encoder = Encoder::new(out, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(if N == 4 { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_compression(compression);
    encoder.set_filter(filter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}
