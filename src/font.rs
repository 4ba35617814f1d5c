//! The shapes of characters, as DejaVu Sans Mono draws them. Most terminal fonts are much alike.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, point};

pub const WIDTH: usize = 12;
pub const HEIGHT: usize = 24;

/// The font's size, and the depth of its baseline in a cell, in pixels.
pub const EM: f32 = 20.0;
pub const BASELINE: f32 = 19.0;

/// How much of each of a cell's pixels a character covers, 0 to 255.
pub type Shape = [[u8; WIDTH]; HEIGHT];

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("the embedded font is sound")
});

/// The shape of a printable ASCII character, without drawing it again.
pub fn ascii_shape(character: char) -> Option<&'static Shape> {
    static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| (' '..='~').map(shape).collect());
    SHAPES.get((character as usize).checked_sub(' ' as usize)?)
}

/// A character that the font lacks is an empty box.
pub fn shape(character: char) -> Shape {
    let scale = EM * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0);
    let glyph = FONT.glyph_id(character).with_scale_and_position(scale, point(0.0, BASELINE));
    let mut shape = [[0; WIDTH]; HEIGHT];
    if let Some(outline) = FONT.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let place =
                |offset: u32, origin: f32| (offset as usize).wrapping_add_signed(origin as isize);
            if let Some(pixel) =
                shape.get_mut(place(y, corner.y)).and_then(|row| row.get_mut(place(x, corner.x)))
            {
                *pixel = (coverage * 255.0) as u8;
            }
        });
    }
    shape
}
