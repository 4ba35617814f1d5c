//! Encodes rectangles of one image in the terminal's protocol.

use std::io;

use ratatui::layout::Rect;

use super::kitty::{self, Placement};
use super::sixel::SixelEncoder;
use super::{Graphics, ImageFrame, Protocol, iterm2, move_to};
use crate::color::{IndexedImage, Quantizer};
use crate::output::Quality;
use crate::output::export::{Effort, png};
use crate::render::CellSize;

/// A sixel image that has to be small has this many colours. Its bytes grow with their number.
const FEW_COLORS: usize = 100;

/// It keeps its buffers from image to image.
#[derive(Default)]
pub struct Codec {
    quantizer: Quantizer,
    indexed: IndexedImage,
    sixel: SixelEncoder,
    pixels: Vec<[u8; 3]>,
    indices: Vec<u8>,
    file: Vec<u8>,
}

impl Codec {
    /// Does the work that all the tiles of an image share.
    pub fn start(&mut self, graphics: Graphics, frame: &ImageFrame, effort: Effort) {
        if graphics.protocol.is_sixel() {
            let is_reduced = effort == Effort::Smallest || frame.quality == Quality::Moving;
            let colors = if is_reduced { graphics.colors.min(FEW_COLORS) } else { graphics.colors };
            self.quantizer.reduce(&frame.image.pixels, colors, &mut self.indexed);
        }
    }

    /// Writes the codes that show the image in the cells of `tile`.
    pub fn encode(
        &mut self,
        graphics: Graphics,
        frame: &ImageFrame,
        (id, tile): (u32, Rect),
        effort: Effort,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        move_to(tile.as_position(), out)?;
        let (image, cell) = (frame.image, frame.cell_size());
        let left = usize::from(tile.x - frame.area.x) * cell.width;
        let top = usize::from(tile.y - frame.area.y) * cell.height;
        if graphics.protocol.is_sixel() {
            let width = self.enlarge(
                top * image.width + left,
                image.width,
                tile,
                [cell, graphics.cell_size],
            );
            return self.sixel.send(&self.indexed.palette, &self.indices, width, out);
        }

        let width = usize::from(tile.width) * cell.width;
        let rows = &image.pixels[top * image.width..]
            [..usize::from(tile.height) * cell.height * image.width];
        let pixels = if width == image.width {
            rows
        } else {
            self.pixels.clear();
            self.pixels.extend(rows.chunks(image.width).flat_map(|row| &row[left..left + width]));
            &self.pixels
        };
        self.file.clear();
        match (graphics.protocol, frame.quality, effort) {
            (Protocol::Iterm2, Quality::Moving, Effort::Small | Effort::Smallest) => {
                iterm2::jpeg(pixels, width, &mut self.file)?
            }
            _ => png(pixels, width, effort, &mut self.file)?,
        }
        match graphics.protocol {
            Protocol::Kitty => {
                kitty::send(&self.file, id, tile.as_size(), Placement::OverText, out)
            }
            Protocol::KittyPlaceholders => {
                kitty::send(&self.file, id, tile.as_size(), Placement::Placeholders, out)?;
                (0..).zip(tile.rows()).try_for_each(|(row, cells)| {
                    move_to(cells.as_position(), out)?;
                    kitty::write_placeholders(id, row, tile.width, out)
                })
            }
            _ => iterm2::send(&self.file, tile.as_size(), out),
        }
    }

    /// Copies a tile's palette indices from `first` on, and repeats them to fill the terminal's own
    /// cells. Returns the width.
    fn enlarge(
        &mut self,
        first: usize,
        stride: usize,
        tile: Rect,
        [from, to]: [CellSize; 2],
    ) -> usize {
        let width = usize::from(tile.width) * to.width;
        let columns: Vec<usize> = (0..width).map(|x| x * from.width / to.width).collect();
        self.indices.clear();
        for y in 0..usize::from(tile.height) * to.height {
            let row = &self.indexed.indices[first + y * from.height / to.height * stride..];
            if from.width == to.width {
                self.indices.extend(&row[..width]);
            } else {
                self.indices.extend(columns.iter().map(|&x| row[x]));
            }
        }
        width
    }
}
