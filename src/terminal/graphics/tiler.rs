//! Keeps an image on the screen, as tiles that each cover a rectangle of cells.
//!
//! A moving image goes whole. A still one goes a few tiles at a time, over whatever the screen shows,
//! so that a key never waits for more than one. An old tile is deleted only once it is covered, so
//! nothing flickers. Where images and text replace each other, tiles go round the text.

use std::io;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Color;

use super::codec::Codec;
use super::tile_size::TileSizer;
use super::{Graphics, Protocol, kitty};
use crate::color::Rgb;
use crate::output::export::Effort;
use crate::output::{IMAGE_CELL, Image, Quality};
use crate::render::CellSize;
use crate::terminal::encoder::Encoder;

/// xterm drops a sixel image of more than 600,000 bytes.
const MAX_SIXEL_BYTES: usize = 590_000;
/// On a link of more bytes a second, compressing well takes longer than it saves.
const FAST_LINK: f64 = 6e6;

/// An image, and where it shows: in those cells of `area` that hold [`IMAGE_CELL`].
#[derive(Clone, Copy)]
pub struct ImageFrame<'a> {
    pub image: &'a Image,
    pub area: Rect,
    pub quality: Quality,
    /// It differs from that of any other image of the same quality.
    pub serial: u64,
}

impl ImageFrame<'_> {
    pub(super) fn cell_size(&self) -> CellSize {
        let (cols, rows) = (usize::from(self.area.width), usize::from(self.area.height));
        CellSize::new(self.image.width / cols, self.image.height / rows)
    }
}

struct Tile {
    id: u32,
    area: Rect,
    protocol: Protocol,
}

/// What one cell of the screen shows.
#[derive(Clone, Copy, Default)]
struct Coverage {
    /// The id of the tile that shows here.
    tile: Option<u32>,
    /// Whether that tile is of the present image.
    is_current: bool,
    /// Whether the last frame had text here, over its image.
    had_text: bool,
}

pub struct Tiler {
    /// The tiles that the terminal holds.
    tiles: Vec<Tile>,
    coverage: Vec<Coverage>,
    last_id: u32,
    /// Which image the current tiles are of.
    image: Option<(Quality, u64, Graphics)>,
    /// The bytes that it has taken so far.
    bytes: usize,
    is_complete: bool,
    codec: Codec,
    sizer: TileSizer,
    /// The cells to send with the tiles.
    cells: Buffer,
}

impl Default for Tiler {
    fn default() -> Self {
        Self {
            tiles: Vec::new(),
            coverage: Vec::new(),
            last_id: kitty::first_id(),
            image: None,
            bytes: 0,
            is_complete: true,
            codec: Codec::default(),
            sizer: TileSizer::default(),
            cells: Buffer::default(),
        }
    }
}

impl Tiler {
    /// Whether all of the last image has been sent.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Returns the bytes that the last image has taken.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Gives the image up, so that its tiles are unused. Returns how many cells it covered.
    pub fn release(&mut self) -> usize {
        (self.image, self.is_complete) = (None, true);
        self.coverage.drain(..).filter(|cell| cell.tile.is_some()).count()
    }

    /// Writes the next tiles, as many as suit a link of `rate` bytes a second.
    pub fn send(
        &mut self,
        graphics: Graphics,
        frame: &ImageFrame,
        buffer: &Buffer,
        rate: Option<f64>,
        encoder: &mut Encoder,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        self.coverage.resize(buffer.content.len(), Coverage::default());
        let image = Some((frame.quality, frame.serial, graphics));
        if self.image != image {
            (self.image, self.bytes) = (image, 0);
            self.coverage.iter_mut().for_each(|cell| cell.is_current = false);
            self.codec.start(graphics, frame);
            self.sizer.start(frame);
        }
        self.yield_to_text(graphics.protocol, frame.area, buffer);

        let is_fast = rate.is_none_or(|rate| rate > FAST_LINK);
        let effort = if is_fast { Effort::Fast } else { Effort::Small };
        let budget = self.sizer.budget(graphics.protocol, frame.quality, rate);
        let (start, mut max_size) = (out.len(), max_tile_size(graphics));
        self.is_complete = false;
        while let Some(area) = self.next_gap(graphics.protocol, frame.area, buffer, max_size) {
            if out.len() - start > budget / 2 {
                return Ok(());
            }
            let area = self.sizer.trim(area, budget - (out.len() - start));
            let (id, before) = (self.last_id % kitty::MAX_ID + 1, out.len());
            encoder.lose_cursor(out);
            self.codec.encode(graphics, frame, (id, area), effort, out)?;
            let bytes = out.len() - before;
            if graphics.protocol.is_sixel() && bytes > MAX_SIXEL_BYTES && area.height > 1 {
                out.truncate(before);
                max_size.height = area.height / 2;
                continue;
            }
            self.sizer.on_sent(area, bytes);
            self.bytes += bytes;
            self.last_id = id;
            self.tiles.push(Tile { id, area, protocol: graphics.protocol });
            for at in area.positions() {
                let cell = &mut self.coverage[buffer.index_of(at.x, at.y)];
                (cell.tile, cell.is_current) = (Some(id), true);
            }
            if graphics.protocol != Protocol::Kitty {
                encoder.cover(area);
            }
        }
        self.is_complete = true;
        Ok(())
    }

    /// Returns the cells that should go with the tiles sent so far. Where no tile has come yet, what
    /// is `shown` stays, unless it is text that has gone.
    pub fn cells(
        &mut self,
        protocol: Protocol,
        area: Rect,
        [buffer, shown]: [&Buffer; 2],
        background: Rgb,
    ) -> &Buffer {
        // kitty draws an image over any cell whose colour equals its default background.
        let [red, green, blue] = background.0;
        let opaque = Color::Rgb(red, green, blue ^ 1);
        self.cells.area = buffer.area;
        self.cells.content.clone_from(&buffer.content);
        for at in area.positions() {
            let index = buffer.index_of(at.x, at.y);
            let (cell, coverage) = (&mut self.cells.content[index], &mut self.coverage[index]);
            let had_text = std::mem::replace(&mut coverage.had_text, !is_image(cell));
            match (coverage.tile, protocol) {
                (_, Protocol::Kitty) if !is_image(cell) && cell.bg == Color::Reset => {
                    cell.bg = opaque
                }
                _ if !is_image(cell) => {}
                (Some(_), Protocol::Kitty) => cell.reset(),
                (None, _) if had_text => cell.reset(),
                _ => cell.clone_from(&shown.content[index]),
            }
        }
        &self.cells
    }

    /// Deletes the tiles that show nowhere.
    pub fn delete_unused(&mut self, screen: Rect, out: &mut Vec<u8>) -> io::Result<()> {
        let coverage = |at: Position| {
            self.coverage.get(usize::from(at.y) * usize::from(screen.width) + usize::from(at.x))
        };
        let is_unused = |tile: &mut Tile| {
            tile.area.positions().filter_map(coverage).all(|cell| cell.tile != Some(tile.id))
        };
        self.tiles
            .extract_if(.., is_unused)
            .try_for_each(|it| kitty::delete(it.id, it.protocol, out))
    }

    /// Notes which cells lose their tile: those outside the image, and those that text will replace.
    fn yield_to_text(&mut self, protocol: Protocol, area: Rect, buffer: &Buffer) {
        let mut broken = Vec::new();
        for (at, (cell, coverage)) in
            buffer.area.positions().zip(buffer.content.iter().zip(&mut self.coverage))
        {
            if coverage.tile.is_some()
                && (!area.contains(at) || protocol != Protocol::Kitty && !is_image(cell))
            {
                broken.extend(coverage.tile.take().filter(|_| protocol.is_through_tmux()));
            }
        }
        // In tmux one character spoils a whole tile.
        broken.dedup();
        if !broken.is_empty() {
            for coverage in &mut self.coverage {
                coverage.tile.take_if(|id| broken.contains(id));
            }
        }
    }

    /// Returns the first rectangle of cells that the present image has yet to cover.
    fn next_gap(&self, protocol: Protocol, area: Rect, buffer: &Buffer, max: Size) -> Option<Rect> {
        let is_gap = |x: u16, y: u16| {
            let index = buffer.index_of(x, y);
            let Coverage { tile, is_current, .. } = self.coverage[index];
            (tile.is_none() || !is_current)
                && (protocol == Protocol::Kitty || is_image(&buffer.content[index]))
        };
        let Position { x, y } = area.positions().find(|at| is_gap(at.x, at.y))?;
        let width = (x..area.right()).take(max.width.into()).take_while(|&x| is_gap(x, y)).count();
        let is_open = |&y: &u16| (x..).take(width).all(|x| is_gap(x, y));
        let height = (y..area.bottom()).take(max.height.into()).take_while(is_open).count();
        Some(Rect::new(x, y, width as u16, height as u16))
    }
}

fn is_image(cell: &Cell) -> bool {
    cell.symbol() == IMAGE_CELL.as_str()
}

fn max_tile_size(graphics: Graphics) -> Size {
    match graphics.protocol {
        Protocol::KittyPlaceholders => Size::new(u16::MAX, kitty::ROW_MARKS.len() as u16),
        _ => graphics.max_cells(),
    }
}
