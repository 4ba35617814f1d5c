//! The mipmaps of a photo.
//!
//! They are apart from a texture's because a photo is opaque and may have a hundred megapixels, so
//! its levels are averaged in integers and in parallel.

use std::fmt;

use glam::{Vec2, vec2};
use rayon::prelude::*;

use crate::asset::Bitmap;

/// One or more opaque pictures of the same size, each level half as large as the one before.
pub struct Mipmaps {
    levels: Vec<MipLevel>,
}

pub struct MipLevel {
    pub width: usize,
    /// The height of one picture. The faces of a cube map lie one under another.
    pub height: usize,
    bytes: Vec<u8>,
}

impl Mipmaps {
    /// Builds the levels of `count` pictures stacked in one bitmap. Transparent pixels become
    /// black.
    pub fn new(stack: Bitmap, count: usize) -> Self {
        let (width, height) = (stack.width() as usize, stack.height() as usize / count);
        let mut bytes = stack.into_bytes();
        for pixel in bytes.as_chunks_mut::<4>().0 {
            if pixel[3] < 255 {
                *pixel =
                    pixel.map(|channel| (u16::from(channel) * u16::from(pixel[3]) / 255) as u8);
            }
        }
        let halve =
            |level: &MipLevel| (level.width * level.height > 1).then(|| level.downsample(count));
        Self {
            levels: std::iter::successors(Some(MipLevel { width, height, bytes }), halve).collect(),
        }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.levels[0].width as f32, self.levels[0].height as f32)
    }

    /// Counts the texels of the first level, in all its pictures.
    pub fn texel_count(&self) -> usize {
        self.levels[0].pixels().len()
    }

    /// Returns the level whose texels are nearest in size to `footprint` texels of the first level.
    #[inline(always)]
    pub fn level(&self, footprint: f32) -> &MipLevel {
        let level = ((footprint * 1.5) as u32).max(1).ilog2() as usize;
        &self.levels[level.min(self.levels.len() - 1)]
    }
}

impl fmt::Debug for Mipmaps {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Mipmaps({})", self.size())
    }
}

impl MipLevel {
    /// Returns the texels, each as red, green, blue and an unused byte.
    #[inline(always)]
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    fn downsample(&self, count: usize) -> Self {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mut bytes = vec![0; 4 * width * height * count];
        bytes.par_chunks_mut(4 * width).enumerate().for_each(|(row, line)| {
            let [upper, lower] = pair(row % height, self.height).map(|y| {
                &self.pixels()[(row / height * self.height + y) * self.width..][..self.width]
            });
            for (column, pixel) in line.as_chunks_mut().0.iter_mut().enumerate() {
                let [left, right] = pair(column, self.width);
                *pixel = mean([upper[left], upper[right], lower[left], lower[right]]);
            }
        });
        Self { width, height, bytes }
    }
}

/// Returns the two texels under one texel of a halved side of `length`. On an odd side the middle
/// pairs overlap, so that both ends stay where they are.
fn pair(index: usize, length: usize) -> [usize; 2] {
    let overlap = usize::from(length % 2 == 1 && index > length / 4);
    [2 * index - overlap, (2 * index - overlap + 1).min(length - 1)]
}

fn mean(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    const ALTERNATE: u32 = 0x00ff_00ff;
    let words = pixels.map(u32::from_le_bytes);
    let [even, odd] = [0, 8].map(|shift| {
        let sum: u32 = words.iter().map(|word| word >> shift & ALTERNATE).sum();
        (sum + 0x0002_0002) >> 2 & ALTERNATE
    });
    (even | odd << 8).to_le_bytes()
}
