//! Imports images as panoramas. Few images state their projection, so it is taken from GPano
//! metadata where there is some, and is otherwise guessed from the image's layout and shape.

mod cube;
mod gpano;
#[cfg(test)]
mod tests;

pub use cube::read_faces;
pub use gpano::InitialView;

use self::gpano::{Crop, Surface};
use super::diagnostic::Diagnostic;
use super::images;
use super::importer::{Importer, PanoramaLayout};
use super::source::Source;
use crate::asset::{
    Asset, AssetKind, Bitmap, Environment, Mipmaps, Mode, Photo, ViewDefaults, Wrapping,
};
use crate::camera::wrap_degrees;

/// What an image's GPano properties say.
#[derive(Default)]
pub struct Metadata {
    pub crop: Option<Crop>,
    pub view: InitialView,
}

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(b"\x89PNG\r\n\x1a\n")
        || start.starts_with(b"\xff\xd8\xff")
        || start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP")
}

/// Imports a photo as a panorama with nothing in front of it.
pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (mut photo, view) = read_with_view(source, importer)?;
    photo.fov = view.fov;
    let mut asset = into_asset(photo);
    let camera = &mut asset.start.camera;
    camera.yaw = view.heading.map_or(0.0, |heading| wrap_degrees(heading - view.pose_heading));
    camera.pitch = view.pitch.unwrap_or(0.0);
    camera.roll = view.roll.unwrap_or(0.0);
    Ok(asset)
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

/// Reads a photo, with the projection that the user asks for, or that its metadata states, or else
/// that its shape suggests.
pub fn read(source: &Source, importer: &mut Importer) -> Result<Photo, Diagnostic> {
    Ok(read_with_view(source, importer)?.0)
}

fn read_with_view(
    source: &Source,
    importer: &mut Importer,
) -> Result<(Photo, InitialView), Diagnostic> {
    let Some(layout) = importer.options.layout else {
        let (pixels, Metadata { crop, view }) = read_with_metadata(source, importer)?;
        return Ok((project(pixels, crop), view));
    };
    let (pixels, _) = images::read_upright(source)?;
    let photo = match layout {
        PanoramaLayout::Cube => {
            cube::from_any_layout(&pixels).map_err(|it| source.diagnostic(it))?
        }
        PanoramaLayout::Flat => Photo::flat(Mipmaps::new(pixels, 1)),
    };
    Ok((photo, InitialView::default()))
}

fn project(pixels: Bitmap, crop: Option<Crop>) -> Photo {
    let Some(Crop { field, surface }) = crop else {
        return cube::from_cross(&pixels).unwrap_or_else(|| Photo::new(Mipmaps::new(pixels, 1)));
    };
    let mut photo = Photo::flat(Mipmaps::new(pixels, 1));
    photo.cover(field);
    if let Surface::Cylinder { elevation } = surface {
        photo.wrap(Wrapping::Cylinder);
        photo.centre.y = elevation;
    }
    photo
}

/// Reads an image the right way up, with its GPano properties.
pub fn read_with_metadata(
    source: &Source,
    importer: &mut Importer,
) -> Result<(Bitmap, Metadata), Diagnostic> {
    let (pixels, xmp) = images::read_upright(source)?;
    let xmp = String::from_utf8_lossy(&xmp);
    let aspect_ratio = pixels.width() as f32 / pixels.height() as f32;
    let metadata = match gpano::crop(&xmp, aspect_ratio) {
        Ok(crop) => Metadata { crop, view: gpano::initial_view(&xmp) },
        Err(cause) => {
            importer
                .warn(source.diagnostic(format_args!("its GPano metadata is ignored: {cause}")));
            Metadata::default()
        }
    };
    Ok((pixels, metadata))
}
