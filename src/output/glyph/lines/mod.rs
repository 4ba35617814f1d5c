//! The `lines` glyph set: silhouettes and creases as line art, the way an ASCII artist draws.
//!
//! [`edges`] detects edges between samples, [`contours`] links them into paths, and [`stroke`]
//! draws each path in characters on a [`canvas`]. Choosing a glyph for the path, and not for each
//! cell alone, makes a line one character thick and joins it up from row to row.
//! [`recesses`] are too small to outline, and [`fill`] shades what is curved.

mod canvas;
mod contours;
mod edges;
mod fill;
mod recess_glyphs;
mod recesses;
mod stroke;

use std::cell::RefCell;

use ratatui::style::Color;

use super::tint::colored_cell;
use super::{Cell, Frame, GlyphFamily, Method, Style};
use crate::color::{ColorDepth, Rgb};
use crate::render::{CellSize, Framebuffer, Resolution};
use canvas::Canvas;
use contours::ContourTracer;
use edges::EdgeMap;
use fill::Fill;
use recesses::Recesses;
use stroke::Stroker;

pub const METHOD: Method = Method {
    cell_sizes: [CellSize::new(2, 4), CellSize::new(6, 12)],
    family: GlyphFamily::Ascii,
    needs_normals: true,
    choose,
};

/// How far a line's colour is mixed towards white, or towards black on a light background. Chosen
/// by eye: with less, lines sink into the fill; with more, they lose their hue.
const LINE_EMPHASIS: f32 = 0.3;
/// How far the fill's colour is mixed towards the background. Chosen by eye: with less, the fill
/// competes with the lines; with more, it vanishes.
const FILL_FADE: f32 = 0.3;

/// Buffers that are reused, so that a frame allocates nothing.
#[derive(Default)]
struct Scratch {
    edges: EdgeMap,
    recesses: Recesses,
    tracer: ContourTracer,
    stroker: Stroker,
    canvas: Canvas,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    SCRATCH.with_borrow_mut(|Scratch { edges, recesses, tracer, stroker, canvas }| {
        let Resolution { cell_size, width, height, .. } = framebuffer.resolution;
        let (cols, rows) = (width / cell_size.width, height / cell_size.height);
        canvas.clear(cols, rows);
        edges.detect(framebuffer);
        recesses.find(framebuffer, edges, |recess| recess_glyphs::draw(recess, cell_size, canvas));
        tracer.trace(edges, cell_size, |kind, path| stroker.draw(kind, path, cell_size, canvas));
        let fill = Fill::new(framebuffer, cols, rows);
        let contrasting = if style.background.is_light() { Rgb::BLACK } else { Rgb::WHITE };
        frame.fill(|col, row| {
            if let Some(glyph) = canvas.glyph(col, row) {
                let glyph = if fill.is_far(col, row) { faint(glyph) } else { glyph };
                let cell = line_cell(framebuffer, style, col, row, glyph);
                mix_foreground(cell, contrasting, LINE_EMPHASIS)
            } else {
                let cell = colored_cell(framebuffer, style, col, row, fill.glyph(canvas, col, row));
                mix_foreground(cell, style.background, FILL_FADE)
            }
        });
    });
}

/// Returns the glyph for the same stroke in a distant line.
fn faint(glyph: char) -> char {
    match glyph {
        '|' => ':',
        '_' => '.',
        other => other,
    }
}

/// Mixes a cell's foreground towards a colour. Palette colours are too coarse, and stay as they
/// are.
fn mix_foreground(cell: Cell, towards: Rgb, fraction: f32) -> Cell {
    let Color::Rgb(red, green, blue) = cell.foreground else { return cell };
    let Rgb([red, green, blue]) = Rgb([red, green, blue]).mix(towards, fraction);
    Cell { foreground: Color::Rgb(red, green, blue), ..cell }
}

/// The cell for a line's glyph. A silhouette may lie just outside its shape, and then takes the
/// colour of a neighbouring cell.
fn line_cell(
    framebuffer: &Framebuffer,
    style: &Style,
    col: usize,
    row: usize,
    glyph: char,
) -> Cell {
    let cell = colored_cell(framebuffer, style, col, row, glyph);
    if style.colors == ColorDepth::None {
        return cell;
    }
    let resolution = framebuffer.resolution;
    let cell_size = resolution.cell_size;
    let around = [(0, 0), (0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
    let shape = around
        .into_iter()
        .map(|(right, down)| (col.wrapping_add_signed(right), row.wrapping_add_signed(down)))
        .filter(|&(col, row)| {
            col < resolution.width / cell_size.width && row < resolution.height / cell_size.height
        })
        .find(|&(col, row)| framebuffer.cell(col, row).flatten().any(|pixel| pixel.is_solid()));
    match shape {
        Some(neighbour) if neighbour != (col, row) => Cell {
            foreground: colored_cell(framebuffer, style, neighbour.0, neighbour.1, glyph)
                .foreground,
            ..cell
        },
        _ => cell,
    }
}
