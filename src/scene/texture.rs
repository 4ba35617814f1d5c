//! Pictures on surfaces, filtered to the size at which they are seen.

use std::fmt;

use glam::{Vec2, Vec4, vec2};
use image::RgbaImage;

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
}

impl Wrap {
    fn apply(self, index: i64, size: u32) -> u32 {
        match (self, u32::try_from(index)) {
            (_, Ok(inside)) if inside < size => inside,
            (Self::Repeat, _) => index.rem_euclid(size.into()) as u32,
            (Self::Clamp, _) => index.clamp(0, i64::from(size) - 1) as u32,
        }
    }
}

/// A picture of at least one pixel, with its mipmaps.
#[derive(Clone)]
pub struct Texture {
    /// Each is half the size of the one before, down to a single pixel.
    levels: Vec<RgbaImage>,
    /// Across and down.
    pub wrap: [Wrap; 2],
}

impl Texture {
    /// `None` for a picture without pixels.
    pub fn new(picture: RgbaImage) -> Option<Self> {
        let halve = |level: &RgbaImage| (level.len() > 4).then(|| halved(level));
        let first = (!picture.is_empty()).then_some(picture)?;
        let levels = std::iter::successors(Some(first), halve).collect();
        Some(Self { levels, wrap: Default::default() })
    }

    pub fn size(&self) -> Vec2 {
        size_of(&self.levels[0])
    }

    /// The sRGB channels and alpha, 0 to 255, averaged over about `footprint` pixels across.
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        let level = (footprint.max(1.0) as u32).ilog2() as usize;
        let picture = &self.levels[level.min(self.levels.len() - 1)];
        let at = uv * size_of(picture) - 0.5;
        let corner = at.floor();
        let [across, down] = self.wrap;
        let [left, right] =
            [0, 1].map(|x| across.apply(i64::from(corner.x as i32) + x, picture.width()));
        let [top, bottom] =
            [0, 1].map(|y| down.apply(i64::from(corner.y as i32) + y, picture.height()));
        let pixel = |x, y| Vec4::from_array(picture.get_pixel(x, y).0.map(f32::from));
        let row = |y| pixel(left, y).lerp(pixel(right, y), at.x - corner.x);
        row(top).lerp(row(bottom), at.y - corner.y)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Texture({})", self.size())
    }
}

fn size_of(picture: &RgbaImage) -> Vec2 {
    vec2(picture.width() as f32, picture.height() as f32)
}

fn halved(picture: &RgbaImage) -> RgbaImage {
    let (width, height) = picture.dimensions();
    RgbaImage::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            picture.get_pixel((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))
        });
        let sum = |channel| block.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>();
        std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_pattern_averages_out_when_seen_small() {
        let checker = RgbaImage::from_fn(8, 8, |x, y| [((x + y) % 2 * 255) as u8; 4].into());
        let texture = Texture::new(checker).unwrap();
        let second_pixel = vec2(1.5, 0.5) / 8.0;
        assert_eq!(texture.sample(second_pixel, 1.0).x, 255.0);
        assert_eq!(texture.sample(second_pixel + 3.0, 1.0).x, 255.0);
        assert_eq!(texture.sample(second_pixel, 4.0).x, 128.0);
    }
}
