//! What the tools show over the picture.

use std::fmt::Arguments;

use glam::{IVec2, Vec2, ivec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Borders, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::theme::{Theme, on_terminal};
use super::writer::Writer;
use crate::analysis::{Feature, Hit};
use crate::app::explorer::Explorer;
use crate::app::shell_command::{Repertoire, ShellCommand};
use crate::app::tools::{Crosshair, ReadoutSink, TextRole};
use crate::camera::View;
use crate::color::Rgb;
use crate::output::Image;
use crate::render::stroke;

/// The readings take at most about this many lines.
const STATUS_ROWS: u16 = 6;
/// The colour of the crosshair over an image.
const CROSSHAIR: Rgb = Rgb::hex(0x00e5ff);

pub fn draw(
    explorer: &Explorer,
    theme: &Theme,
    image: Option<&Image>,
    picture: Rect,
    buffer: &mut Buffer,
) {
    let crosshair = &explorer.tools.crosshair;
    if crosshair.is_open {
        // A character takes the colour of the pixels that it replaces, so that it hides less.
        let behind = |Position { x, y }| {
            let (image, colors) = (image?, explorer.style().colors);
            let span = |at: u16, cells: u16, pixels: usize| {
                let size = pixels / usize::from(cells);
                usize::from(at) * size..usize::from(at + 1) * size
            };
            let color = image.mean_of([
                span(x, picture.width, image.width),
                span(y, picture.height, image.height),
            ]);
            Some(
                Style::new()
                    .fg(colors.nearest(CROSSHAIR.readable_on(color)))
                    .bg(colors.nearest(color))
                    .bold(),
            )
        };
        draw_crosshair(crosshair, &explorer.view().state.view(), theme, behind, picture, buffer);
    }
    draw_status(explorer, theme, picture, buffer);
    if explorer.tools.render_command.is_open {
        // The command is as wide as the screen, so that selecting its lines takes nothing else.
        draw_command(
            &explorer.tools.render_command.command,
            theme,
            Rect { width: buffer.area.width, ..picture },
            buffer,
        );
    }
}

/// Draws the tools' readings, a line each at the top of the picture, so that they need no sidebar.
fn draw_status(explorer: &Explorer, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    // The lines move to the lower half while the crosshair is among them.
    let crosshair = &explorer.tools.crosshair;
    let is_in_the_way = crosshair.is_open && crosshair.at.y < f32::from(STATUS_ROWS);
    let skipped = if is_in_the_way { area.height.saturating_sub(STATUS_ROWS) } else { 0 };
    let area = Rect { y: area.y + skipped, height: area.height - skipped, ..area };
    let mut writer = Writer::new(area, buffer, theme);
    if let Some(trouble) = &explorer.scene.watch.trouble {
        for line in textwrap::wrap(trouble, usize::from(area.width).saturating_sub(2).max(1)) {
            writer.put(on_terminal(theme.warning), format_args!(" {line} ")).next_line();
        }
    }
    if explorer.scene.watch.is_reloading() {
        writer.put(on_terminal(theme.faint), " reading it again ").next_line();
    }
    explorer.report(&mut StatusLines { writer, theme });
}

struct StatusLines<'a> {
    writer: Writer<'a>,
    theme: &'a Theme,
}

impl ReadoutSink for StatusLines<'_> {
    fn put(&mut self, role: TextRole, text: Arguments) {
        let style = match role {
            TextRole::Label => self.theme.faint,
            TextRole::Value => self.theme.text,
            TextRole::Answer => self.theme.accent.bold(),
        };
        self.writer.put(on_terminal(style), text);
    }

    fn next_line(&mut self) {
        self.writer.next_line();
    }

    fn room(&self) -> usize {
        self.writer.rest().width.into()
    }
}

/// Draws the crosshair, the points A and B, and a dashed line between them. What lies within the
/// crosshair stays in sight.
fn draw_crosshair(
    crosshair: &Crosshair,
    view: &View,
    theme: &Theme,
    over_image: impl Fn(Position) -> Option<Style>,
    area: Rect,
    buffer: &mut Buffer,
) {
    let line = on_terminal(theme.accent).bold();
    let mut put = |at: IVec2, glyph: char, style: Style| {
        if at != crosshair.at.floor().as_ivec2()
            && let (Ok(x), Ok(y)) = (at.x.try_into(), at.y.try_into())
            && area.contains(Position { x, y })
        {
            let style = over_image(Position { x, y }).filter(|_| style == line).unwrap_or(style);
            Writer::new(Rect::new(x, y, 1, 1), buffer, theme).put(style, glyph);
        }
    };
    let bright = on_terminal(theme.accent).reversed();
    let project = |hit: Hit| view.project(hit.point).map(|projected| projected.at);
    let cell = |at: Vec2| at.floor().as_ivec2();

    if let Some([Some(from), Some(to)]) = crosshair.ends().map(|ends| ends.map(project)) {
        let mut is_dash = false;
        stroke::trace(from, to, cell(view.viewport.size()), |at, glyph, _| {
            is_dash = !is_dash;
            if is_dash && (at - cell(crosshair.at)).abs().cmpgt(ivec2(3, 1)).any() {
                put(at, glyph, line);
            }
        });
    }
    let (horizontal, vertical) = theme.either(('─', '│'), ('-', '|'));
    for (x, y) in [(-3, 0), (-2, 0), (2, 0), (3, 0), (0, -1), (0, 1)] {
        put(cell(crosshair.at) + ivec2(x, y), if y == 0 { horizontal } else { vertical }, line);
    }
    let snapped = crosshair.target().filter(|hit| hit.feature != Feature::Surface);
    for (hit, glyph) in [(snapped, 'o'), (crosshair.marks[0], 'A'), (crosshair.marks[1], 'B')] {
        if let Some(at) = hit.and_then(project) {
            // A mark under the crosshair takes the place of its upper arm.
            let lift = i32::from(cell(at) == cell(crosshair.at));
            put(cell(at) - IVec2::Y * lift, glyph, bright);
        }
    }
}

/// Draws a shell command at the foot of the picture, in lines that can be copied as they are.
fn draw_command(command: &ShellCommand, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let width = usize::from(area.width).max(1);
    let mut rows = command.lines(width, theme.either(Repertoire::Unicode, Repertoire::Ascii));
    // A part of a command would run too, and give another picture.
    if rows.len() >= area.height.into() || rows.iter().any(|row| row.width() > width) {
        rows = vec!["(too long to show here)".into()];
    }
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
