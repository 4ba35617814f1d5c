//! Turns files into assets and warnings, with one module to a format.
//!
//! A format reads a [`Source`], which is a path in a [`resolver`], so it never knows where its
//! bytes are kept. A new format needs a `recognises`, a `load`, and a line in the table in
//! [`formats`].

mod albedo;
#[cfg(feature = "zip")]
mod archive;
mod art;
mod binary;
mod blocks;
mod cameras;
mod clouds;
#[cfg(feature = "compression")]
mod compressed;
mod crop;
mod diagnostic;
pub mod folder;
mod formats;
mod gcode;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "images")]
mod images;
mod importer;
#[cfg(any(feature = "images", feature = "gltf", feature = "3mf", feature = "scans"))]
mod json;
pub mod limits;
#[cfg(test)]
mod mutation;
mod names;
mod non_finite;
mod obj;
mod off;
mod origin;
mod outliers;
mod photo;
mod ply;
mod postprocess;
mod progress;
mod reference;
mod reindex;
mod resolver;
mod scene_file;
mod source;
mod splats;
#[cfg(feature = "compression")]
mod spz;
#[cfg(feature = "step")]
mod step;
mod stl;
#[allow(dead_code, unused_imports)]
mod stubs;
mod table;
#[cfg(test)]
mod testing;
mod texture_size;
#[cfg(feature = "3mf")]
mod threemf;
mod together;
mod tokenizer;
#[cfg(feature = "images")]
mod tour;
mod triangulate;
#[cfg(feature = "images")]
mod xmp;
#[cfg(feature = "zip")]
mod zipped;

pub use diagnostic::Diagnostic;
pub use formats::{NameHint, holds_model_or_scene, is_art, is_known, name_hint};
pub use importer::{Audience, ImportOptions, Importer, PanoramaLayout};
pub use names::{distinct_names, natural_key};
pub use postprocess::complete_model;
pub use progress::{FileStamp, Progress};
pub use source::Source;
pub use texture_size::TextureSize;

// A module that is compiled shadows its stub.
#[allow(unused_imports)]
use self::stubs::*;
use crate::asset::{Art, Asset, AssetKind, Location};
use crate::camera::Camera;

impl Source {
    /// Whether it is a folder of files to choose among, and not one model as a COLMAP folder is.
    pub fn is_gallery(&self) -> bool {
        self.is_folder() && cameras::colmap::find(self).is_none()
    }

    /// Finds the file at a location. That reads its archive, if it lies in one.
    pub fn at(location: &Location) -> Result<Self, Diagnostic> {
        match location {
            Location::Disk(path) => Ok(Self::disk(path)),
            Location::BuiltIn(path) => Ok(Self::built_in(path)),
            Location::Archived { archive, path } => zipped::entry(archive, path),
            Location::TourScene(stop) => Self::at(&stop.file),
        }
    }
}

impl Importer {
    /// Imports a file of any format. A folder gives the gallery of its files.
    pub fn load(&mut self, source: &Source) -> Result<Asset, Diagnostic> {
        if source.is_gallery() {
            return folder::gallery_of_folder(source, self.options.audience);
        }
        let mut asset = self.load_as_it_is(source)?;
        if asset.title.is_empty() {
            asset.title = source.title();
        }
        if asset.kind == AssetKind::Model {
            if let Some(region) = self.options.crop.filter(|_| self.includes.stack.is_empty()) {
                crop::crop(&mut asset, region);
                if asset.objects.is_empty() {
                    return Err(source.diagnostic("nothing lies within the box of --crop"));
                }
            }
            postprocess::complete_imported_model(&mut asset);
        }
        asset.location = source.location();
        Ok(asset)
    }

    /// Imports a file without completing it.
    fn load_as_it_is(&mut self, source: &Source) -> Result<Asset, Diagnostic> {
        if let Some(files) = cameras::colmap::find(source) {
            return cameras::colmap::load(&files, self);
        }
        (formats::detect(source)?.load)(source, self)
    }

    /// Imports what a hotspot or a card leads to. A tour may aim its camera relative to `from`.
    pub fn follow(&mut self, location: Location, from: Camera) -> Result<Asset, Diagnostic> {
        let source = Source::at(&location)?;
        let Location::TourScene(stop) = &location else { return self.load(&source) };
        let asset = tour::load_stop(&source, stop, from, self)?;
        Ok(Asset { location: Some(location), ..asset })
    }

    /// Imports an asset again, from its files as they are now.
    pub fn reload(&mut self, location: Location) -> Result<Asset, Diagnostic> {
        if let Location::TourScene(stop) = &location {
            let stop = tour::reread(&Source::at(&location)?, stop)?;
            return self.follow(Location::TourScene(stop.into()), Camera::default());
        }
        self.follow(location, Camera::default())
    }
}

/// Parses the text of a label, which may hold ANSI escapes as art does.
pub fn label(text: &str) -> Result<Art, String> {
    art::parse(text).map_err(|error| error.to_string())
}
