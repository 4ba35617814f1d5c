//! Puts the panes together.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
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
use crate::output::{Painter, Quality, Style};
use crate::render::{CellSize, Pass};
use crate::terminal::{ImageFrame, LinkReading};

/// The measurements of time that only the event loop can supply.
pub trait FrameTimer {
    /// Is called as each pass of the picture ends.
    fn finished(&mut self, _pass: Pass) {}

    /// Returns how long this frame has taken so far.
    fn elapsed(&self) -> Duration;

    fn link(&self) -> LinkReading {
        LinkReading::default()
    }

    /// Returns the pixels in a cell of a moving image, or `None` if the link can carry none.
    fn moving_cell_size(&self) -> Option<CellSize> {
        None
    }
}

/// The screen keeps its buffers, so that frames after the first allocate nothing.
#[derive(Default)]
pub struct Screen {
    painter: Painter,
    still: StillPainter,
    map: Minimap,
    /// Where the last picture lies, and which painter made it.
    last: (Rect, Quality),
    /// How many frames `painter` has made.
    count: u64,
}

impl Screen {
    /// Returns whether a still frame has arrived from its job, and so has to be drawn.
    pub fn collect_still(&mut self) -> bool {
        self.still.collect(Duration::ZERO)
    }

    /// Returns the image that goes with the last buffer, if its picture is one.
    pub fn image(&self) -> Option<ImageFrame<'_>> {
        let (area, quality) = self.last;
        let (painter, serial) = match quality {
            Quality::Moving => (&self.painter, self.count),
            Quality::Still => self.still.latest().map(|it| (&it.painter, it.serial))?,
        };
        Some(ImageFrame { image: painter.image()?, area, quality, serial })
    }

    /// Sets every cell of the buffer, which has the size that the explorer's frame was prepared for.
    pub fn draw(&mut self, explorer: &Explorer, timer: &mut impl FrameTimer, buffer: &mut Buffer) {
        let layout = explorer.layout();
        let presentation = &explorer.scene.presentation;
        let (style, view) = (explorer.style(), &presentation.view);
        let moving_style = Style { pixels: style.pixels.and(timer.moving_cell_size()), ..style };
        let (mut quality, mut still) = (explorer.quality(), None);
        // A gallery's cards cannot be sent to a job, and are quick to draw.
        let has_job = explorer.jobs().waker().is_some() && presentation.gallery.is_none();
        // A tool that moves only text leaves the still picture as it is.
        if has_job && (quality == Quality::Still || self.still.shows(view, style)) {
            let is_previewed_in_characters =
                style.pixels.is_some() && moving_style.pixels.is_none();
            still = self.still.paint(
                view.draw_list(),
                style,
                is_previewed_in_characters,
                explorer.jobs(),
            );
            quality = Quality::Moving;
        } else {
            self.still.cancel();
        }
        if still.is_none() {
            let finished = &mut |pass| timer.finished(pass);
            presentation.paint(&mut self.painter, &moving_style, quality, finished);
            self.count += 1;
        }
        self.last =
            (layout.picture, if still.is_some() { Quality::Still } else { Quality::Moving });
        let painter = still.map_or(&self.painter, |still| &still.painter);
        painter.frame().copy_to(layout.picture, buffer);

        let theme = &Theme::of(&style);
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
        tools::draw(explorer, theme, painter.image(), layout.picture, buffer);
        Hints { explorer, theme }.render(layout.hints, buffer);
        if explorer.panes().help {
            Help { explorer, theme }.draw(buffer);
        }
    }
}
