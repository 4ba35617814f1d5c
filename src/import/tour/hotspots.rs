//! Reads a scene's hotspots: notes, and links to other scenes.
//!
//! Their text is HTML, of which only the words and line breaks can be shown, so the tags are
//! stripped by hand rather than parsed into a tree.

use std::sync::Arc;

use serde_json::Value;

use super::config::Config;
use crate::asset::{Anchor, ArrivalAngle, Hotspot, Location, TourScene};
use crate::camera::direction;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::text::printable;

/// The most hotspots in a scene: about one for each cell of an 80x24 screen.
const MAX_HOTSPOTS: usize = 2000;
/// The most characters in a label: about a third of an 80-column screen. A label is always shown,
/// so it must leave room for the picture.
const MAX_LABEL_CHARS: usize = 28;

/// Reads a scene's hotspots. A faulty one gives a warning, and is left out.
pub fn read(
    scene: &Config,
    stop: &TourScene,
    importer: &mut Importer,
) -> Result<Vec<Hotspot>, Diagnostic> {
    let listed: Vec<&Value> = match scene.get("hotSpots") {
        Value::Object(named) => named.values().collect(),
        list => list.as_array().into_iter().flatten().collect(),
    };
    if listed.len() > MAX_HOTSPOTS {
        return Err(scene
            .source
            .diagnostic(format_args!("past the limit of {MAX_HOTSPOTS} hotspots")));
    }
    let mut hotspots = Vec::new();
    for entry in listed {
        if let Some(hotspot) = importer.ok_or_warn(hotspot(scene, &scene.nested(entry), stop)) {
            hotspots.push(hotspot);
        }
    }
    Ok(hotspots)
}

fn hotspot(scene: &Config, entry: &Config, stop: &TourScene) -> Result<Hotspot, Diagnostic> {
    let [yaw, pitch] =
        [entry.number("yaw")?, entry.number("pitch")?].map(Option::unwrap_or_default);
    let anchor = Anchor::Direction(direction(yaw, pitch));
    let mut note = html_to_lines(&entry.text("text").unwrap_or_default());
    let Some(id) = entry.text("sceneId").filter(|id| !id.is_empty()) else {
        note.extend(entry.text("URL").as_deref().map(printable));
        return Ok(Hotspot { anchor, label: label(&note), note, opens: None, door: None });
    };

    let north = |scene: &Config| scene.number("northOffset").map(Option::unwrap_or_default);
    let to_same_azimuth = north(scene)? - north(&scene.scene(&id)?)?;
    let aim = |key| match entry.get(key).as_str() {
        Some("same") => Ok(Some(ArrivalAngle::Turned(0.0))),
        Some("sameAzimuth") if key == "targetYaw" => {
            Ok(Some(ArrivalAngle::Turned(to_same_azimuth)))
        }
        _ => entry.number(key).map(|degrees| degrees.map(ArrivalAngle::At)),
    };
    let aims = [aim("targetYaw")?, aim("targetPitch")?, aim("targetHfov")?];
    note.push(printable(&id));
    let opens =
        Some(Location::TourScene(Arc::new(TourScene { scene: Some(id), aims, ..stop.clone() })));
    Ok(Hotspot { anchor, label: label(&note), note: Vec::new(), opens, door: None })
}

/// Makes a label from the first line, or from as many of its words as fit.
fn label(lines: &[String]) -> String {
    let line = lines.first().map_or("", String::as_str);
    match line.char_indices().nth(MAX_LABEL_CHARS) {
        Some((end, _)) => {
            format!("{}...", line[..end].rsplit_once(' ').map_or(&line[..end], |it| it.0))
        }
        None => line.to_owned(),
    }
}

/// The tags that start a new line.
const BLOCK_TAGS: [&str; 10] = ["br", "p", "div", "li", "tr", "hr", "h1", "h2", "h3", "h4"];

/// Strips the tags from HTML, and returns its text as printable lines, none of them empty.
pub fn html_to_lines(html: &str) -> Vec<String> {
    let mut pieces = html.split('<');
    let mut lines = vec![pieces.next().unwrap_or_default().to_owned()];
    for piece in pieces {
        let is_tag =
            piece.starts_with(|first: char| first.is_ascii_alphabetic() || "/!".contains(first));
        let text = match piece.split_once('>') {
            Some((tag, text)) if is_tag => {
                let name = tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or_default();
                if BLOCK_TAGS.iter().any(|known| name.eq_ignore_ascii_case(known)) {
                    lines.push(String::new());
                }
                ["", text]
            }
            _ => ["<", piece],
        };
        lines.last_mut().expect("there is a first line").extend(text);
    }
    let words = |line: &String| {
        let line = html_escape::decode_html_entities(line);
        printable(&line.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    lines.iter().map(words).filter(|line| !line.is_empty()).collect()
}
