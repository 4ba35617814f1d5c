//! The words on and around the cards.

use std::borrow::Cow;
use std::ops::Range;

use glam::ivec2;
use textwrap::{Options, WordSplitter};

use super::writer::{CardWriter, fade};
use crate::asset::{ArtCell, Item};
use crate::color::Rgb;
use crate::gallery::layout::{Card, CarouselLayout};
use crate::text::Symbol;

/// A side card is named only if it has this many columns, since fewer say nothing of a name.
const MIN_NAME_WIDTH: usize = 7;

pub struct Captions<'a> {
    pub title: &'a str,
    pub items: &'a [Item],
    pub selected: usize,
    /// The line under the selected item's name.
    pub note: &'a str,
}

impl Captions<'_> {
    pub fn write(&self, writer: &mut CardWriter, layout: &CarouselLayout, cards: &[Card]) {
        let Self { title, items, selected, note } = *self;
        let (first, end) = (layout.corner, layout.corner + layout.size);
        let picture = writer.text_writer.size();
        let item = &items[selected];
        let line = |row, color| TextLine { row, columns: 0..picture.x, color, background: None };

        // Each side card is named under the part of it that shows.
        let mut covered = first.x..end.x;
        for card in cards.iter().rev().filter(|card| card.slot.abs() > 0.5) {
            let (left, right) = card.columns().into_inner();
            let columns = if card.slot < 0.0 {
                left..covered.start.min(right + 1)
            } else {
                covered.end.max(left)..right + 1
            };
            covered = covered.start.min(left)..covered.end.max(right + 1);
            let columns = columns.start + 1..columns.end - 1;
            if columns.len() >= MIN_NAME_WIDTH {
                let row = card.rows(left)[1].max(card.rows(right)[1]) + 1;
                let color = writer.text().mix(writer.style.background, fade(card));
                TextLine { columns, ..line(row, color) }.write(writer, &items[card.index].label);
            }
        }

        if first.y >= 2 {
            line(((first.y - 1) / 2).max(first.y - 3), writer.faint()).write(writer, title);
        }
        let name_row = end.y + i32::from(picture.y - end.y >= 5);
        line(name_row, writer.text()).write(writer, &item.label);
        line(name_row + 1, writer.faint()).write(writer, note);

        let counter = format!(" {} of {} ", selected + 1, items.len());
        if counter.len() as i32 <= layout.interior_size().x {
            line(end.y - 1, item.color.unwrap_or(writer.accent())).write(writer, &counter);
        }
    }
}

/// Writes only the selected item's name, in a picture that is too small for a card.
pub fn write_name_alone(writer: &mut CardWriter, name: &str) {
    let picture = writer.text_writer.size();
    let line = TextLine {
        row: picture.y / 2,
        columns: 0..picture.x,
        color: writer.text(),
        background: None,
    };
    line.write(writer, name);
}

/// A place for one line of text.
pub struct TextLine {
    pub row: i32,
    pub columns: Range<i32>,
    pub color: Rgb,
    pub background: Option<Rgb>,
}

impl TextLine {
    /// Centres `text`. If it is too long its middle is elided, since file names differ at their
    /// ends.
    pub fn write(&self, writer: &mut CardWriter, text: &str) {
        let mut symbols: Vec<Symbol> = Symbol::split(text).collect();
        let room = self.columns.len();
        if width(&symbols) > room {
            let head = count_fitting(symbols.iter(), room / 2);
            let tail = count_fitting(symbols.iter().rev(), room.saturating_sub(1) / 2);
            let ellipsis = Symbol::narrow(if writer.style.is_ascii { '~' } else { '…' });
            symbols.splice(head..symbols.len() - tail, (room > 0).then_some(ellipsis));
        }
        let mut x = self.columns.start + (room - width(&symbols)) as i32 / 2;
        // A margin keeps the lines of the scene away from the words.
        if !symbols.is_empty() && self.background.is_none() && !text.starts_with(' ') {
            let ends = [x - 1, x + width(&symbols) as i32];
            for end in ends.into_iter().filter(|end| self.columns.contains(end)) {
                writer.put(ivec2(end, self.row), ArtCell::BLANK);
            }
        }
        for symbol in symbols {
            let cell =
                ArtCell { symbol, foreground: Some(self.color), background: self.background };
            writer.put(ivec2(x, self.row), cell);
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

/// Counts how many of the symbols fit in `room` columns.
fn count_fitting<'a>(symbols: impl Iterator<Item = &'a Symbol>, room: usize) -> usize {
    let mut used = 0;
    let mut count = 0;
    for symbol in symbols {
        used += symbol.width();
        if used > room {
            break;
        }
        count += 1;
    }
    count
}
