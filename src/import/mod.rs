//! Files in, scenes and warnings out: one module to a format.
//!
//! A new format needs a `recognises`, a `load`, and a line in the table in [`formats`].

#[allow(dead_code, unused_imports)]
mod absent;
#[cfg(feature = "3mf")]
mod archive;
mod art;
mod blocks;
mod error;
pub mod folder;
mod formats;
#[cfg(feature = "gltf")]
mod gltf;
pub mod limits;
#[cfg(test)]
mod mutation;
mod obj;
mod origin;
mod photo;
#[cfg(feature = "images")]
mod picture;
mod ply;
mod polygon;
mod progress;
mod reference;
mod resolver;
mod scene_file;
mod source;
mod stamp;
mod stl;
#[cfg(test)]
mod testing;
#[cfg(feature = "3mf")]
mod threemf;
#[cfg(feature = "images")]
mod tour;
mod words;

pub use error::Diagnostic;
pub use progress::Progress;
pub use source::Source;
pub use stamp::FileStamp;

// A module that is compiled shadows its stand-in.
#[allow(unused_imports)]
use self::absent::*;
use crate::asset::{Art, Asset, AssetKind, Encoding, Location};
use crate::camera::Camera;
use crate::text::printable;

/// A model of more triangles is shaded flat: its facets are too small to see.
pub const SMOOTHED_TRIANGLES: usize = 250_000;

/// One load, through all the files that it touches.
#[derive(Debug, Default)]
pub struct Importer {
    pub warnings: Vec<Diagnostic>,
    /// Of art files. `None` leaves it to each.
    pub encoding: Option<Encoding>,
    files: scene_file::Files,
}

impl Importer {
    /// A folder gives the gallery of its files.
    pub fn load(&mut self, source: &Source) -> Result<Asset, Diagnostic> {
        if source.is_folder() {
            return folder::of_folder(source);
        }
        let mut scene = (formats::of(source)?.load)(source, self)?;
        if scene.title.is_empty() {
            let name = source.path().file_name().unwrap_or_default();
            scene.title = printable(&name.to_string_lossy());
        }
        if scene.kind == AssetKind::Model && scene.triangle_count() <= SMOOTHED_TRIANGLES {
            scene.smooth();
        }
        scene.prepare_clouds();
        scene.location = source.location();
        Ok(scene)
    }

    /// What a hotspot or a card leads to, for one who was looking through `from`.
    pub fn follow(&mut self, location: Location, from: Camera) -> Result<Asset, Diagnostic> {
        let source = Source::from(location.clone());
        let Location::Stop(stop) = &location else { return self.load(&source) };
        let scene = tour::visit(&source, stop, from, self)?;
        Ok(Asset { location: Some(location), ..scene })
    }

    /// A scene as its files are now.
    pub fn reload(&mut self, location: Location) -> Result<Asset, Diagnostic> {
        if let Location::Stop(stop) = &location {
            let stop = tour::reread(&Source::from(location.clone()), stop)?;
            return self.follow(Location::Stop(stop.into()), Camera::default());
        }
        self.follow(location, Camera::default())
    }

    fn warn(&mut self, warning: Diagnostic) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Text that a program gives, read as art is.
pub fn label(text: &str) -> Result<Art, String> {
    art::parse(text).map_err(|unfit| unfit.to_string())
}
