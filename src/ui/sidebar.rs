//! The figures beside the picture.

use std::fmt::{self, Display};
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Borders, Clear, Padding, Widget};

use super::LinkReading;
use super::map::{Map, compass};
use super::theme::Theme;
use super::writer::Writer;
use crate::camera::{Projection, wrap_degrees};

use crate::explorer::Explorer;
use crate::render::Counts;
use crate::scene::{Axis, Mode, Subject, Wrapping};

pub struct Sidebar<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
    pub counts: Counts,
    pub frame_time: Duration,
    pub link: LinkReading,
    pub map: &'a mut Map,
}

impl Widget for Sidebar<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { explorer, theme, counts, frame_time, link, map } = self;
        let block = Block::new()
            .borders(Borders::LEFT)
            .border_set(theme.border)
            .border_style(theme.faint)
            .padding(Padding::horizontal(1));
        let inner = block.inner(area);
        Clear.render(area, buffer);
        block.render(area, buffer);

        let (place, scene, camera) =
            (&explorer.place, &explorer.place.scene, explorer.place.camera);
        let style = explorer.look.style(scene);
        let mut rows = Rows { writer: Writer::new(inner, buffer, theme), theme };
        rows.writer.put_shortened(theme.accent.bold(), &scene.title).next_line();
        let colors = ["mono", "16", "256", "rgb"][style.colors as usize];
        let mode = explorer.situation().activity.name();
        rows.writer
            .put(theme.faint, format_args!("{mode} {} {colors}", style.glyphs.name()))
            .next_line()
            .next_line();

        let eye = scene.axes.to_file(camera.eye());
        let decimals = (3.0 - place.steering.reach.log10()).clamp(1.0, 8.0) as usize;
        for (axis, label) in Axis::ALL.into_iter().zip(["position x", "         y", "         z"]) {
            let is_long = eye.abs().max_element() >= 10_f64.powi(6 - decimals as i32);
            rows.put(
                if is_long { axis.name() } else { label },
                Fixed(eye[axis as usize], decimals),
                "",
            );
        }
        let degrees = theme.either("°", "");
        for (label, angle) in
            [("yaw", wrap_degrees(camera.yaw)), ("pitch", camera.pitch), ("roll", camera.roll)]
        {
            rows.put(label, Fixed(angle.into(), 1), degrees);
        }
        match camera.projection {
            Projection::Perspective => rows.put("fov", Fixed(camera.fov.into(), 1), degrees),
            Projection::Orthographic => rows.put("fov", "orthographic", ""),
        }
        if let Some(Wrapping::Strips { curvature, strip_width }) =
            scene.panorama.as_ref().map(|wall| wall.wrapping)
        {
            rows.put("curvature", Fixed(curvature.into(), 0), "");
            rows.put("strip width", strip_width, "");
        }
        rows.writer.next_line();
        rows.put("objects", counts.objects, "");
        if counts.triangles > 0 || counts.points == 0 {
            rows.put("triangles", counts.triangles, "");
        }
        if counts.points > 0 {
            rows.put("points", counts.points, "");
        }
        rows.put("frame", Fixed(frame_time.as_secs_f64() * 1e3, 1), " ms");
        match link.rate {
            Some(rate @ 1e6..) => rows.put("link", Fixed(rate / 1e6, 0), " MB/s"),
            Some(rate) => rows.put("link", Fixed(rate / 1e3, 0), " KB/s"),
            None => {}
        }
        match (link.delay, link.rate) {
            (Some(delay), _) => rows.put("delay", Fixed(delay * 1e3, 0), " ms"),
            (None, Some(_)) => rows.put("delay", "no reply", ""),
            (None, None) => {}
        }
        rows.writer.next_line();

        compass(&mut rows.writer, theme, camera.yaw);
        let rest = rows.writer.rest();
        if scene.subject == Subject::World
            || scene.subject == Subject::Model && place.steering.mode != Mode::Orbit
        {
            map.draw(place, theme, rest, buffer);
        }
    }
}

/// Labels on the left, values on the right.
struct Rows<'a> {
    writer: Writer<'a>,
    theme: &'a Theme,
}

impl Rows<'_> {
    fn put(&mut self, label: &str, value: impl Display, unit: &str) {
        let width = usize::from(self.writer.rest().width)
            .saturating_sub(label.len() + unit.chars().count());
        self.writer
            .put(self.theme.faint, label)
            .put(self.theme.text, format_args!("{value:>width$}"));
        self.writer.put(self.theme.faint, unit).next_line();
    }
}

/// A number with so many decimals, and never a negative zero.
struct Fixed(f64, usize);

impl Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self(value, decimals) = *self;
        let value = if value.abs() < 0.5 / 10_f64.powi(decimals as i32) { 0.0 } else { value };
        write!(formatter, "{value:>width$.decimals$}", width = formatter.width().unwrap_or(0))
    }
}
