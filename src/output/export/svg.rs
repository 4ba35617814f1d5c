//! A frame as a terminal would show it, in SVG. Only letters are left to the viewer's font, and
//! each is placed in its own cell.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::{UVec2, uvec2};
use ratatui::style::Color;

use super::shapes::{CELL, DOT_RADIUS, STEPS, Shape, Tile};
use crate::camera::Viewport;
use crate::color::{Rgb, indexed};
use crate::font::{BASELINE, EM};
use crate::output::glyph::{Cell, Frame};
use crate::text::Symbol;

const PAPER: Rgb = Rgb::BLACK;
const FONTS: &str = "DejaVu Sans Mono,Menlo,Consolas,monospace";

pub fn svg(frame: &Frame, viewport: Viewport, out: &mut dyn Write) -> io::Result<()> {
    let UVec2 { x: width, y: height } = uvec2(viewport.cols.into(), viewport.rows.into()) * CELL;
    let shown_width = (f32::from(viewport.cols) * CELL.y as f32 * viewport.cell_aspect).round();
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" "#)?;
    write!(out, r#"width="{shown_width}" height="{height}" viewBox="0 0 {width} {height}""#)?;
    if shown_width != width as f32 {
        write!(out, r#" preserveAspectRatio="none""#)?;
    }
    writeln!(out, ">\n<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", hex(PAPER))?;

    Shapes::of(frame).write(out)?;

    let ink = hex(Rgb::TEXT);
    writeln!(
        out,
        r#"<g font-family="{FONTS}" font-size="{EM}" text-anchor="middle" fill="{ink}">"#
    )?;
    (0..).zip(frame.rows()).try_for_each(|(row, cells)| write_letters(row, cells, out))?;
    writeln!(out, "</g>\n</svg>")
}

/// All that is not left to the font, by colour.
#[derive(Default)]
struct Shapes {
    backgrounds: Tiles,
    foregrounds: Tiles,
    dots: BTreeMap<[u8; 3], Vec<UVec2>>,
}

#[derive(Default)]
struct Tiles(BTreeMap<[u8; 3], Vec<Tile>>);

impl Shapes {
    fn of(frame: &Frame) -> Self {
        let mut shapes = Self::default();
        for (row, cells) in (0..).zip(frame.rows()) {
            for (col, cell) in (0..).zip(cells).filter(|(_, cell)| cell.symbol != Symbol::TAIL) {
                shapes.add(uvec2(col, row), cell);
            }
        }
        shapes
    }

    fn add(&mut self, place: UVec2, cell: &Cell) {
        let (ink, mut behind) = (shown(cell.foreground, Rgb::TEXT), shown(cell.background, PAPER));
        let corner = place * STEPS;
        match Shape::of(cell.symbol.base()) {
            Some(Shape::Shade(share)) => behind = behind.mix(ink, share),
            Some(Shape::Tiles(tiles)) => tiles.into_iter().for_each(|tile| {
                self.foregrounds.add(ink, Tile { corner: corner + tile.corner, ..tile });
            }),
            Some(Shape::Dots(dots)) => dots.into_iter().for_each(|dot| {
                self.dots.entry(ink.0).or_default().push(place * CELL + dot);
            }),
            None => {}
        }
        if behind != PAPER {
            let size = STEPS * uvec2(cell.symbol.width() as u32, 1);
            self.backgrounds.add(behind, Tile { corner, size });
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // Smoothed edges would let the paper show between neighbours.
        let step = CELL.as_vec2() / STEPS.as_vec2();
        writeln!(
            out,
            r#"<g shape-rendering="crispEdges" transform="scale({} {})">"#,
            step.x, step.y
        )?;
        self.backgrounds.write(out)?;
        self.foregrounds.write(out)?;
        writeln!(out, "</g>\n<g stroke-linecap=\"round\" stroke-width=\"{}\">", DOT_RADIUS * 2.0)?;
        for (&color, dots) in &self.dots {
            write!(out, r#"<path stroke="{}" d=""#, hex(Rgb(color)))?;
            dots.iter().try_for_each(|UVec2 { x, y }| write!(out, "M{x} {y}h0"))?;
            writeln!(out, r#""/>"#)?;
        }
        writeln!(out, "</g>")
    }
}

impl Tiles {
    /// Joins the tile to those before it for as long as they make a rectangle.
    fn add(&mut self, color: Rgb, mut tile: Tile) {
        let tiles = self.0.entry(color.0).or_default();
        while let Some(both) = tiles.last().and_then(|&last| joined(last, tile)) {
            tiles.pop();
            tile = both;
        }
        tiles.push(tile);
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (&color, tiles) in &self.0 {
            write!(out, r#"<path fill="{}" d=""#, hex(Rgb(color)))?;
            for Tile { corner, size } in tiles {
                write!(out, "M{} {}h{}v{}h-{2}z", corner.x, corner.y, size.x, size.y)?;
            }
            writeln!(out, r#""/>"#)?;
        }
        Ok(())
    }
}

fn joined(first: Tile, second: Tile) -> Option<Tile> {
    [(UVec2::X, UVec2::Y), (UVec2::Y, UVec2::X)].into_iter().find_map(|(along, across)| {
        let fits = first.corner + first.size * along == second.corner
            && first.size * across == second.size * across;
        fits.then(|| Tile { size: first.size + second.size * along, ..first })
    })
}

/// Not every viewer reads a list of positions, so each symbol has an element of its own.
fn write_letters(row: u32, cells: &[Cell], out: &mut dyn Write) -> io::Result<()> {
    let is_letter = |cell: &Cell| {
        ![Symbol::SPACE, Symbol::TAIL].contains(&cell.symbol)
            && Shape::of(cell.symbol.base()).is_none()
    };
    if !cells.iter().any(is_letter) {
        return Ok(());
    }
    write!(out, r#"<text y="{}">"#, (row * CELL.y) as f32 + BASELINE)?;
    let mut end = None;
    for (col, cell) in (0..).zip(cells).filter(|(_, cell)| is_letter(cell)) {
        let width = cell.symbol.width() as u32;
        // Words stay apart when the text is copied or searched.
        if let Some(gap) = end.replace(col + width).filter(|&end| end < col) {
            write!(out, r#"<tspan x="{}"> </tspan>"#, gap * CELL.x + CELL.x / 2)?;
        }
        write!(out, r#"<tspan x="{}""#, col * CELL.x + width * CELL.x / 2)?;
        if cell.foreground != Color::Reset {
            write!(out, r#" fill="{}""#, hex(shown(cell.foreground, Rgb::TEXT)))?;
        }
        write!(out, ">{}</tspan>", escaped(cell.symbol))?;
    }
    writeln!(out, "</text>")
}

/// A symbol holds none of the control codes that XML forbids.
fn escaped(symbol: Symbol) -> String {
    symbol.as_str().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn shown(color: Color, usual: Rgb) -> Rgb {
    match color {
        Color::Rgb(red, green, blue) => Rgb([red, green, blue]),
        Color::Indexed(index) => indexed(index),
        _ => usual,
    }
}

fn hex(Rgb([red, green, blue]): Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
