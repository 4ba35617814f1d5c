//! iTerm2's inline images: a PNG or JPEG file in base64, stretched over some cells.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use ratatui::layout::Size;

/// At this quality the errors cannot be seen in motion.
const JPEG_QUALITY: u8 = 80;

pub fn send(file: &[u8], Size { width, height }: Size, out: &mut Vec<u8>) -> io::Result<()> {
    let (size, data) = (file.len(), BASE64_STANDARD.encode(file));
    write!(out, "\x1b]1337;File=inline=1;size={size};width={width};height={height};")?;
    write!(out, "preserveAspectRatio=0:{data}\x07")
}

pub fn jpeg(pixels: &[[u8; 3]], width: usize, out: &mut Vec<u8>) -> io::Result<()> {
    let (width, height) = (width as u32, (pixels.len() / width) as u32);
    JpegEncoder::new_with_quality(out, JPEG_QUALITY)
        .encode(pixels.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .map_err(io::Error::other)
}
