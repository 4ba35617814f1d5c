//! What lies over the picture: the selection, the steering arrow, and a hotspot's note.

use glam::{Vec2, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::theme::{Theme, on_terminal};
use super::writer::Writer;
use crate::app::explorer::Explorer;
use crate::asset::Hotspot;
use crate::place::Target;

const WIDEST_NOTE: u16 = 56;

pub struct Markers<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
}

impl Widget for Markers<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { explorer, theme } = self;
        let (place, list) = (&explorer.place, explorer.place.list());
        let bright = on_terminal(theme.accent).reversed();
        let mut write = |at: Vec2, text: &dyn std::fmt::Display| {
            if at.cmpge(Vec2::ZERO).all() && at.cmplt(place.viewport.size()).all() {
                let line = Rect::new(area.x + at.x as u16, area.y + at.y as u16, area.width, 1);
                Writer::new(line.intersection(area), buffer, theme).put(bright, text);
            }
        };

        match place.selection.and_then(|target| Some((target, target.extent(&list)?))) {
            Some((Target::Hotspot(index), (centre, half))) => {
                let hotspot = &place.scene.hotspots[index];
                let gap = if hotspot.label.is_empty() { "" } else { " " };
                write(centre - half, &format_args!("{}{gap}{}", hotspot.sign(), hotspot.label));
            }
            Some((Target::Point(id), (centre, half))) => {
                let name = &place.scene.rigs[id.rig].points[id.point].name;
                let [open, close] =
                    if place.puppetry.is_holding() { ['>', '<'] } else { ['[', ']'] };
                write(centre - vec2(half.x + 1.0, 0.0), &open);
                write(centre + vec2(half.x + 1.0, 0.0), &format_args!("{close} {name} "));
            }
            None => {}
        }
        if let Some(offset) = explorer.steering_offset() {
            let arrow =
                match (offset.x.abs() >= offset.y.abs() * 2.0, offset.x > 0.0, offset.y > 0.0) {
                    (true, true, _) => theme.either('→', '>'),
                    (true, false, _) => theme.either('←', '<'),
                    (false, _, true) => theme.either('↓', 'v'),
                    (false, _, false) => theme.either('↑', '^'),
                };
            write(list.view.centre() + offset, &arrow);
        }
        if let (true, Some(Target::Hotspot(index))) = (explorer.panes().note, place.selection) {
            note(&place.scene.hotspots[index], theme, area, buffer);
        }
    }
}

/// A box at the foot of the picture.
fn note(hotspot: &Hotspot, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let longest =
        hotspot.note.iter().map(|line| line.width()).fold(hotspot.label.width() + 2, usize::max);
    let width = (longest.min(WIDEST_NOTE.into()) as u16 + 4).min(area.width);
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
