//! The bytes that bring what the terminal shows closer to a buffer, within a budget.

mod script;
mod swatch;
mod thrifty;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::color::Rgb;
use script::{Head, Script};
use thrifty::Thrifty;

/// What one frame may cost, and how to spend that.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub budget: usize,
    /// The part that may be sent roughly; `None` for a picture at rest, which is sent only exactly.
    pub moving: Option<Rect>,
    /// The terminal's own background.
    pub background: Rgb,
}

impl Plan {
    pub const UNLIMITED: Self = Self { budget: usize::MAX, moving: None, background: Rgb::BLACK };
}

#[derive(Default)]
pub struct Encoder {
    shown: Buffer,
    head: Head,
    script: Script,
    thrifty: Thrifty,
    is_exact: bool,
}

impl Encoder {
    /// For when something else has written to the terminal.
    pub fn forget(&mut self) {
        self.shown = Buffer::default();
    }

    /// Whether the terminal shows exactly the last buffer.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub fn encode(&mut self, buffer: &Buffer, plan: Plan, out: &mut Vec<u8>) {
        if self.shown.area != buffer.area {
            (self.shown, self.head) = (Buffer::empty(buffer.area), Head::default());
            out.extend(b"\x1b[m\x1b[2J");
        }
        self.script.start(self.head);
        self.is_exact = (0..buffer.area.height).all(|y| {
            self.script.copy_row(buffer, &self.shown, y, 0..buffer.area.width, plan.budget)
        });
        if !self.is_exact {
            self.thrifty.fit(buffer, &self.shown, plan, self.head, &mut self.script);
        }
        self.head = self.script.perform(buffer, &mut self.shown, out);
    }
}

#[cfg(test)]
mod tests;
