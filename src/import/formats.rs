//! The table of formats, and format detection: by extension first, then by sniffing the file's
//! start.
//!
//! The extension wins so that a damaged file gets its own format's error, rather than "unknown
//! kind".

use std::path::Path;

use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::{SNIFFED_BYTES, Source};
use super::{art, gltf, obj, photo, ply, scene_file, stl, threemf, tour, zipped};
use crate::asset::Asset;

/// A file format that can be imported.
pub struct Format {
    /// The format's file extensions, in lower case.
    extensions: &'static [&'static str],
    /// Tests whether a file with no known extension starts like this format.
    recognises: fn(start: &[u8], length: u64) -> bool,
    pub load: fn(&Source, &mut Importer) -> Result<Asset, Diagnostic>,
}

impl Format {
    fn matches_extension(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

const FORMATS: &[Format] = &[
    // Models.
    Format { extensions: &["stl"], recognises: stl::recognises, load: stl::load },
    Format { extensions: &["obj"], recognises: obj::recognises, load: obj::load },
    Format { extensions: &["gltf", "glb"], recognises: gltf::recognises, load: gltf::load },
    Format { extensions: &["ply"], recognises: ply::recognises, load: ply::load },
    Format { extensions: &["3mf"], recognises: threemf::recognises, load: threemf::load },
    // Worlds.
    Format { extensions: &["toml"], recognises: scene_file::recognises, load: scene_file::load },
    Format { extensions: &["zip"], recognises: zipped::recognises, load: zipped::load },
    // Panoramas.
    Format {
        extensions: &["jpg", "jpeg", "png", "webp"],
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

pub fn detect(source: &Source) -> Result<&'static Format, Diagnostic> {
    if source.open()?.length == 0 {
        return Err(source.diagnostic("the file is empty"));
    }
    if let Some(format) = FORMATS.iter().find(|format| format.matches_extension(source.path())) {
        return Ok(format);
    }
    let (start, length) = source.peek(SNIFFED_BYTES)?;
    if let Some(format) = FORMATS.iter().find(|format| (format.recognises)(&start, length)) {
        return Ok(format);
    }
    // Piped text cannot be given an extension, so it is taken for art.
    if source.location().is_none() && art::looks_like_art(&start) {
        return Ok(&ART);
    }
    Err(source
        .diagnostic(format_args!("unknown kind of file; cyclorama opens {}", known_extensions())))
}

/// Tests whether the path has the extension of a known format.
pub fn is_known(path: &Path) -> bool {
    FORMATS.iter().any(|format| format.matches_extension(path))
}

/// Tests whether the path has an extension of text art.
pub fn is_art(path: &Path) -> bool {
    ART.matches_extension(path)
}

/// Tests whether a file starts like a model, a scene or a tour, whatever its name.
pub fn holds_model_or_scene(source: &Source) -> bool {
    let Ok((start, length)) = source.peek(SNIFFED_BYTES) else { return false };
    !photo::recognises(&start, length)
        && FORMATS.iter().any(|format| (format.recognises)(&start, length))
}

pub fn known_extensions() -> String {
    let known: Vec<_> = FORMATS.iter().flat_map(|format| format.extensions).copied().collect();
    format!(".{}", known.join(", ."))
}
