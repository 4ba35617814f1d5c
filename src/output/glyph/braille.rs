//! Braille dots: solid along outlines, lines and points, and a halftone over surfaces.

use ratatui::symbols::braille::BRAILLE;

use super::tint::tinted;
use super::{Frame, Kind, Method, Style};
use crate::color::ColorDepth;
use crate::render::{Density, Framebuffer};

pub const METHOD: Method = Method {
    densities: [DOTS, Density::new(4, 8)],
    kind: Kind::Dots,
    needs_normals: false,
    choose,
};

const DOTS: Density = Density::new(2, 4);
/// The mean ink from which a dot counts as lying on a line.
const LINE: f32 = 56.0;
/// The mean ink at which every dot is raised.
const SOLID: f32 = 220.0;

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let dots = Dots { framebuffer, side: framebuffer.grid.density.across / DOTS.across };
    frame.fill(|col, row| {
        let is_empty = framebuffer.cell(col, row).flatten().all(|paint| !paint.is_solid());
        let raised = |bit: usize| {
            u8::from(dots.is_raised(style, col * 2 + bit % 2, row * 4 + bit / 2)) << bit
        };
        let bits = if is_empty { 0 } else { (0..8).map(raised).sum() };
        tinted(
            framebuffer,
            style,
            col,
            row,
            if bits == 0 { ' ' } else { BRAILLE[usize::from(bits)] },
        )
    });
}

/// The samples, taken a square of `side` by `side` at a time.
struct Dots<'a> {
    framebuffer: &'a Framebuffer,
    side: usize,
}

impl Dots<'_> {
    fn is_raised(&self, style: &Style, x: usize, y: usize) -> bool {
        let ink = self.ink(x, y);
        let (width, height) =
            (self.framebuffer.grid.width / self.side, self.framebuffer.grid.height / self.side);
        let around = [
            (x.saturating_sub(1), y),
            ((x + 1).min(width - 1), y),
            (x, y.saturating_sub(1)),
            (x, (y + 1).min(height - 1)),
        ];
        if self.framebuffer.is_wireframe || !self.is_on_mesh(x, y) {
            // Only the crest of a line is raised, so that it is one dot wide.
            return ink >= SOLID
                || ink >= LINE && {
                    let [left, right, above, below] = around.map(|(x, y)| self.ink(x, y));
                    ink > left && ink >= right || ink > above && ink >= below
                };
        }
        // Where colour tells light from dark, the dots can stay closer.
        let tone = ink / SOLID;
        let density =
            if style.colors > ColorDepth::Ansi16 { tone * tone.sqrt() } else { tone * tone };
        density > threshold(x, y) || around.into_iter().any(|(x, y)| !self.is_on_mesh(x, y))
    }

    fn ink(&self, x: usize, y: usize) -> f32 {
        let inks = self.under(x, y).map(|sample| f32::from(self.framebuffer.pixels[sample].ink()));
        inks.sum::<f32>() / (self.side * self.side) as f32
    }

    fn is_on_mesh(&self, x: usize, y: usize) -> bool {
        let Framebuffer { visibility, pixels, .. } = self.framebuffer;
        self.under(x, y).any(|sample| visibility.ids[sample] != 0 && pixels[sample].is_solid())
    }

    fn under(&self, x: usize, y: usize) -> impl Iterator<Item = usize> {
        let (side, stride) = (self.side, self.framebuffer.grid.stride);
        (y * side..(y + 1) * side)
            .flat_map(move |y| (x * side..(x + 1) * side).map(move |x| y * stride + x))
    }
}

/// Bayer's ordered dither, 0 to 1. It is fixed to the screen, so that it does not crawl.
fn threshold(x: usize, y: usize) -> f32 {
    let rank = |x: usize, y: usize| ((x ^ y) & 1) * 2 + (y & 1);
    ((rank(x, y) * 4 + rank(x / 2, y / 2)) as f32 + 0.5) / 16.0
}
