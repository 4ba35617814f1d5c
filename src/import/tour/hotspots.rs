//! A scene's notes, and its links to other scenes.

use serde_json::Value;

use super::options::Options;
use super::{html, onward};
use crate::asset::{Aim, Anchor, Hotspot, Location, Stop};
use crate::camera::direction;
use crate::import::{Diagnostic, Importer};
use crate::text::printable;

const MAX_HOTSPOTS: usize = 2000;
/// In characters. A label is always shown, so it must leave the picture to be seen.
const LONGEST_LABEL: usize = 28;

/// One that is faulty is a warning, and is left out.
pub fn read(
    scene: &Options,
    stop: &Stop,
    importer: &mut Importer,
) -> Result<Vec<Hotspot>, Diagnostic> {
    let listed: Vec<&Value> = match scene.get("hotSpots") {
        Value::Object(named) => named.values().collect(),
        list => list.as_array().into_iter().flatten().collect(),
    };
    if listed.len() > MAX_HOTSPOTS {
        return Err(scene
            .source
            .problem(format_args!("past the limit of {MAX_HOTSPOTS} hotspots")));
    }
    let built = listed.into_iter().map(|spot| hotspot(scene, &scene.inside(spot), stop));
    Ok(built.filter_map(|hotspot| hotspot.map_err(|problem| importer.warn(problem)).ok()).collect())
}

fn hotspot(scene: &Options, spot: &Options, stop: &Stop) -> Result<Hotspot, Diagnostic> {
    let [yaw, pitch] = [spot.number("yaw")?, spot.number("pitch")?].map(Option::unwrap_or_default);
    let anchor = Anchor::Direction(direction(yaw, pitch));
    let mut note = html::lines(&spot.text("text").unwrap_or_default());
    let Some(id) = spot.text("sceneId").filter(|id| !id.is_empty()) else {
        note.extend(spot.text("URL").as_deref().map(printable));
        return Ok(Hotspot { anchor, label: label(&note), note, opens: None });
    };

    let north = |scene: &Options| scene.number("northOffset").map(Option::unwrap_or_default);
    let to_same_azimuth = north(scene)? - north(&scene.scene(&id)?)?;
    let aim = |key| match spot.get(key).as_str() {
        Some("same") => Ok(Some(Aim::Turned(0.0))),
        Some("sameAzimuth") if key == "targetYaw" => Ok(Some(Aim::Turned(to_same_azimuth))),
        _ => spot.number(key).map(|degrees| degrees.map(Aim::At)),
    };
    let aims = [aim("targetYaw")?, aim("targetPitch")?, aim("targetHfov")?];
    note.push(printable(&id));
    let opens = Some(Location::Stop(onward(stop, id, aims)));
    Ok(Hotspot { anchor, label: label(&note), note: Vec::new(), opens })
}

/// The first line, or as many of its words as fit.
fn label(lines: &[String]) -> String {
    let line = lines.first().map_or("", String::as_str);
    match line.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => {
            format!("{}...", line[..end].rsplit_once(' ').map_or(&line[..end], |it| it.0))
        }
        None => line.to_owned(),
    }
}
