//! Lays the help out in columns. Where the width allows too few of them, the help scrolls.

use ratatui::layout::Rect;

use super::keymap::{self, Binding, KeyContext};

/// The spaces between a column's keys and their purposes, and after the column.
pub const GAP: usize = 2;

#[derive(Clone, Copy)]
pub struct HelpLayout {
    context: KeyContext,
    area: Rect,
    pub columns: usize,
}

impl HelpLayout {
    /// Takes as few columns as the height allows, unless those do not fit the width.
    pub fn new(context: KeyContext, area: Rect) -> Self {
        let one = Self { context, area, columns: 1 };
        let needed = one.rows().div_ceil(one.rows_shown().max(1));
        let mut choices = (2..=needed).rev().map(|columns| Self { columns, ..one });
        choices.find(|it| it.width() <= area.width.into()).unwrap_or(one)
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &'static Binding> + Clone + use<> {
        keymap::bindings(self.context).skip(index * self.rows()).take(self.rows())
    }

    /// Returns the widths of a column's keys and of their purposes.
    pub fn widths(&self, index: usize) -> [usize; 2] {
        let widen = |[keys, purposes]: [usize; 2], it: &Binding| {
            [keys.max(it.keys.len()), purposes.max(it.purpose.len())]
        };
        self.column(index).fold([0, 0], widen)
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
        keymap::bindings(self.context).count().div_ceil(self.columns)
    }

    fn rows_shown(&self) -> usize {
        self.rows().min(self.area.height.saturating_sub(2).into())
    }

    fn width(&self) -> usize {
        2 + (0..self.columns).flat_map(|index| self.widths(index)).map(|it| it + GAP).sum::<usize>()
    }
}
