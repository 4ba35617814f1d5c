//! The tools' readings: a line each at the top of the picture, so that they need no sidebar.

use std::fmt::Arguments;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::app::explorer::Explorer;
use crate::app::panes::theme::{Theme, on_terminal};
use crate::app::panes::writer::Writer;
use crate::app::tools::{Page, Tone};

pub fn draw(explorer: &Explorer, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let mut writer = Writer::new(area, buffer, theme);
    if let Some(trouble) = &explorer.scene.watch.trouble {
        for line in textwrap::wrap(trouble, usize::from(area.width).saturating_sub(2).max(1)) {
            writer.put(on_terminal(theme.warning), format_args!(" {line} ")).next_line();
        }
    }
    if explorer.scene.watch.is_reloading() {
        writer.put(on_terminal(theme.faint), " reading it again ").next_line();
    }
    explorer.tools.report(explorer.view(), &mut Lines { writer, theme });
}

struct Lines<'a> {
    writer: Writer<'a>,
    theme: &'a Theme,
}

impl Page for Lines<'_> {
    fn put(&mut self, tone: Tone, text: Arguments) {
        let style = match tone {
            Tone::Label => self.theme.faint,
            Tone::Value => self.theme.text,
            Tone::Answer => self.theme.accent.bold(),
        };
        self.writer.put(on_terminal(style), text);
    }

    fn next_line(&mut self) {
        self.writer.next_line();
    }
}
