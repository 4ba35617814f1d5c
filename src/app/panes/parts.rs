//! The list of parts, which takes the sidebar's place.

use super::theme::Theme;
use super::writer::Writer;
use crate::app::tools::PartList;

pub fn list(writer: &mut Writer, theme: &Theme, list: &PartList) {
    let rows = writer.rest().height;
    let shown = list.parts.iter().filter(|part| !part.is_hidden).count();
    writer.put(theme.accent.bold(), "Parts").next_line();
    writer.put(theme.faint, format_args!("{shown} of {} shown", list.parts.len())).next_line();
    for (row, part) in list.parts.iter().enumerate().skip(list.first_shown(rows)).take(rows.into())
    {
        let (style, sign) = if part.is_hidden { (theme.faint, "[ ]") } else { (theme.text, "[x]") };
        let style = if row == list.selected { theme.accent.reversed() } else { style };
        writer.put(style, format_args!("{sign} ")).put_shortened(style, &part.name).next_line();
    }
}
