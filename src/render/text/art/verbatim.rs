//! Characters at about their natural size: each placed once, with the gaps between them bridged.

use glam::{IVec2, ivec2};

use super::shapes::{Kind, runs_across, runs_down};
use super::{Patch, Sheet, Surface, cell_of};
use crate::render::text::layer::TextWriter;

impl Sheet<'_> {
    pub(super) fn place_as_written(
        &self,
        writer: &mut TextWriter,
        surface: &impl Surface,
        patch: Patch,
    ) {
        let (at, mut own) = (patch.at, patch.cell());
        let next =
            ivec2(cell_of(patch.centre + patch.right).x, cell_of(patch.centre + patch.down).y);
        // It is the roof of what lies below, so a gap opens above it and not under it.
        if self.character(at) == '_' && !runs_down(self.character(at + IVec2::Y)) {
            own.y = own.y.max(next.y - 1);
        }
        if self.kind(at) != Kind::Letter {
            self.ink.put(writer, own, self.cell(at));
        }

        let (columns, rows) = (own.x + 1..next.x.min(writer.size().x), own.y + 1..next.y);
        let across = self.bridge(at, at + IVec2::X, runs_across).filter(|_| !columns.is_empty());
        let down = self.bridge(at, at + IVec2::Y, runs_down).filter(|_| !rows.is_empty());
        if let Some(source) = across {
            columns.clone().for_each(|x| self.ink.put(writer, own.with_x(x), self.cell(source)));
        }
        for y in rows {
            if let Some(source) = down {
                self.ink.put(writer, own.with_y(y), self.cell(source));
                if across.is_some() && self.kind(source) == Kind::Fill && self.is_fill(at + 1) {
                    columns
                        .clone()
                        .for_each(|x| self.ink.put(writer, ivec2(x, y), self.cell(source)));
                }
            } else if let Some(below) =
                self.slope_continues(at).and_then(|below| Patch::new(below, surface))
            {
                let between = (own.x + below.cell().x + 1).div_euclid(2);
                self.ink.put(writer, ivec2(between, y), self.cell(at));
            }
        }
    }

    /// Which of two neighbours may be repeated to close a gap between them.
    fn bridge(&self, one: IVec2, other: IVec2, is_line: fn(char) -> bool) -> Option<IVec2> {
        if self.cell(one).is_blank() || self.cell(other).is_blank() {
            return None;
        }
        let line = [one, other].into_iter().find(|&at| is_line(self.character(at)));
        // Level fills, such as waves, would thicken if they were repeated downwards.
        let covers =
            |at| self.is_fill(at) && (one.y == other.y || !runs_across(self.character(at)));
        let is_dotted = self.kind(one) == Kind::Spot && self.cell(one) == self.cell(other);
        line.or((covers(one) && covers(other) || is_dotted).then_some(one))
    }

    fn is_fill(&self, at: IVec2) -> bool {
        !self.cell(at).is_blank() && self.kind(at) == Kind::Fill
    }

    /// The cell in the next row that a slanted line runs on to.
    fn slope_continues(&self, at: IVec2) -> Option<IVec2> {
        let below = match self.character(at) {
            '/' | '╱' => at + ivec2(-1, 1),
            '\\' | '╲' => at + ivec2(1, 1),
            _ => return None,
        };
        (!self.cell(below).is_blank()).then_some(below)
    }
}
