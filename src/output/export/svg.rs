//! Writes a frame as SVG, looking as it would in a terminal.
//!
//! Block and braille characters become paths, one for each colour. Only text is left to the
//! viewer's font, with each character positioned in its own cell. The markup is written by hand,
//! since it takes only a few kinds of element and is streamed.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::{UVec2, uvec2};
use ratatui::style::Color;

use crate::camera::Viewport;
use crate::color::{Rgb, indexed};
use crate::font::{BASELINE, EM};
use crate::output::glyph::{Cell, Frame};
use crate::output::procedural::{CELL, DOT_RADIUS, ProceduralGlyph, TILE_GRID, Tile};
use crate::text::Symbol;

const BACKGROUND: Rgb = Rgb::BLACK;
const FONTS: &str = "DejaVu Sans Mono,Menlo,Consolas,monospace";

pub fn svg(frame: &Frame, viewport: Viewport, out: &mut dyn Write) -> io::Result<()> {
    let UVec2 { x: width, y: height } = uvec2(viewport.cols.into(), viewport.rows.into()) * CELL;
    let display_width = (f32::from(viewport.cols) * CELL.y as f32 * viewport.cell_aspect).round();
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" "#)?;
    write!(out, r#"width="{display_width}" height="{height}" viewBox="0 0 {width} {height}""#)?;
    if display_width != width as f32 {
        write!(out, r#" preserveAspectRatio="none""#)?;
    }
    writeln!(out, ">\n<rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>", hex(BACKGROUND))?;

    Paths::of(frame).write(out)?;

    let foreground = hex(Rgb::TEXT);
    writeln!(
        out,
        r#"<g font-family="{FONTS}" font-size="{EM}" text-anchor="middle" fill="{foreground}">"#
    )?;
    for (row, cells) in (0..).zip(frame.rows()) {
        write_text(row, cells, out)?;
    }
    writeln!(out, "</g>\n</svg>")
}

/// Everything that is drawn as paths, grouped by colour.
#[derive(Default)]
struct Paths {
    backgrounds: Tiles,
    foregrounds: Tiles,
    dots: BTreeMap<[u8; 3], Vec<UVec2>>,
}

#[derive(Default)]
struct Tiles(BTreeMap<[u8; 3], Vec<Tile>>);

impl Paths {
    fn of(frame: &Frame) -> Self {
        let mut paths = Self::default();
        for (row, cells) in (0..).zip(frame.rows()) {
            for (col, cell) in (0..).zip(cells) {
                if cell.symbol != Symbol::TAIL {
                    paths.add(uvec2(col, row), cell);
                }
            }
        }
        paths
    }

    fn add(&mut self, position: UVec2, cell: &Cell) {
        let foreground = to_rgb(cell.foreground, Rgb::TEXT);
        let mut background = to_rgb(cell.background, BACKGROUND);
        let corner = position * TILE_GRID;
        match ProceduralGlyph::of(cell.symbol.base()) {
            Some(ProceduralGlyph::Shade(fraction)) => {
                background = background.mix(foreground, fraction)
            }
            Some(ProceduralGlyph::Tiles(tiles)) => {
                for tile in tiles {
                    self.foregrounds.add(foreground, Tile { corner: corner + tile.corner, ..tile });
                }
            }
            Some(ProceduralGlyph::Dots(dots)) => {
                for dot in dots {
                    self.dots.entry(foreground.0).or_default().push(position * CELL + dot);
                }
            }
            None => {}
        }
        if background != BACKGROUND {
            let size = TILE_GRID * uvec2(cell.symbol.width() as u32, 1);
            self.backgrounds.add(background, Tile { corner, size });
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // Anti-aliased edges would let the background show between neighbouring tiles.
        let step = CELL.as_vec2() / TILE_GRID.as_vec2();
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
            for UVec2 { x, y } in dots {
                write!(out, "M{x} {y}h0")?;
            }
            writeln!(out, r#""/>"#)?;
        }
        writeln!(out, "</g>")
    }
}

impl Tiles {
    /// Adds a tile, merging it with the previous ones for as long as they form a rectangle.
    fn add(&mut self, color: Rgb, mut tile: Tile) {
        let tiles = self.0.entry(color.0).or_default();
        while let Some(both) = tiles.last().and_then(|&last| merged(last, tile)) {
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

/// The rectangle that two tiles form, if `second` continues `first` to the right or downwards.
fn merged(first: Tile, second: Tile) -> Option<Tile> {
    for (along, across) in [(UVec2::X, UVec2::Y), (UVec2::Y, UVec2::X)] {
        if first.corner + first.size * along == second.corner
            && first.size * across == second.size * across
        {
            return Some(Tile { size: first.size + second.size * along, ..first });
        }
    }
    None
}

/// Writes one row's text. Not every viewer reads a list of positions, so each symbol has an element
/// of its own.
fn write_text(row: u32, cells: &[Cell], out: &mut dyn Write) -> io::Result<()> {
    let is_text = |cell: &Cell| {
        ![Symbol::SPACE, Symbol::TAIL].contains(&cell.symbol)
            && ProceduralGlyph::of(cell.symbol.base()).is_none()
    };
    if !cells.iter().any(is_text) {
        return Ok(());
    }
    write!(out, r#"<text y="{}">"#, (row * CELL.y) as f32 + BASELINE)?;
    let mut previous_end = None;
    for (col, cell) in (0..).zip(cells).filter(|(_, cell)| is_text(cell)) {
        let width = cell.symbol.width() as u32;
        // A space in each gap keeps words apart when the text is copied or searched.
        if let Some(gap) = previous_end
            && gap < col
        {
            write!(out, r#"<tspan x="{}"> </tspan>"#, gap * CELL.x + CELL.x / 2)?;
        }
        previous_end = Some(col + width);
        write!(out, r#"<tspan x="{}""#, col * CELL.x + width * CELL.x / 2)?;
        if cell.foreground != Color::Reset {
            write!(out, r#" fill="{}""#, hex(to_rgb(cell.foreground, Rgb::TEXT)))?;
        }
        write!(out, ">{}</tspan>", escaped(cell.symbol))?;
    }
    writeln!(out, "</text>")
}

/// Escapes a symbol for XML. A symbol never holds the control codes that XML forbids.
fn escaped(symbol: Symbol) -> String {
    symbol.as_str().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn to_rgb(color: Color, default: Rgb) -> Rgb {
    match color {
        Color::Rgb(red, green, blue) => Rgb([red, green, blue]),
        Color::Indexed(index) => indexed(index),
        _ => default,
    }
}

fn hex(Rgb([red, green, blue]): Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
