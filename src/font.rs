//! Rasterizes characters to coverage bitmaps, for shape matching and for text in images.
//!
//! A program cannot read the terminal's font, so the embedded DejaVu Sans Mono stands in for it.
//! Most terminal fonts are much alike.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScale, point};

/// A cell's width in pixels, which is the font's advance at [`EM`].
pub const WIDTH: usize = 12;
/// A cell's height in pixels, which gives the usual aspect ratio of 1:2.
pub const HEIGHT: usize = 24;

/// The font's size in pixels.
pub const EM: f32 = 20.0;
/// The distance from a cell's top to the baseline, in pixels.
pub const BASELINE: f32 = 19.0;

/// How much of each of a cell's pixels a character covers, 0 to 255.
pub type Shape = [[u8; WIDTH]; HEIGHT];

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("the embedded font is sound")
});

/// The cached bitmap of a printable ASCII character; `None` for any other.
pub fn ascii_shape(character: char) -> Option<&'static Shape> {
    static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| (' '..='~').map(shape).collect());
    SHAPES.get((character as usize).checked_sub(' ' as usize)?)
}

/// Rasterizes a character. One that the font lacks is drawn as an empty box.
pub fn shape(character: char) -> Shape {
    let coverage = coverage(character, WIDTH, HEIGHT);
    std::array::from_fn(|y| std::array::from_fn(|x| coverage[y * WIDTH + x]))
}

/// Rasterizes a character for a cell of any size, row after row.
pub fn coverage(character: char, width: usize, height: usize) -> Vec<u8> {
    let (across, down) = (width as f32 / WIDTH as f32, height as f32 / HEIGHT as f32);
    let size = EM * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0);
    let glyph = FONT.glyph_id(character).with_scale_and_position(
        PxScale { x: size * across, y: size * down },
        point(0.0, (BASELINE * down).round()),
    );
    let mut pixels = vec![0; width * height];
    if let Some(outline) = FONT.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let x = (x as usize).wrapping_add_signed(corner.x as isize);
            let y = (y as usize).wrapping_add_signed(corner.y as isize);
            if x < width && y < height {
                pixels[y * width + x] = (coverage * 255.0) as u8;
            }
        });
    }
    pixels
}
