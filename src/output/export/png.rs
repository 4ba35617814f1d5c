//! Writes the framebuffer as a PNG, with the text layer drawn over it in the built-in bitmap font.

use std::io::Cursor;

use image::{ImageFormat, ImageResult, RgbImage};

use super::procedural::ProceduralGlyph;
use crate::color::{ColorDepth, Rgb};
use crate::font::{self, HEIGHT, WIDTH};
use crate::output::glyph::Style;
use crate::render::{CellSize, LineMode, Overlay, RenderTarget, Renderer};
use crate::view::DrawList;

pub fn png(list: &DrawList, overlay: Option<&dyn Overlay>, style: &Style) -> ImageResult<Vec<u8>> {
    let target =
        Style { colors: ColorDepth::True, ..*style }.render_target(CellSize::new(WIDTH, HEIGHT));
    let target = RenderTarget { line_mode: LineMode::Pixels, ..target };
    let mut renderer = Renderer::default();
    let picture = renderer.render(list, overlay, &target, &mut |_| ());
    let resolution = picture.framebuffer.resolution;
    let pixels = &picture.framebuffer.pixels;
    let mut image = RgbImage::from_fn(resolution.width as u32, resolution.height as u32, |x, y| {
        pixels[y as usize * resolution.stride + x as usize].color().0.into()
    });

    for (col, row, cell) in picture.text.iter() {
        let base = cell.symbol.base();
        let shape =
            ProceduralGlyph::of(base).map_or_else(|| font::shape(base), |shape| shape.pixels());
        let width = WIDTH * cell.symbol.width();
        let mut color = cell.foreground.unwrap_or(Rgb::TEXT);
        if let Some(surface) = picture.surface_under_label(col, row, cell) {
            color = color.readable_on(surface);
        }
        for (x, y) in (0..HEIGHT).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let pixel = image.get_pixel_mut((col * WIDTH + x) as u32, (row * HEIGHT + y) as u32);
            let coverage = f32::from(shape[y][x * WIDTH / width]) / 255.0;
            let behind = cell.background.unwrap_or(Rgb(pixel.0));
            pixel.0 = behind.mix(color, coverage).0;
        }
    }
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}
