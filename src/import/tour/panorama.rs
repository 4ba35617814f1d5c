//! Reads the panorama of one scene: an equirectangular image or a cube map, always from local
//! files.

use glam::{Vec2, vec2};
use percent_encoding::percent_decode_str;

use super::config::Config;
use crate::asset::{AngularRange, Mipmaps, Photo};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::photo;
use crate::import::source::Source;

/// The letters that replace `%s` in the names of a cube's faces: front, right, back, left, up,
/// down.
const FACE_LETTERS: [&str; 6] = ["f", "r", "b", "l", "u", "d"];

pub fn read(config: &Config, importer: &mut Importer) -> Result<Photo, Diagnostic> {
    match config.text("type").as_deref() {
        None | Some("equirectangular") => sphere(config, importer),
        Some("cubemap") => {
            let names = config.get("cubeMap").as_array().into_iter().flatten();
            cube(config, names.map(|name| name.as_str().map(str::to_owned)).collect())
        }
        Some("multires") => cube(config, untiled_faces(config)?),
        Some(other) => Err(config.source.diagnostic(format_args!("unknown `type` `{other}`"))),
    }
}

fn sphere(config: &Config, importer: &mut Importer) -> Result<Photo, Diagnostic> {
    let Some(name) = config.text("panorama") else {
        return Err(config.source.diagnostic("not a Pannellum scene: it names no `panorama`"));
    };
    let (pixels, crop) = photo::read_with_crop(&locate(config, &name)?, importer)?;
    let crop = if config.get("ignoreGPanoXMP") == true { None } else { crop };
    let own = crop.map_or(AngularRange::ALL, |crop| crop.field);
    let size = vec2(
        config.number("haov")?.unwrap_or(own.size().x),
        config.number("vaov")?.unwrap_or(own.size().y),
    );
    if size.min_element() < 0.01 {
        return Err(config.source.diagnostic("`haov` and `vaov` must be more than 0"));
    }
    // Pannellum puts the picture's middle at yaw 0, wherever it was cropped from.
    let centre = Vec2::Y * config.number("vOffset")?.unwrap_or(own.centre().y);
    let mut photo = Photo::new(Mipmaps::new(pixels, 1));
    photo.cover(AngularRange::around(centre, size.min(AngularRange::ALL.size())));
    Ok(photo)
}

fn cube(config: &Config, names: Vec<Option<String>>) -> Result<Photo, Diagnostic> {
    if names.len() != 6 || names.iter().all(Option::is_none) {
        return Err(config.source.diagnostic("`cubeMap` must list six faces"));
    }
    let mut faces: [Option<Source>; 6] = Default::default();
    for (face, name) in faces.iter_mut().zip(names) {
        *face = name.map(|name| locate(config, &name)).transpose()?;
    }
    photo::read_faces(&faces)
}

fn untiled_faces(config: &Config) -> Result<Vec<Option<String>>, Diagnostic> {
    let tiles = config.nested(config.get("multiRes"));
    let Some(path) = tiles.text("fallbackPath") else {
        let cause = "multires tiles are not read, and this scene has no `fallbackPath`";
        return Err(config.source.diagnostic(cause));
    };
    let [base, extension] =
        ["basePath", "extension"].map(|key| tiles.text(key).unwrap_or_default());
    let name = |letter| format!("{base}{}.{extension}", path.replace("%s", letter));
    // Pannellum's own generator starts the path with a slash, and leaves the base to the page.
    let relative = |name: String| if base.is_empty() { format!("./{name}") } else { name };
    Ok(FACE_LETTERS.map(|letter| Some(relative(name(letter)))).into())
}

/// Finds the file that a relative URL means.
fn locate(config: &Config, name: &str) -> Result<Source, Diagnostic> {
    let is_remote =
        |url: &str| url.contains("://") || url.starts_with("//") || url.starts_with("data:");
    let url = match config.text("basePath") {
        Some(base) if !base.is_empty() && !is_remote(name) => format!("{base}/{name}"),
        _ => name.to_owned(),
    };
    if is_remote(&url) {
        let cause =
            format!("`{url:.80}` is a URL, which is never fetched; name a file beside this one");
        return Err(config.source.diagnostic(cause));
    }
    let as_written = config.source.sibling(&url);
    if as_written.open().is_ok() {
        return Ok(as_written);
    }
    let path = url.split(['?', '#']).next().unwrap_or_default();
    Ok(config.source.sibling(&percent_decode_str(path).decode_utf8_lossy()))
}
