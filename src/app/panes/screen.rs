//! Puts the panes together.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use super::help::Help;
use super::hints::Hints;
use super::map::Minimap;
use super::markers::Markers;
use super::sidebar::Sidebar;
use super::still::StillPainter;
use super::theme::Theme;
use super::tools;
use crate::app::explorer::Explorer;
use crate::output::{Painter, Quality};
use crate::render::Pass;
use crate::terminal::LinkReading;

/// The measurements of time that only the event loop can supply.
pub trait FrameTimer {
    /// Is called as each pass of the picture ends.
    fn finished(&mut self, _pass: Pass) {}

    /// Returns how long this frame has taken so far.
    fn elapsed(&self) -> Duration;

    fn link(&self) -> LinkReading {
        LinkReading::default()
    }
}

/// The screen keeps its buffers, so that frames after the first allocate nothing.
#[derive(Default)]
pub struct Screen {
    painter: Painter,
    still: StillPainter,
    map: Minimap,
}

impl Screen {
    /// Returns whether a still frame has arrived from its job, and so has to be drawn.
    pub fn collect_still(&mut self) -> bool {
        self.still.collect(Duration::ZERO)
    }

    /// Sets every cell of the buffer, which has the size that the explorer's frame was prepared for.
    pub fn draw(&mut self, explorer: &Explorer, timer: &mut impl FrameTimer, buffer: &mut Buffer) {
        let layout = explorer.layout();
        let presentation = &explorer.scene.presentation;
        let (mut quality, mut still) = (explorer.quality(), None);
        // A gallery's cards cannot be sent to a job, and are quick to draw.
        if quality == Quality::Still
            && explorer.jobs().waker().is_some()
            && presentation.gallery.is_none()
        {
            still =
                self.still.paint(presentation.view.draw_list(), explorer.style(), explorer.jobs());
            quality = Quality::Moving;
        } else {
            self.still.cancel();
        }
        if still.is_none() {
            let finished = &mut |pass| timer.finished(pass);
            presentation.paint(&mut self.painter, &explorer.style(), quality, finished);
        }
        let painter = still.map_or(&self.painter, |still| &still.painter);
        painter.frame().copy_to(layout.picture, buffer);

        let theme = &Theme::of(&explorer.style());
        Markers { explorer, theme }.render(layout.picture, buffer);
        let sidebar = Sidebar {
            explorer,
            theme,
            counts: painter.counts(),
            frame_time: still.map_or_else(|| timer.elapsed(), |still| still.time_taken),
            link: timer.link(),
            map: &mut self.map,
        };
        sidebar.render(layout.sidebar, buffer);
        tools::draw(explorer, theme, layout.picture, buffer);
        Hints { explorer, theme }.render(layout.hints, buffer);
        if explorer.panes().help {
            Help { explorer, theme }.draw(buffer);
        }
    }
}
