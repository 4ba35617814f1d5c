//! The whole application without a terminal or a clock, for tests and benchmarks.

use anyhow::Result;
use clap::Parser;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::arguments::Arguments;
use super::open;
use crate::app::explorer::Explorer;
use crate::app::panes::{FrameTimer, Screen};
use crate::input::{Button, Gesture, Input, Key, Phase};
use crate::job::JobRunner;
use crate::render::Pass;
use crate::terminal::{Capabilities, Encoder, FrameBudget};

/// A timer that stands still, and passes on the name of each pass.
struct FrozenTimer<'a>(&'a mut dyn FnMut(&'static str));

impl FrameTimer for FrozenTimer<'_> {
    fn finished(&mut self, pass: Pass) {
        self.0(pass.name());
    }

    fn elapsed(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}

/// The explorer on an imaginary terminal that can show anything.
pub struct Headless {
    explorer: Explorer,
    screen: Screen,
    buffer: Buffer,
    encoder: Encoder,
    bytes: Vec<u8>,
}

impl Headless {
    /// Starts as the program would with these arguments.
    pub fn start(arguments: &[&str], cols: u16, rows: u16) -> Result<Self> {
        let arguments = Arguments::try_parse_from(["cyclorama"].iter().chain(arguments))?;
        let explorer = open::explorer(
            &arguments.paths,
            false,
            &arguments.flags,
            Size::new(cols, rows),
            Capabilities::FULL,
            JobRunner::default(),
        )?;
        let buffer = Buffer::empty(Rect::new(0, 0, cols, rows));
        let mut headless = Self {
            explorer,
            screen: Screen::default(),
            buffer,
            encoder: Encoder::default(),
            bytes: Vec::new(),
        };
        headless.frame(&mut |_| ());
        Ok(headless)
    }

    /// Taps keys one at a time, letting the motion of each end. Arrows stand for the arrow keys,
    /// and `⇞ ⇟` for PgUp and PgDn.
    pub fn tap(&mut self, keys: &str) -> &mut Self {
        for character in keys.chars() {
            let key = match character {
                '←' => Key::Left,
                '→' => Key::Right,
                '↑' => Key::Up,
                '↓' => Key::Down,
                '⇞' => Key::PageUp,
                '⇟' => Key::PageDown,
                '⇱' => Key::Home,
                '⇲' => Key::End,
                '⌫' => Key::Backspace,
                '\t' => Key::Tab,
                '\n' => Key::Enter,
                '\x1b' => Key::Escape,
                _ => Key::Char(character),
            };
            self.explorer.handle(Input::Key(key, Phase::Typed));
            self.wait(0.7);
        }
        self
    }

    /// Presses the first mouse button, or another.
    pub fn press(&mut self, at: (u16, u16), is_primary: bool) -> &mut Self {
        self.point(Gesture::Press(if is_primary { Button::Primary } else { Button::Secondary }), at)
    }

    /// Moves the mouse.
    pub fn move_to(&mut self, at: (u16, u16)) -> &mut Self {
        self.point(Gesture::Move, at)
    }

    /// Lets go of the mouse button.
    pub fn release(&mut self, at: (u16, u16)) -> &mut Self {
        self.point(Gesture::Release, at)
    }

    /// Lets time pass, a frame's worth at a time.
    pub fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..(seconds * 30.0).round() as u32 {
            self.explorer.advance(1.0 / 30.0);
        }
        self
    }

    /// Whether the passing of time can still change anything.
    pub fn is_busy(&self) -> bool {
        self.explorer.is_busy()
    }

    /// Builds the levels of detail, as the program does in the background.
    pub fn prepare(&mut self) -> &mut Self {
        self.explorer.start_background_work();
        self
    }

    /// Gives the terminal another size.
    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.buffer.resize(Rect::new(0, 0, cols, rows));
        self
    }

    /// Makes a frame, names each stage as it ends, and returns the bytes for the terminal.
    pub fn frame(&mut self, finished: &mut dyn FnMut(&'static str)) -> &[u8] {
        let cell_aspect = self.explorer.view().state.viewport.cell_aspect;
        self.explorer.prepare_frame(self.buffer.area.as_size(), cell_aspect);
        self.screen.draw(&self.explorer, &mut FrozenTimer(finished), &mut self.buffer);
        finished("panes");
        self.bytes.clear();
        self.encoder.encode(&self.buffer, FrameBudget::UNLIMITED, &mut self.bytes);
        finished("encode");
        &self.bytes
    }

    /// Draws a frame, and returns the screen.
    pub fn buffer(&mut self) -> &Buffer {
        self.frame(&mut |_| ());
        &self.buffer
    }

    fn point(&mut self, gesture: Gesture, at: (u16, u16)) -> &mut Self {
        self.explorer.handle(Input::Pointer(gesture, Position::from(at)));
        self
    }
}
