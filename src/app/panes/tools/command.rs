//! A shell command at the foot of the picture, in lines that can be copied as they are.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Borders, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use crate::app::panes::theme::Theme;
use crate::app::panes::writer::Writer;

pub fn draw(pieces: &[String], theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let width = usize::from(area.width).max(1);
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.width() + piece.width() + 3 <= width => {
                *line += &format!(" {piece}")
            }
            Some(line) => {
                *line += " \\";
                lines.push(piece.clone());
            }
            None => lines.push(piece.clone()),
        }
    }
    let rows: Vec<_> = lines.iter().flat_map(|line| textwrap::wrap(line, width)).collect();
    let height = (rows.len() + 1).min(area.height.into()) as u16;
    let frame = Rect { y: area.bottom() - height, height, ..area };
    Clear.render(frame, buffer);
    Block::new()
        .borders(Borders::TOP)
        .border_set(theme.border)
        .border_style(theme.faint)
        .render(frame, buffer);
    let mut writer = Writer::new(frame, buffer, theme);
    writer.put(theme.accent, "This view, printed again when you quit ");
    for row in rows {
        writer.next_line().put(theme.text, row);
    }
}
