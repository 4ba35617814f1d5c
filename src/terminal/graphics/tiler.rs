//! Keeps an image on the screen, as tiles that each cover a rectangle of cells.
//!
//! A moving image goes whole. A still one goes a few tiles at a time, over whatever the screen shows,
//! so that a key never waits for more than one. An old tile is deleted only once it is covered, so
//! nothing flickers. No tile covers text: kitty's are cropped, and the others go round it.

use std::io;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect, Size};

use super::codec::Codec;
use super::tile_size::TileSizer;
use super::{Graphics, Protocol, kitty, rectangles};
use crate::output::export::Effort;
use crate::output::{IMAGE_CELL, Image, Quality};
use crate::render::CellSize;
use crate::terminal::encoder::Encoder;

/// xterm drops a sixel image of more than 600,000 bytes.
const MAX_SIXEL_BYTES: usize = 590_000;
/// On a link of more bytes a second, compressing well takes longer than it saves.
const FAST_LINK: f64 = 6e6;
/// On a link of fewer, there is time to compress as well as can be done.
const SLOW_LINK: f64 = 1e5;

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
    /// The image's pixels in one cell.
    cell_size: CellSize,
    /// The parts that kitty shows, each with the id of its placement.
    placements: Vec<(u32, Rect)>,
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
        let effort = match rate {
            Some(..SLOW_LINK) => Effort::Smallest,
            Some(..FAST_LINK) => Effort::Small,
            _ => Effort::Fast,
        };
        let image = Some((frame.quality, frame.serial, graphics));
        if self.image != image {
            (self.image, self.bytes) = (image, 0);
            for cell in &mut self.coverage {
                cell.is_current = false;
            }
            self.codec.start(graphics, frame, effort);
            self.sizer.start(frame);
        }
        self.yield_to_text(graphics.protocol, frame.area, buffer);

        let budget = self.sizer.budget(graphics.protocol, frame.quality, rate);
        let (start, mut max_size) = (out.len(), max_tile_size(graphics));
        let mut gap = self.next_gap(graphics.protocol, frame.area, buffer, max_size);
        while let Some(area) = gap.filter(|_| out.len() - start <= budget / 2) {
            let area = self.sizer.trim(area, budget - (out.len() - start));
            let (id, before) = (self.last_id % kitty::MAX_ID + 1, out.len());
            encoder.lose_cursor(out);
            self.codec.encode(graphics, frame, (id, area), effort, out)?;
            let bytes = out.len() - before;
            self.sizer.learn(area, bytes);
            // A forecast can be far out, and a key would wait for the whole tile.
            let limit = if graphics.protocol.is_sixel() { MAX_SIXEL_BYTES } else { usize::MAX };
            if bytes > limit.min(budget.saturating_add(budget / 2)) && area.height > 1 {
                out.truncate(before);
                max_size.height = area.height / 2;
            } else {
                self.bytes += bytes;
                self.add(id, area, graphics.protocol, frame, buffer.area);
                if graphics.protocol != Protocol::Kitty {
                    encoder.cover(area);
                }
            }
            gap = self.next_gap(graphics.protocol, frame.area, buffer, max_size);
        }
        self.is_complete = gap.is_none();
        let mut cropped = self.tiles.iter_mut().filter(|tile| tile.protocol == Protocol::Kitty);
        cropped.try_for_each(|tile| tile.crop(buffer, encoder, out))
    }

    /// Returns the cells that should go with the tiles sent so far. Under the image, and where it has
    /// yet to come, what is `shown` stays, unless it is text that has gone.
    pub fn cells(&mut self, area: Rect, buffer: &Buffer, shown: &Buffer) -> &Buffer {
        self.cells.area = buffer.area;
        self.cells.content.clone_from(&buffer.content);
        for at in area.positions() {
            let index = buffer.index_of(at.x, at.y);
            let (cell, old) = (&mut self.cells.content[index], &shown.content[index]);
            let had_text = std::mem::replace(&mut self.coverage[index].had_text, !is_image(cell));
            if is_image(cell) && had_text && !is_image(old) {
                cell.reset();
            } else if is_image(cell) {
                cell.clone_from(old);
            }
        }
        &self.cells
    }

    fn add(&mut self, id: u32, area: Rect, protocol: Protocol, frame: &ImageFrame, screen: Rect) {
        let placements = vec![(kitty::WHOLE, area)];
        self.tiles.push(Tile { id, area, protocol, cell_size: frame.cell_size(), placements });
        self.last_id = id;
        for at in area.positions() {
            let cell = &mut self.coverage[index_of(at, screen)];
            (cell.tile, cell.is_current) = (Some(id), true);
        }
    }

    /// Deletes the tiles that show nowhere.
    pub fn delete_unused(&mut self, screen: Rect, out: &mut Vec<u8>) -> io::Result<()> {
        let coverage = |at| self.coverage.get(index_of(at, screen));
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
        rectangles::first(area, max, |at| {
            let Coverage { tile, is_current, .. } = self.coverage[index_of(at, buffer.area)];
            (tile.is_none() || !is_current)
                && (protocol == Protocol::Kitty || is_image(&buffer[at]))
        })
    }
}

impl Tile {
    /// Makes kitty show only those parts of the tile that have no text.
    fn crop(
        &mut self,
        buffer: &Buffer,
        encoder: &mut Encoder,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let parts = rectangles::all(self.area, |at| buffer.cell(at).is_some_and(is_image));
        let mut placement = self.placements.iter().map(|it| it.0).max().unwrap_or(kitty::WHOLE);
        for &part in &parts {
            if !self.placements.iter().any(|it| it.1 == part) {
                placement += 1;
                encoder.lose_cursor(out);
                kitty::place_part([self.id, placement], [self.area, part], self.cell_size, out)?;
                self.placements.push((placement, part));
            }
        }
        let mut unwanted = self.placements.extract_if(.., |it| !parts.contains(&it.1));
        unwanted.try_for_each(|(placement, _)| kitty::remove([self.id, placement], out))
    }
}

fn index_of(Position { x, y }: Position, screen: Rect) -> usize {
    usize::from(y) * usize::from(screen.width) + usize::from(x)
}

fn is_image(cell: &Cell) -> bool {
    cell.symbol() == IMAGE_CELL
}

fn max_tile_size(graphics: Graphics) -> Size {
    match graphics.protocol {
        Protocol::KittyPlaceholders => Size::new(u16::MAX, kitty::ROW_MARKS.len() as u16),
        _ => graphics.max_cells(),
    }
}
