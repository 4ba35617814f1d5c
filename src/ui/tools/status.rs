//! The tools' readings: a line each at the top of the picture, so that they need no sidebar.

use std::fmt::Display;

use glam::DVec3;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use crate::explorer::Explorer;
use crate::explorer::tools::crosshair::Crosshair;
use crate::explorer::tools::survey::Survey;
use crate::number::Rounded;
use crate::scene::{Axis, FlawKind};
use crate::ui::theme::Theme;
use crate::ui::writer::Writer;

pub fn draw(explorer: &Explorer, theme: &Theme, area: Rect, buffer: &mut Buffer) {
    let mut lines = Lines { writer: Writer::new(area, buffer, theme), theme, explorer };
    if let Some(trouble) = &explorer.watch.trouble {
        for line in textwrap::wrap(trouble, usize::from(area.width).saturating_sub(2).max(1)) {
            lines.put(theme.warning, format_args!(" {line} ")).end();
        }
    }
    if explorer.watch.is_reloading() {
        lines.label("reading it again").end();
    }
    if let Some(plane) = explorer.place.scene.plane() {
        lines.label("cut").value(format_args!("{} = {}", plane.axis.name(), plane.value)).end();
    }
    if Survey::shows_flaws(&explorer.look) {
        lines.flaws(&explorer.tools.survey);
    }
    if let Some(crosshair) = &explorer.tools.crosshair {
        lines.crosshair(crosshair);
    }
}

struct Lines<'a> {
    writer: Writer<'a>,
    theme: &'a Theme,
    explorer: &'a Explorer,
}

impl Lines<'_> {
    fn put(&mut self, style: Style, text: impl Display) -> &mut Self {
        self.writer.put(Style::new().fg(Color::Reset).bg(Color::Reset).patch(style), text);
        self
    }

    fn label(&mut self, text: impl Display) -> &mut Self {
        self.put(self.theme.faint, format_args!(" {text} "))
    }

    fn value(&mut self, value: impl Display) -> &mut Self {
        self.put(self.theme.text, format_args!("{value} "))
    }

    fn end(&mut self) {
        self.writer.next_line();
    }

    fn length(&self, value: f64) -> Rounded {
        Rounded::new(value, self.explorer.place.steering.reach.into(), 5)
    }

    fn components(&mut self, prefix: &str, vector: DVec3) -> &mut Self {
        for axis in Axis::ALL {
            let value = self.length(vector[axis as usize]);
            self.label(format_args!("{prefix}{}", axis.name())).value(value);
        }
        self
    }

    fn flaws(&mut self, survey: &Survey) {
        let Some(flaws) = &self.explorer.place.scene.flaws else {
            return self.label("checking").end();
        };
        if flaws.spots.is_empty() {
            return self.label("flaws").value("none").end();
        }
        for kind in FlawKind::ALL.into_iter().filter(|&kind| flaws.count(kind) > 0) {
            let count = flaws.count(kind);
            let noun = if kind == FlawKind::Flipped { "face" } else { "edge" };
            let plural = if count == 1 { "" } else { "s" };
            self.label(kind.sign())
                .value(format_args!("{count} {} {noun}{plural}", kind.name()))
                .end();
        }
        if let Some((index, spot)) = survey.visited.and_then(|it| Some((it, flaws.spots.get(it)?)))
        {
            let centre = self.explorer.place.scene.axes.to_file(spot.bounds.centre());
            self.label("spot").value(format_args!("{} of {}", index + 1, flaws.spots.len()));
            self.components("", centre).end();
        }
    }

    fn crosshair(&mut self, crosshair: &Crosshair) {
        let scene = &self.explorer.place.scene;
        match crosshair.hit {
            Some(hit) => {
                let name = hit.object.map_or("cut face", |object| &scene.objects[object].name);
                self.components("", scene.axes.to_file(hit.point));
                self.label(if hit.is_vertex { "vertex of" } else { "on" }).value(name).end();
            }
            None => self.label("nothing under the crosshair").end(),
        }
        if let Some(span) = crosshair.span(scene) {
            let (distance, style) = (self.length(span.length()), self.theme.accent.bold());
            self.label("distance").put(style, format_args!("{distance} "));
            self.components("d", span).end();
        }
    }
}
