//! Words are set whole, on one row, with no letter doubled or dropped.

use std::ops::Range;

use glam::{IVec2, ivec2};

use super::shapes::Kind;
use super::{Sheet, Surface};
use crate::render::text::layer::TextWriter;

/// The scales at which letters are set as letters.
pub const LEGIBLE: Range<f32> = 0.55..6.0;
/// How far beyond the visible columns a word is followed.
const LONGEST: i32 = 40;

impl Sheet<'_> {
    pub(super) fn set_words(&self, writer: &mut TextWriter, surface: &impl Surface, y: i32) {
        let in_word = |x: &i32| self.is_in_word(ivec2(*x, y));
        let before =
            (self.columns.start - LONGEST..self.columns.start).rev().take_while(in_word).count();
        let mut x = self.columns.start - before as i32;
        // Where the last word ended, in the art and in the picture.
        let mut last: Option<(i32, IVec2)> = None;
        while let Some(start) = (x..self.columns.end).find(in_word) {
            x = start + (start..self.columns.end + LONGEST).take_while(in_word).count() as i32;
            let Some(mut corner) = self.word_corner(surface, start..x, y) else { continue };
            // The words of a phrase keep to one row.
            if let Some((_, end)) =
                last.filter(|(art_end, end)| start - art_end == 1 && end.y.abs_diff(corner.y) == 1)
            {
                corner.y = end.y;
            }
            // On a wall a little too short for them, words move up rather than collide.
            if let Some((art_end, end)) =
                last.filter(|(_, end)| end.y == corner.y && end.x - corner.x < LONGEST)
            {
                corner.x = corner.x.max(end.x + (start - art_end).min(1));
            }
            for offset in 0..x - start {
                self.ink.put(
                    writer,
                    corner + IVec2::X * offset,
                    self.cell(ivec2(start + offset, y)),
                );
            }
            last = Some((x, corner + IVec2::X * (x - start)));
        }
    }

    /// A short word is held by its middle, and a long one by a letter near the picture's middle.
    fn word_corner(&self, surface: &impl Surface, word: Range<i32>, y: i32) -> Option<IVec2> {
        let margin = ((word.end - word.start - 1) / 2).min(4);
        let held = self
            .columns
            .start
            .midpoint(self.columns.end)
            .clamp(word.start + margin, word.end - 1 - margin);
        let patch = self.patch(ivec2(held, y), surface)?;
        LEGIBLE
            .contains(&patch.scale().min_element())
            .then(|| patch.cell() - IVec2::X * (held - word.start))
    }

    fn is_in_word(&self, at: IVec2) -> bool {
        let is_letter = |at| !self.cell(at).is_blank() && self.kind(at) == Kind::Letter;
        let follows_letter = || is_letter(at - IVec2::X);
        match self.character(at) {
            '\'' | '-' | '&' | '.' | ':' | '’' => follows_letter() && is_letter(at + IVec2::X),
            '!' | '?' => follows_letter(),
            _ => is_letter(at),
        }
    }
}
