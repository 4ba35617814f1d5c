//! The bottom line: the keys that matter most here, or a notice.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Clear, Widget};

use super::theme::Theme;
use super::writer::Writer;
use crate::app::explorer::Explorer;
use crate::app::keymap::{self, Hint};

pub struct Hints<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
}

impl Widget for Hints<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { explorer, theme } = self;
        Clear.render(area, buffer);
        let mut writer = Writer::new(area, buffer, theme);
        if let Some(load) = &explorer.loading {
            const BAR_WIDTH: u64 = 20;
            let percent = load.percent();
            writer.put(theme.text, if percent < 100 { " Reading  " } else { " Building " });
            for step in 0..BAR_WIDTH {
                let is_done = step < percent * BAR_WIDTH / 100;
                writer.put(
                    if is_done { theme.accent } else { theme.faint },
                    if is_done { theme.either('━', '#') } else { theme.either('─', '.') },
                );
            }
            writer
                .put(theme.text, format_args!(" {percent:3}%  "))
                .put(theme.accent, "Esc ")
                .put(theme.faint, "cancel");
            return;
        }
        if let Some(notice) = &explorer.notice {
            writer.put(theme.warning, format_args!(" {notice}"));
            return;
        }
        if explorer.view().is_entering() {
            writer.put(theme.text, " Looking for a place to stand");
            return;
        }
        for (_, Hint { keys, purpose, .. }) in keymap::hints(explorer.key_context(), area.width) {
            writer
                .put(theme.accent, format_args!(" {keys} "))
                .put(theme.faint, format_args!("{purpose} "));
        }
    }
}
