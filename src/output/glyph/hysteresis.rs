//! Temporal hysteresis, which keeps slow movement from shimmering.
//!
//! A cell on the threshold between two glyphs would flip back and forth. So a cell keeps its glyph
//! until its surface has moved a visible distance, found by reprojection into the previous view, or
//! until its ink changes greatly. Glyphs cannot be blended over time as pixels can.

use glam::vec2;
use ratatui::style::Color;

use super::{Cell, Frame, Style};
use crate::camera::View;
use crate::render::Framebuffer;

/// How many columns a surface may move under a cell that keeps its glyph. Chosen by eye: with less,
/// the shimmer returns; with more, movement looks jerky.
const MAX_DRIFT: f32 = 0.45;
/// The least drift that a frame adds, so that no cell is held for more than four frames.
const MIN_DRIFT_STEP: f32 = 0.1;
/// A change of mean ink this large is shown at once, since something has come or gone. Chosen by
/// eye: with less, edges shimmer; with more, moving things leave trails.
const MAX_INK_CHANGE: u8 = 64;

#[derive(Debug, Default)]
pub struct Hysteresis {
    /// The previous frame's view and style, if it was a moving frame.
    last: Option<(View, Style)>,
    held: Vec<HeldCell>,
}

#[derive(Clone, Copy, Debug)]
struct HeldCell {
    cell: Cell,
    /// The mean ink when the cell was chosen.
    ink: u8,
    /// How many columns the surface has moved while the cell was held.
    drift: f32,
}

impl Hysteresis {
    pub fn reset(&mut self) {
        self.last = None;
    }

    /// Restores the previous frame's cells wherever the new ones have too little reason to differ.
    pub fn apply(
        &mut self,
        framebuffer: &Framebuffer,
        view: &View,
        style: &Style,
        frame: &mut Frame,
    ) {
        let last = self.last.replace((*view, *style));
        let last =
            last.filter(|(last, last_style)| last.viewport == view.viewport && last_style == style);
        let cells = frame.cells_mut();
        let cols = usize::from(view.viewport.cols);
        let fresh = |index: usize, cell| HeldCell {
            cell,
            ink: mean_ink(framebuffer, index % cols, index / cols),
            drift: 0.0,
        };
        let Some((last, _)) = last else {
            self.held.clear();
            self.held.extend(cells.iter().enumerate().map(|(index, &cell)| fresh(index, cell)));
            return;
        };
        for (index, (cell, held)) in cells.iter_mut().zip(&mut self.held).enumerate() {
            if *cell == held.cell && held.drift == 0.0 {
                continue;
            }
            if looks_alike(cell, &held.cell) {
                held.cell = *cell;
                held.drift = 0.0;
                continue;
            }
            let wanted = fresh(index, *cell);
            if wanted.ink.abs_diff(held.ink) < MAX_INK_CHANGE
                && let Some(step) =
                    reprojected_motion(framebuffer, &last, view, index % cols, index / cols)
                && held.drift + step.max(MIN_DRIFT_STEP) < MAX_DRIFT
            {
                held.drift += step.max(MIN_DRIFT_STEP);
                *cell = held.cell;
            } else {
                *held = wanted;
            }
        }
    }
}

/// Whether two cells have the same glyph and palette colours. True colours change too smoothly to
/// shimmer, so they are ignored.
fn looks_alike(a: &Cell, b: &Cell) -> bool {
    let alike = |a, b| matches!((a, b), (Color::Rgb(..), Color::Rgb(..))) || a == b;
    a.symbol == b.symbol && alike(a.foreground, b.foreground) && alike(a.background, b.background)
}

fn mean_ink(framebuffer: &Framebuffer, col: usize, row: usize) -> u8 {
    let sum: u32 = framebuffer.cell(col, row).flatten().map(|pixel| u32::from(pixel.ink())).sum();
    (sum / framebuffer.resolution.cell_size.area() as u32) as u8
}

/// How many columns the camera's move has shifted a cell's nearest surface; `None` if it has none.
fn reprojected_motion(
    framebuffer: &Framebuffer,
    last: &View,
    view: &View,
    col: usize,
    row: usize,
) -> Option<f32> {
    let depths = framebuffer
        .resolution
        .cell(col, row)
        .flat_map(|line| &framebuffer.visibility.reverse_z[line]);
    let reverse_z = depths.copied().fold(f32::NEG_INFINITY, f32::max);
    if !reverse_z.is_finite() {
        return None;
    }
    let at = vec2(col as f32, row as f32) + 0.5;
    let before = last.project(view.ray(at).at(view.depth(reverse_z)))?.at;
    Some(((at - before) * vec2(1.0, view.viewport.cell_aspect.recip())).length())
}
