//! Pannellum's JSON: one panorama, or a tour of several that lead to each other.

mod hotspots;
mod html;
mod options;
mod pictures;

use std::sync::Arc;

use glam::vec2;
use serde_json::Value;

use self::options::Options;
use super::source::decode;
use super::{Diagnostic, Importer, Source, photo};
use crate::asset::{Aim, AngularRange, Asset, Stop};
use crate::camera::Camera;

const MAX_BYTES: u64 = 16 << 20;
/// Pannellum's starting, narrowest and widest lens.
const FOVS: [f32; 3] = [100.0, 50.0, 120.0];

/// One of these keys is in every configuration.
const MARKS: [&str; 4] = ["\"panorama\"", "\"cubeMap\"", "\"multiRes\"", "\"firstScene\""];

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let start = decode(start);
    start.trim_start().starts_with('{') && MARKS.iter().any(|mark| start.contains(mark))
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let text = decode(&source.read(MAX_BYTES)?).into();
    let start =
        Stop { file: source.path().to_owned(), text, scene: None, aims: Default::default() };
    visit(source, &start, Camera::default(), importer)
}

pub fn reread(source: &Source, stop: &Stop) -> Result<Stop, Diagnostic> {
    let text = decode(&source.read(MAX_BYTES)?).into();
    Ok(Stop { text, ..stop.clone() })
}

/// The scene that `stop` names, for one who comes looking through `from`.
pub fn visit(
    source: &Source,
    stop: &Stop,
    from: Camera,
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    let root: Value = serde_json::from_str(&stop.text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |it| it.0);
        source.problem(format_args!("not valid JSON: {cause}")).on_line(error.line())
    })?;
    let options = Options::of_scene(source, &root, stop.scene.as_deref())?;

    let [usual, narrowest, widest] = FOVS;
    let lens = |key, usual| {
        Ok(options.number(key)?.unwrap_or(usual).clamp(Camera::MIN_FOV, Camera::MAX_FOV))
    };
    let narrowest = lens("minHfov", narrowest)?;
    let widest = f32::max(lens("maxHfov", widest)?, narrowest);
    let aimed = |aim: Option<Aim>, before: f32, key, usual| {
        Ok(match aim {
            Some(Aim::At(degrees)) => degrees,
            Some(Aim::Turned(degrees)) => before + degrees,
            None => options.number(key)?.unwrap_or(usual),
        })
    };
    let [yaw, pitch, fov] = stop.aims;
    let camera = Camera {
        yaw: aimed(yaw, from.yaw, "yaw", 0.0)?,
        pitch: aimed(pitch, from.pitch, "pitch", 0.0)?,
        fov: f32::clamp(aimed(fov, from.fov, "hfov", usual)?, narrowest, widest),
        ..Camera::default()
    };
    let (limits, hotspots) = (limits(&options)?, hotspots::read(&options, stop, importer)?);

    let mut photo = pictures::read(&options, importer)?;
    (photo.limits, photo.fov) = (limits, Some(camera.fov));
    let title = options.text("title").or(options.id.clone()).unwrap_or_default();
    let mut scene = Asset { title: html::lines(&title).join(" "), hotspots, ..photo::alone(photo) };
    (scene.start.camera, scene.start.controls.fov_limits) = (camera, narrowest..=widest);
    Ok(scene)
}

fn limits(options: &Options) -> Result<AngularRange, Diagnostic> {
    let corner = |yaw, pitch, usual: glam::Vec2| {
        let pitch = options.number(pitch)?.unwrap_or(usual.y).clamp(-90.0, 90.0);
        Ok::<_, Diagnostic>(vec2(options.number(yaw)?.unwrap_or(usual.x), pitch))
    };
    let low = corner("minYaw", "minPitch", AngularRange::ALL.low)?;
    let high = corner("maxYaw", "maxPitch", AngularRange::ALL.high)?;
    let crosses_the_back = high.x < low.x;
    Ok(AngularRange { low, high: high + vec2(if crosses_the_back { 360.0 } else { 0.0 }, 0.0) })
}

/// The same tour, to be entered at another scene.
fn onward(stop: &Stop, scene: String, aims: [Option<Aim>; 3]) -> Arc<Stop> {
    Arc::new(Stop { scene: Some(scene), aims, ..stop.clone() })
}

#[cfg(test)]
mod tests;
