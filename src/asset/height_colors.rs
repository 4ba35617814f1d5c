//! Colour by height, for point clouds that bring no colour of their own.
//!
//! The colour map is applied while shading, so that a cloud stores no colours for it.

use std::sync::LazyLock;

use glam::Vec3;

use crate::color::Rgb;

/// The colour map's stops from low to high. Lightness rises along it, so it reads in monochrome too.
const STOPS: [u32; 5] = [0x5a50c8, 0x3c9be0, 0x50d0a0, 0xe0dc60, 0xfff4e0];

static COLOR_MAP: LazyLock<[Rgb; 256]> = LazyLock::new(|| {
    let stops = STOPS.map(|color| Rgb::hex(color).channels());
    std::array::from_fn(|step| {
        let along = step as f32 / 256.0 * (stops.len() - 1) as f32;
        Rgb::from_channels(stops[along as usize].lerp(stops[along as usize + 1], along.fract()))
    })
});

/// A direction and a range of heights, both in the coordinates of the points themselves.
#[derive(Clone, Copy, Debug)]
pub struct HeightColors {
    up: Vec3,
    lowest: f32,
    range: f32,
}

impl HeightColors {
    /// Spreads the colour map from the lowest of `points` to the highest.
    pub fn spanning(points: impl Iterator<Item = Vec3>, up: Vec3) -> Self {
        let mut lowest = f32::INFINITY;
        let mut highest = f32::NEG_INFINITY;
        for point in points {
            lowest = lowest.min(point.dot(up));
            highest = highest.max(point.dot(up));
        }
        Self { up, lowest, range: highest - lowest }
    }

    #[inline]
    pub fn color_at(&self, point: Vec3) -> Rgb {
        let step = if self.range > 0.0 {
            (point.dot(self.up) - self.lowest) / self.range * 255.0
        } else {
            128.0
        };
        COLOR_MAP[usize::from(step as u8)]
    }
}
