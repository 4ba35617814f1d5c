//! Formats a tool's readings, apart from how they are drawn.

use std::fmt::{Arguments, Display};

use glam::DVec3;

use crate::geometry::Axis;
use crate::number::Rounded;

/// What a piece of a reading is, which decides its style.
#[derive(Clone, Copy)]
pub enum TextRole {
    Label,
    Value,
    /// The figure that the user is after.
    Answer,
}

/// Receives the text of readings, line by line.
pub trait ReadoutSink {
    fn put(&mut self, role: TextRole, text: Arguments);

    fn next_line(&mut self);

    /// Returns the columns that are left on the line.
    fn room(&self) -> usize;
}

pub struct Readout<'a> {
    sink: &'a mut dyn ReadoutSink,
    /// The scene's size, which decides how lengths are rounded.
    scale: f64,
    unit: Option<&'static str>,
}

impl<'a> Readout<'a> {
    pub fn new(sink: &'a mut dyn ReadoutSink, scale: f32, unit: Option<&'static str>) -> Self {
        Self { sink, scale: scale.into(), unit }
    }

    pub fn label(&mut self, text: impl Display) -> &mut Self {
        self.sink.put(TextRole::Label, format_args!(" {text} "));
        self
    }

    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.sink.put(TextRole::Value, format_args!("{value} "));
        self
    }

    pub fn length(&mut self, length: f64) -> &mut Self {
        let length = self.rounded(length);
        match self.unit {
            Some(unit) => self.answer(format_args!("{length} {unit}")),
            None => self.answer(length),
        }
    }

    pub fn answer(&mut self, answer: impl Display) -> &mut Self {
        self.sink.put(TextRole::Answer, format_args!("{answer} "));
        self
    }

    /// Writes a vector's components, each labelled by `prefix` and its axis. They take a new line if
    /// they would be cut off, since a part of a number reads as another number.
    pub fn components(&mut self, prefix: &str, vector: DVec3) -> &mut Self {
        let values = vector.to_array().map(|value| self.rounded(value).to_string());
        let width: usize = values.iter().map(|value| prefix.len() + value.len() + 4).sum();
        if width > self.sink.room() + 1 {
            self.end();
        }
        for (axis, value) in Axis::ALL.into_iter().zip(values) {
            self.label(format_args!("{prefix}{}", axis.name())).value(value);
        }
        self
    }

    pub fn end(&mut self) {
        self.sink.next_line();
    }

    fn rounded(&self, length: f64) -> Rounded {
        Rounded::new(length, self.scale, 5)
    }
}
