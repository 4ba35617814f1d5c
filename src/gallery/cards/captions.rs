//! The words on and around the cards.

use std::borrow::Cow;
use std::ops::Range;

use glam::ivec2;
use textwrap::{Options, WordSplitter};

use super::brush::{Brush, fade};
use crate::asset::{ArtCell, Item};
use crate::color::Rgb;
use crate::gallery::layout::{Card, Layout};
use crate::text::Symbol;

/// Fewer columns than this say nothing of a name.
const SHORTEST_NAME: usize = 7;

pub struct Captions<'a> {
    pub title: &'a str,
    pub items: &'a [Item],
    pub selected: usize,
    /// The line under the selected item's name.
    pub note: &'a str,
}

impl Captions<'_> {
    pub fn write(&self, brush: &mut Brush, layout: &Layout, cards: &[Card]) {
        let Self { title, items, selected, note } = *self;
        let (first, end) = (layout.corner, layout.corner + layout.size);
        let picture = brush.writer.size();
        let item = &items[selected];
        let line = |row, color| Line { row, columns: 0..picture.x, color, background: None };

        // Each side card is named under the part of it that shows.
        let mut covered = first.x..end.x;
        for card in cards.iter().rev().filter(|card| card.place.abs() > 0.5) {
            let (left, right) = card.columns().into_inner();
            let columns = if card.place < 0.0 {
                left..covered.start.min(right + 1)
            } else {
                covered.end.max(left)..right + 1
            };
            covered = covered.start.min(left)..covered.end.max(right + 1);
            let columns = columns.start + 1..columns.end - 1;
            if columns.len() >= SHORTEST_NAME {
                let row = card.rows(left)[1].max(card.rows(right)[1]) + 1;
                let color = brush.text().mix(brush.style.background, fade(card));
                Line { columns, ..line(row, color) }.write(brush, &items[card.index].label);
            }
        }

        if first.y >= 2 {
            line(((first.y - 1) / 2).max(first.y - 3), brush.faint()).write(brush, title);
        }
        let name_row = end.y + i32::from(picture.y - end.y >= 5);
        line(name_row, brush.text()).write(brush, &item.label);
        line(name_row + 1, brush.faint()).write(brush, note);

        let counter = format!(" {} of {} ", selected + 1, items.len());
        if counter.len() as i32 <= layout.face().x {
            line(end.y - 1, item.color.unwrap_or(brush.accent())).write(brush, &counter);
        }
    }
}

/// Serves a picture that is too small for a card.
pub fn write_name_alone(brush: &mut Brush, name: &str) {
    let picture = brush.writer.size();
    let line =
        Line { row: picture.y / 2, columns: 0..picture.x, color: brush.text(), background: None };
    line.write(brush, name);
}

/// A place for one line of text.
pub struct Line {
    pub row: i32,
    pub columns: Range<i32>,
    pub color: Rgb,
    pub background: Option<Rgb>,
}

impl Line {
    /// Centres `text`. If it is too long its middle goes, since file names differ at their ends.
    pub fn write(&self, brush: &mut Brush, text: &str) {
        let mut symbols: Vec<Symbol> = Symbol::split(text).collect();
        let room = self.columns.len();
        if width(&symbols) > room {
            let head = fitting(symbols.iter(), room / 2);
            let tail = fitting(symbols.iter().rev(), room.saturating_sub(1) / 2);
            let gap = Symbol::narrow(if brush.style.is_ascii { '~' } else { '…' });
            symbols.splice(head..symbols.len() - tail, (room > 0).then_some(gap));
        }
        let mut x = self.columns.start + (room - width(&symbols)) as i32 / 2;
        for symbol in symbols {
            let cell =
                ArtCell { symbol, foreground: Some(self.color), background: self.background };
            brush.put(ivec2(x, self.row), cell);
            x += symbol.width() as i32;
        }
    }
}

/// Breaks `text` at spaces, into lines of at most `columns` where its words allow.
pub fn wrap(text: &str, columns: i32) -> Vec<Cow<'_, str>> {
    let options = Options::new(columns.max(0) as usize).break_words(false);
    textwrap::wrap(text, options.word_splitter(WordSplitter::NoHyphenation))
}

fn width(symbols: &[Symbol]) -> usize {
    symbols.iter().map(Symbol::width).sum()
}

/// How many of the symbols fit in `room` columns.
fn fitting<'a>(symbols: impl Iterator<Item = &'a Symbol>, room: usize) -> usize {
    let fits =
        |left: &mut usize, symbol: &Symbol| left.checked_sub(symbol.width()).map(|it| *left = it);
    symbols.scan(room, fits).count()
}
