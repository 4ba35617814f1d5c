//! Writes the `render` command that gives what is on the screen, by reading the view state.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::tool::{Tool, ToolContext};
use crate::analysis::Extent;
use crate::app::shell_command::ShellCommand;
use crate::asset::{AssetKind, Location, Wrapping};
use crate::camera::{Camera, Projection, View, Viewport};
use crate::color::Rgb;
use crate::import::{PanoramaLayout, Source};
use crate::number::Rounded;
use crate::view::PartFilter;
use crate::view::{CameraOverrides, SceneView, ShadingMode, ViewState};

#[derive(Default)]
pub struct RenderCommand {
    /// The last command that was asked for.
    pub command: ShellCommand,
    pub is_open: bool,
}

impl RenderCommand {
    pub fn toggle(&mut self, context: &mut ToolContext) {
        if self.is_open {
            return self.close(context);
        }
        context.view.pause();
        match command(context) {
            Ok(command) => *self = Self { command, is_open: true },
            Err(reason) => *context.notice = Some(reason.into()),
        }
    }
}

impl Tool for RenderCommand {
    fn is_open(&self, _: &SceneView) -> bool {
        self.is_open
    }

    fn close(&mut self, _: &mut ToolContext) {
        self.is_open = false;
    }

    fn update(&mut self, context: &mut ToolContext) -> bool {
        if self.is_open
            && let Ok(command) = command(context)
        {
            self.command = command;
        }
        false
    }
}

fn command(
    ToolContext { view, loader, preferences, .. }: &ToolContext,
) -> Result<ShellCommand, &'static str> {
    let ViewState { viewport, shading, up, .. } = view.state;
    let style = preferences.style(view);
    let mut command = Command(ShellCommand::default());
    command.0.push(&[b"cyclorama", b"render"]);
    let mut locations: Vec<_> = loader.together.iter().map(Source::location).collect();
    if locations.is_empty() {
        locations.push(view.asset().location.clone());
    } else {
        command.0.push(&[b"--together"]);
    }
    for location in locations {
        command.0.push(&[path(location.as_ref())?.as_os_str().as_encoded_bytes()]);
    }
    if let Some(reference) = loader.reference.as_ref().filter(|_| view.stage().has_reference()) {
        command.0.push(&[
            b"--against",
            path(reference.location().as_ref())?.as_os_str().as_encoded_bytes(),
        ]);
    }
    command.flag("size", format_args!("{}x{}", viewport.cols, viewport.rows));
    if style.pixels.is_some() {
        command.flag("graphics", "auto");
    } else {
        command.flag("glyphs", style.glyphs.name());
        command.flag("colors", style.colors.name());
    }
    if let Some(Rgb([red, green, blue])) = preferences.background {
        command.flag("background", format_args!("#{red:02x}{green:02x}{blue:02x}"));
    }
    if viewport.cell_aspect != Viewport::DEFAULT_CELL_ASPECT {
        command.flag("cell-aspect", Rounded::to_digits(viewport.cell_aspect.into(), 5));
    }
    if shading != ShadingMode::Shaded {
        command.flag("surface", shading.name());
    }
    if view.state.is_plain {
        command.0.push(&[b"--plain"]);
    }
    command.camera(view);
    if let Some(up) = up {
        command.flag("up", up.name());
    }
    if let Some(encoding) = loader.options.encoding {
        command.flag("encoding", encoding.name());
    }
    command.panorama(view, loader.options.layout);
    command.scene(view);
    command.coloring(&view.state);
    if let Some(Extent { min, max }) = loader.options.crop {
        command.flag(
            "crop",
            format_args!("{},{},{},{},{},{}", min.x, min.y, min.z, max.x, max.y, max.z),
        );
    }
    if view.evaluator.is_animated() {
        command.flag("time", Rounded::new(view.state.time, 1.0, 5));
    }
    Ok(command.0)
}

fn path(location: Option<&Location>) -> Result<PathBuf, &'static str> {
    match location {
        None => Ok("-".into()),
        Some(Location::BuiltIn(path)) => match path.with_extension("") {
            name if name.exists() => {
                Err("render would open the file here that has this scene's name")
            }
            name => Ok(name),
        },
        // A path that starts with a dash would be taken for a flag.
        Some(Location::Disk(path)) if path.as_os_str().as_encoded_bytes().starts_with(b"-") => {
            Ok(Path::new(".").join(path))
        }
        Some(Location::Disk(path)) => Ok(path.clone()),
        Some(Location::Archived { .. }) => {
            Err("render shows only the scene that an archive starts in")
        }
        Some(Location::TourScene(_)) => Err("render shows only the scene that a tour starts in"),
    }
}

struct Command(ShellCommand);

impl Command {
    fn flag(&mut self, name: &str, value: impl Display) {
        self.0.push(&[format!("--{name}").as_bytes(), value.to_string().as_bytes()]);
    }

    fn camera(&mut self, view: &SceneView) {
        let ViewState { camera, viewport, .. } = view.state;
        let eye = view.axes().to_file(camera.eye());
        if view.asset().kind != AssetKind::Panorama {
            let scale = if camera.distance > 0.0 {
                camera.distance
            } else {
                view.navigation.steering.scene_size
            };
            let [x, y, z] = eye.to_array().map(|value| Rounded::new(value, scale.into(), 6));
            self.flag("eye", format_args!("{x},{y},{z}"));
        }
        let mut fov = camera.fov;
        if camera.projection == Projection::Orthographic {
            // The scale depends on the pivot, which `render` places for itself; the lens makes up for it.
            let given = CameraOverrides {
                eye: Some(eye),
                projection: Some(camera.projection),
                ..CameraOverrides::default()
            };
            let theirs = View::new(given.camera(&view.evaluator, &view.state), viewport);
            let slope = (fov.to_radians() / 2.0).tan() * view.state.view().divisor(0.0)
                / theirs.divisor(0.0);
            fov = (slope.atan().to_degrees() * 2.0).clamp(Camera::MIN_FOV, Camera::MAX_FOV);
            self.0.push(&[b"--ortho"]);
        }
        for (name, degrees) in
            [("yaw", camera.yaw), ("pitch", camera.pitch), ("roll", camera.roll), ("fov", fov)]
        {
            if name != "roll" || degrees != view.asset().start.camera.roll {
                self.flag(name, Rounded::new(degrees.into(), 1.0, 4));
            }
        }
    }

    fn panorama(&mut self, view: &SceneView, layout: Option<PanoramaLayout>) {
        // A layout has no effect on art that is wrapped, whose wrapping the keys can change.
        let has_wrapped_art = view.asset().environment.panorama.iter().any(|it| !it.is_flat);
        if let Some(layout) = layout.filter(|_| !has_wrapped_art) {
            return self.flag("panorama", layout.name());
        }
        match view.strip_wrapping().or(view.state.wrapping) {
            Some(Wrapping::Cylinder) => self.flag("panorama", "cylinder"),
            Some(Wrapping::Sphere) => self.flag("panorama", "sphere"),
            Some(Wrapping::Strips { curvature, .. }) => self.flag("curvature", curvature),
            None => {}
        }
    }

    fn scene(&mut self, view: &SceneView) {
        if let Some(plane) = view.state.clip_plane {
            self.flag("section", format_args!("{}={}", plane.axis.name(), plane.value));
        }
        let (stage, mut parts) = (view.stage(), Vec::new());
        for (part, at_first) in
            stage.parts(&view.state.parts).into_iter().zip(stage.parts(&PartFilter::default()))
        {
            match (at_first.is_hidden, part.is_hidden) {
                (true, true) => continue,
                (true, false) => self.flag("show", &part.name),
                (false, _) => {}
            }
            parts.push(part);
        }
        let (hidden, shown): (Vec<_>, Vec<_>) = parts.into_iter().partition(|it| it.is_hidden);
        // `--only` would bring back a hidden part that is in a group named like a shown one.
        let is_grouped = hidden.iter().any(|part| !part.groups.is_empty());
        let (name, parts) = if shown.is_empty() || is_grouped || hidden.len() <= shown.len() {
            ("hide", hidden)
        } else {
            ("only", shown)
        };
        for part in parts {
            self.flag(name, &part.name);
        }
        for fields in view.stage().fields() {
            let labels = view.state.parts.labels(&fields);
            labels
                .iter()
                .filter(|it| it.part.is_hidden)
                .for_each(|it| self.flag("hide", &it.part.name));
        }
    }

    fn coloring(&mut self, ViewState { coloring, point_size, .. }: &ViewState) {
        let flags = [
            ("color-by", coloring.by.as_ref().map(ToString::to_string)),
            ("range", coloring.range.map(|[low, high]| format!("{low},{high}"))),
            ("colormap", coloring.colormap.map(|colormap| colormap.name().into())),
            ("point-size", point_size.map(|size| size.to_string())),
        ];
        for (name, value) in flags {
            value.into_iter().for_each(|value| self.flag(name, value));
        }
    }
}
