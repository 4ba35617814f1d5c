//! The pictures that cut holes in a material.

use image::imageops::{self, FilterType};
use image::{Pixel, Rgba, RgbaImage};

use crate::scene::{Texture, Transparency};

/// The colours, or white, with the mask's alpha; or with its brightness, if it is opaque all over.
pub fn combine(colors: Option<RgbaImage>, mask: Option<RgbaImage>) -> Option<RgbaImage> {
    let Some(mask) = mask else { return colors.map(opaque) };
    let has_alpha = mask.pixels().any(|pixel| pixel[3] < u8::MAX);
    let colors = colors.unwrap_or_else(|| RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
    let size = if colors.len() >= mask.len() { colors.dimensions() } else { mask.dimensions() };
    let mut colors = stretched(colors, size);
    for (pixel, mask) in colors.pixels_mut().zip(stretched(mask, size).pixels()) {
        pixel[3] = if has_alpha { mask[3] } else { mask.to_luma()[0] };
    }
    Some(colors)
}

/// Nobody means a mask to hide a whole part.
pub fn unless_all_clear(picture: RgbaImage) -> RgbaImage {
    if picture.pixels().all(|pixel| pixel[3] == 0) { opaque(picture) } else { picture }
}

/// Seen small, a texture is its mean, so a sparse one is cut below that and does not vanish.
pub fn cutout(texture: &Texture) -> Transparency {
    Transparency::Cutout((texture.coverage() * 0.9).clamp(0.5 / 255.0, 0.5))
}

fn opaque(mut picture: RgbaImage) -> RgbaImage {
    picture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    picture
}

fn stretched(picture: RgbaImage, (width, height): (u32, u32)) -> RgbaImage {
    if picture.dimensions() == (width, height) {
        return picture;
    }
    imageops::resize(&picture, width, height, FilterType::Nearest)
}
