//! Reads a `[[door]]` table: a hotspot that is used by walking into it.

use glam::Vec3;
use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::values::{Example, Key, Number, Size, Table, Vector, sides};
use crate::asset::{Anchor, Arrival, Door, Hotspot};
use crate::geometry::Bounds;
use crate::import::diagnostic::Diagnostic;
use crate::text::printable;

/// A box of this side is within a person's reach even if it is centred in a solid wall.
const DEFAULT_SIDE: f32 = 2.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[door]] table")]
pub struct DoorTable {
    position: Vector,
    size: Size,
    #[serde(default)]
    label: String,
    opens: Key<String>,
    #[serde(default)]
    arrive: Table<ArrivalTable>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ArrivalTable {
    eye: Option<Vector>,
    yaw: Option<Number>,
}

impl Example for ArrivalTable {
    const EXPECTED: &str = "a table like { eye = [0, 1.7, 5], yaw = 180 }";
}

pub fn build(table: &Spanned<DoorTable>, document: Document) -> Result<Hotspot, Diagnostic> {
    let DoorTable { position: Vector(centre), size, label, opens, arrive: Table(arrive) } =
        table.get_ref();
    if opens.is_none() && arrive.eye.is_none() {
        let cause = "a door needs `opens`, or an `arrive` with an `eye` in this scene";
        return Err(document.diagnostic(table.span(), cause));
    }
    let size = match size {
        Some(size) => sides(size).map_err(|cause| document.diagnostic(size.span(), cause))?,
        None => Vec3::splat(DEFAULT_SIDE),
    };
    Ok(Hotspot {
        anchor: Anchor::Point(*centre),
        label: printable(label),
        note: Vec::new(),
        opens: opens.as_ref().map(|path| document.location(path)).transpose()?,
        door: Some(Door {
            bounds: Bounds { min: centre - size / 2.0, max: centre + size / 2.0 },
            arrival: Arrival { eye: arrive.eye.map(|it| it.0), yaw: arrive.yaw.map(|it| it.0) },
        }),
    })
}
