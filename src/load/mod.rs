//! Files in, scenes and warnings out: one module to a format.
//!
//! A new format needs a `recognises`, a `load`, and a line in the table in [`formats`].

#[allow(dead_code, unused_imports)]
mod absent;
mod art;
mod blocks;
mod error;
mod formats;
pub mod gallery;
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

pub use error::Problem;
pub use progress::Progress;
pub use source::Source;
pub use stamp::Stamp;

// A module that is compiled shadows its stand-in.
#[allow(unused_imports)]
use self::absent::*;
use crate::camera::Camera;
use crate::scene::{Address, Art, Encoding, Scene, Subject};
use crate::text::printable;

/// A model of more triangles is shaded flat: its facets are too small to see.
pub const SMOOTHED_TRIANGLES: usize = 250_000;

/// One load, through all the files that it touches.
#[derive(Debug, Default)]
pub struct Loader {
    pub warnings: Vec<Problem>,
    /// Of art files. `None` leaves it to each.
    pub encoding: Option<Encoding>,
    files: scene_file::Files,
}

impl Loader {
    /// A folder gives the gallery of its files.
    pub fn load(&mut self, source: &Source) -> Result<Scene, Problem> {
        if source.is_folder() {
            return gallery::of_folder(source);
        }
        let mut scene = (formats::of(source)?.load)(source, self)?;
        if scene.title.is_empty() {
            let name = source.path().file_name().unwrap_or_default();
            scene.title = printable(&name.to_string_lossy());
        }
        if scene.subject == Subject::Model && scene.triangle_count() <= SMOOTHED_TRIANGLES {
            scene.smooth();
        }
        scene.prepare_clouds();
        scene.address = source.address();
        Ok(scene)
    }

    /// What a hotspot or a card leads to, for one who was looking through `from`.
    pub fn follow(&mut self, address: Address, from: Camera) -> Result<Scene, Problem> {
        match address {
            Address::Stop(stop) => Ok(Scene {
                address: Some(Address::Stop(stop.clone())),
                ..tour::visit(&stop, from, self)?
            }),
            file => self.load(&file.into()),
        }
    }

    /// A scene as its files are now.
    pub fn reload(&mut self, address: Address) -> Result<Scene, Problem> {
        let address = match address {
            Address::Stop(stop) => Address::Stop(tour::reread(&stop)?.into()),
            file => file,
        };
        self.follow(address, Camera::default())
    }

    fn warn(&mut self, warning: Problem) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Text that a program gives, read as art is.
pub fn label(text: &str) -> Result<Art, String> {
    art::parse(text).map_err(|unfit| unfit.to_string())
}
