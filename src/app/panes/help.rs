//! The overlay that lists every key.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, Clear, Widget};

use super::theme::Theme;
use super::writer::Writer;
use crate::app::explorer::Explorer;
use crate::app::help_layout::{GAP, HelpLine};
use crate::app::keymap::Binding;

pub struct Help<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
}

impl Help<'_> {
    pub fn draw(self, buffer: &mut Buffer) {
        let Self { explorer, theme } = self;
        let layout = explorer.help_layout();
        let scroll = explorer.panes().help_scroll.min(layout.max_scroll());
        let frame = layout.frame();
        Clear.render(frame, buffer);
        Block::bordered().border_set(theme.border).border_style(theme.faint).render(frame, buffer);
        let edges = frame.inner(Margin::new(2, 0));
        let title = explorer.key_context().activity.name();
        Writer::new(edges, buffer, theme).put(theme.accent, format_args!(" {title} keys "));
        if layout.max_scroll() > 0 {
            let (key, way) =
                if scroll < layout.max_scroll() { ("Down", "more") } else { ("Up", "back") };
            Writer::new(edges.rows().next_back().unwrap_or_default(), buffer, theme)
                .put(theme.accent, format_args!(" {key} "))
                .put(theme.faint, format_args!("{way} "));
        }

        let mut rest = frame.inner(Margin::new(2, 1));
        for column in &layout.columns {
            let [key_width, purpose_width] = column.widths().map(|width| width + GAP);
            let mut writer = Writer::new(rest, buffer, theme);
            for line in column.0.iter().skip(scroll) {
                match line {
                    HelpLine::Heading(topic) => {
                        writer.put(theme.text.bold().underlined(), topic.name())
                    }
                    HelpLine::Key(Binding { keys, purpose, .. }) => writer
                        .put(theme.accent, format_args!("{keys:key_width$}"))
                        .put(theme.text, purpose),
                }
                .next_line();
            }
            let step = ((key_width + purpose_width) as u16).min(rest.width);
            rest = Rect { x: rest.x + step, width: rest.width - step, ..rest };
        }
    }
}
