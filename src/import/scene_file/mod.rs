//! Worlds written in TOML; `docs/scenes.md` is the reference.
//!
//! A file is parsed into its [`schema`], its objects are checked and counted as [`parts`], and only
//! then does [`expand`] make every copy.

mod camera;
mod carousel;
mod document;
mod environment;
mod expand;
mod figures;
mod files;
mod hotspot;
mod kind;
mod parts;
mod repeat;
mod rig;
mod schema;
mod size;
mod spelling;
mod values;

pub use files::Files;

use self::document::Document;
use super::source::decode;
use super::{Diagnostic, Importer, Source};
use crate::asset::{Asset, AssetKind, Environment};
use crate::text::printable;

const MAX_BYTES: u64 = 16 << 20;

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let sets_version = |line: &str| line.split_once('=').is_some_and(|it| it.0.trim() == "version");
    decode(start).lines().any(sets_version)
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(MAX_BYTES)?;
    let document = Document { source, text: &decode(&bytes) };
    let world = document.parse()?;

    let mut scene = Asset {
        title: printable(&world.title),
        environment: Environment {
            ground: world.ground.map(environment::GroundTable::build),
            sky: world.sky.map(environment::SkyTable::build),
            lights: world
                .light
                .iter()
                .map(|table| table.build(document))
                .collect::<Result<_, _>>()?,
            ..Environment::default()
        },
        ..Asset::default()
    };
    if let Some(panorama) = world.panorama {
        panorama.add_to(&mut scene, document, importer)?;
    }
    scene.environment.fog =
        world.fog.map(|table| table.build(document, scene.environment.sky)).transpose()?;

    let parts =
        files::within(source, importer, |importer| parts::check(&world.object, document, importer));
    expand::add(&parts?, &mut scene);
    for rig in world.rig {
        rig.add_to(&mut scene, document)?;
    }
    if let Some(carousel) = world.carousel {
        carousel.add_to(&mut scene, document, importer)?;
    }
    let hotspots = world.hotspot.iter().map(|table| hotspot::build(table, &scene, document));
    scene.hotspots = hotspots.collect::<Result<_, _>>()?;
    // Art with nothing in front of it is there to be read, so it keeps its natural size.
    let has_panorama = scene.environment.panorama.is_some() || scene.environment.photo.is_some();
    if has_panorama && scene.objects.is_empty() && world.camera.only_looks() {
        scene.kind = AssetKind::Panorama;
    }

    scene.start = world.camera.build(document, &scene)?;
    scene.start.glyphs = world.glyphs.map(|name| name.0);
    Ok(scene)
}

#[cfg(test)]
mod tests;
