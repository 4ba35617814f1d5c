//! Writes the program's own text in front of the picture, without allocating.

use std::fmt::{self, Display, Write};

use glam::IVec2;

use super::layer::TextWriter;
use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::text::Symbol;

pub struct Caption<'a, 'b> {
    writer: &'a mut TextWriter<'b>,
    /// Where the next symbol goes.
    pub at: IVec2,
    pub color: Rgb,
    /// What lies behind the text. Without it, that is the picture.
    pub background: Option<Rgb>,
}

impl<'a, 'b> Caption<'a, 'b> {
    pub fn new(at: IVec2, color: Rgb, writer: &'a mut TextWriter<'b>) -> Self {
        Self { writer, at, color, background: None }
    }

    pub fn put(&mut self, text: impl Display) {
        // Writing a caption cannot fail.
        let _ = write!(self, "{text}");
    }
}

impl Write for Caption<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for symbol in Symbol::split(text) {
            let cell =
                ArtCell { symbol, foreground: Some(self.color), background: self.background };
            self.writer.put(self.at, cell, f32::MAX);
            self.at.x += symbol.width() as i32;
        }
        Ok(())
    }
}
