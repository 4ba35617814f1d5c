//! The spaces in which colours are compared.

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::Rgb;

/// Lightness, blueness and redness, in levels. Unlike Oklab they mix as a terminal mixes colours.
pub fn opponents(color: Rgb) -> Vec3A {
    let (channels, light) = (color.channels(), color.lightness() * 255.0);
    Vec3A::new(light, (channels.z - light) * 0.7, (channels.x - light) * 0.9)
}

#[inline]
pub fn chroma(lab: Vec3A) -> f32 {
    lab.yz().length()
}

/// Björn Ottosson's Oklab, in which distance follows how different colours look.
pub fn oklab(color: Rgb) -> Vec3A {
    const TO_CONES: Mat3A = Mat3A::from_cols_array_2d(&[
        [0.412_221_5, 0.211_903_5, 0.088_302_5],
        [0.536_332_5, 0.680_699_5, 0.281_718_8],
        [0.051_446, 0.107_397, 0.629_978_7],
    ]);
    const TO_LAB: Mat3A = Mat3A::from_cols_array_2d(&[
        [0.210_454_3, 1.977_998_5, 0.025_904],
        [0.793_617_8, -2.428_592_2, 0.782_771_8],
        [-0.004_072, 0.450_593_7, -0.808_675_8],
    ]);
    TO_LAB * (TO_CONES * color.linear()).map(f32::cbrt)
}
