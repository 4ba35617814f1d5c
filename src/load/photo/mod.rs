//! Pictures as panoramas.

mod cube;
mod gpano;
#[cfg(test)]
mod tests;

pub use cube::read_faces;

use super::{Loader, Problem, Source, picture};
use crate::scene::{Bitmap, Mipmaps, Mode, Photo, Scene, Start, Subject, Wrapping};

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(b"\x89PNG\r\n\x1a\n") || start.starts_with(b"\xff\xd8\xff")
}

/// A photo with nothing in front of it.
pub fn load(source: &Source, loader: &mut Loader) -> Result<Scene, Problem> {
    Ok(alone(read(source, loader)?))
}

pub fn alone(photo: Photo) -> Scene {
    Scene {
        subject: Subject::Panorama,
        start: Start { mode: Mode::Look, ..Start::default() },
        photo: Some(photo),
        ..Scene::default()
    }
}

/// By its content, whatever its name.
pub fn is_picture(source: &Source) -> bool {
    let mut start = [0; 8];
    source.open().is_ok_and(|(mut reader, length)| {
        reader.read_exact(&mut start).is_ok() && recognises(&start, length)
    })
}

/// Spread as its metadata says or, without any, as its shape suggests.
pub fn read(source: &Source, loader: &mut Loader) -> Result<Photo, Problem> {
    let (pixels, crop) = read_with_crop(source, loader)?;
    if let (None, Some(photo)) = (crop, cube::of_cross(&pixels)) {
        return Ok(photo);
    }
    let mut photo = Photo::new(Mipmaps::new(pixels, 1));
    if let Some(crop) = crop {
        photo.cover(crop.field);
        photo.wrap(if crop.is_cylindrical { Wrapping::Cylinder } else { Wrapping::Sphere });
    }
    Ok(photo)
}

/// The picture the right way up, and the part of the sphere that it claims to show.
pub fn read_with_crop(
    source: &Source,
    loader: &mut Loader,
) -> Result<(Bitmap, Option<gpano::Crop>), Problem> {
    let (pixels, xmp) = picture::read_upright(source)?;
    let shape = pixels.width() as f32 / pixels.height() as f32;
    let crop = gpano::crop(&String::from_utf8_lossy(&xmp), shape).unwrap_or_else(|cause| {
        loader.warn(source.problem(format_args!("its GPano metadata is ignored: {cause}")));
        None
    });
    Ok((pixels, crop))
}
