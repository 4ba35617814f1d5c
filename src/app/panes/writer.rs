//! Writes formatted text straight into a buffer, so that drawing the panes allocates no strings.

use std::fmt::{self, Display, Write};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;
use crate::text::Symbol;

/// Writes line after line within an area, and drops what does not fit.
pub struct Writer<'a> {
    buffer: &'a mut Buffer,
    /// The current line, from where the next symbol goes, and all the lines below it.
    rest: Rect,
    area: Rect,
    style: Style,
    is_ascii: bool,
}

impl<'a> Writer<'a> {
    pub fn new(area: Rect, buffer: &'a mut Buffer, theme: &Theme) -> Self {
        let area = area.intersection(buffer.area);
        Self { buffer, rest: area, area, style: theme.text, is_ascii: theme.is_ascii }
    }

    pub fn put(&mut self, style: Style, text: impl Display) -> &mut Self {
        self.style = style;
        // Writing to a buffer cannot fail.
        let _ = write!(self, "{text}");
        self
    }

    /// Writes text, and ends it with an ellipsis if it does not fit the line.
    pub fn put_shortened(&mut self, style: Style, text: &str) -> &mut Self {
        let ellipsis = if self.is_ascii { ".." } else { "…" };
        if text.width() <= self.rest.width.into() {
            return self.put(style, text);
        }
        let kept = self.rest.width.min(ellipsis.width() as u16);
        self.rest.width -= kept;
        self.put(style, text).rest.width += kept;
        self.put(style, ellipsis)
    }

    pub fn next_line(&mut self) -> &mut Self {
        let step = self.rest.height.min(1);
        self.rest = Rect { y: self.rest.y + step, height: self.rest.height - step, ..self.area };
        self
    }

    /// Returns what is left of the current line, and the lines below it.
    pub fn rest(&self) -> Rect {
        self.rest
    }
}

impl Write for Writer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for symbol in Symbol::split(text) {
            let symbol = if self.is_ascii { symbol.to_ascii() } else { symbol };
            let width = (symbol.width() as u16).min(self.rest.width);
            if usize::from(width) == symbol.width() && self.rest.height > 0 {
                self.buffer[self.rest.as_position()]
                    .set_symbol(symbol.as_str())
                    .set_style(self.style);
            }
            self.rest =
                Rect { x: self.rest.x + width, width: self.rest.width - width, ..self.rest };
        }
        Ok(())
    }
}
