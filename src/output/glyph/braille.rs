//! The `braille` glyph set: 2x4 dots in one colour.
//!
//! Surfaces are halftoned by ordered dithering, with their silhouettes drawn solid. Lines and
//! points are thinned to one dot by non-maximum suppression. The dither's pattern is fixed to the
//! screen, so unlike error diffusion it does not crawl when the picture moves.

use ratatui::symbols::braille::BRAILLE;

use super::tint::colored_cell;
use super::{Frame, GlyphFamily, Method, Style};
use crate::color::ColorDepth;
use crate::render::{CellSize, Framebuffer};

pub const METHOD: Method = Method {
    cell_sizes: [DOTS, CellSize::new(4, 8)],
    family: GlyphFamily::Dots,
    needs_normals: false,
    choose,
};

const DOTS: CellSize = CellSize::new(2, 4);
/// The least mean ink of a dot on a line. Chosen by eye: with less, faint fringes raise stray dots;
/// with more, dim lines break up.
const LINE_INK: f32 = 56.0;
/// The mean ink at which every dot is raised. Like the white point of `ascii`, it is about the most
/// that a lit surface reaches.
const SOLID_INK: f32 = 220.0;

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let dots = Dots { framebuffer, side: framebuffer.resolution.cell_size.width / DOTS.width };
    frame.fill(|col, row| {
        let is_empty = framebuffer.cell(col, row).flatten().all(|pixel| !pixel.is_solid());
        let raised = |bit: usize| {
            u8::from(dots.is_raised(style, col * 2 + bit % 2, row * 4 + bit / 2)) << bit
        };
        let bits = if is_empty { 0 } else { (0..8).map(raised).sum() };
        colored_cell(
            framebuffer,
            style,
            col,
            row,
            if bits == 0 { ' ' } else { BRAILLE[usize::from(bits)] },
        )
    });
}

/// A view of the framebuffer in which each dot is a square of `side` by `side` samples.
struct Dots<'a> {
    framebuffer: &'a Framebuffer,
    side: usize,
}

impl Dots<'_> {
    fn is_raised(&self, style: &Style, x: usize, y: usize) -> bool {
        let ink = self.ink(x, y);
        let (width, height) = (
            self.framebuffer.resolution.width / self.side,
            self.framebuffer.resolution.height / self.side,
        );
        let neighbours = [
            (x.saturating_sub(1), y),
            ((x + 1).min(width - 1), y),
            (x, y.saturating_sub(1)),
            (x, (y + 1).min(height - 1)),
        ];
        if self.framebuffer.is_wireframe || !self.is_on_mesh(x, y) {
            // Only a local maximum across the line is raised, so that the line is one dot wide.
            return ink >= SOLID_INK
                || ink >= LINE_INK && {
                    let [left, right, above, below] = neighbours.map(|(x, y)| self.ink(x, y));
                    ink > left && ink >= right || ink > above && ink >= below
                };
        }
        // Where colour already shows the shading, a lower gamma keeps the dots denser.
        let tone = ink / SOLID_INK;
        let density =
            if style.colors > ColorDepth::Ansi16 { tone * tone.sqrt() } else { tone * tone };
        density > bayer_threshold(x, y)
            || neighbours.into_iter().any(|(x, y)| !self.is_on_mesh(x, y))
    }

    fn ink(&self, x: usize, y: usize) -> f32 {
        let inks =
            self.samples(x, y).map(|sample| f32::from(self.framebuffer.pixels[sample].ink()));
        inks.sum::<f32>() / (self.side * self.side) as f32
    }

    fn is_on_mesh(&self, x: usize, y: usize) -> bool {
        let Framebuffer { visibility, pixels, .. } = self.framebuffer;
        self.samples(x, y).any(|sample| visibility.ids[sample] != 0 && pixels[sample].is_solid())
    }

    /// The indices of a dot's samples.
    fn samples(&self, x: usize, y: usize) -> impl Iterator<Item = usize> {
        let (side, stride) = (self.side, self.framebuffer.resolution.stride);
        (y * side..(y + 1) * side)
            .flat_map(move |y| (x * side..(x + 1) * side).map(move |x| y * stride + x))
    }
}

/// The threshold of a 4x4 Bayer matrix, from 0 to 1.
fn bayer_threshold(x: usize, y: usize) -> f32 {
    let rank = |x: usize, y: usize| ((x ^ y) & 1) * 2 + (y & 1);
    ((rank(x, y) * 4 + rank(x / 2, y / 2)) as f32 + 0.5) / 16.0
}
