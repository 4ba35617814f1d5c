//! Makes panels: a photo or art that lies flat in space, one unit high and facing +Z.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2};
use toml::Spanned;

use super::document::Document;
use super::drawings::{Gaps, trimmed};
use super::includes;
use crate::asset::{Art, Bitmap, Content, Material, Texture, Transparency, Wrap};
use crate::camera::Viewport;
use crate::color::Rgb;
use crate::geometry::Mesh;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::texture_size::TextureSize;
use crate::import::{formats, images, photo};

/// The corners as shares of the width and the height, from the top left.
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
/// A photo stands so far before its position, so that a wall in the same plane does not show through.
const LIFT: f32 = 1e-3;

/// `count` is the number of panels that share the limit on pixels.
pub fn read(
    document: Document,
    path: &Spanned<String>,
    count: usize,
    importer: &mut Importer,
) -> Result<Content, Diagnostic> {
    let source = document.source.sibling(path.get_ref());
    if path.get_ref().contains('\n') {
        return Err(document
            .diagnostic(path.span(), "a panel takes the path of a picture or of an art file"));
    }
    if !photo::is_image(&source) {
        if !formats::is_art(source.path()) && formats::holds_model_or_scene(&source) {
            return Err(document.diagnostic(path.span(), source.diagnostic("show it with `model`")));
        }
        let art = includes::art(document, path.span(), path.get_ref(), importer)?;
        includes::count_cells(document, path.span(), &art, importer)?;
        return Ok(of_art(trimmed(&art, Gaps::Clear)));
    }
    let pixels = images::read_upright_within(&source, TextureSize::share_of_limit(count));
    Ok(of_photo(pixels.map_err(|it| includes::at_reference(document, path.span(), it))?))
}

fn of_art(art: Art) -> Content {
    let width = art.width() as f32 * Viewport::DEFAULT_CELL_ASPECT / art.height() as f32;
    Content::Panel { art: Arc::new(art), corners: corners(width, 0.0), color: None }
}

fn of_photo(pixels: Bitmap) -> Content {
    let corners = corners(pixels.width() as f32 / pixels.height() as f32, LIFT);
    let mesh =
        Mesh { uvs: CORNERS.into(), ..Mesh::new(corners.into(), vec![[0, 2, 3], [0, 3, 1]]) };
    let is_opaque = pixels.pixels().iter().all(|pixel| pixel[3] == u8::MAX);
    let material = Material {
        texture: Some(Arc::new(Texture::new(pixels).wrapped([Wrap::Clamp; 2]))),
        transparency: if is_opaque { Transparency::None } else { Transparency::Blend },
        ..Material::glowing(Rgb::WHITE)
    };
    Content::Geometry { geometry: mesh.into(), material }
}

fn corners(width: f32, z: f32) -> [Vec3; 4] {
    CORNERS.map(|corner| ((corner - 0.5) * vec2(width, -1.0)).extend(z))
}
