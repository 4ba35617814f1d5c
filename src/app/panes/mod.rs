//! The panes: viewport, sidebar, hint line and help.

mod help;
mod hints;
mod map;
mod markers;
mod parts;
mod sidebar;
mod theme;
mod tools;
mod writer;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::widgets::Widget;

use super::explorer::{Explorer, Panes};
use crate::output::Painter;
use crate::render::Pass;
use crate::terminal::LinkReading;
use help::Help;
use hints::Hints;
use map::Map;
use markers::Markers;
use sidebar::Sidebar;
use theme::Theme;

/// What only the owner of the clock can measure.
pub trait Meter {
    /// Told of each stage of the picture as it ends.
    fn finished(&mut self, _stage: Pass) {}

    /// How long this frame has taken so far.
    fn elapsed(&self) -> Duration;

    fn link(&self) -> LinkReading {
        LinkReading::default()
    }
}

/// Where each pane lies.
pub struct Layout {
    pub picture: Rect,
    sidebar: Rect,
    hints: Rect,
}

impl Layout {
    const SIDEBAR_WIDTH: u16 = 22;
    /// In fewer rows than this, the picture needs them all.
    const HINTS_FROM: u16 = 4;

    pub fn new(Size { width, height }: Size, panes: Panes) -> Self {
        let sidebar = if panes.has_sidebar(width) { Self::SIDEBAR_WIDTH.min(width) } else { 0 };
        let rows = height - u16::from(height >= Self::HINTS_FROM);
        Self {
            picture: Rect::new(0, 0, width - sidebar, rows),
            sidebar: Rect::new(width - sidebar, 0, sidebar, rows),
            hints: Rect::new(0, rows, width, height - rows),
        }
    }
}

/// Keeps its buffers, so that frames after the first allocate nothing.
#[derive(Default)]
pub struct Screen {
    painter: Painter,
    map: Map,
}

impl Screen {
    /// Sets every cell of the buffer, after fitting the explorer's picture to it.
    pub fn draw(&mut self, explorer: &mut Explorer, meter: &mut impl Meter, buffer: &mut Buffer) {
        let layout = Layout::new(buffer.area.as_size(), explorer.panes());
        explorer.resize(buffer.area.width, layout.picture.width, layout.picture.height);
        let explorer = &*explorer;

        let (list, style) = (explorer.place.list(), explorer.look.style(&explorer.place.scene));
        self.painter
            .paint_in_stages(&list, &style, explorer.quality(), &mut |stage| meter.finished(stage))
            .copy_to(layout.picture, buffer);

        let theme = &Theme::of(explorer);
        Markers { explorer, theme }.render(layout.picture, buffer);
        let counts = self.painter.counts();
        Sidebar {
            explorer,
            theme,
            counts,
            frame_time: meter.elapsed(),
            link: meter.link(),
            map: &mut self.map,
        }
        .render(layout.sidebar, buffer);
        tools::draw(explorer, theme, layout.picture, buffer);
        Hints { explorer, theme }.render(layout.hints, buffer);
        if explorer.panes().help {
            Help { explorer, theme }.render(layout.picture.union(layout.sidebar), buffer);
        }
    }
}
