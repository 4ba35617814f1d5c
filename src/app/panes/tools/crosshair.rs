//! The crosshair, its marks, and the line between them.

use glam::{IVec2, Vec2, ivec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use crate::analysis::{Feature, Hit};
use crate::app::panes::theme::{Theme, on_terminal};
use crate::app::panes::writer::Writer;
use crate::app::tools::Crosshair;
use crate::camera::View;
use crate::render::stroke;

pub fn draw(crosshair: &Crosshair, view: &View, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let mut put = |at: IVec2, glyph: char, style: Style| {
        if let (Ok(x), Ok(y)) = (at.x.try_into(), at.y.try_into())
            && area.contains(Position { x, y })
        {
            Writer::new(Rect::new(x, y, 1, 1), buffer, theme).put(style, glyph);
        }
    };
    let (line, bright) = (on_terminal(theme.accent).bold(), on_terminal(theme.accent).reversed());
    let place = |hit: Hit| view.project(hit.point).map(|seen| seen.at);
    let cell = |at: Vec2| at.floor().as_ivec2();

    if let Some([Some(from), Some(to)]) = crosshair.ends().map(|ends| ends.map(place)) {
        stroke::trace(from, to, cell(view.viewport.size()), |at, glyph, _| put(at, glyph, line));
    }
    let (level, upright) = theme.either(('─', '│'), ('-', '|'));
    for (x, y) in [(-3, 0), (-2, 0), (2, 0), (3, 0), (0, -1), (0, 1)] {
        put(cell(crosshair.at) + ivec2(x, y), if y == 0 { level } else { upright }, line);
    }
    put(cell(crosshair.at), '+', bright);
    let snapped = crosshair.hit.filter(|hit| hit.feature != Feature::Surface);
    for (hit, glyph) in [(snapped, 'o'), (crosshair.marks[0], 'A'), (crosshair.marks[1], 'B')] {
        if let Some(at) = hit.and_then(place) {
            put(cell(at), glyph, bright);
        }
    }
}
