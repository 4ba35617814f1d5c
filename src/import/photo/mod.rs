//! Imports images as panoramas. Few images state their projection, so it is taken from GPano
//! metadata where there is some, and is otherwise guessed from the image's layout and shape.

mod cube;
mod gpano;
#[cfg(test)]
mod tests;

pub use cube::read_faces;

use super::diagnostic::Diagnostic;
use super::images;
use super::importer::Importer;
use super::source::Source;
use crate::asset::{
    Asset, AssetKind, Bitmap, Environment, Mipmaps, Mode, Photo, ViewDefaults, Wrapping,
};

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(b"\x89PNG\r\n\x1a\n") || start.starts_with(b"\xff\xd8\xff")
}

/// Imports a photo as a panorama with nothing in front of it.
pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    Ok(into_asset(read(source, importer)?))
}

pub fn into_asset(photo: Photo) -> Asset {
    Asset {
        kind: AssetKind::Panorama,
        start: ViewDefaults { mode: Mode::Look, ..ViewDefaults::default() },
        environment: Environment { photo: Some(photo), ..Environment::default() },
        ..Asset::default()
    }
}

/// Tests whether a file is a PNG or a JPEG by its content, whatever its name.
pub fn is_image(source: &Source) -> bool {
    source.peek(8).is_ok_and(|(start, length)| start.len() == 8 && recognises(&start, length))
}

/// Reads a photo, with the projection that its metadata states or else that its shape suggests.
pub fn read(source: &Source, importer: &mut Importer) -> Result<Photo, Diagnostic> {
    let (pixels, crop) = read_with_crop(source, importer)?;
    if crop.is_none()
        && let Some(photo) = cube::from_cross(&pixels)
    {
        return Ok(photo);
    }
    let mut photo = Photo::new(Mipmaps::new(pixels, 1));
    if let Some(crop) = crop {
        photo.cover(crop.field);
        photo.wrap(if crop.is_cylindrical { Wrapping::Cylinder } else { Wrapping::Sphere });
    }
    Ok(photo)
}

/// Reads an image the right way up, and the part of the sphere that its metadata says it shows.
pub fn read_with_crop(
    source: &Source,
    importer: &mut Importer,
) -> Result<(Bitmap, Option<gpano::Crop>), Diagnostic> {
    let (pixels, xmp) = images::read_upright(source)?;
    let aspect_ratio = pixels.width() as f32 / pixels.height() as f32;
    let crop = gpano::crop(&String::from_utf8_lossy(&xmp), aspect_ratio).unwrap_or_else(|cause| {
        importer.warn(source.diagnostic(format_args!("its GPano metadata is ignored: {cause}")));
        None
    });
    Ok((pixels, crop))
}
