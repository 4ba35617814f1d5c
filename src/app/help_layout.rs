//! Lays the help out in columns, by topic. Where the width allows too few of them, the help scrolls.

use ratatui::layout::Rect;

use super::keymap::{self, Binding, KeyContext, Topic};

/// The spaces between a column's keys and their purposes, and after the column.
pub const GAP: usize = 2;

pub struct HelpLayout {
    area: Rect,
    pub columns: Vec<Column>,
}

#[derive(Default)]
pub struct Column(pub Vec<HelpLine>);

#[derive(Clone, Copy)]
pub enum HelpLine {
    Heading(Topic),
    Key(&'static Binding),
}

impl HelpLayout {
    /// Takes as few columns as the height allows, unless those do not fit the width.
    pub fn new(context: KeyContext, area: Rect) -> Self {
        let section = |topic: Topic| -> Vec<HelpLine> {
            let keys = keymap::bindings(context).filter(|it| it.topic == topic).map(HelpLine::Key);
            [HelpLine::Heading(topic)].into_iter().chain(keys).collect()
        };
        let sections: Vec<_> =
            Topic::ALL.into_iter().map(section).filter(|lines| lines.len() > 1).collect();
        let of_height = |rows: usize| {
            let mut columns = Vec::<Column>::new();
            for lines in &sections {
                match columns.last_mut().filter(|last| last.0.len() + lines.len() <= rows) {
                    Some(last) => last.0.extend(lines),
                    None => columns.push(Column(lines.clone())),
                }
            }
            Self { area, columns }
        };
        let all: usize = sections.iter().map(Vec::len).sum();
        let mut choices = (usize::from(area.height.saturating_sub(2))..all).map(of_height);
        choices.find(|it| it.width() <= area.width.into()).unwrap_or_else(|| of_height(all))
    }

    /// Returns the box of the help, with its border.
    pub fn frame(&self) -> Rect {
        let area = self.area;
        let width = (self.width() as u16).min(area.width);
        let height = (self.rows_shown() as u16 + 2).min(area.height);
        Rect::new(
            area.x + (area.width - width) / 2,
            area.y + (area.height - height) / 2,
            width,
            height,
        )
    }

    pub fn max_scroll(&self) -> usize {
        self.rows() - self.rows_shown()
    }

    fn rows(&self) -> usize {
        self.columns.iter().map(|column| column.0.len()).max().unwrap_or(0)
    }

    fn rows_shown(&self) -> usize {
        self.rows().min(self.area.height.saturating_sub(2).into())
    }

    fn width(&self) -> usize {
        2 + self.columns.iter().flat_map(Column::widths).map(|it| it + GAP).sum::<usize>()
    }
}

impl Column {
    /// Returns the widths of its keys and of their purposes.
    pub fn widths(&self) -> [usize; 2] {
        let widen = |[keys, purposes]: [usize; 2], line: &HelpLine| match line {
            HelpLine::Key(it) => [keys.max(it.keys.len()), purposes.max(it.purpose.len())],
            HelpLine::Heading(_) => [keys, purposes],
        };
        self.0.iter().fold([0, 0], widen)
    }
}
