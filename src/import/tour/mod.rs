//! Imports Pannellum's JSON: one panorama, or a tour of several that link to each other.
//!
//! Only the scene that is entered is imported, so opening a tour decodes one panorama.

mod config;
mod hotspots;
mod panorama;

use glam::vec2;
use serde_json::Value;

use self::config::Config;
use self::hotspots::html_to_lines;
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::{Source, decode};
use super::{json, photo};
use crate::asset::{AngularRange, ArrivalAngle, Asset, Location, TourScene};
use crate::camera::Camera;

/// The largest tour file, which is parsed again at each stop. It equals the limit on a scene file.
const MAX_BYTES: u64 = 16 << 20;
/// Pannellum's defaults for `hfov`, `minHfov` and `maxHfov`, in degrees.
const DEFAULT_FOVS: [f32; 3] = [100.0, 50.0, 120.0];

/// One of these keys is in every configuration.
const SIGNATURE_KEYS: [&str; 4] = ["\"panorama\"", "\"cubeMap\"", "\"multiRes\"", "\"firstScene\""];

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let start = decode(start);
    start.trim_start().starts_with('{') && SIGNATURE_KEYS.iter().any(|mark| start.contains(mark))
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let text = decode(&source.read(MAX_BYTES)?).into();
    let file = source.location().unwrap_or_else(|| Location::Disk(source.path().to_owned()));
    let start = TourScene { file, text, scene: None, aims: Default::default() };
    load_stop(source, &start, Camera::default(), importer)
}

pub fn reread(source: &Source, stop: &TourScene) -> Result<TourScene, Diagnostic> {
    let text = decode(&source.read(MAX_BYTES)?).into();
    Ok(TourScene { text, ..stop.clone() })
}

/// Imports the scene that `stop` names in the tour `source`. Relative aims start at the camera
/// `from`.
pub fn load_stop(
    source: &Source,
    stop: &TourScene,
    from: Camera,
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    let root: Value = json::parse(&stop.text).map_err(|json::Error { cause, line, .. }| {
        source.diagnostic(format_args!("not valid JSON: {cause}")).on_line(line)
    })?;
    let config = Config::for_scene(source, &root, stop.scene.as_deref())?;

    let limits = limits(&config)?;
    let hotspots = hotspots::read(&config, stop, importer)?;
    let (mut photo, view) = panorama::read(&config, importer)?;
    importer.ignore_layout(source, "a tour states the type of each panorama");

    let [default, narrowest, widest] = DEFAULT_FOVS;
    let read_fov = |key, default| {
        Ok(config.number(key)?.unwrap_or(default).clamp(Camera::MIN_FOV, Camera::MAX_FOV))
    };
    let narrowest = read_fov("minHfov", narrowest)?;
    let widest = f32::max(read_fov("maxHfov", widest)?, narrowest);
    let aimed = |aim: Option<ArrivalAngle>, before: f32, key, default| {
        Ok(match aim {
            Some(ArrivalAngle::At(degrees)) => degrees,
            Some(ArrivalAngle::Turned(degrees)) => before + degrees,
            None => config.number(key)?.unwrap_or(default),
        })
    };
    let [yaw, pitch, fov] = stop.aims;
    let fov = aimed(fov, from.fov, "hfov", view.fov.unwrap_or(default))?;
    let camera = Camera {
        // Pannellum takes GPano's heading as a yaw, wherever north is.
        yaw: aimed(yaw, from.yaw, "yaw", view.heading.unwrap_or(0.0))?,
        pitch: aimed(pitch, from.pitch, "pitch", view.pitch.unwrap_or(0.0))?,
        fov: f32::clamp(fov, narrowest, widest),
        ..Camera::default()
    };

    photo.limits = limits;
    photo.fov = Some(camera.fov);
    let title = config.text("title").or(config.id.clone()).unwrap_or_default();
    let mut asset =
        Asset { title: html_to_lines(&title).join(" "), hotspots, ..photo::into_asset(photo) };
    asset.start.camera = camera;
    asset.start.controls.fov_limits = narrowest..=widest;
    Ok(asset)
}

fn limits(config: &Config) -> Result<AngularRange, Diagnostic> {
    let corner = |yaw, pitch, default: glam::Vec2| {
        let pitch = config.number(pitch)?.unwrap_or(default.y).clamp(-90.0, 90.0);
        Ok::<_, Diagnostic>(vec2(config.number(yaw)?.unwrap_or(default.x), pitch))
    };
    let low = corner("minYaw", "minPitch", AngularRange::ALL.low)?;
    let high = corner("maxYaw", "maxPitch", AngularRange::ALL.high)?;
    let crosses_the_back = high.x < low.x;
    Ok(AngularRange { low, high: high + vec2(if crosses_the_back { 360.0 } else { 0.0 }, 0.0) })
}

#[cfg(test)]
mod tests;
