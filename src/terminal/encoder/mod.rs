//! Encodes a buffer as the escape codes that update the screen, within a budget of bytes.
//!
//! The encoder keeps a copy of the screen and sends only the cells that differ (delta encoding). If
//! those exceed the budget, [`rate_distortion`] chooses what to send.
//!
//! It is written by hand because ratatui's backend has no budget, sets both colours whenever one
//! changes, and writes the basic sixteen in their long form. For one 200x50 frame of an orbiting
//! scene in 256 colours, that backend took 10.4 KB, and a diff with relative moves 4.8 KB.

mod cell_style;
mod draft;
mod rate_distortion;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use draft::{Draft, TerminalState};
pub use rate_distortion::FrameBudget;
use rate_distortion::RateDistortionEncoder;

use crate::output::IMAGE_CELL;

#[derive(Default)]
pub struct Encoder {
    /// The cells that the terminal shows once all output has arrived.
    shown: Buffer,
    state: TerminalState,
    draft: Draft,
    lossy: RateDistortionEncoder,
    is_exact: bool,
}

impl Encoder {
    /// Makes the next frame clear and redraw the screen, whose contents are no longer known.
    pub fn invalidate(&mut self) {
        self.shown = Buffer::default();
    }

    /// Whether the terminal shows exactly the last buffer.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub fn shown(&self) -> &Buffer {
        &self.shown
    }

    /// Clears the screen if its contents are not known.
    pub fn prepare(&mut self, screen: Rect, out: &mut Vec<u8>) {
        if self.shown.area != screen {
            self.shown = Buffer::empty(screen);
            self.state = TerminalState::default();
            out.extend(b"\x1b[m\x1b[2J");
        }
    }

    /// Resets the attributes, so that the caller can move the cursor and write an image.
    pub fn lose_cursor(&mut self, out: &mut Vec<u8>) {
        self.state = TerminalState::default();
        out.extend(b"\x1b[m");
    }

    /// Notes that an image has replaced some cells.
    pub fn cover(&mut self, area: Rect) {
        for at in area.positions() {
            self.shown[at].reset();
            self.shown[at].set_symbol(IMAGE_CELL);
        }
    }

    /// Appends to `out` the bytes that bring the screen as close to `buffer` as the budget allows.
    pub fn encode(&mut self, buffer: &Buffer, budget: FrameBudget, out: &mut Vec<u8>) {
        self.prepare(buffer.area, out);
        self.draft.start(self.state);
        self.is_exact = true;
        for y in 0..buffer.area.height {
            if !self.draft.diff_row(buffer, &self.shown, y, 0..buffer.area.width, budget.max_bytes)
            {
                self.is_exact = false;
                break;
            }
        }
        if !self.is_exact {
            self.lossy.fit(buffer, &self.shown, budget, self.state, &mut self.draft);
        }
        self.state = self.draft.commit(buffer, &mut self.shown, out);
    }
}

#[cfg(test)]
mod tests;
