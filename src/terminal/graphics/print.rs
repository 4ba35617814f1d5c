//! Prints one image at the cursor, as `render` does.

use std::io;

use ratatui::layout::Size;

use super::kitty::{self, Placement, ROW_MARKS};
use super::sixel::SixelEncoder;
use super::{Graphics, Protocol, iterm2};
use crate::color::{IndexedImage, Quantizer};
use crate::output::Image;
use crate::output::export::{Effort, png};

impl Graphics {
    /// Returns the codes that show an image over so many cells, and leave the cursor below it.
    pub fn print(&self, image: &Image, cells: Size) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        let file = |pixels| {
            let mut file = Vec::new();
            png(pixels, image.width, Effort::Small, &mut file).map(|()| file)
        };
        match self.protocol {
            Protocol::Kitty => {
                let file = file(&image.pixels[..])?;
                kitty::send(&file, kitty::first_id(), cells, Placement::Inline, &mut out)?;
            }
            Protocol::KittyPlaceholders => {
                let edge = |row: u16| usize::from(row) * image.height / usize::from(cells.height);
                for (id, top) in
                    (kitty::first_id()..).zip((0..cells.height).step_by(ROW_MARKS.len()))
                {
                    let height = (cells.height - top).min(ROW_MARKS.len() as u16);
                    let file = file(
                        &image.pixels[edge(top) * image.width..edge(top + height) * image.width],
                    )?;
                    kitty::send(
                        &file,
                        id,
                        Size { height, ..cells },
                        Placement::Placeholders,
                        &mut out,
                    )?;
                    for row in 0..height {
                        kitty::write_placeholders(id, row, cells.width, &mut out)?;
                        out.push(b'\n');
                    }
                }
                return Ok(out);
            }
            Protocol::Sixel | Protocol::TmuxSixel => {
                let mut indexed = IndexedImage::default();
                Quantizer::default().reduce(&image.pixels, self.colors, &mut indexed);
                SixelEncoder::default().send(
                    &indexed.palette,
                    &indexed.indices,
                    image.width,
                    &mut out,
                )?;
            }
            Protocol::Iterm2 => iterm2::send(&file(&image.pixels[..])?, cells, &mut out)?,
        }
        out.push(b'\n');
        Ok(out)
    }

    /// Returns the most cells that one printed image may cover.
    pub fn max_cells(&self) -> Size {
        if !self.protocol.is_sixel() {
            return Size::MAX;
        }
        let fit = |pixels: u16, cell: usize| (pixels / cell as u16).max(1);
        let Self { max_size, cell_size, .. } = self;
        Size::new(fit(max_size.width, cell_size.width), fit(max_size.height, cell_size.height))
    }
}
