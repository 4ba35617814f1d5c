//! The framebuffer as true pixels, for a terminal that has them and for a file.

mod figure;
mod lettering;

use std::ops::Range;

use ratatui::style::Color;

pub use figure::Figure;

use super::glyph::{Cell, Frame, Style};
use crate::asset::ArtCell;
use crate::color::{ColorDepth, Rgb};
use crate::render::{LineMode, Medium, Picture, RenderTarget, Resolution};
use crate::simd::vectorized;
use crate::text::Symbol;

/// Marks a cell in which an image shows. kitty has set this private character aside for that.
pub const IMAGE_CELL: &str = "\u{10eeee}";

/// sRGB pixels, row by row from the top left.
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Style {
    /// Says what the renderer has to draw for a still image.
    pub(super) fn image_target(&self, resolution: Resolution) -> RenderTarget {
        RenderTarget {
            medium: Medium::Pixels,
            line_mode: LineMode::Pixels,
            keeps_normals: false,
            ..Self { colors: ColorDepth::True, ..*self }.render_target(resolution)
        }
    }
}

impl Image {
    /// Takes a picture's pixels, and draws its art over them. Labels are left out.
    pub(super) fn copy_from(&mut self, picture: &Picture, style: &Style) {
        let Resolution { width, height, stride, .. } = picture.framebuffer.resolution;
        (self.width, self.height) = (width, height);
        self.pixels.resize(width * height, [0; 3]);
        let rows =
            self.pixels.chunks_mut(width.max(1)).zip(picture.framebuffer.pixels.chunks(stride));
        vectorized!(_simd => for (row, source) in rows {
            for (pixel, source) in row.iter_mut().zip(source) {
                *pixel = source.color().0;
            }
        });
        lettering::draw(picture, style, self, |col, row| !picture.text.is_label(col, row));
    }

    /// Fills a frame with the cells that go over this image. Labels stay the terminal's text, so that
    /// they have its font and can be copied.
    pub(super) fn write_labels(&self, picture: &Picture, style: &Style, frame: &mut Frame) {
        let symbol = Symbol::split(IMAGE_CELL).next().expect("it is printable");
        frame.fill(|_, _| Cell { symbol, ..Cell::BLANK });
        for (col, row, label) in picture.text.iter() {
            if !picture.text.is_label(col, row) {
                continue;
            }
            let behind = label.background.unwrap_or_else(|| {
                self.mean_of(picture.framebuffer.resolution.under_cell(col, row))
            });
            let foreground = match (label.foreground, style.behind(behind)) {
                (None, Color::Reset) => Color::Reset,
                (color, _) => style.colors.nearest(color.unwrap_or(Rgb::TEXT).readable_on(behind)),
            };
            let symbol = match label.symbol {
                ArtCell::OPAQUE_BLANK => Symbol::SPACE,
                symbol if style.lacks_unicode => symbol.to_ascii(),
                symbol => symbol,
            };
            *frame.cell_mut(col, row) =
                Cell { symbol, foreground, background: style.behind(behind) };
        }
    }

    /// Returns the mean colour of some columns and rows of pixels.
    pub fn mean_of(&self, [columns, rows]: [Range<usize>; 2]) -> Rgb {
        let area = columns.len() * rows.len();
        let pixels = rows.flat_map(|y| &self.pixels[y * self.width..][columns.clone()]);
        Rgb::from_channels(pixels.map(|&it| Rgb(it).channels()).sum::<glam::Vec3A>() / area as f32)
    }
}
