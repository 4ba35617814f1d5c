//! Imports worlds that are written in TOML. `docs/scenes.md` is the reference.
//!
//! serde reads the tables, with spans so that errors can point into the file. Each [`object`] is
//! checked and counted as a [`prototype`], and only then does [`expand`] make the copies, so a
//! scene that repeats without end is refused at once.

mod camera;
mod carousel;
mod document;
mod door;
mod drawings;
mod environment;
mod expand;
mod hotspot;
mod includes;
mod object;
mod panel;
mod prototype;
mod rig;
mod values;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use self::camera::CameraTable;
use self::carousel::CarouselTable;
use self::document::Document;
use self::door::DoorTable;
use self::environment::{FogTable, GroundTable, LightTable, PanoramaTable, SkyTable};
use self::hotspot::HotspotTable;
use self::object::ObjectTable;
use self::rig::RigTable;
use self::values::Name;
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::{Source, decode};
use crate::asset::{Asset, AssetKind, Environment, GlyphSet};
use crate::text::printable;

/// The largest scene file. It leaves some 80 bytes for each of the most objects that a scene may
/// have.
const MAX_BYTES: u64 = 16 << 20;

/// The top-level keys of a scene file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SceneTable {
    /// The version is checked before the rest of the file is deserialised.
    #[serde(rename = "version")]
    _version: IgnoredAny,
    title: String,
    glyphs: Option<Name<GlyphSet>>,
    sidebar: Option<bool>,
    camera: CameraTable,
    panorama: Option<Spanned<PanoramaTable>>,
    ground: Option<GroundTable>,
    sky: Option<SkyTable>,
    fog: Option<FogTable>,
    light: Vec<LightTable>,
    object: Vec<Spanned<ObjectTable>>,
    hotspot: Vec<Spanned<HotspotTable>>,
    door: Vec<Spanned<DoorTable>>,
    rig: Vec<RigTable>,
    carousel: Option<CarouselTable>,
}

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let sets_version = |line: &str| line.split_once('=').is_some_and(|it| it.0.trim() == "version");
    decode(start).split(['\r', '\n']).any(sets_version)
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    // TOML forbids a lone CR, so reading it as a line end changes no valid file.
    let text = decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    let document = Document { source, text: &text };
    let scene: SceneTable = document.parse()?;

    let mut asset = Asset {
        title: printable(&scene.title),
        environment: Environment {
            ground: scene.ground.map(GroundTable::build),
            sky: scene.sky.map(SkyTable::build),
            lights: environment::lights(&scene.light, document, importer)?,
            ..Environment::default()
        },
        ..Asset::default()
    };
    if let Some(panorama) = scene.panorama {
        panorama.get_ref().add_to(panorama.span(), &mut asset, document, importer)?;
    }
    asset.environment.fog =
        scene.fog.map(|table| table.build(document, asset.environment.sky)).transpose()?;

    let prototypes = includes::while_including(source, importer, |importer| {
        prototype::check(&scene.object, document, importer)
    });
    expand::add(&prototypes?, &mut asset);
    for rig in scene.rig {
        rig.add_to(&mut asset, document)?;
    }
    if let Some(carousel) = scene.carousel {
        carousel.add_to(&mut asset, document, importer)?;
    }
    let hotspots = scene.hotspot.iter().map(|table| hotspot::build(table, &asset, document));
    asset.hotspots = hotspots.collect::<Result<_, _>>()?;
    for table in &scene.door {
        asset.hotspots.push(door::build(table, document)?);
    }
    // Art with nothing in front of it is there to be read, so it keeps its natural size.
    let has_panorama = asset.environment.panorama.is_some() || asset.environment.photo.is_some();
    if has_panorama && asset.objects.is_empty() && scene.camera.only_looks() {
        asset.kind = AssetKind::Panorama;
    }

    asset.start = scene.camera.build(document, &asset)?;
    asset.start.glyphs = scene.glyphs.map(|name| name.0);
    asset.start.folds_sidebar = scene.sidebar == Some(false);
    Ok(asset)
}

#[cfg(test)]
mod tests;
