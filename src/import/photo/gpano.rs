//! Reads Google's Photo Sphere (GPano) properties, which say what part of the sphere an image
//! shows, and where to look first.
//!
//! They are found in the XMP by a text search: only a dozen plain values are needed, and the XML
//! parser is compiled only with the `3mf` feature.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::asset::AngularRange;
use crate::camera::Camera;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    pub field: AngularRange,
    pub surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    Sphere,
    Cylinder {
        /// The height of the image's middle above the horizon, on a cylinder of radius 1.
        elevation: f32,
    },
}

/// The view to start with, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InitialView {
    /// The compass heading to look at.
    pub heading: Option<f32>,
    /// The compass heading of the panorama's centre.
    pub pose_heading: f32,
    pub pitch: Option<f32>,
    pub roll: Option<f32>,
    pub fov: Option<f32>,
}

/// Reads the initial view. A value that makes no sense is left out.
pub fn initial_view(xmp: &str) -> InitialView {
    let angle = |name| parse(property(xmp, name)?);
    let fovs = Camera::MIN_FOV..=Camera::MAX_FOV;
    InitialView {
        heading: angle("InitialViewHeadingDegrees"),
        pose_heading: angle("PoseHeadingDegrees").unwrap_or(0.0),
        pitch: angle("InitialViewPitchDegrees").map(|pitch| pitch.clamp(-90.0, 90.0)),
        roll: angle("InitialViewRollDegrees"),
        fov: angle("InitialHorizontalFOVDegrees").filter(|fov| fovs.contains(fov)),
    }
}

/// Reads the crop from XMP, for an image whose width over its height is `aspect_ratio`. Only
/// proportions count, so the image may have been resized.
pub fn crop(xmp: &str, aspect_ratio: f32) -> Result<Option<Crop>, &'static str> {
    let number = |name| {
        property(xmp, name).map(|text| parse(text).ok_or("a size is not a number")).transpose()
    };
    let Some(full_width) = number("FullPanoWidthPixels")? else { return Ok(None) };
    let full = vec2(full_width, number("FullPanoHeightPixels")?.unwrap_or(full_width / 2.0));
    let width = number("CroppedAreaImageWidthPixels")?.unwrap_or(full.x);
    let size = vec2(width, number("CroppedAreaImageHeightPixels")?.unwrap_or(width / aspect_ratio));
    let margin = (full - size) / 2.0;
    let top = number("CroppedAreaTopPixels")?;
    let corner =
        vec2(number("CroppedAreaLeftPixels")?.unwrap_or(margin.x), top.unwrap_or(margin.y));
    let is_cylindrical = property(xmp, "ProjectionType") == Some("cylindrical");
    if size.min_element() < 1.0
        || size.x > full.x * 1.01
        || !is_cylindrical && size.y > full.y * 1.01
    {
        return Err("the cropped area does not fit in the whole");
    }
    if (size.x / size.y / aspect_ratio - 1.0).abs() > 0.05 {
        return Err("the picture's proportions have changed");
    }
    let centre = (corner + size / 2.0) / full.max(Vec2::ONE) - 0.5;
    // On a cylinder the top row is counted from the horizon. Zero on an image that is not cropped
    // is a writer's default, and does not mean that all of it lies below the horizon.
    let top = top.filter(|&top| top != 0.0 || size.y != full.y);
    let elevation = top.map_or(0.0, |top| -(top + size.y / 2.0) * TAU / full.x);
    let surface = if is_cylindrical { Surface::Cylinder { elevation } } else { Surface::Sphere };
    let size = size / full.max(size);
    let pitch = if is_cylindrical { 0.0 } else { centre.y.clamp(-0.5, 0.5) * -180.0 };
    let field = AngularRange::around(
        vec2(centre.x.fract() * 360.0, pitch),
        size * AngularRange::ALL.size(),
    );
    Ok(Some(Crop { field, surface }))
}

/// Parses a number, which may have a decimal comma.
fn parse(text: &str) -> Option<f32> {
    text.replace(',', ".").parse().ok().filter(|number: &f32| number.abs() < 1e9)
}

/// Finds a property that is written as an attribute or as an element, under any prefix.
fn property<'a>(xmp: &'a str, name: &str) -> Option<&'a str> {
    xmp.split(':').find_map(|rest| {
        let rest = rest.strip_prefix(name)?.trim_start();
        let value = match rest.strip_prefix('=') {
            Some(quoted) => quoted.trim_start().strip_prefix(['"', '\''])?,
            None => rest.strip_prefix('>')?,
        };
        Some(value.split(['"', '\'', '<']).next()?.trim())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::mutation::mutated;

    const XMP: &str = "<d GPano:FullPanoWidthPixels = '800' GPano:FullPanoHeightPixels=\"400\">\
        <GPano:CroppedAreaImageWidthPixels> 400 </GPano:CroppedAreaImageWidthPixels>\
        <p:CroppedAreaImageHeightPixels>100</p:CroppedAreaImageHeightPixels>\
        <p:CroppedAreaLeftPixels>300</p:CroppedAreaLeftPixels><p:CroppedAreaTopPixels>100</d>";

    #[test]
    fn attributes_and_elements_give_the_field() {
        let field = crop(XMP, 4.0).unwrap().unwrap().field;
        assert_eq!(field, AngularRange { low: vec2(-45.0, 0.0), high: vec2(135.0, 45.0) });
        assert_eq!(crop(XMP, 3.0), Err("the picture's proportions have changed"));
    }

    #[test]
    fn damaged_metadata_gives_a_real_field_or_none() {
        let mut random = fastrand::Rng::with_seed(1);
        let damaged = (0..5000).map(|_| mutated(XMP.as_bytes(), &mut random));
        let crops = damaged.filter_map(|xmp| crop(&String::from_utf8_lossy(&xmp), 4.0).ok()?);
        let checked = crops.inspect(|Crop { field, .. }| {
            assert!(field.centre().is_finite() && field.size().cmple(vec2(360.1, 180.1)).all());
            assert!(field.size().min_element() >= 0.0);
        });
        assert!(checked.count() > 1000);
    }
}
