//! The sidebar: measurements, the camera, frame statistics and the map, or else the list of parts.

use std::fmt::{self, Display};
use std::mem;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Borders, Clear, Padding, Widget};

use super::map::{Minimap, compass};
use super::theme::Theme;
use super::writer::Writer;
use crate::analysis::{Extent, FlawKind};
use crate::app::explorer::Explorer;
use crate::app::tools::PartList;
use crate::asset::{AssetKind, Mode, Wrapping};
use crate::camera::{Projection, wrap_degrees};
use crate::color::ColorDepth;
use crate::geometry::{Axis, Geometry};
use crate::number::Rounded;
use crate::render::Counts;
use crate::terminal::LinkReading;
use crate::view::SceneView;

/// In fewer rows than this, a model's figures have no blank lines between them.
const MIN_ROWS_FOR_GAPS: u16 = 28;

pub struct Sidebar<'a> {
    pub explorer: &'a Explorer,
    pub theme: &'a Theme,
    pub counts: Counts,
    pub frame_time: Duration,
    pub link: LinkReading,
    pub map: &'a mut Minimap,
}

impl Widget for Sidebar<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { explorer, theme, mut counts, frame_time, link, map } = self;
        let block = Block::new()
            .borders(Borders::LEFT)
            .border_set(theme.border)
            .border_style(theme.faint)
            .padding(Padding::horizontal(1));
        let inner = block.inner(area);
        Clear.render(area, buffer);
        block.render(area, buffer);

        let mut table = Table { writer: Writer::new(inner, buffer, theme), theme };
        if explorer.tools.parts.is_open {
            return part_list(&mut table.writer, theme, &explorer.tools.parts);
        }
        let view = explorer.view();
        let is_orbiting_model = view.stage().is_model() && view.navigation.mode() == Mode::Orbit;
        let has_gaps = !is_orbiting_model || area.height >= MIN_ROWS_FOR_GAPS;
        let gap = |table: &mut Table| {
            if has_gaps {
                table.writer.next_line();
            }
        };

        table.heading(explorer);
        gap(&mut table);
        if explorer.scene.presentation.gallery.is_some() {
            return table.statistics(Counts::default(), frame_time, link);
        }
        if is_orbiting_model {
            table.measurements(explorer);
            table.writer.next_line();
        }
        table.camera(view);
        gap(&mut table);
        // These triangles are made for drawing, and their number says nothing of the file.
        if view.stage().toolpath().is_some() || view.stage().measured_fields().next().is_some() {
            counts.triangles = 0;
        }
        // A cloud's own count stands above, and a moving frame draws only some of its points.
        if is_orbiting_model && view.stage().triangle_count() == 0 {
            table.count("drawn", mem::take(&mut counts.points));
        }
        table.statistics(counts, frame_time, link);
        if is_orbiting_model {
            return;
        }
        gap(&mut table);
        compass(&mut table.writer, theme, view.state.camera.yaw);
        let rest = table.writer.rest();
        if view.asset().kind != AssetKind::Panorama {
            map.draw(view, theme, rest, buffer);
        }
    }
}

/// Writes rows with a label on the left and a value on the right.
struct Table<'a> {
    writer: Writer<'a>,
    theme: &'a Theme,
}

impl Table<'_> {
    fn heading(&mut self, explorer: &Explorer) {
        let style = explorer.style();
        let colors = match style.colors {
            _ if style.pixels.is_some() => "rgb",
            ColorDepth::None => "mono",
            ColorDepth::True => "rgb",
            palette => palette.name(),
        };
        let medium = if style.pixels.is_some() { "pixels" } else { style.glyphs.name() };
        let mode = explorer.key_context().activity.name();
        self.writer
            .put_shortened(self.theme.accent.bold(), &explorer.view().asset().title)
            .next_line();
        self.writer.put(self.theme.faint, format_args!("{mode} {medium} {colors}")).next_line();
    }

    fn measurements(&mut self, explorer: &Explorer) {
        let figures = &explorer.tools.measurements.latest;
        let stage = explorer.view().stage();
        if let Some(Extent { min, max }) = figures.extent {
            let size = max - min;
            for (axis, label) in Axis::ALL.into_iter().zip(["size x", "     y", "     z"]) {
                self.put(
                    label,
                    Rounded::new(size[axis as usize], size.max_element(), 5),
                    stage.main().unit.unwrap_or_default(),
                );
            }
        }
        if let Some(toolpath) = stage.toolpath() {
            self.count("layers", toolpath.layers.len());
            return self.count("moves", toolpath.moves);
        }
        if stage.triangle_count() == 0 {
            let pose = explorer.view().evaluator.pose(&explorer.view().state);
            let (mut points, mut splats) = (0, 0);
            for cloud in pose.instances().map(|it| it.geometry) {
                let count =
                    if matches!(**cloud, Geometry::Splats(_)) { &mut splats } else { &mut points };
                *count += cloud.primitive_count();
            }
            self.count("points", points);
            self.count("splats", splats);
            return self.count("cameras", stage.viewpoint_count());
        }
        let Some(inspection) = &figures.inspection else {
            return self.put(
                "watertight",
                if figures.is_pending { "checking" } else { "press e" },
                "",
            );
        };
        self.put("parts", figures.parts, "");
        if inspection.area > 0.0 {
            let [square, cube] = match stage.main().unit {
                Some("mm") => self.theme.either(["mm²", "mm³"], ["mm2", "mm3"]),
                _ => [""; 2],
            };
            self.put("area", Rounded::to_digits(inspection.area, 5), square);
            if let Some(volume) = inspection.volume {
                self.put("volume", Rounded::to_digits(volume, 5), cube);
            }
            self.put("watertight", if inspection.is_watertight { "yes" } else { "no" }, "");
            if let flipped @ 1.. = inspection.flaws.count(FlawKind::Flipped) {
                self.put("flipped faces", flipped, "");
            }
        }
    }

    fn camera(&mut self, view: &SceneView) {
        let camera = view.state.camera;
        let eye = view.axes().to_file(camera.eye());
        let decimals = (3.0 - view.navigation.steering.scene_size.log10()).clamp(1.0, 8.0) as usize;
        let is_long = eye.abs().max_element() >= 10_f64.powi(8 - decimals as i32);
        let axes = Axis::ALL.into_iter().filter(|_| view.asset().kind != AssetKind::Panorama);
        for (axis, label) in axes.zip(["camera x", "       y", "       z"]) {
            self.put(
                if is_long { axis.name() } else { label },
                Fixed(eye[axis as usize], decimals),
                "",
            );
        }
        let degrees = self.theme.either("°", "");
        for (label, angle) in
            [("yaw", wrap_degrees(camera.yaw)), ("pitch", camera.pitch), ("roll", camera.roll)]
        {
            self.put(label, Fixed(angle.into(), 1), degrees);
        }
        match camera.projection {
            Projection::Perspective => self.put("fov", Fixed(camera.fov.into(), 1), degrees),
            Projection::Orthographic => self.put("fov", "orthographic", ""),
        }
        if let Some(Wrapping::Strips { curvature, strip_width }) = view.strip_wrapping() {
            self.put("curvature", Fixed(curvature.into(), 0), "");
            self.put("strip width", strip_width, "");
        }
    }

    fn statistics(&mut self, counts: Counts, frame_time: Duration, link: LinkReading) {
        self.count("objects", counts.objects);
        self.count("triangles", counts.triangles);
        self.count("points", counts.points);
        self.count("surfels", counts.surfels);
        self.put("frame", Fixed(frame_time.as_secs_f64() * 1e3, 1), "ms");
        match link.rate {
            Some(rate @ 1e6..) => self.put("link", Fixed(rate / 1e6, 0), "MB/s"),
            Some(rate) => self.put("link", Fixed(rate / 1e3, 0), "KB/s"),
            None => {}
        }
        match (link.delay, link.rate) {
            (Some(delay), _) => self.put("delay", Fixed(delay * 1e3, 0), "ms"),
            (None, Some(_)) => self.put("delay", "no reply", ""),
            (None, None) => {}
        }
    }

    /// Writes a row, unless there is nothing to count.
    fn count(&mut self, label: &str, count: usize) {
        if count > 0 {
            self.put(label, count, "");
        }
    }

    fn put(&mut self, label: &str, value: impl Display, unit: &str) {
        let gap = if unit.starts_with(char::is_alphabetic) { " " } else { "" };
        let width = usize::from(self.writer.rest().width)
            .saturating_sub(label.len() + gap.len() + unit.chars().count());
        self.writer
            .put(self.theme.faint, label)
            .put(self.theme.text, format_args!("{value:>width$}"));
        self.writer.put(self.theme.faint, format_args!("{gap}{unit}")).next_line();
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

/// Writes the list of parts, which takes the place of the sidebar's figures.
fn part_list(writer: &mut Writer, theme: &Theme, list: &PartList) {
    let rows = writer.rest().height;
    let shown = list.parts.iter().filter(|part| !part.is_hidden).count();
    writer.put(theme.accent.bold(), "Parts").next_line();
    writer.put(theme.faint, format_args!("{shown} of {} shown", list.parts.len())).next_line();
    for (row, part) in list.parts.iter().enumerate().skip(list.first_shown(rows)).take(rows.into())
    {
        let (style, sign) = if part.is_hidden { (theme.faint, "[ ]") } else { (theme.text, "[x]") };
        let style = if row == list.selected { theme.accent.reversed() } else { style };
        writer
            .put(style, format_args!("{sign} "))
            .put_shortened(style, &list.captions[row])
            .next_line();
    }
}
