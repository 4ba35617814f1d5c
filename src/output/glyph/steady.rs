//! Keeps slow movement from shimmering.
//!
//! A cell on the verge between two glyphs would flip back and forth. So a cell keeps its glyph until
//! what it shows has moved a visible distance, or has changed greatly.

use glam::vec2;
use ratatui::style::Color;

use super::{Cell, Frame, Style};
use crate::camera::View;
use crate::render::Framebuffer;

/// How far, in columns, a surface may move under a cell that keeps its glyph.
const SLACK: f32 = 0.45;
/// What each frame counts for at least, so that no cell lags by more than a few.
const LEAST_STEP: f32 = 0.1;
/// A change of mean ink that is shown at once: something has come or gone.
const SUDDEN: u8 = 64;

#[derive(Debug, Default)]
pub struct Steadier {
    /// Of the last frame, if it was a moving one.
    last: Option<(View, Style)>,
    shown: Vec<Shown>,
}

#[derive(Clone, Copy, Debug)]
struct Shown {
    cell: Cell,
    /// The mean ink when the cell was chosen.
    ink: u8,
    /// How far its surface has moved while another cell was wanted.
    drift: f32,
}

impl Steadier {
    pub fn forget(&mut self) {
        self.last = None;
    }

    /// Puts back those cells of the last frame that have too little reason to change.
    pub fn steady(
        &mut self,
        framebuffer: &Framebuffer,
        view: &View,
        style: &Style,
        frame: &mut Frame,
    ) {
        let last = self.last.replace((*view, *style));
        let last =
            last.filter(|(last, last_style)| last.viewport == view.viewport && last_style == style);
        let (cells, cols) = (frame.cells_mut(), usize::from(view.viewport.cols));
        let fresh = |index: usize, cell| Shown {
            cell,
            ink: mean_ink(framebuffer, index % cols, index / cols),
            drift: 0.0,
        };
        let Some((last, _)) = last else {
            self.shown.clear();
            self.shown.extend(cells.iter().enumerate().map(|(index, &cell)| fresh(index, cell)));
            return;
        };
        for (index, (cell, shown)) in cells.iter_mut().zip(&mut self.shown).enumerate() {
            if *cell == shown.cell && shown.drift == 0.0 {
                continue;
            }
            if looks_alike(cell, &shown.cell) {
                (shown.cell, shown.drift) = (*cell, 0.0);
                continue;
            }
            let wanted = fresh(index, *cell);
            if wanted.ink.abs_diff(shown.ink) < SUDDEN
                && let Some(step) = movement(framebuffer, &last, view, index % cols, index / cols)
                && shown.drift + step.max(LEAST_STEP) < SLACK
            {
                shown.drift += step.max(LEAST_STEP);
                *cell = shown.cell;
            } else {
                *shown = wanted;
            }
        }
    }
}

/// True colours change too smoothly to shimmer, so only glyphs and palette colours count.
fn looks_alike(a: &Cell, b: &Cell) -> bool {
    let alike = |a, b| matches!((a, b), (Color::Rgb(..), Color::Rgb(..))) || a == b;
    a.symbol == b.symbol && alike(a.foreground, b.foreground) && alike(a.background, b.background)
}

fn mean_ink(framebuffer: &Framebuffer, col: usize, row: usize) -> u8 {
    let sum: u32 = framebuffer.cell(col, row).flatten().map(|paint| u32::from(paint.ink())).sum();
    (sum / framebuffer.grid.density.per_cell() as u32) as u8
}

/// How many columns the camera has shifted a cell's nearest surface by; `None` if it has none.
fn movement(
    framebuffer: &Framebuffer,
    last: &View,
    view: &View,
    col: usize,
    row: usize,
) -> Option<f32> {
    let nearnesses =
        framebuffer.grid.cell(col, row).flat_map(|line| &framebuffer.visibility.reverse_z[line]);
    let reverse_z = Some(nearnesses.copied().fold(f32::NEG_INFINITY, f32::max))
        .filter(|reverse_z| reverse_z.is_finite())?;
    let at = vec2(col as f32, row as f32) + 0.5;
    let before = last.project(view.ray(at).at(view.depth(reverse_z)))?.at;
    Some(((at - before) * vec2(1.0, view.viewport.cell_aspect.recip())).length())
}
