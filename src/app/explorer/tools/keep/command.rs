//! The `render` command that gives what is on the screen.

use std::fmt::Display;

use crate::asset::{Asset, AssetKind, Location, Wrapping};
use crate::camera::{Camera, Projection, View, Viewport};
use crate::geometry::Axis;
use crate::number::Rounded;
use crate::output::Preferences;
use crate::place::Place;
use crate::render::ShadingMode;
use crate::text::printable;
use crate::view::CameraOverrides;

/// Each piece is a word, or a flag with its value, quoted for a shell.
pub fn reproducing(place: &Place, look: &Preferences) -> Result<Vec<String>, &'static str> {
    let Place { scene, viewport, .. } = place;
    let mut command = Command(vec!["cyclorama render".into(), quoted(&path(scene)?)]);
    let style = look.style(scene);
    command.flag("size", format_args!("{}x{}", viewport.cols, viewport.rows));
    command.flag("glyphs", style.glyphs.name());
    command.flag("colors", style.colors.name());
    if viewport.cell_aspect != Viewport::USUAL_CELL_ASPECT {
        command.flag("cell-aspect", Rounded::to_digits(viewport.cell_aspect.into(), 5));
    }
    if look.finish != ShadingMode::Shaded {
        command.flag("surface", look.finish.name());
    }
    if look.is_plain {
        command.0.push("--plain".into());
    }
    command.camera(place);
    command.scene(scene);
    if scene.is_animated() {
        command.flag("time", Rounded::new(place.time(), 1.0, 5));
    }
    Ok(command.0)
}

fn path(scene: &Asset) -> Result<String, &'static str> {
    let path = match &scene.location {
        None => "-".as_ref(),
        Some(Location::BuiltIn(path)) => path.file_stem().unwrap_or_default().as_ref(),
        Some(Location::Disk(path)) => path.as_path(),
        Some(Location::Stop(_)) => return Err("render shows only the scene that a tour starts in"),
    };
    let is_like_a_flag = scene.location.is_some() && path.to_string_lossy().starts_with('-');
    Ok(format!("{}{}", if is_like_a_flag { "./" } else { "" }, path.display()))
}

fn quoted(word: &str) -> String {
    // Only a NUL cannot be quoted, and printable text has none.
    shlex::try_quote(&printable(word)).unwrap_or_default().into_owned()
}

struct Command(Vec<String>);

impl Command {
    fn flag(&mut self, name: &str, value: impl Display) {
        self.0.push(format!("--{name} {value}"));
    }

    fn camera(&mut self, place: &Place) {
        let Place { scene, camera, viewport, .. } = place;
        let (view, eye) = (place.list().view, scene.axes.to_file(camera.eye()));
        if scene.kind != AssetKind::Panorama {
            let scale = if camera.distance > 0.0 { camera.distance } else { place.steering.reach };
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
            let theirs = View::new(given.camera(scene, *viewport), *viewport);
            let slope = (fov.to_radians() / 2.0).tan() * view.divisor(0.0) / theirs.divisor(0.0);
            fov = (slope.atan().to_degrees() * 2.0).clamp(Camera::MIN_FOV, Camera::MAX_FOV);
            self.0.push("--ortho".into());
        }
        for (name, degrees) in
            [("yaw", camera.yaw), ("pitch", camera.pitch), ("roll", camera.roll), ("fov", fov)]
        {
            if name != "roll" || degrees != scene.start.camera.roll {
                self.flag(name, Rounded::new(degrees.into(), 1.0, 4));
            }
        }
    }

    fn scene(&mut self, scene: &Asset) {
        if let Some(up) = scene.adjustments.up {
            self.flag("up", Axis::name(up));
        }
        if let Some(encoding) = scene.adjustments.encoding {
            self.flag("encoding", encoding.name());
        }
        match scene.panorama.as_ref().map(|wall| wall.wrapping).or(scene.adjustments.wrapping) {
            Some(Wrapping::Cylinder) => self.flag("panorama", "cylinder"),
            Some(Wrapping::Sphere) => self.flag("panorama", "sphere"),
            Some(Wrapping::Strips { curvature, .. }) => self.flag("curvature", curvature),
            None => {}
        }
        if let Some(plane) = scene.plane() {
            self.flag("section", format_args!("{}={}", plane.axis.name(), plane.value));
        }
        let (hidden, shown): (Vec<_>, Vec<_>) =
            scene.parts().into_iter().partition(|it| it.is_hidden);
        let (name, parts) = if shown.is_empty() || hidden.len() <= shown.len() {
            ("hide", hidden)
        } else {
            ("only", shown)
        };
        parts.iter().for_each(|part| self.flag(name, quoted(&part.name)));
    }
}
