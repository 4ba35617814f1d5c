//! Textures, sampled bilinearly from the mipmap level that suits a pixel's footprint.
//!
//! A pixel of a terminal covers many texels, so an unfiltered texture would shimmer. Colours are
//! weighted by alpha, so that transparent texels do not bleed into their neighbours.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec4, vec2};

use super::{Bitmap, Texel};

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    /// Every other repeat is reversed.
    Mirror,
}

impl Wrap {
    #[inline(always)]
    fn apply(self, index: i64, size: u32) -> u32 {
        if (0..size.into()).contains(&index) { index as u32 } else { self.outside(index, size) }
    }

    fn outside(self, index: i64, size: u32) -> u32 {
        match self {
            Self::Repeat => index.rem_euclid(size.into()) as u32,
            Self::Clamp => index.clamp(0, i64::from(size) - 1) as u32,
            Self::Mirror => {
                let period = 2 * i64::from(size);
                let along = index.rem_euclid(period);
                along.min(period - 1 - along) as u32
            }
        }
    }
}

/// How a texture looks where its texels are larger than pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Linear,
    /// Each texel is a flat square, as pixel art and palettes need.
    Nearest,
}

/// A bitmap with its mipmaps.
#[derive(Clone)]
pub struct Texture {
    /// Each mipmap level is half the size of the one before, down to a single texel.
    levels: Arc<[Bitmap]>,
    /// The wrap modes along u and v.
    pub wrap: [Wrap; 2],
    pub filter: Filter,
}

impl Texture {
    pub fn new(bitmap: Bitmap) -> Self {
        let halve = |level: &Bitmap| (level.pixels().len() > 1).then(|| downsample(level));
        let levels = std::iter::successors(Some(bitmap), halve).collect();
        Self { levels, wrap: Default::default(), filter: Filter::default() }
    }

    /// Returns a texture with other wrap modes, which shares the texels.
    pub fn wrapped(&self, wrap: [Wrap; 2]) -> Self {
        Self { wrap, ..self.clone() }
    }

    /// Returns a texture with another filter, which shares the texels.
    pub fn filtered(&self, filter: Filter) -> Self {
        Self { filter, ..self.clone() }
    }

    #[inline]
    pub fn size(&self) -> Vec2 {
        size_of(&self.levels[0])
    }

    /// Returns the sRGB channels and alpha from 0 to 255, averaged over about `footprint` texels
    /// across.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        let level = (footprint.max(1.0) as u32).ilog2() as usize;
        let taps @ [a, b, c, d] = self.taps(uv, level);
        if a.0[3] & b.0[3] & c.0[3] & d.0[3] < u8::MAX {
            return translucent_mean(taps);
        }
        weighted(a) + weighted(b) + (weighted(c) + weighted(d))
    }

    /// Returns the alpha from 0 to 1, of the texture at its full size.
    #[inline]
    pub fn alpha(&self, uv: Vec2) -> f32 {
        let taps = self.taps(uv, 0);
        taps.iter().map(|(texel, share)| f32::from(texel[3]) * share).sum::<f32>() / 255.0
    }

    /// Returns the four texels around a point of a mipmap level, each with its bilinear share.
    #[inline(always)]
    fn taps(&self, uv: Vec2, level: usize) -> [(Texel, f32); 4] {
        let bitmap = &self.levels[level.min(self.levels.len() - 1)];
        // Many models lie wholly in a repeat of their texture, and wrapping an index takes a division.
        let uv = if self.wrap == [Wrap::Repeat; 2] { uv - uv.floor() } else { uv };
        let at = uv * size_of(bitmap) - 0.5;
        // A texel's own centre gives it all the weight.
        let at = if self.filter == Filter::Nearest && level == 0 { (at + 0.5).floor() } else { at };
        let corner = at.floor();
        let [across, down] = self.wrap;
        let (column, row) = (i64::from(corner.x as i32), i64::from(corner.y as i32));
        let (width, height) = bitmap.dimensions();
        let (left, right) = (across.apply(column, width), across.apply(column + 1, width));
        let (top, bottom) = (down.apply(row, height), down.apply(row + 1, height));
        let Vec2 { x, y } = at - corner;
        [
            (bitmap.pixel(left, top), (1.0 - x) * (1.0 - y)),
            (bitmap.pixel(right, top), x * (1.0 - y)),
            (bitmap.pixel(left, bottom), (1.0 - x) * y),
            (bitmap.pixel(right, bottom), x * y),
        ]
    }

    /// Returns the mean alpha, from 0 to 1.
    pub fn mean_alpha(&self) -> f32 {
        self.sample(Vec2::ZERO, f32::MAX).w / 255.0
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Texture({})", self.size())
    }
}

#[inline(always)]
fn weighted(([red, green, blue, alpha], share): (Texel, f32)) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into()) * share
}

#[inline(never)]
fn translucent_mean(taps: [(Texel, f32); 4]) -> Vec4 {
    mean(taps)
}

#[inline(always)]
fn size_of(bitmap: &Bitmap) -> Vec2 {
    vec2(bitmap.width() as f32, bitmap.height() as f32)
}

/// Returns the alpha-weighted mean of texels whose shares add up to 1.
#[inline(always)]
fn mean(pixels: impl IntoIterator<Item = (Texel, f32)>) -> Vec4 {
    // A least weight keeps a colour where every texel is transparent.
    const MIN_WEIGHT: f32 = 1.0 / 256.0;
    let (mut sum, mut alpha) = (Vec4::ZERO, 0.0);
    // Nested iterators are quicker when they drive the loop, so this is not a `for`.
    pixels.into_iter().for_each(|(pixel, share)| {
        let channels = Vec4::from_array(pixel.map(f32::from));
        sum += channels.with_w(1.0) * (channels.w.max(MIN_WEIGHT) * share);
        alpha += channels.w * share;
    });
    (sum / sum.w).with_w(alpha)
}

fn downsample(bitmap: &Bitmap) -> Bitmap {
    let (width, height) = bitmap.dimensions();
    Bitmap::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let taps = box_filter(y, height).flat_map(|(row, down)| {
            box_filter(x, width).map(move |(col, across)| (bitmap.pixel(col, row), across * down))
        });
        (mean(taps) + 0.5).to_array().map(|channel| channel as u8)
    })
}

/// Gives the taps of a box filter: the texels, with their shares, under one texel of a halved side
/// of `length`.
fn box_filter(index: u32, length: u32) -> impl Iterator<Item = (u32, f32)> {
    let half = length / 2;
    let (count, shares) = match length {
        1 => (1, [1.0; 3]),
        _ if length.is_multiple_of(2) => (2, [0.5; 3]),
        _ => (3, [half - index, half, index + 1].map(|part| part as f32 / length as f32)),
    };
    (2 * index..).zip(shares).take(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(level: u8) -> Texel {
        [level, level, level, 255]
    }

    #[test]
    fn a_mirrored_texture_turns_round_at_each_edge() {
        let pixels: Vec<_> = (-4..8).map(|index| Wrap::Mirror.apply(index, 3)).collect();
        assert_eq!(pixels, [2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0, 1]);
    }

    #[test]
    fn the_last_pixel_of_an_odd_row_counts_no_more_than_the_rest() {
        let row = Bitmap::from_fn(5, 1, |x, _| grey(if x == 4 { 250 } else { 0 }));
        assert_eq!(Texture::new(row).sample(Vec2::ZERO, 8.0).x, 50.0);
    }

    #[test]
    fn the_colour_of_a_clear_pixel_does_not_bleed() {
        let pair = Bitmap::new(2, 1, vec![200, 0, 0, 255, 0, 255, 0, 0]);
        let texture = Texture::new(pair);
        for footprint in [1.0, 2.0] {
            let between = texture.sample(Vec2::splat(0.5), footprint);
            assert_eq!(between.round(), Vec4::new(200.0, 0.0, 0.0, 128.0));
        }
    }

    #[test]
    fn a_fine_pattern_averages_out_when_seen_small() {
        let checker = Bitmap::from_fn(8, 8, |x, y| grey(((x + y) % 2 * 255) as u8));
        let texture = Texture::new(checker);
        let second_pixel = vec2(1.5, 0.5) / 8.0;
        assert_eq!(texture.sample(second_pixel, 1.0).x, 255.0);
        assert_eq!(texture.sample(second_pixel + 3.0, 1.0).x, 255.0);
        assert_eq!(texture.sample(second_pixel, 4.0).x, 128.0);
    }
}
