//! What lies over the picture: the selection, the steering arrow, and a hotspot's note.

use glam::{Vec2, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::theme::{Theme, on_terminal};
use super::writer::Writer;
use crate::app::explorer::Explorer;
use crate::app::selection::{ScreenBox, screen_box};
use crate::asset::Hotspot;
use crate::view::{Selection, ViewState};

const MAX_NOTE_WIDTH: u16 = 56;

pub struct Markers<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
}

impl Widget for Markers<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { explorer, theme } = self;
        let view = explorer.view();
        let ViewState { viewport, selection, .. } = view.state;
        let bright = on_terminal(theme.accent).reversed();
        let mut write = |at: Vec2, text: &dyn std::fmt::Display| {
            if at.cmpge(Vec2::ZERO).all() && at.cmplt(viewport.size()).all() {
                let line = Rect::new(area.x + at.x as u16, area.y + at.y as u16, area.width, 1);
                Writer::new(line.intersection(area), buffer, theme).put(bright, text);
            }
        };

        match selection.and_then(|target| Some((target, screen_box(view, target)?))) {
            Some((Selection::Hotspot(index), ScreenBox { centre, half_size })) => {
                let hotspot = &view.asset().hotspots[index];
                let gap = if hotspot.label.is_empty() { "" } else { " " };
                write(
                    centre - half_size,
                    &format_args!("{}{gap}{}", hotspot.sign(), hotspot.label),
                );
            }
            Some((Selection::RigPoint(id), ScreenBox { centre, half_size })) => {
                let name = &view.asset().rigs[id.rig].points[id.point].name;
                let [open, close] = if view.rigs.is_dragging() { ['>', '<'] } else { ['[', ']'] };
                write(centre - vec2(half_size.x + 1.0, 0.0), &open);
                write(centre + vec2(half_size.x + 1.0, 0.0), &format_args!("{close} {name} "));
            }
            None => {}
        }
        if let Some(spot) =
            explorer.tools.spots.place(view).and_then(|it| view.state.view().project(it))
        {
            write(spot.at - vec2(2.0, 0.0), &'>');
            write(spot.at + vec2(2.0, 0.0), &'<');
        }
        if let Some(offset) = explorer.steering_offset() {
            let arrow =
                match (offset.x.abs() >= offset.y.abs() * 2.0, offset.x > 0.0, offset.y > 0.0) {
                    (true, true, _) => theme.either('→', '>'),
                    (true, false, _) => theme.either('←', '<'),
                    (false, _, true) => theme.either('↓', 'v'),
                    (false, _, false) => theme.either('↑', '^'),
                };
            write(viewport.size() / 2.0 + offset, &arrow);
        }
        if explorer.panes().note
            && let Some(Selection::Hotspot(index)) = selection
        {
            note(&view.asset().hotspots[index], theme, area, buffer);
        }
    }
}

/// Draws a hotspot's note in a box at the foot of the picture.
fn note(hotspot: &Hotspot, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let longest =
        hotspot.note.iter().map(|line| line.width()).fold(hotspot.label.width() + 2, usize::max);
    let width = (longest.min(MAX_NOTE_WIDTH.into()) as u16 + 4).min(area.width);
    let lines: Vec<_> = hotspot
        .note
        .iter()
        .flat_map(|line| textwrap::wrap(line, usize::from(width.saturating_sub(4)).max(1)))
        .collect();
    let height = (lines.len() + 2).min(area.height.into()) as u16;
    let frame = Rect::new(area.x + (area.width - width) / 2, area.bottom() - height, width, height);

    Clear.render(frame, buffer);
    Block::bordered().border_set(theme.border).border_style(theme.faint).render(frame, buffer);
    if !hotspot.label.is_empty() {
        Writer::new(frame.inner(Margin::new(2, 0)), buffer, theme)
            .put(theme.accent, format_args!(" {} ", hotspot.label));
    }
    let mut writer = Writer::new(frame.inner(Margin::new(2, 1)), buffer, theme);
    for line in lines {
        writer.put(theme.text, line).next_line();
    }
}
