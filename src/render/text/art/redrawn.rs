//! Characters shrunk, much enlarged or turned: drawn again by their shapes.

use glam::{IVec2, Mat2, Vec2, ivec2, vec2};

use super::shapes::{Kind, runs_across};
use super::words::LEGIBLE;
use super::{ENLARGED, Patch, SHRUNK, Sheet, Surface};
use crate::font;
use crate::render::text::layer::TextWriter;
use crate::render::text::stroke;

impl Sheet<'_> {
    pub(super) fn redraw(&self, writer: &mut TextWriter, surface: &impl Surface, patch: Patch) {
        let (cell, scale) = (self.cell(patch.at), patch.scale());
        let (character, kind) = (cell.symbol.base(), self.kind(patch.at));
        let (is_shrunk, is_enlarged) = (scale.min_element() < SHRUNK, scale.y >= ENLARGED);
        match kind {
            Kind::Fill if runs_across(character) && cell.background.is_none() => {
                self.trace(writer, surface, patch.at, &[[0, 5], [10, 5]], Some(character));
            }
            Kind::Fill => patch.cover(writer.size(), |at, _| self.ink.put(writer, at, cell)),
            Kind::Strokes(strokes) if is_enlarged || matches!(strokes, [[_, _]]) => {
                for points in strokes {
                    self.trace(writer, surface, patch.at, points, None);
                }
                // On to the middle of the next, which may be placed as written and start only there.
                if let (true, &[&[_, [x, y]]]) =
                    (runs_across(character) && self.cell(patch.at + IVec2::X) == cell, strokes)
                {
                    self.trace(writer, surface, patch.at, &[[x, y], [x + 5, y]], None);
                }
            }
            Kind::Letter if LEGIBLE.contains(&scale.min_element()) => {}
            Kind::Letter if is_shrunk => {
                patch.cover(writer.size(), |at, _| self.ink.put_as(writer, at, cell, '-'));
            }
            _ if is_shrunk => patch.cover(writer.size(), |at, _| self.ink.put(writer, at, cell)),
            _ => {
                match font::ascii_shape(character).filter(|_| scale.min_element() >= LEGIBLE.end) {
                    Some(shape) => patch.cover(writer.size(), |at, within| {
                        if let Some(glyph) = stencil(shape, within, scale) {
                            self.ink.put_as(writer, at, cell, glyph);
                        }
                    }),
                    None => self.ink.put(writer, patch.cell(), cell),
                }
            }
        }
    }

    fn trace(
        &self,
        writer: &mut TextWriter,
        surface: &impl Surface,
        at: IVec2,
        points: &[[u8; 2]],
        own: Option<char>,
    ) {
        let place = |[x, y]: [u8; 2]| surface.place(at.as_vec2() + vec2(x.into(), y.into()) / 10.0);
        for pair in points.windows(2) {
            if let (Some(from), Some(to)) = (place(pair[0]), place(pair[1])) {
                stroke::trace(from, to, writer.size(), |to, glyph, _| {
                    self.ink.put_as(writer, to, self.cell(at), own.unwrap_or(glyph));
                });
            }
        }
    }
}

impl Patch {
    /// Calls `visit` with each cell whose centre lies in the patch, and where in it from 0 to 1.
    fn cover(&self, size: IVec2, mut visit: impl FnMut(IVec2, Vec2)) {
        // A hair over a half, since neighbouring patches of a curved wall do not quite meet.
        const HALF: f32 = 0.52;
        let reach = (self.right.abs() + self.down.abs()) * HALF;
        let first = (self.centre - reach - 0.5).ceil().as_ivec2().max(IVec2::ZERO);
        let last = (self.centre + reach - 0.5).floor().as_ivec2().min(size - 1);
        let Some(to_patch) = Mat2::from_cols(self.right, self.down).try_inverse() else { return };
        for at in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
            let within = to_patch * (at.as_vec2() + 0.5 - self.centre);
            if within.abs().max_element() <= HALF {
                visit(at, within + 0.5);
            }
        }
    }
}

/// The glyph for one cell of a letter that spans `scale` cells.
fn stencil(shape: &font::Shape, within: Vec2, scale: Vec2) -> Option<char> {
    let is_inked = |rows_down: f32| {
        let pixel = (within + vec2(0.0, rows_down / scale.y))
            * vec2(font::WIDTH as f32, font::HEIGHT as f32);
        shape[(pixel.y as usize).min(font::HEIGHT - 1)][(pixel.x as usize).min(font::WIDTH - 1)]
            > 64
    };
    match [-0.3, 0.0, 0.3].map(is_inked) {
        [false, false, false] => None,
        [true, false, false] => Some('"'),
        [false, false, true] => Some('_'),
        _ => Some('#'),
    }
}
