//! How a tool words its readings, apart from how they are drawn.

use std::fmt::{Arguments, Display};

use glam::DVec3;

use crate::geometry::Axis;
use crate::number::Rounded;

#[derive(Clone, Copy)]
pub enum Tone {
    Label,
    Value,
    /// The figure that the user is after.
    Answer,
}

pub trait Page {
    fn put(&mut self, tone: Tone, text: Arguments);

    fn next_line(&mut self);
}

pub struct Readout<'a> {
    page: &'a mut dyn Page,
    /// The scene's size, which decides how lengths are rounded.
    scale: f64,
}

impl<'a> Readout<'a> {
    pub fn new(page: &'a mut dyn Page, scale: f32) -> Self {
        Self { page, scale: scale.into() }
    }

    pub fn label(&mut self, text: impl Display) -> &mut Self {
        self.page.put(Tone::Label, format_args!(" {text} "));
        self
    }

    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.page.put(Tone::Value, format_args!("{value} "));
        self
    }

    pub fn length(&mut self, length: f64) -> &mut Self {
        let length = self.rounded(length);
        self.page.put(Tone::Answer, format_args!("{length} "));
        self
    }

    /// Each is labelled by `prefix` and its axis.
    pub fn components(&mut self, prefix: &str, vector: DVec3) -> &mut Self {
        for axis in Axis::ALL {
            let value = self.rounded(vector[axis as usize]);
            self.label(format_args!("{prefix}{}", axis.name())).value(value);
        }
        self
    }

    pub fn end(&mut self) {
        self.page.next_line();
    }

    fn rounded(&self, length: f64) -> Rounded {
        Rounded::new(length, self.scale, 5)
    }
}
