//! The geometry of block elements, sextants, octants and braille.
//!
//! Many terminals draw these characters procedurally, to fill the cell exactly, and many fonts lack
//! them. Exported pictures do the same, so that they show no gaps between cells.

use std::array;

use glam::{UVec2, Vec2, uvec2};
use ratatui::symbols::braille::BRAILLE;
use ratatui::symbols::pixel::{OCTANTS, QUADRANTS, SEXTANTS};

use crate::font::{self, HEIGHT, WIDTH};

/// A cell's size in pixels.
pub const CELL: UVec2 = uvec2(WIDTH as u32, HEIGHT as u32);
/// A cell's size on the grid that tiles are measured in. Eighths both ways, and thirds of the
/// height, all fall on it.
pub const TILE_GRID: UVec2 = uvec2(8, 24);
/// The radius of a braille dot in pixels, which leaves a gap of two between neighbours.
pub const DOT_RADIUS: f32 = 2.0;

#[derive(Debug, PartialEq)]
pub enum ProceduralGlyph {
    /// Rectangles filled with the foreground.
    Tiles(Vec<Tile>),
    /// The foreground mixed evenly into the cell, by this fraction.
    Shade(f32),
    /// The centres of braille dots, in pixels.
    Dots(Vec<UVec2>),
}

/// A rectangle, in [`TILE_GRID`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile {
    fn contains(self, point: Vec2) -> bool {
        let point = point.as_uvec2();
        point.cmpge(self.corner).all() && point.cmplt(self.corner + self.size).all()
    }
}

impl ProceduralGlyph {
    /// The geometry of a character; `None` for one that is left to the font.
    pub fn of(character: char) -> Option<Self> {
        let after = |first: char| u32::from(character) - u32::from(first);
        let eighths = |left, top, across, down| {
            let eighth = TILE_GRID / 8;
            let (corner, size) = (uvec2(left, top) * eighth, uvec2(across, down) * eighth);
            Some(Self::Tiles(vec![Tile { corner, size }]))
        };
        match character {
            _ if character.is_ascii() => None,
            '▁'..='█' => eighths(0, 7 - after('▁'), 8, 1 + after('▁')),
            '▉'..='▏' => eighths(0, 0, 7 - after('▉'), 8),
            '▔' => eighths(0, 0, 8, 1),
            '▕' => eighths(7, 0, 1, 8),
            '░'..='▓' => Some(Self::Shade((1 + after('░')) as f32 / 4.0)),
            '\u{2800}'..='\u{28ff}' => {
                let pitch = CELL / uvec2(2, 4);
                let dots = parts(&BRAILLE, character)?.map(|part| part * pitch + pitch / 2);
                Some(Self::Dots(dots.collect()))
            }
            _ => [&QUADRANTS[..], &SEXTANTS, &OCTANTS].into_iter().find_map(|set| {
                let size = TILE_GRID / uvec2(2, set.len().ilog2() / 2);
                let tiles = parts(set, character)?.map(|part| Tile { corner: part * size, size });
                Some(Self::Tiles(tiles.collect()))
            }),
        }
    }

    /// Rasterizes the glyph to a coverage bitmap of one cell.
    pub fn pixels(&self) -> font::Shape {
        let coverage = |pixel: Vec2| match self {
            Self::Shade(fraction) => *fraction,
            Self::Tiles(tiles) => {
                // An eighth of the width ends in the middle of a pixel.
                let halves = [0.25, 0.75].map(|x| pixel + Vec2::new(x, 0.5));
                let halves = halves.map(|half| half * TILE_GRID.as_vec2() / CELL.as_vec2());
                let is_covered = |half: &&Vec2| tiles.iter().any(|tile| tile.contains(**half));
                halves.iter().filter(is_covered).count() as f32 / 2.0
            }
            Self::Dots(dots) => {
                let depth = |dot: &UVec2| DOT_RADIUS + 0.5 - dot.as_vec2().distance(pixel + 0.5);
                dots.iter().map(depth).fold(0.0, f32::max)
            }
        };
        array::from_fn(|y| {
            array::from_fn(|x| (coverage(Vec2::new(x as f32, y as f32)) * 255.0).round() as u8)
        })
    }
}

/// The column and row of each filled part of a character. Its index in `set` is a bitmask of those
/// parts, two to a row.
fn parts(set: &[char], character: char) -> Option<impl Iterator<Item = UVec2>> {
    let bits = set.iter().position(|&member| member == character)?;
    Some((0..8).filter(move |bit| bits >> bit & 1 == 1).map(|bit| uvec2(bit % 2, bit / 2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the middle of each part is inked, with `/` between rows.
    fn sketch(character: char, cols: usize, rows: usize) -> String {
        let pixels = ProceduralGlyph::of(character).unwrap().pixels();
        let middle =
            |part: usize, parts: usize, length: usize| (2 * part + 1) * length / (2 * parts);
        let inked = |col, row| pixels[middle(row, rows, HEIGHT)][middle(col, cols, WIDTH)] > 128;
        let line = |row| (0..cols).map(|col| if inked(col, row) { '#' } else { '.' }).collect();
        (0..rows).map(line).collect::<Vec<String>>().join("/")
    }

    #[test]
    fn shapes_are_what_their_unicode_names_say() {
        for (name, character, cols, rows, expected) in [
            ("lower three eighths", '\u{2583}', 1, 8, "./././././#/#/#"),
            ("left five eighths", '\u{258b}', 8, 1, "#####..."),
            ("upper right and lower left", '\u{259e}', 2, 2, ".#/#."),
            ("sextant-1", '\u{1fb00}', 2, 3, "#./../.."),
            ("sextant-23456", '\u{1fb3b}', 2, 3, ".#/##/##"),
            ("octant-3", '\u{1cd00}', 2, 4, "../#./../.."),
            ("octant-2345678", '\u{1cde5}', 2, 4, ".#/##/##/##"),
            ("braille dots-357", '\u{2854}', 2, 4, "../.#/#./#."),
        ] {
            assert_eq!(sketch(character, cols, rows), expected, "{name}");
        }
    }

    #[test]
    fn every_block_element_is_a_shape_and_no_letter_is() {
        assert!(('\u{2580}'..='\u{259f}').all(|block| ProceduralGlyph::of(block).is_some()));
        assert!(
            [' ', 'a', '─', '山'].into_iter().all(|other| ProceduralGlyph::of(other).is_none())
        );
    }
}
