//! Files in, scenes and warnings out: one module to a format.

mod art;
mod blocks;
mod error;
pub mod gallery;
#[cfg(feature = "gltf")]
mod gltf;
pub mod limits;
#[cfg(test)]
mod mutation;
mod obj;
mod origin;
mod photo;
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
mod tour;
mod words;

use std::path::Path;

pub use error::Problem;
pub use progress::Progress;
pub use source::Source;
pub use stamp::Stamp;

use crate::camera::Camera;
use crate::scene::{Address, Art, Encoding, Scene, Subject};
use crate::text::printable;

/// How much of a file's start is shown to [`Format::recognises`].
const SNIFFED_BYTES: usize = 4096;
/// A model of more triangles is shaded flat: its facets are too small to see.
pub const SMOOTHED_TRIANGLES: usize = 250_000;

/// A format that can be opened.
struct Format {
    /// In lower case.
    extensions: &'static [&'static str],
    /// Whether a file that has no such extension starts like this format.
    recognises: fn(start: &[u8], length: u64) -> bool,
    load: fn(&Source, &mut Loader) -> Result<Scene, Problem>,
}

impl Format {
    fn is_named_by(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

const FORMATS: &[Format] = &[
    // models
    Format { extensions: &["stl"], recognises: stl::recognises, load: stl::load },
    Format { extensions: &["obj"], recognises: obj::recognises, load: obj::load },
    #[cfg(feature = "gltf")]
    Format { extensions: &["gltf", "glb"], recognises: gltf::recognises, load: gltf::load },
    Format { extensions: &["ply"], recognises: ply::recognises, load: ply::load },
    #[cfg(feature = "3mf")]
    Format { extensions: &["3mf"], recognises: threemf::recognises, load: threemf::load },
    // worlds
    Format { extensions: &["toml"], recognises: scene_file::recognises, load: scene_file::load },
    // panoramas
    Format {
        extensions: &["jpg", "jpeg", "png"],
        recognises: photo::recognises,
        load: photo::load,
    },
    Format { extensions: &["json"], recognises: tour::recognises, load: tour::load },
    ART,
];

const ART: Format = Format {
    extensions: &["txt", "ans", "asc", "diz", "nfo"],
    recognises: |_, _| false,
    load: art::load,
};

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
        let mut scene = (format_of(source)?.load)(source, self)?;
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

fn format_of(source: &Source) -> Result<&'static Format, Problem> {
    use std::io::Read;

    let (reader, length) = source.open()?;
    if length == 0 {
        return Err(source.problem("the file is empty"));
    }
    if let Some(format) = FORMATS.iter().find(|format| format.is_named_by(source.path())) {
        return Ok(format);
    }
    let mut start = Vec::new();
    reader
        .take(SNIFFED_BYTES as u64)
        .read_to_end(&mut start)
        .map_err(|error| source.io_problem(&error))?;
    let is_piped_art = matches!(source, Source::Memory { .. }) && art::could_be(&start);
    let recognised = FORMATS.iter().find(|format| (format.recognises)(&start, length));
    recognised.or(is_piped_art.then_some(&ART)).ok_or_else(|| {
        source.problem(format_args!("unknown kind of file; cyclorama opens {}", known_extensions()))
    })
}

fn known_extensions() -> String {
    let known: Vec<_> = FORMATS.iter().flat_map(|format| format.extensions).copied().collect();
    format!(".{}", known.join(", ."))
}
