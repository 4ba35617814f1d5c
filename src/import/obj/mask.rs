//! The pictures that cut holes in a material.

use crate::asset::{Bitmap, Texel, Texture, Transparency};

/// The colours, or white, with the mask's alpha; or with its brightness, if it is opaque all over.
pub fn combine(colors: Option<Bitmap>, mask: Option<Bitmap>) -> Option<Bitmap> {
    let Some(mask) = mask else { return colors.map(Bitmap::opaque) };
    let has_alpha = mask.pixels().iter().any(|pixel| pixel[3] < u8::MAX);
    let colors = colors.unwrap_or_else(|| Bitmap::new(1, 1, vec![u8::MAX; 4]));
    let larger = if colors.pixels().len() >= mask.pixels().len() { &colors } else { &mask };
    let size = larger.dimensions();
    let mut colors = stretched(colors, size);
    for (pixel, &mask) in colors.pixels_mut().iter_mut().zip(stretched(mask, size).pixels()) {
        pixel[3] = if has_alpha { mask[3] } else { luma(mask) };
    }
    Some(colors)
}

/// Nobody means a mask to hide a whole part.
pub fn unless_all_clear(picture: Bitmap) -> Bitmap {
    if picture.pixels().iter().all(|pixel| pixel[3] == 0) { picture.opaque() } else { picture }
}

/// Seen small, a texture is its mean, so a sparse one is cut below that and does not vanish.
pub fn cutout(texture: &Texture) -> Transparency {
    Transparency::Cutout((texture.coverage() * 0.9).clamp(0.5 / 255.0, 0.5))
}

/// By the weights of Rec. 709.
fn luma(pixel: Texel) -> u8 {
    let [red, green, blue, _] = pixel.map(u32::from);
    ((2126 * red + 7152 * green + 722 * blue) / 10_000) as u8
}

fn stretched(picture: Bitmap, (width, height): (u32, u32)) -> Bitmap {
    if picture.dimensions() == (width, height) {
        return picture;
    }
    let nearest = |at: u32, new: u32, old: u32| {
        ((2 * u64::from(at) + 1) * u64::from(old) / (2 * u64::from(new))) as u32
    };
    Bitmap::from_fn(width, height, |x, y| {
        picture.pixel(nearest(x, width, picture.width()), nearest(y, height, picture.height()))
    })
}
