//! The table of formats, and format detection: by extension first, then by sniffing the file's
//! start.
//!
//! The extension wins so that a damaged file gets its own format's error, rather than "unknown
//! kind".

use std::path::Path;

use super::clouds::{e57, kitti, las, npy, npz, pcd, xyz};
use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::{SNIFFED_BYTES, Source, without_compression};
use super::{
    art, cameras, compressed, gltf, obj, off, photo, ply, scene_file, splats, spz, stl, threemf,
    tour, zipped,
};
use super::{gcode, step};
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
    Format { extensions: &["npz"], recognises: npz::recognises, load: npz::load },
    Format { extensions: &["3mf"], recognises: threemf::recognises, load: threemf::load },
    Format { extensions: &["off"], recognises: off::recognises, load: off::load },
    Format { extensions: &["step", "stp"], recognises: step::recognises, load: step::load },
    Format {
        extensions: &["gcode", "gco", "nc", "ngc", "tap", "cnc"],
        recognises: gcode::recognises,
        load: gcode::load,
    },
    // Clouds, splats and cameras.
    Format { extensions: &["las", "laz"], recognises: las::recognises, load: las::load },
    Format { extensions: &["e57"], recognises: e57::recognises, load: e57::load },
    Format { extensions: &["pcd"], recognises: pcd::recognises, load: pcd::load },
    Format { extensions: &["npy"], recognises: npy::recognises, load: npy::load },
    Format { extensions: &["bin"], recognises: |_, _| false, load: kitti::load },
    Format { extensions: &["splat"], recognises: |_, _| false, load: splats::load },
    Format { extensions: &["spz"], recognises: spz::recognises, load: spz::load },
    Format {
        extensions: &["json"],
        recognises: cameras::json::recognises,
        load: cameras::json::load,
    },
    Format {
        extensions: &["gz", "zst"],
        recognises: compressed::recognises,
        load: compressed::load,
    },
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
    // Any text.
    Format {
        extensions: &["xyz", "xyzn", "xyzrgb", "pts", "csv", "tsv", "txt", "asc"],
        recognises: xyz::recognises,
        load: xyz::load,
    },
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
    let named = || FORMATS.iter().filter(|format| format.matches_extension(source.content_path()));
    if let (Some(format), None) = (named().next(), named().nth(1)) {
        return Ok(format);
    }
    let (start, length) = source.peek(SNIFFED_BYTES)?;
    // Of the formats that share an extension, the last takes what no other recognises.
    if let Some(format) = named().find(|it| (it.recognises)(&start, length)).or(named().next_back())
    {
        return Ok(format);
    }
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
    FORMATS.iter().any(|format| format.matches_extension(without_compression(path)))
}

/// What a file's extension says of its content, with the likeliest model last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameHint {
    /// A picture, art, a scene or an archive.
    NoModel,
    /// Logs and settings have such names too.
    Ambiguous,
    Model,
}

/// There is no hint for an unknown extension.
pub fn name_hint(path: &Path) -> Option<NameHint> {
    let extension = without_compression(path).extension()?.to_ascii_lowercase();
    is_known(path).then(|| match extension.to_str() {
        Some("jpg" | "jpeg" | "png" | "webp" | "ans" | "diz" | "nfo" | "toml" | "zip") => {
            NameHint::NoModel
        }
        Some("txt" | "asc" | "csv" | "tsv" | "json" | "bin") => NameHint::Ambiguous,
        _ => NameHint::Model,
    })
}

/// Tests whether the path has an extension of text art.
pub fn is_art(path: &Path) -> bool {
    ART.matches_extension(path)
}

/// Tests whether a file starts like a model, a scene or a tour, whatever its name.
pub fn holds_model_or_scene(source: &Source) -> bool {
    let Ok((start, length)) = source.peek(SNIFFED_BYTES) else { return false };
    !photo::recognises(&start, length)
        && !compressed::recognises(&start, length)
        && FORMATS.iter().any(|format| (format.recognises)(&start, length))
}

pub fn known_extensions() -> String {
    let mut known: Vec<&str> = Vec::new();
    for extension in FORMATS.iter().flat_map(|format| format.extensions) {
        known.extend(Some(*extension).filter(|it| !known.contains(it)));
    }
    format!(".{}", known.join(", ."))
}
