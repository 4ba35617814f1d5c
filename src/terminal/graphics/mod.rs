//! True pixels, by the kitty graphics protocol, sixel, or iTerm2's inline images.
//!
//! [`GraphicsProbe`] finds out which the terminal has. [`Tiler`] keeps an image on the screen as
//! tiles of whole cells, and [`MotionScale`] sizes moving images for the link.

mod codec;
mod detection;
mod iterm2;
mod kitty;
mod motion_scale;
mod print;
mod rectangles;
mod sixel;
mod tile_size;
mod tiler;

use std::io::{self, Write};

use ratatui::layout::{Position, Size};

pub use detection::{GraphicsChoice, GraphicsProbe};
pub use kitty::{DELETE_ALL, REFRESH};
pub use motion_scale::MotionScale;
pub use tiler::{ImageFrame, Tiler};

use crate::render::CellSize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Images lie over the text, can be cropped, and stay until they are deleted.
    Kitty,
    /// kitty's images pass through tmux unseen, and show in cells that hold a special character.
    KittyPlaceholders,
    /// Images replace the text of their cells, and text replaces them.
    Sixel,
    /// tmux keeps sixel images itself, but only a few, and drops one that any text touches.
    TmuxSixel,
    Iterm2,
}

/// How a terminal shows images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Graphics {
    pub protocol: Protocol,
    pub cell_size: CellSize,
    /// The most colours in a sixel image.
    colors: usize,
    /// The greatest sixel image, in pixels.
    max_size: Size,
}

impl Graphics {
    /// Whether the terminal keeps too few images to fit them round text that is scattered over them.
    pub fn keeps_few_images(self) -> bool {
        self.protocol == Protocol::TmuxSixel
    }
}

impl Protocol {
    fn is_sixel(self) -> bool {
        matches!(self, Self::Sixel | Self::TmuxSixel)
    }

    fn is_through_tmux(self) -> bool {
        matches!(self, Self::KittyPlaceholders | Self::TmuxSixel)
    }
}

fn move_to(Position { x, y }: Position, out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "\x1b[{};{}H", y + 1, x + 1)
}
