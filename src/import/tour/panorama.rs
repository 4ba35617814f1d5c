//! Reads the panorama of one scene: an equirectangular image or a cube map, always from local
//! files.

use glam::{Vec2, vec2};
use percent_encoding::percent_decode_str;

use super::config::Config;
use crate::asset::{AngularRange, Mipmaps, Photo};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::photo::{self, InitialView, Metadata};
use crate::import::source::Source;

/// The letters that replace `%s` in the names of a cube's faces: front, right, back, left, up,
/// down.
const FACE_LETTERS: [&str; 6] = ["f", "r", "b", "l", "u", "d"];

/// Reads a scene's panorama, and the view that its image asks for.
pub fn read(config: &Config, importer: &mut Importer) -> Result<(Photo, InitialView), Diagnostic> {
    let faces = match config.text("type").as_deref() {
        None | Some("equirectangular") => return sphere(config, importer),
        Some("cubemap") => {
            let names = config.get("cubeMap").as_array().into_iter().flatten();
            names.map(|name| name.as_str().map(str::to_owned)).collect()
        }
        Some("multires") => untiled_faces(config)?,
        Some(other) => {
            return Err(config.source.diagnostic(format_args!("unknown `type` `{other}`")));
        }
    };
    Ok((cube(config, faces)?, InitialView::default()))
}

fn sphere(config: &Config, importer: &mut Importer) -> Result<(Photo, InitialView), Diagnostic> {
    let Some(name) = config.text("panorama") else {
        return Err(config.source.diagnostic("not a Pannellum scene: it names no `panorama`"));
    };
    let (pixels, metadata) = photo::read_with_metadata(&locate(config, &name)?, importer)?;
    let Metadata { crop, view } =
        if config.get("ignoreGPanoXMP") == true { Metadata::default() } else { metadata };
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
    Ok((photo, view))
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
    let has_base = !base.is_empty() || config.text("basePath").is_some_and(|it| !it.is_empty());
    let relative = |name: String| if has_base { name } else { format!("./{name}") };
    Ok(FACE_LETTERS.map(|letter| Some(relative(name(letter)))).into())
}

/// Finds the file that a panorama's name means.
///
/// Pannellum puts `basePath` before the name as plain text, so it may end in part of a file's name,
/// and leaves a name that starts with a slash alone. Where that finds nothing, `basePath` is tried
/// as a folder that lacks its last slash.
fn locate(config: &Config, name: &str) -> Result<Source, Diagnostic> {
    let is_remote =
        |url: &str| url.contains("://") || url.starts_with("//") || url.starts_with("data:");
    let base = config.text("basePath").filter(|_| !is_remote(name)).unwrap_or_default();
    let url = format!("{base}{name}");
    if is_remote(&url) {
        let cause =
            format!("`{url:.80}` is a URL, which is never fetched; name a file beside this one");
        return Err(config.source.diagnostic(cause));
    }
    let mut urls = vec![url];
    if !base.is_empty() {
        urls.push(format!("{base}/{name}"));
        urls.extend(name.starts_with('/').then(|| name.to_owned()));
    }
    let as_written = |url: &str| config.source.sibling(url);
    let decoded = |url: &str| {
        let path = url.split(['?', '#']).next().unwrap_or_default();
        config.source.sibling(&percent_decode_str(path).decode_utf8_lossy())
    };
    let mut files = urls.iter().flat_map(|url| [as_written(url), decoded(url)]);
    Ok(files.find(|file| file.open().is_ok()).unwrap_or_else(|| decoded(&urls[0])))
}
