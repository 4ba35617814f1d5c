//! Which panes are open, and where each lies on the screen.

use ratatui::layout::{Rect, Size};

/// The sidebar is as wide as its longest row, "watertight checking", with its border and padding.
const SIDEBAR_WIDTH: u16 = 22;
/// A terminal narrower than the classic 80 columns starts without the sidebar.
const MIN_WIDTH_FOR_SIDEBAR: u16 = 80;
/// In fewer rows than this, the picture needs them all.
const MIN_HEIGHT_FOR_HINTS: u16 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Panes {
    /// `None` leaves the sidebar to the terminal's width and to what is shown.
    pub sidebar: Option<bool>,
    pub help: bool,
    /// How many rows the help is scrolled by.
    pub help_scroll: usize,
    /// Whether the selected hotspot's note is open.
    pub note: bool,
}

impl Panes {
    pub fn has_sidebar(&self, terminal_width: u16) -> bool {
        self.sidebar.unwrap_or(terminal_width >= MIN_WIDTH_FOR_SIDEBAR)
    }
}

pub struct Layout {
    /// The picture lies in the terminal's top left corner, so its cells are the terminal's.
    pub picture: Rect,
    pub sidebar: Rect,
    pub hints: Rect,
}

impl Layout {
    pub fn has_hints(terminal_height: u16) -> bool {
        terminal_height >= MIN_HEIGHT_FOR_HINTS
    }

    pub fn new(Size { width, height }: Size, panes: Panes) -> Self {
        let sidebar = if panes.has_sidebar(width) { SIDEBAR_WIDTH.min(width) } else { 0 };
        let rows = height - u16::from(Self::has_hints(height));
        Self {
            picture: Rect::new(0, 0, width - sidebar, rows),
            sidebar: Rect::new(width - sidebar, 0, sidebar, rows),
            hints: Rect::new(0, rows, width, height - rows),
        }
    }
}
