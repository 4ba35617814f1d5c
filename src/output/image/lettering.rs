//! Draws the text layer into an image, in the built-in font.

use rustc_hash::FxHashMap;

use super::Image;
use crate::color::Rgb;
use crate::font::{self, HEIGHT, WIDTH};
use crate::output::Style;
use crate::output::procedural::ProceduralGlyph;
use crate::render::Picture;

/// Draws the cells for whose column and row `is_wanted` holds.
pub fn draw(
    picture: &Picture,
    style: &Style,
    image: &mut Image,
    is_wanted: impl Fn(usize, usize) -> bool,
) {
    let framebuffer = &picture.framebuffer;
    let is_on_paper = style.background.is_light() && !framebuffer.has_backdrop;
    let mut shapes = FxHashMap::default();
    for (col, row, cell) in picture.text.iter() {
        let Some(last) = cell.symbol.width().checked_sub(1).filter(|_| is_wanted(col, row)) else {
            continue;
        };
        let [mut columns, rows] = framebuffer.resolution.under_cell(col, row);
        columns.end = framebuffer.resolution.under_cell(col + last, row)[0].end;
        let key @ (base, width, height) = (cell.symbol.base(), columns.len(), rows.len());
        let shape = shapes.entry(key).or_insert_with(|| coverage(base, width, height));

        let paper = (is_on_paper && cell.background.is_none()).then_some(style.background);
        let color = cell.foreground.unwrap_or(Rgb::TEXT);
        let behind = picture.surface_under_label(col, row, cell).or(paper);
        let color = behind.map_or(color, |behind| color.readable_on(behind));
        for (y, line) in rows.zip(shape.chunks(width.max(1))) {
            let pixels = &mut image.pixels[y * image.width..][columns.clone()];
            for (pixel, &coverage) in pixels.iter_mut().zip(line) {
                let behind = cell.background.unwrap_or(Rgb(*pixel));
                *pixel = behind.mix(color, f32::from(coverage) / 255.0).0;
            }
        }
    }
}

fn coverage(character: char, width: usize, height: usize) -> Vec<u8> {
    let Some(glyph) = ProceduralGlyph::of(character) else {
        return font::coverage(character, width, height);
    };
    let shape = glyph.pixels();
    let at = |index: usize| shape[index / width * HEIGHT / height][index % width * WIDTH / width];
    (0..width * height).map(at).collect()
}
