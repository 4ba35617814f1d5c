//! Outlines and creases over a light fill, as a hand would draw them.
//!
//! Edges are found between samples, followed into paths, and written along their length. Since a
//! glyph is chosen for the path and not for its cell alone, a line is one character thick.

mod edges;
mod gauge;
mod page;
mod paths;
mod pen;

use std::cell::RefCell;

use ratatui::style::Color;

use super::tint::tinted;
use super::{Cell, Frame, Kind, Method, Style};
use crate::color::{ColorDepth, Rgb};
use crate::render::{Density, Framebuffer};
use edges::Edges;
use page::Page;
use paths::Tracer;
use pen::Pen;

pub const METHOD: Method = Method {
    densities: [Density::new(2, 4), Density::new(6, 12)],
    kind: Kind::Ascii,
    needs_normals: true,
    choose,
};

/// The ink above which a cell takes a dot, repeated over the picture.
const STIPPLE: [[usize; 4]; 2] = [[70, 205, 135, 205], [205, 135, 205, 70]];
/// How far lines move away from the background's colour, and the fill towards it.
const LINE_LIFT: f32 = 0.3;
const FILL_FADE: f32 = 0.3;

/// Buffers that are kept from frame to frame.
#[derive(Default)]
struct Desk {
    edges: Edges,
    tracer: Tracer,
    pen: Pen,
    page: Page,
}

thread_local! {
    static DESK: RefCell<Desk> = RefCell::default();
}

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    DESK.with_borrow_mut(|Desk { edges, tracer, pen, page }| {
        let density = framebuffer.grid.density;
        page.clear(framebuffer.grid.width / density.across, framebuffer.grid.height / density.down);
        edges.find(framebuffer);
        tracer.follow(edges, density, |kind, path| pen.draw(kind, path, density, page));
        let boldest = if style.background.is_light() { Rgb::BLACK } else { Rgb::WHITE };
        frame.fill(|col, row| match page.glyph(col, row) {
            Some(glyph) => toned(line(framebuffer, style, col, row, glyph), boldest, LINE_LIFT),
            None if page.is_near_line(col, row) => tinted(framebuffer, style, col, row, ' '),
            None => {
                let cell = tinted(framebuffer, style, col, row, fill(framebuffer, col, row));
                toned(cell, style.background, FILL_FADE)
            }
        });
    });
}

/// Sets lines apart from the fill, where the terminal has colours fine enough for it.
fn toned(cell: Cell, towards: Rgb, share: f32) -> Cell {
    let Color::Rgb(red, green, blue) = cell.foreground else { return cell };
    let Rgb([red, green, blue]) = Rgb([red, green, blue]).mix(towards, share);
    Cell { foreground: Color::Rgb(red, green, blue), ..cell }
}

/// An outline may lie just outside its shape, and then takes the colour of the cell next to it.
fn line(framebuffer: &Framebuffer, style: &Style, col: usize, row: usize, glyph: char) -> Cell {
    let cell = tinted(framebuffer, style, col, row, glyph);
    if style.colors == ColorDepth::None {
        return cell;
    }
    let (grid, density) = (framebuffer.grid, framebuffer.grid.density);
    let around = [(0, 0), (0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
    let shape = around
        .into_iter()
        .map(|(right, down)| (col.wrapping_add_signed(right), row.wrapping_add_signed(down)))
        .filter(|&(col, row)| col < grid.width / density.across && row < grid.height / density.down)
        .find(|&(col, row)| framebuffer.cell(col, row).flatten().any(|paint| paint.is_solid()));
    match shape {
        Some(place) if place != (col, row) => Cell {
            foreground: tinted(framebuffer, style, place.0, place.1, glyph).foreground,
            ..cell
        },
        _ => cell,
    }
}

fn fill(framebuffer: &Framebuffer, col: usize, row: usize) -> char {
    let (mut solid, mut ink) = (0, 0);
    for line in framebuffer.cell(col, row) {
        for paint in line {
            solid += usize::from(paint.is_solid());
            ink += usize::from(paint.ink());
        }
    }
    // What is too small for an outline, such as a point of a cloud, must still show.
    let is_speck = solid > 0 && solid * 2 <= framebuffer.grid.density.per_cell();
    if is_speck || ink > STIPPLE[row % 2][col % 4] * solid { '.' } else { ' ' }
}
