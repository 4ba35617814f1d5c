//! Sizes the tiles of a still image, so that each takes about as long to cross the link.
//!
//! A flat background compresses to nothing, so bytes are forecast from the pixels that differ from
//! their neighbour on the left, at the cost that such pixels have had so far.

use ratatui::layout::Rect;

use super::{ImageFrame, Protocol};
use crate::output::Quality;

/// A key waits at most about this many seconds for a tile.
const TILE_TIME: f64 = 0.13;
/// A sixel tile repeats its colours, and xterm keeps only the last 16 for repainting its window.
const SIXEL_TILE_TIME: f64 = 0.17;
/// More bytes than this would hold up a key while they are encoded, however fast the link.
const MAX_BYTES: usize = 400_000;
/// tmux 3.4 keeps ten images, and text in the picture may need a few more.
const TMUX_TILES: usize = 5;
/// The first tiles count as if so many changes had cost a byte each.
const PRIOR: f64 = 2000.0;

#[derive(Default)]
pub struct TileSizer {
    area: Rect,
    /// The changes in each cell of a still image, and none for a moving one.
    changes: Vec<u32>,
    sent_changes: f64,
    sent_bytes: f64,
}

impl TileSizer {
    pub fn start(&mut self, frame: &ImageFrame) {
        (self.area, self.sent_changes, self.sent_bytes) = (frame.area, PRIOR, PRIOR);
        self.changes.clear();
        if frame.quality == Quality::Moving {
            return;
        }
        let (cell, cols) = (frame.cell_size(), usize::from(frame.area.width));
        self.changes.resize(frame.area.area() as usize, 0);
        for (y, row) in frame.image.pixels.chunks(frame.image.width).enumerate() {
            let counts = &mut self.changes[y / cell.height * cols..][..cols];
            for (count, pixels) in counts.iter_mut().zip(row.chunks(cell.width)) {
                *count += pixels.array_windows().filter(|[one, next]| one != next).count() as u32;
            }
        }
    }

    /// Returns the bytes to send at once, on a link of `rate` bytes a second.
    pub fn budget(&self, protocol: Protocol, quality: Quality, rate: Option<f64>) -> usize {
        if quality == Quality::Moving {
            return usize::MAX;
        }
        let time = if protocol.is_sixel() { SIXEL_TILE_TIME } else { TILE_TIME };
        let budget = rate.map_or(MAX_BYTES, |rate| MAX_BYTES.min((rate * time) as usize));
        match protocol {
            Protocol::TmuxSixel => budget.max(self.forecast(self.area) * 2 / TMUX_TILES),
            _ => budget,
        }
    }

    /// Takes rows off the bottom, and then columns off the right, until the tile fits the budget.
    pub fn trim(&self, mut tile: Rect, budget: usize) -> Rect {
        if self.changes.is_empty() {
            return tile;
        }
        let mut bytes = 0;
        let fits = |row: &Rect| {
            bytes += self.forecast(*row);
            bytes <= budget
        };
        tile.height = (tile.rows().take_while(fits).count() as u16).max(1);
        let parts = (self.forecast(tile) as f64 / budget.max(1) as f64).round().max(1.0);
        let share = self.forecast(tile).div_ceil(parts as usize);
        let mut bytes = 0;
        let starts_within = |column: &Rect| {
            let before = bytes;
            bytes += self.forecast(*column);
            parts == 1.0 || before < share
        };
        Rect { width: tile.columns().take_while(starts_within).count() as u16, ..tile }
    }

    /// Takes in what a tile came to.
    pub fn learn(&mut self, tile: Rect, bytes: usize) {
        if !self.changes.is_empty() {
            self.sent_changes += self.changes_in(tile);
            self.sent_bytes += bytes as f64;
        }
    }

    fn forecast(&self, tile: Rect) -> usize {
        (self.changes_in(tile) * self.sent_bytes / self.sent_changes) as usize
    }

    fn changes_in(&self, tile: Rect) -> f64 {
        let Rect { x, y, width, .. } = self.area;
        let index =
            |col: u16, row: u16| usize::from(row - y) * usize::from(width) + usize::from(col - x);
        tile.positions().map(|at| f64::from(self.changes[index(at.x, at.y)])).sum()
    }
}
