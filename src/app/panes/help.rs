//! The overlay that lists every key.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, Clear, Widget};

use super::theme::Theme;
use super::writer::Writer;
use crate::app::explorer::Explorer;
use crate::app::keymap;

pub struct Help<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
}

impl Widget for Help<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { explorer, theme } = self;
        let context = explorer.key_context();
        let entries = keymap::bindings(context).map(|binding| (binding.keys, binding.purpose));

        // The help has as few columns as the height allows, each as narrow as its entries.
        let count = entries.clone().count();
        let columns = count.div_ceil(usize::from(area.height.saturating_sub(2)).max(1));
        let rows = count.div_ceil(columns);
        let column = |index: usize| entries.clone().skip(index * rows).take(rows);
        let widths = |index| {
            column(index).fold((0, 0), |(keys, purposes), (key, purpose)| {
                (key.len().max(keys), purpose.len().max(purposes))
            })
        };
        // The first column is shown even if it does not fit.
        let mut fitting = 0;
        let mut width = 0;
        for (key_width, purpose_width) in (0..columns).map(widths) {
            let end = width + key_width + purpose_width + 4;
            if fitting > 0 && end + 2 > usize::from(area.width) {
                break;
            }
            fitting += 1;
            width = end;
        }

        let width = (width as u16 + 2).min(area.width);
        let height = (rows as u16 + 2).min(area.height);
        let frame = Rect::new(
            area.x + (area.width - width) / 2,
            area.y + (area.height - height) / 2,
            width,
            height,
        );
        Clear.render(frame, buffer);
        Block::bordered().border_set(theme.border).border_style(theme.faint).render(frame, buffer);
        Writer::new(frame.inner(Margin::new(2, 0)), buffer, theme)
            .put(theme.accent, format_args!(" {} keys ", context.activity.name()));

        if fitting < columns {
            let edge = frame.inner(Margin::new(2, 0)).rows().next_back().unwrap_or_default();
            Writer::new(edge, buffer, theme).put(theme.faint, " more in a larger window ");
        }

        let mut rest = frame.inner(Margin::new(2, 1));
        for index in 0..fitting {
            let (key_width, purpose_width) = widths(index);
            let mut writer = Writer::new(rest, buffer, theme);
            for (keys, purpose) in column(index) {
                writer
                    .put(theme.accent, format_args!("{keys:key_width$}  "))
                    .put(theme.text, purpose)
                    .next_line();
            }
            let step = ((key_width + purpose_width + 4) as u16).min(rest.width);
            rest = Rect { x: rest.x + step, width: rest.width - step, ..rest };
        }
    }
}
