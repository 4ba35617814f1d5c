//! Reads a `[[hotspot]]` table, which is anchored at a point, in a direction, or on a cell of the
//! panorama's art.

use glam::vec2;
use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::values::{Count, Key, Number, Vector, Within};
use crate::asset::{Anchor, Asset, Hotspot};
use crate::camera::direction;
use crate::import::diagnostic::Diagnostic;
use crate::text::printable;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [[hotspot]] table")]
pub struct HotspotTable {
    position: Option<Vector>,
    yaw: Option<Number>,
    pitch: Option<Within<-90, 90>>,
    column: Option<Count<4_000_000>>,
    line: Option<Count<4_000_000>>,
    label: String,
    note: String,
    opens: Key<String>,
}

pub fn build(
    table: &Spanned<HotspotTable>,
    asset: &Asset,
    document: Document,
) -> Result<Hotspot, Diagnostic> {
    let refuse = |cause| Err(document.diagnostic(table.span(), cause));
    let HotspotTable { position, yaw, pitch, column, line, label, note, opens } = table.get_ref();
    let by_angles = yaw.is_some() || pitch.is_some();
    let anchor = match (position, by_angles, column.or(*line).is_some()) {
        (Some(position), false, false) => Anchor::Point(position.0),
        (None, _, false) => {
            Anchor::Direction(direction(yaw.unwrap_or_default().0, pitch.unwrap_or_default().0))
        }
        (None, false, true) => {
            let [column, line] =
                [column, line].map(|count| count.map_or(1, |count| count.0 as usize));
            match &asset.environment.panorama {
                Some(panorama)
                    if column <= panorama.art.width() && line <= panorama.art.height() =>
                {
                    Anchor::Art(vec2(column as f32, line as f32) - 0.5)
                }
                _ => return refuse("this `column` and `line` do not lie in a [panorama]'s art"),
            }
        }
        _ => {
            return refuse(
                "a hotspot has a `position`, or `yaw` and `pitch`, or `column` and `line`",
            );
        }
    };
    Ok(Hotspot {
        anchor,
        label: printable(label),
        note: note.lines().map(|line| printable(line.trim_end())).collect(),
        opens: opens.as_ref().map(|path| document.location(path)).transpose()?,
        door: None,
    })
}
